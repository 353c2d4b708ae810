"""Draw a paper: its data, design, methods and metrics, and for one paper in four a mistake."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np
from imblearn.over_sampling import SMOTE, RandomOverSampler
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from benchmarks.calibration import mistakes
from benchmarks.calibration.authors import SCORERS, Design, Experiment, Method
from benchmarks.calibration.cohorts import SCENARIOS, Cohort, Population, Rng

T = TypeVar("T")

_KNN, _TREE = (StandardScaler(), KNeighborsClassifier()), (DecisionTreeClassifier(),)
_LOGISTIC, _SVM = (StandardScaler(), LogisticRegression()), (StandardScaler(), SVC())
METHODS = {
    "bayes": Method((GaussianNB(),)),
    "logistic": Method(_LOGISTIC),
    "knn": Method(_KNN),
    "tree": Method(_TREE),
    "svm": Method(_SVM),
    "forest": Method((RandomForestClassifier(15),)),
    "tuned-logistic": Method(_LOGISTIC, {"C": [0.01, 1.0]}),
    "tuned-knn": Method(_KNN, {"n_neighbors": [1, 5, 15]}),
    "tuned-tree": Method(_TREE, {"max_depth": [2, 4, 8]}),
    "tuned-svm": Method(_SVM, {"C": [0.3, 3.0]}),
}

# Weights. Whatever is slow is rare.
_LEARNERS = {"bayes": 14, "logistic": 10, "knn": 10, "tree": 14, "svm": 5, "forest": 5}
_TUNED = {"tuned-logistic": 1, "tuned-knn": 1, "tuned-tree": 1, "tuned-svm": 1}
_FAST = {"bayes": 1, "tree": 1}
_MEMORISING = {"knn": 2, "tree": 4, "forest": 1}
_RANDOM_SPLITS = {"holdout": 8, "unstated": 2, "kfold": 6}
_SPLITS = {**_RANDOM_SPLITS, "fixed": 2, "external": 2, "leave_one_out": 4}
_HONEST = dict.fromkeys(SCENARIOS, 1) | {
    "balanced": 4, "rare class": 4, "near-perfect": 3, "repeat visits": 3,
    "binary features": 3, "multiclass": 3, "Cleveland": 2, "Statlog": 2,
}  # fmt: skip
_PLAIN = {"balanced": 3, "Cleveland": 1, "Statlog": 1}
_LEAVE_ONE_OUT_ROWS = 200
_WRONG_F1: list[dict[str, object]] = [{"pos_label": 0}, {"average": "weighted"}]


@dataclass(frozen=True)
class Habitat:
    """Where a kind of paper is found."""

    scenarios: Mapping[str, int]
    learners: Mapping[str, int]
    splits: Mapping[str, int]


_FEW_LEAVE_ONE_OUT = _SPLITS | {"leave_one_out": 1}
_HABITATS = {
    None: Habitat(_HONEST, _LEARNERS | _TUNED, _SPLITS),
    "duplicates": Habitat(
        {"copied rows": 3, "Kaggle heart, with copies": 1}, _MEMORISING, _RANDOM_SPLITS
    ),
    "group_overlap": Habitat({"repeat visits": 1}, _MEMORISING, _RANDOM_SPLITS),
    "resample_before_split": Habitat({"rare class": 1}, _MEMORISING, _RANDOM_SPLITS),
    "preprocess_on_all": Habitat(_PLAIN, {"knn": 1, "svm": 1}, _RANDOM_SPLITS),
    "select_on_all": Habitat({"many features": 1}, {"bayes": 1}, _FEW_LEAVE_ONE_OUT),
    "features_fitted_on_all": Habitat({"many features": 1}, _FAST, _RANDOM_SPLITS),
    "tune_on_test": Habitat(_PLAIN, {"tuned-tree": 1}, {"holdout": 3, "kfold": 1, "fixed": 1}),
    "score_on_train": Habitat(
        _PLAIN | {"multiclass": 2}, _MEMORISING, _SPLITS | {"leave_one_out": 0}
    ),
    "best_of_seeds": Habitat(_PLAIN, _FAST, {"holdout": 1}),
    "metric_mixup": Habitat({"rare class": 1}, _FAST, _FEW_LEAVE_ONE_OUT),
}
FLAWS = tuple(code for code in _HABITATS if code)


@dataclass(frozen=True, eq=False)
class Paper:
    scenario: str
    population: Population | None
    """None for real data, whose true scores nobody knows."""
    experiments: Mapping[str, Experiment]
    """By method. They share the cohort, the design and the metrics."""
    number_format: str
    flaw: str | None
    run: mistakes.Mistake

    @property
    def headline(self) -> Experiment:
        return next(iter(self.experiments.values()))


def flaw_of(index: int) -> str | None:
    """In turn, so that any run of 40 papers holds every flaw."""
    return FLAWS[index // 4 % len(FLAWS)] if index % 4 == 3 else None


def draw_paper(rng: Rng, flaw: str | None) -> Paper:
    habitat = _HABITATS[flaw]
    scenario = _weighted(rng, habitat.scenarios)
    cohort, population = SCENARIOS[scenario].draw(rng)
    design = _design(rng, cohort, habitat.splits)
    slow = design.split == "leave_one_out" or scenario == "large"
    learners = {"bayes": 2, "tree": 1, "logistic": 1} if slow and not flaw else habitat.learners
    names = [_weighted(rng, learners)]
    if not (flaw or slow) and rng.random() < 0.1:
        names = list(dict.fromkeys([*names, "bayes", "tree", "logistic", "knn"]))
    if not flaw and design.split in ("holdout", "kfold") and rng.random() < 0.2:
        design = replace(design, repeats=3 if design.split == "kfold" else 10)
    scorers = {name: SCORERS[name] for name in _metrics(rng, cohort, flaw)}
    first, run = _plant(rng, flaw, scenario)
    methods = {n: replace(METHODS[n], steps=(*first, *METHODS[n].steps)) for n in names}
    experiments = {n: Experiment(cohort, design, m, scorers) for n, m in methods.items()}
    number_format = _pick(rng, [".2f", ".3f", ".1%", ".2%"])
    return Paper(scenario, population, experiments, number_format, flaw, run)


def _design(rng: Rng, cohort: Cohort, weights: Mapping[str, int]) -> Design:
    rows = len(cohort.y)
    too_slow = {"leave_one_out": 0} if rows > _LEAVE_ONE_OUT_ROWS else {}
    split = _weighted(rng, {**weights, **too_slow})
    design = Design(split, stratified=rng.random() < 0.6)
    if design.given:
        cut = round(rows * _pick(rng, [0.5, 0.7]))
        return replace(design, train_rows=int(np.argmax(cohort.patient == cohort.patient[cut])))
    if split == "kfold":
        return replace(design, folds=_pick(rng, [5, 5, 10]), pooled=rng.random() < 0.4)
    if split == "holdout":
        return replace(design, test_share=_pick(rng, [0.1, 0.2, 0.25, 0.3, 0.3, 0.5]))
    return design


def _metrics(rng: Rng, cohort: Cohort, flaw: str | None) -> list[str]:
    """One to three. A flaw's inflation is that of the first."""
    names = ["accuracy", "kappa", *(["f1", "auroc"] if cohort.binary else ["f1_macro"])]
    first = {"metric_mixup": ["f1"], "tune_on_test": ["accuracy"]}.get(flaw or "", [])
    drawn = dict.fromkeys([*first, *map(str, rng.permutation(names))])
    return list(drawn)[: rng.integers(1, 4)]


