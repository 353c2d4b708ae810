"""Each split design: its real runs, the way it reports a score, and its chance range."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import sqrt
from typing import ClassVar, Self, TypeAlias

import numpy as np

from audit import splits
from audit.data.table import Table
from audit.engine.outcome import Facts
from audit.engine.recipe import Recipe
from audit.engine.rows import Rows
from audit.errors import InputError
from audit.spec.data import UNSTATED_SHARE, Protocol
from audit.splits import Split, derive_seed
from audit.stats.chance import Chance, Drawn, Predicted, draw_holdouts, resolution
from audit.stats.folds import (
    cross_validation_interval,
    estimate_of,
    mean_of_defined,
    pooled_for,
    score_of_folds,
)
from audit.stats.intervals import Interval, count_interval
from audit.stats.metrics import Metric
from audit.stats.predictions import Predictions, pool

MAX_LEAVE_ONE_OUT = 5000
_SAME_SIZE = 0.05
_MUCH_SMALLER = 0.85


@dataclass(frozen=True, eq=False)
class Fold:
    split: Split
    predictions: Predictions
    facts: Facts
    search: Facts
    """Empty if the method is not tuned."""


Run: TypeAlias = Sequence[Fold]
"""One repeat of a cross-validation, or one holdout."""


def answers(runs: Sequence[Run]) -> list[list[Predictions]]:
    return [[fold.predictions for fold in run] for run in runs]


@dataclass(frozen=True, eq=False)
class Design(ABC):
    """A paper's protocol on one table, beside the audit's own outer cross-validation."""

    table: Table
    protocol: Protocol
    folds: int
    seed: int
    scale: float = 1.0
    """This table's rows over those that the protocol's sizes refer to."""
    ordinal: frozenset[str] = frozenset()
    """Text columns that reach the steps as codes, instead of being one-hot encoded."""
    _repeats: dict[tuple[int, int], list[Split]] = field(default_factory=dict, init=False)

    single_test_set: ClassVar[bool] = False

    @cached_property
    def rows(self) -> Rows:
        return Rows.of(self.table, self.ordinal)

    @property
    def averaged(self) -> int:
        return self.protocol.repeats or 1

    def on(self, table: Table) -> Self:
        """The same design on other rows, its sizes in proportion."""
        return replace(self, table=table, scale=self.scale * len(table.y) / len(self.table.y))

    def _k_fold(self, folds: int, repeat: int) -> list[Split]:
        if (folds, repeat) not in self._repeats:
            seed = derive_seed(self.seed, "k-fold", repeat)
            made = splits.k_fold(self.table.strata, self.table.patient, folds, seed)
            self._repeats[folds, repeat] = made
        return self._repeats[folds, repeat]

    def outer(self, repeat: int) -> list[Split]:
        """The splits that the estimate comes from."""
        return self._k_fold(self.folds, repeat)

    def estimate(self, metric: Metric, outer: Sequence[Run]) -> float:
        return estimate_of(metric, answers(outer))

    def interval(self, metric: Metric, outer: Sequence[Run]) -> Interval:
        return cross_validation_interval(metric, answers(outer))

    @abstractmethod
    def check(self) -> None:
        """Refuse a design that this table can't hold. The keys lead from `protocol`."""

    @abstractmethod
    def words(self) -> str: ...

    @abstractmethod
    def run(self, index: int) -> list[Split]:
        """One real run of the paper's design."""

    @abstractmethod
    def stages(self, recipe: Recipe) -> tuple[int, ...]:
        """Growing numbers of real runs. The judge stops at the first that settles a claim."""

    def flawed_runs(self, recipe: Recipe) -> int:
        return 3

    def splits_in_a_run(self) -> int:
        return 1

    def score(self, metric: Metric, run: Run) -> float:
        """What a paper would print after this run."""
        return metric.of(pool(answers([run])[0]))

    def spread_floor(self, metric: Metric, run: Run) -> float:
        return resolution(metric, pool(answers([run])[0]))

    def chances(self, metric: Metric, outer: Sequence[Run], runs: Sequence[Run]) -> list[Chance]:
        """Each fair way to say what chance could print. The one kindest to the paper stands."""
        return self._predicted(metric, [self.score(metric, run) for run in runs], runs)

    def _predicted(self, metric: Metric, scores: list[float], runs: Sequence[Run]) -> list[Chance]:
        values = np.array(scores)[np.isfinite(scores)]
        if not len(values):
            return []
        return [Predicted(metric, values, self.averaged, self.spread_floor(metric, runs[0]))]


