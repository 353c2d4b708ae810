"""Fit a chain of steps on one split. Chains with the same first steps share those fits."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from audit.engine.outcome import Facts, Outcome
from audit.engine.rows import Rows
from audit.learners.building import build
from audit.learners.chain import Training, apply, fit_last, fit_through, is_sampler
from audit.learners.encoding import CategoryEncoder
from audit.learners.steps import Step, Steps
from audit.methods.forest import forest_mode
from audit.splits import Split, derive_seed
from audit.stats.arrays import Floats
from audit.stats.predictions import Predictions

_SHARED_BYTES = 200_000_000


@dataclass(frozen=True, eq=False)
class Stage:
    """A split after some of the steps. The test rows' labels are not in it."""

    training: Training
    test: Floats
    columns: tuple[str, ...] | None
    """None once a step has mixed them."""
    facts: Facts
    step: Any = None


class Fitter:
    """Fits on one set of rows, and remembers the stages that it has been through."""

    def __init__(self, rows: Rows, reference: bool) -> None:
        self.rows = rows
        self.reference = reference
        self.siblings: dict[object, Fitter] = {}
        """Fitters of other kinds on the same rows, which live as long as this one."""
        self._stages: dict[str, Stage] = {}
        self._bytes = 0

    def through(self, split: Split, steps: Steps) -> Stage:
        """The split after these transformers and samplers."""
        key = f"{split.digest}{steps!r}"
        if stage := self._stages.get(key):
            return stage
        if steps:
            before = self.through(split, steps[:-1])
            stage = self.advance(split, before, steps[-1], len(steps) - 1)
        else:
            stage = self._start(split)
        if self._bytes < _SHARED_BYTES:
            self._bytes += stage.training.X.nbytes + stage.test.nbytes
            self._stages[key] = stage
        return stage

    def advance(self, split: Split, before: Stage, step: Step, position: int) -> Stage:
        estimator = build(step, derive_seed(split.seed, position))
        with forest_mode(self.reference) as forests:
            stage = _transformed(before, estimator)
        return replace(stage, facts=_learned(before.facts, estimator, forests, stage.columns))

    def fit(self, split: Split, steps: Steps) -> Stage:
        """The stage that the last step was fitted on, with that step."""
        stage = self.through(split, steps[:-1])
        model = build(steps[-1], derive_seed(split.seed, len(steps) - 1))
        with forest_mode(self.reference) as forests:
            fit_last(model, stage.training)
        return replace(stage, step=model, facts=_learned(stage.facts, model, forests, None))

    def predict(self, split: Split, steps: Steps, scores: bool = True) -> Outcome:
        stage = self.fit(split, steps)
        label = np.asarray(stage.step.predict(stage.test.copy())).astype(np.int32).ravel()
        scored = _scores(stage.step, stage.test, self.rows.n_classes) if scores else {}
        return Outcome(stage.facts, {"label": label, **scored})

    def _start(self, split: Split) -> Stage:
        rows = self.rows
        training = Training(rows.X[split.train], rows.y[split.train], rows.patient[split.train])
        stage = Stage(training, rows.X[split.test], rows.columns, Facts())
        return _transformed(stage, CategoryEncoder(rows.categorical)) if rows.categorical else stage


def _transformed(before: Stage, step: Any) -> Stage:
    training = fit_through(step, before.training)
    columns = _columns_after(step, before.columns, training.X.shape[1])
    return Stage(training, apply(step, before.test), columns, before.facts, step)


def _columns_after(
    step: Any, columns: tuple[str, ...] | None, width: int
) -> tuple[str, ...] | None:
    if columns is None or is_sampler(step):
        return columns
    if hasattr(step, "get_support"):
        return tuple(name for name, kept in zip(columns, step.get_support(), strict=True) if kept)
    if not hasattr(step, "get_feature_names_out"):
        return None
    places = {f"x{i}": name for i, name in enumerate(columns)}
    names = step.get_feature_names_out(list(places))
    return tuple(places.get(name, name) for name in names) if len(names) == width else None


def _learned(facts: Facts, step: Any, forests: set[str], columns: tuple[str, ...] | None) -> Facts:
    scores = getattr(step, "validation_scores_", None)
    own = (
        {k: tuple(filter(np.isfinite, v)) for k, v in scores.items()}
        if isinstance(scores, dict)
        else {}
    )
    selects = columns is not None and hasattr(step, "get_support")
    return Facts(
        forests=facts.forests | forests,
        selected=columns if selects else facts.selected,
        validation={**facts.validation, **own},
    )


def _scores(model: Any, X: Floats, n_classes: int) -> dict[str, Any]:
    """For every class, also for one that the training rows lacked."""

    def for_every_class(values: Floats, absent: float) -> Floats:
        if not np.isfinite(values).all():
            raise ValueError(f"{type(model).__name__} gave scores that are not finite.")
        full = np.full((len(X), n_classes), absent)
        full[:, np.asarray(model.classes_, dtype=int)] = values
        return full

    if hasattr(model, "predict_proba"):
        return {"probability": for_every_class(model.predict_proba(X.copy()), 0.0)}
    if not hasattr(model, "decision_function"):
        return {}
    decision = model.decision_function(X.copy())
    if decision.ndim == 1:
        decision = np.column_stack([-decision, decision])
    return {"decision": for_every_class(decision, decision.min() - 1)}


def predictions(rows: Rows, split: Split, outcome: Outcome) -> Predictions:
    """A fit's answers beside the truth."""
    label, probability = outcome.arrays["label"], outcome.arrays.get("probability")
    score = outcome.arrays.get("decision", probability)
    if score is None:
        score = np.eye(rows.n_classes)[label]
    return Predictions(rows.y[split.test], label, score, probability, rows.patient[split.test])