def _plant(rng: Rng, flaw: str | None, scenario: str) -> tuple[list[object], mistakes.Mistake]:
    """The steps that the paper declares before its learner, and what its authors run."""
    sampler = _pick(rng, [RandomOverSampler(), SMOTE(k_neighbors=2)])
    declared = [sampler] if scenario == "rare class" and rng.random() < 0.4 else []
    match flaw:
        case None:
            return [SelectKBest()] if scenario == "many features" else [*declared], Experiment.run
        case "duplicates" | "group_overlap":
            return [], mistakes.split_by_row
        case "resample_before_split":
            return declared, partial(mistakes.resample_first, sampler)
        case "preprocess_on_all":
            return [], mistakes.fit_first_step_on_all
        case "select_on_all":
            return [SelectKBest(k=20)], mistakes.fit_first_step_on_all
        case "features_fitted_on_all":
            return [LinearDiscriminantAnalysis()], mistakes.fit_first_step_on_all
        case "tune_on_test":
            return [], mistakes.tune_on_test
        case "score_on_train":
            return [], mistakes.score_on_train
        case "best_of_seeds":
            return [], mistakes.best_of_ten_seeds
        case _:
            return [], partial(mistakes.mix_up_f1, _pick(rng, _WRONG_F1))


def _pick(rng: Rng, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def _weighted(rng: Rng, weights: Mapping[str, int]) -> str:
    return _pick(rng, [name for name, weight in weights.items() for _ in range(weight)])