class Holdout(Design):
    @cached_property
    def sizes(self) -> tuple[int, ...]:
        stated = self.protocol.test_sizes(round(len(self.table.y) / self.scale))
        return tuple(max(1, round(size * self.scale)) for size in stated)

    @cached_property
    def train_rows(self) -> int:
        rest = len(self.table.y) - max(self.sizes)
        stated = self.protocol.train_rows
        return min(rest, round(stated * self.scale)) if stated else rest

    @cached_property
    def _subsamples(self) -> bool:
        """Whether the paper trains on so few rows that the outer folds must too."""
        rows = len(self.table.y)
        leaves_rows_unused = self.train_rows < (1 - _SAME_SIZE) * (rows - max(self.sizes))
        return leaves_rows_unused or self.train_rows < _MUCH_SMALLER * rows * (1 - 1 / self.folds)

    @cached_property
    def _folds_are_real_runs(self) -> bool:
        fold = len(self.table.y) / self.folds
        trained = len(self.table.y) - fold
        trained = min(trained, self.train_rows) if self._subsamples else trained
        alike = abs(trained / self.train_rows - 1) <= _SAME_SIZE
        return alike and max(self.sizes) <= fold * (1 + _SAME_SIZE)

    @property
    def _drawable(self) -> bool:
        """Draws come from models that were trained on most rows, and share too many past half."""
        return max(self.sizes) <= len(self.table.y) / 2

    def check(self) -> None:
        rows, (key, *_) = len(self.table.y), self.protocol.given("test_rows", "train_rows", "split")
        needed = max(self.protocol.test_sizes(rows)) + (self.protocol.train_rows or 2)
        if min(self.protocol.test_sizes(rows)) < 1 or needed > rows + bool(
            self.protocol.test_share
        ):
            raise InputError(
                f"The data has {rows} rows, too few for this split. Check the sizes, and whether "
                "the paper kept incomplete rows ('missing: keep').",
                key,
            )

    def words(self) -> str:
        test = f"{', '.join(map(str, self.sizes))} test rows"
        test = f"the mean over {test}" if len(self.sizes) > 1 else test
        text = f"a holdout with {self.train_rows} training rows and {test}"
        if self.protocol.split == "unstated":
            return f"no split is stated, so a {UNSTATED_SHARE} share is assumed: {text}"
        return text

    def _limited(self, split: Split) -> Split:
        if not self._subsamples:
            return split
        patient = self.table.patient
        shuffled = splits.shuffle_patients(split.train, patient, derive_seed(split.seed, "train"))
        kept = splits.whole_patients(shuffled, patient, self.train_rows)
        return Split(np.sort(kept), split.test, split.seed)

    def outer(self, repeat: int) -> list[Split]:
        return [self._limited(split) for split in super().outer(repeat)]

    def run(self, index: int) -> list[Split]:
        if self._folds_are_real_runs:
            repeat, fold = divmod(index, self.folds)
            return [self._limited(super().outer(repeat)[fold])]
        seed = derive_seed(self.seed, "holdout", index)
        return [self._limited(splits.holdout(self.table.patient, max(self.sizes), seed))]

    def stages(self, recipe: Recipe) -> tuple[int, ...]:
        if self._folds_are_real_runs:
            free = recipe.repeats * self.folds
            return free, *(count for count in (10, 15, 25, 50) if count > free)
        real = (10, 25, 50) if recipe.expensive else (20, 50)
        return (0, *real) if self._drawable else real

    def flawed_runs(self, recipe: Recipe) -> int:
        if recipe.expensive:
            return 5 if recipe.repeats >= 3 else 3
        return 20

    def _samples(self, run: Run) -> list[Predictions]:
        (fold,) = run
        p = fold.predictions
        rows = splits.shuffle_patients(np.arange(len(p.truth)), p.patient, fold.split.seed)
        return [p.take(splits.whole_patients(rows, p.patient, size)) for size in self.sizes]

    def score(self, metric: Metric, run: Run) -> float:
        return mean_of_defined([metric.of(sample) for sample in self._samples(run)])

    def spread_floor(self, metric: Metric, run: Run) -> float:
        return resolution(metric, self._samples(run)[-1]) / 2 / sqrt(self.averaged)

    def chances(self, metric: Metric, outer: Sequence[Run], runs: Sequence[Run]) -> list[Chance]:
        found: list[Chance] = [
            replace(real, arcsine=self.averaged == 1)
            for real in super().chances(metric, outer, runs)
            if isinstance(real, Predicted)
        ]
        if self._drawable:
            repeats = [pooled_for(metric, folds) for folds in answers(outer)]
            drawn = draw_holdouts(metric, repeats, self.sizes, self.averaged, self.seed)
            found += [Drawn(metric, drawn)] if len(drawn) else []
        return found


