"""Settings and values that earlier versions of the libraries took, and what they are today."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sklearn.utils._param_validation import make_constraint

_LOG_LOSS = ("auto", "binary_crossentropy", "categorical_crossentropy", "deviance", "log")
RETIRED_VALUES: dict[str, dict[Any, Any]] = {
    "algorithm": {"SAMME.R": None, "auto": "lloyd", "full": "lloyd"},
    "class_weight": {"auto": "balanced", "subsample": "balanced_subsample"},
    "criterion": {
        "mse": "squared_error", "friedman_mse": "squared_error", "mae": "absolute_error",
        "absolute_error": None,
    },
    "gamma": {"auto_deprecated": "auto"},
    "loss": {
        **dict.fromkeys(_LOG_LOSS, "log_loss"),
        **dict.fromkeys(("absolute_loss", "lad", "least_absolute_deviation"), "absolute_error"),
        **dict.fromkeys(("least_squares", "ls", "squared_loss"), "squared_error"),
        "l1": "hinge", "l2": "squared_hinge",
    },
    "max_features": {"auto": "sqrt"},
    "metric": {
        "matching": "hamming",
        **dict.fromkeys(
            ("kulsinski", "mahalanobis", "precomputed", "seuclidean", "sokalmichener", "wminkowski")
        ),
    },
    "min_samples_split": {1: 2},
    "n_features_to_select": {"warn": "auto"},
    "solver": {"l-bfgs": "lbfgs", "dense_cholesky": "cholesky", "pg": None},
    "whiten": {"warn": "arbitrary-variance"},
}  # fmt: skip
"""For each setting, scikit-learn's old values with today's. None where there is none."""

RENAMED = {
    "affinity": "metric",
    "base_estimator": "estimator",
    "n_alphas": "alphas",
    "n_iter": "max_iter",
    "n_topics": "n_components",
    "ratio": "sampling_strategy",
    "sparse": "sparse_output",
    "store_covariances": "store_covariance",
    "store_cv_values": "store_cv_results",
}


@dataclass(frozen=True)
class Removed:
    steps: str
    """A pattern for the names of the steps that had it."""
    harmless: tuple[Any, ...] | None = None
    """The values under which they did what they do today. None means all."""


_TREES = r".*(Tree|Trees|Forest|Boosting)(Classifier|Regressor)"
REMOVED = {
    "algorithm": Removed(r"(Ada|RUS)BoostClassifier", ("SAMME",)),
    "behaviour": Removed("IsolationForest"),
    "categorical_features": Removed("OneHotEncoder", ("all",)),
    "criterion": Removed("GradientBoosting.*", ("friedman_mse", "squared_error", "mse")),
    "kind": Removed("SMOTE", ("regular",)),
    "min_impurity_split": Removed(_TREES, (0, 1e-7)),
    "multi_class": Removed("LogisticRegression.*", ("auto", "multinomial", "warn")),
    "n_jobs": Removed(".*"),
    "n_values": Removed("OneHotEncoder"),
    "normalize": Removed(r".*(Ridge|Lasso|Lars|ElasticNet|Regression).*", (False,)),
    "precompute_distances": Removed(".*KMeans"),
    "presort": Removed(_TREES),
    "return_indices": Removed(".*"),
    "silent": Removed("(XGB|LGBM|CatBoost).*"),
    "use_label_encoder": Removed("XGB.*"),
}

RETIRED_SETTINGS = (*RENAMED, *REMOVED, "penalty")


def current_value(step: type[Any], setting: str, value: Any) -> Any:
    """Today's spelling of a value that the class once took and now refuses."""
    rules = getattr(step, "_parameter_constraints", {}).get(setting)
    if setting == "penalty" and value == "none":
        return None
    if not (isinstance(rules, list) and isinstance(value, str | int)):
        return value
    current = RETIRED_VALUES.get(setting, {}).get(value)
    if current is None or _accepts(rules, value):
        return value
    if setting == "max_features" and step.__name__.endswith("Regressor"):
        return 1.0
    return current if _accepts(rules, current) else value


def _accepts(rules: list[Any], value: Any) -> bool:
    return any(make_constraint(rule).is_satisfied_by(value) for rule in rules)


def without_penalty(settings: Mapping[str, Any]) -> dict[str, Any]:
    """A logistic regression's `penalty` as C and l1_ratio, by default with a solver that has it."""
    rest = {key: value for key, value in settings.items() if key != "penalty"}
    match settings.get("penalty", "unset"):
        case None:
            return rest | {"C": math.inf}
        case "l2":
            return rest | {"l1_ratio": 0.0}
        case "l1":
            return {"solver": "liblinear"} | rest | {"l1_ratio": 1.0}
        case "elasticnet":
            return {"solver": "saga", "l1_ratio": 0.5} | rest
    return dict(settings)
