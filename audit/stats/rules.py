"""Association rules of the form "these conditions, so the outcome", and their measures."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special, stats

from audit.errors import InputError

BoolArray = NDArray[np.bool_]

_FEW_VALUES = 10
_PRIOR_BINS = 100


@dataclass(frozen=True)
class Measures:
    """A rule's two-by-two table, and what follows from it. An undefined measure is NaN.

    Measures are computed on demand, since the exact ones are too slow for every mined rule.
    """

    both: int
    condition_only: int
    outcome_only: int
    neither: int

    @property
    def rows(self) -> int:
        return self.both + self.condition_only + self.outcome_only + self.neither

    @property
    def covered(self) -> int:
        """The number of rows that meet the condition."""
        return self.both + self.condition_only

    @property
    def support(self) -> float:
        """The share of rows with both the condition and the outcome."""
        return _ratio(self.both, self.rows)

    @property
    def confidence(self) -> float:
        """The outcome's rate with the condition."""
        return _ratio(self.both, self.covered)

    @property
    def rate_without(self) -> float:
        """The outcome's rate without the condition."""
        return _ratio(self.outcome_only, self.rows - self.covered)

    @property
    def lift(self) -> float:
        return _ratio(self.confidence * self.rows, self.both + self.outcome_only)

    @property
    def confirmation(self) -> float:
        """Tertius's measure (Flach and Lachiche, 2001): 0 for independence, at most 1.

        It sets the share of counter-examples against the share that independence would give.
        """
        expected = _ratio(self.covered * (self.condition_only + self.neither), self.rows**2)
        observed = _ratio(self.condition_only, self.rows)
        return _ratio(expected - observed, math.sqrt(expected) - expected)

    @property
    def odds_ratio(self) -> float:
        """The conditional maximum-likelihood estimate, which goes with the exact interval."""
        return float(stats.contingency.odds_ratio(self._table).statistic)

    @property
    def odds_interval(self) -> tuple[float, float]:
        """The odds ratio's exact 95% interval."""
        low, high = stats.contingency.odds_ratio(self._table).confidence_interval()
        return float(low), float(high)

    @property
    def p(self) -> float:
        """Fisher's exact test, two-sided, with no allowance for the number of rules mined."""
        return float(stats.fisher_exact(self._table).pvalue)

    @property
    def _table(self) -> list[list[int]]:
        return [[self.both, self.condition_only], [self.outcome_only, self.neither]]


@dataclass(frozen=True)
class Rule:
    """Rows with all of `items` have the outcome.

    `predictive_accuracy` is the confidence to expect on new rows (Scheffer, 2001).
    """

    items: tuple[str, ...]
    measures: Measures
    predictive_accuracy: float


def measure(condition: BoolArray, outcome: BoolArray) -> Measures:
    """The measures of the rule "`condition`, so `outcome`"."""
    _check_flags(condition, outcome)
    both, covered, cases = (
        int(np.count_nonzero(flags)) for flags in (condition & outcome, condition, outcome)
    )
    return Measures(both, covered - both, cases - both, len(outcome) - covered - cases + both)


def mine(
    items: Mapping[str, BoolArray],
    outcome: BoolArray,
    min_support: float = 0.05,
    max_length: int = 3,
) -> list[Rule]:
    """Every rule for `outcome` with enough support, highest predictive accuracy first.

    Pass `~outcome` for the other class's rules.
    """
    if not 0 < min_support <= 1:
        raise InputError(f"min_support is {min_support}. Give a share above 0 and at most 1.")
    if max_length < 1:
        raise InputError(f"max_length is {max_length}. Allow a rule at least one item.")
    for flags in items.values():
        _check_flags(flags, outcome)
    found = {
        names: measure(condition, outcome)
        for names, condition in _apriori(items, min_support, max_length)
    }
    # The prior comes from all frequent conditions, whatever their outcome: the rules that pass
    # the support filter lean toward high confidence, and would inflate it.
    accuracies = _predictive_accuracies(list(found.values()))
    rules = [
        Rule(names, measures, accuracy)
        for (names, measures), accuracy in zip(found.items(), accuracies, strict=True)
        if measures.support >= min_support
    ]
    return sorted(rules, key=lambda rule: -rule.predictive_accuracy)


def itemise(X: ArrayLike, columns: Sequence[str]) -> dict[str, BoolArray]:
    """Named conditions: each value of a column with ten or fewer, else each third of its rows.

    A missing value meets none of them.
    """
    items: dict[str, BoolArray] = {}
    for name, column in zip(columns, np.asarray(X, dtype=np.float64).T, strict=True):
        known = column[~np.isnan(column)]
        values = np.unique(known)
        if len(values) <= _FEW_VALUES:
            items |= {f"{name} = {value:.12g}": column == value for value in values}
            continue
        # Ties can merge the two cuts, or put one at the maximum with nothing above it.
        terciles = np.quantile(known, [1 / 3, 2 / 3], method="inverted_cdf")
        cuts = np.unique(np.minimum(terciles, values[-2]))
        items[f"{name} <= {cuts[0]:.12g}"] = column <= cuts[0]
        for low, high in pairwise(cuts):
            items[f"{low:.12g} < {name} <= {high:.12g}"] = (low < column) & (column <= high)
        items[f"{name} > {cuts[-1]:.12g}"] = column > cuts[-1]
    return items


def _apriori(
    items: Mapping[str, BoolArray], min_share: float, max_length: int
) -> Iterator[tuple[tuple[str, ...], BoolArray]]:
    """Each set of items that `min_share` of the rows meet (Agrawal and Srikant, 1994)."""
    names = list(items)
    later = {name: names[place + 1 :] for place, name in enumerate(names)}
    candidates: list[tuple[str, ...]] = [(name,) for name in names]
    while candidates:
        frequent: dict[tuple[str, ...], None] = {}
        for itemset in candidates:
            condition = np.logical_and.reduce([items[name] for name in itemset])
            if _ratio(int(np.count_nonzero(condition)), len(condition)) >= min_share:
                frequent[itemset] = None
                yield itemset, condition
        candidates = [
            (*itemset, name)
            for itemset in frequent
            if len(itemset) < max_length
            for name in later[itemset[-1]]
            if all(part in frequent for part in combinations((*itemset, name), len(itemset)))
        ]


def _predictive_accuracies(rules: Sequence[Measures]) -> list[float]:
    """Each rule's posterior mean confidence, with the histogram of them all as the prior.

    Scheffer estimates that histogram from randomly drawn rules. Counting them needs no seed.
    """
    counts, edges = np.histogram([rule.confidence for rule in rules], _PRIOR_BINS, range=(0, 1))
    grid = ((edges[:-1] + edges[1:]) / 2)[counts > 0]
    prior, hit, miss = np.log(counts[counts > 0]), np.log(grid), np.log1p(-grid)
    return [
        float(special.softmax(prior + rule.both * hit + rule.condition_only * miss) @ grid)
        for rule in rules
    ]


def _check_flags(condition: BoolArray, outcome: BoolArray) -> None:
    if condition.dtype != bool or outcome.dtype != bool or condition.shape != (len(outcome),):
        raise InputError(
            f"A rule needs one true or false for each row, but its condition is {condition.dtype} "
            f"{condition.shape} and its outcome {outcome.dtype} {outcome.shape}."
        )


def _ratio(top: float, bottom: float) -> float:
    return top / bottom if bottom else math.nan