class KFold(Design):
    def splits_in_a_run(self) -> int:
        return self.protocol.folds or self.folds

    def check(self) -> None:
        patients = len(np.unique(self.table.patient))
        if patients < self.splits_in_a_run():
            raise InputError(f"The data has only {patients} patients. Use fewer folds.", "folds")

    def words(self) -> str:
        return f"{self.splits_in_a_run()}-fold cross-validation"

    def run(self, index: int) -> list[Split]:
        return self._k_fold(self.splits_in_a_run(), index)

    def stages(self, recipe: Recipe) -> tuple[int, ...]:
        return _tripling(recipe.repeats)

    def flawed_runs(self, recipe: Recipe) -> int:
        return 3 if recipe.expensive else 5

    def score(self, metric: Metric, run: Run) -> float:
        return score_of_folds(metric, answers([run])[0])

    def spread_floor(self, metric: Metric, run: Run) -> float:
        return super().spread_floor(metric, run) / sqrt(self.averaged)

    def chances(self, metric: Metric, outer: Sequence[Run], runs: Sequence[Run]) -> list[Chance]:
        """Papers print either the pooled score or the mean of the folds' scores."""
        pooled = [metric.of(pool(folds)) for folds in answers(runs)]
        means = [mean_of_defined([metric.of(p) for p in folds]) for folds in answers(runs)]
        return self._predicted(metric, pooled, runs) + self._predicted(metric, means, runs)


class LeaveOneOut(Design):
    def splits_in_a_run(self) -> int:
        return len(np.unique(self.table.patient))

    def check(self) -> None:
        if self.splits_in_a_run() > MAX_LEAVE_ONE_OUT:
            raise InputError(
                f"Leave-one-out is limited to {MAX_LEAVE_ONE_OUT:,} patients. With more, "
                "'split: kfold' with 100 folds gives much the same.",
                "split",
            )

    def words(self) -> str:
        return "leave-one-out"

    def run(self, index: int) -> list[Split]:
        return splits.leave_one_out(self.table.patient, derive_seed(self.seed, "one out", index))

    def stages(self, recipe: Recipe) -> tuple[int, ...]:
        return 1, 3, 10

    def chances(self, metric: Metric, outer: Sequence[Run], runs: Sequence[Run]) -> list[Chance]:
        """Pooled leave-one-out scores rank badly through no fault of the model: leaving out a
        positive lowers every score. So the outer folds speak for a ranking metric too."""
        found = super().chances(metric, outer, runs)
        if metric.needs == "scores":
            scores = [score_of_folds(metric, folds) for folds in answers(outer)]
            found += self._predicted(metric, scores, outer)
        return found


class Given(Design):
    """A fixed or external test set: `table.external` marks it, and only the seed varies."""

    single_test_set: ClassVar[bool] = True

    def check(self) -> None:
        if not self.table.external.any():
            raise InputError(
                f"The data has only {len(self.table.y)} rows, so none is left to test."
            )

    def words(self) -> str:
        test = int(self.table.external.sum())
        return (
            f"{len(self.table.y) - test} training rows and {test} {self.protocol.split} test rows"
        )

    def run(self, index: int) -> list[Split]:
        seed = derive_seed(self.seed, "given", index)
        return splits.as_given(self.table.external, self.table.patient, seed)

    def outer(self, repeat: int) -> list[Split]:
        return self.run(repeat)

    def estimate(self, metric: Metric, outer: Sequence[Run]) -> float:
        return mean_of_defined([self.score(metric, run) for run in outer])

    def interval(self, metric: Metric, outer: Sequence[Run]) -> Interval:
        repeats = [pool(folds) for folds in answers(outer)]
        return count_interval(metric, self.estimate(metric, outer), repeats)

    def stages(self, recipe: Recipe) -> tuple[int, ...]:
        return _tripling(recipe.repeats)

    def flawed_runs(self, recipe: Recipe) -> int:
        return 3 if recipe.expensive else 10


def _tripling(first: int) -> tuple[int, ...]:
    return (first, 3 * first) if first >= 3 else (first, 3, 9)


def design_of(table: Table, protocol: Protocol, folds: int, seed: int) -> Design:
    if protocol.split == "fixed":
        train, rows = protocol.train_rows or 0, len(table.y)
        end = train + protocol.test_sizes(rows)[0]
        if end > rows:
            raise InputError(f"The data has {rows} rows, too few for this split.", "test_rows")
        table = replace(table, external=np.arange(rows) >= train).take(np.arange(end))
    kinds: dict[str, type[Design]] = {
        "holdout": Holdout,
        "unstated": Holdout,
        "kfold": KFold,
        "leave_one_out": LeaveOneOut,
        "fixed": Given,
        "external": Given,
    }
    design = kinds[protocol.split](table, protocol, folds, seed)
    design.check()
    return design
