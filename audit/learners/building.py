"""Turn a step into an estimator: seeded, single-threaded, with patient-aware inner splits."""

from functools import partial
from typing import Any, Literal

from sklearn import feature_selection
from sklearn.base import BaseEstimator, is_classifier
from sklearn.impute._base import _BaseImputer
from sklearn.utils import get_tags

from audit.errors import InputError, suggestion
from audit.learners.chain import Chain, is_sampler
from audit.learners.registry import step_class
from audit.learners.steps import Step, Steps, defaults, is_nested, nested_in, walk
from audit.methods.forest import CompiledForest
from audit.splits import PatientKFold, derive_seed

_SCORE_FUNCTIONS = ("f_classif", "chi2", "mutual_info_classif")
_DEFAULT_FOLDS = 5
# Inside a fold, an encoder meets levels that its training rows lacked.
_DEFAULTS: dict[str, dict[str, Any]] = {
    "LGBMClassifier": {"verbosity": -1},
    "OneHotEncoder": {"handle_unknown": "ignore"},
    "OrdinalEncoder": {"handle_unknown": "use_encoded_value", "unknown_value": -1},
}

Role = Literal["sampler", "selector", "learned_features", "preprocessor", "model"]


def build(step: Step, seed: int) -> Any:
    known = defaults(step.name)
    settings = {key: _value(step, key, derive_seed(seed, key)) for key in step.settings}
    pinned = settings.get("random_state") is not None
    if "random_state" in known and not pinned:
        settings["random_state"] = seed
    if "n_jobs" in known:
        # Folds run in parallel already, and inner splitters must stay on this thread.
        settings["n_jobs"] = 1
    if "cv" in known:
        settings["cv"] = PatientKFold(inner_folds(step), seed)
    # Compiled libraries would chatter on standard output, past any redirection.
    settings = {key: value for key, value in settings.items() if not key.startswith("verbos")}
    settings = {**_DEFAULTS.get(step.name, {}), **settings}
    if "decision_function_shape" in known:
        settings["decision_function_shape"] = "ovr"  # one score a class; no prediction changes
    if step.name == "RandomForestClassifier":
        return CompiledForest(**settings, reference=pinned)
    return step_class(step.name)(**settings)


def inner_folds(step: Step) -> int:
    folds = step.settings.get("cv") or defaults(step.name).get("cv")
    return folds if isinstance(folds, int) else _DEFAULT_FOLDS


def _build_nested(steps: Steps, seed: int) -> Any:
    built = [build(step, derive_seed(seed, i)) for i, step in enumerate(steps)]
    return built[0] if len(built) == 1 else Chain([(f"step{i}", s) for i, s in enumerate(built)])


def _value(step: Step, key: str, seed: int) -> Any:
    """What YAML can't spell: estimators, tuples, whole-number keys and score functions."""
    value = step.settings[key]
    if is_nested(value):
        return _build_nested(value, seed)
    if isinstance(value, list) and value and is_nested(value[0]):
        return [(f"model{i}", _build_nested(v, derive_seed(seed, i))) for i, v in enumerate(value)]
    if isinstance(value, list) and isinstance(defaults(step.name)[key], tuple):
        return tuple(value)
    if isinstance(value, dict):
        return {int(k) if k.isdecimal() else k: item for k, item in value.items()}
    if key == "score_func":
        if value not in _SCORE_FUNCTIONS:
            hint = suggestion(str(value), _SCORE_FUNCTIONS)
            raise InputError(f"Unknown score function '{value}'. {hint}")
        function = getattr(feature_selection, value)
        return partial(function, random_state=seed) if value == "mutual_info_classif" else function
    return value


def check_settings(step: Step) -> None:
    """Refuse, before any fitting, the values that the estimator would refuse in `fit`."""
    for part in reversed(list(walk([step]))):
        try:
            estimator = build(part, 0)
            if hasattr(estimator, "_parameter_constraints"):
                estimator._validate_params()
        except (TypeError, ValueError) as error:
            message = str(error).replace("CompiledForest", "RandomForestClassifier")
            raise InputError(message.replace(".__init__()", ""), part.name) from None
        for nested in nested_in(part):
            check_order(nested)


def check_order(steps: Steps) -> None:
    for i, step in enumerate(steps[:-1]):
        if role(step) == "model":
            raise InputError(f"{step.name} passes no features on, so it must be the last step.", i)


def classifies(step: Step) -> bool:
    estimator = build(step, 0)
    if hasattr(estimator, "__sklearn_tags__") and is_classifier(estimator):
        return True
    # A plug-in need not carry scikit-learn's tags.
    return not isinstance(estimator, BaseEstimator) and hasattr(estimator, "predict")


def role(step: Step) -> Role:
    """What a step does when others follow it."""
    estimator = build(step, 0)
    if is_sampler(estimator):
        return "sampler"
    if hasattr(estimator, "get_support"):
        return "selector"
    if not hasattr(estimator, "transform"):
        return "model"
    supervised = hasattr(estimator, "__sklearn_tags__") and get_tags(estimator).target_tags.required
    return "learned_features" if supervised else "preprocessor"


def imputes(step: Step) -> bool:
    return issubclass(step_class(step.name), _BaseImputer) or step.name.endswith("Imputer")


def accepts_missing(steps: Steps) -> bool:
    """False only where a missing value is sure to reach a step that refuses it."""
    for step in steps:
        estimator = build(step, 0)
        if any(map(imputes, walk([step]))) or not hasattr(estimator, "__sklearn_tags__"):
            return True
        if not (nested_in(step) or get_tags(estimator).input_tags.allow_nan):
            return False
    return True


def planned_fits(step: Step) -> int:
    """Roughly how many models one fit of this step trains."""
    estimator = build(step, 0)
    if hasattr(estimator, "planned_fits"):
        return int(estimator.planned_fits())
    inside = max(1, sum(planned_fits(nested[-1]) for nested in nested_in(step)))
    return inside * (inner_folds(step) + 1 if "cv" in defaults(step.name) else 1)
