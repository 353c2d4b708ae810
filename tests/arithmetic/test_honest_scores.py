"""Scores printed from real predictions are never called inconsistent."""

import math

import numpy as np
import pytest

from audit.arithmetic import Population, Scenario, check_claim, check_claims, check_scores
from audit.arithmetic.solver.matrix import DETERMINED
from audit.model.claim import Claim
from audit.model.data import Protocol
from audit.stats.metrics import METRICS

COMMON = ["accuracy", "sensitivity", "specificity", "error_rate", "balanced_accuracy"]
DESIGNS = (
    "holdout", "grouped_holdout", "repeated_holdout", "several_sizes", "pooled_folds",
    "shuffled_folds", "folds_by_class", "grouped_folds", "repeated_folds", "unstated",
)  # fmt: skip


def split(design, truth, rng):
    """A protocol, and test sets that a paper stating it could have used."""
    rows, k = len(truth), int(rng.choice([3, 5, 10]))
    order, size = rng.permutation(rows), rng.choice([math.floor, math.ceil])(0.3 * rows)
    uneven = np.split(order, np.sort(rng.choice(np.arange(1, rows), k - 1, replace=False)))
    share, kfold = {"split": "holdout", "test_share": "30%"}, {"split": "kfold", "folds": k}
    by_class = [np.array_split(order[truth[order] == c], k) for c in np.unique(truth)]
    return {
        "holdout": (share, [order[:size]]),
        "grouped_holdout": (share, uneven[:1]),
        "repeated_holdout": (
            {**share, "repeats": k},
            [rng.permutation(rows)[:size] for _ in range(k)],
        ),
        "several_sizes": ({"split": "holdout", "test_rows": [7, 20]}, [order[:7], order[:20]]),
        "pooled_folds": (kfold, [order]),
        "shuffled_folds": (kfold, np.array_split(order, k)),
        "folds_by_class": (kfold, [np.concatenate(parts) for parts in zip(*by_class, strict=True)]),
        "grouped_folds": (kfold, uneven),
        "repeated_folds": (
            {**kfold, "repeats": 2},
            [fold for _ in range(2) for fold in np.array_split(rng.permutation(rows), k)],
        ),
        "unstated": ({"split": "unstated"}, uneven),
    }[design]


def printed_scores(truth, test_sets, classes, rng):
    skill, matrices = rng.choice([0, 0.5, 0.8, 0.97]), np.zeros((len(test_sets), classes, classes))
    for matrix, rows in zip(matrices, test_sets, strict=True):
        guesses = rng.integers(0, rng.choice([1, classes, classes]), len(rows))
        predicted = np.where(rng.random(len(rows)) < skill, truth[rows], guesses)
        np.add.at(matrix, (truth[rows], predicted), 1)
    names = COMMON if rng.random() < 0.5 else sorted(DETERMINED)
    names = [name for name in names if classes == 2 or not METRICS[name].binary_only]
    undefined, digits, scores = rng.integers(2), rng.integers(2, 5), {}
    for name in rng.choice(names, min(rng.integers(1, 6), len(names)), replace=False):
        value = np.nan_to_num(METRICS[name].of_matrix(matrices), nan=undefined).mean()
        if rng.random() < 0.2:
            value = math.trunc(value * 10**digits) / 10**digits
        scores[str(name)] = f"{value:.{digits}f}"
    return scores


def honest_paper(design, rng):
    classes, rows = int(rng.choice([2, 2, 2, 4])), int(rng.choice([53, 120, 303]))
    truth = rng.integers(1, classes, rows) * (rng.random(rows) < rng.choice([0.08, 0.3, 0.5]))
    protocol, test_sets = split(design, truth, rng)
    positives = int(truth.sum()) if classes == 2 and rng.random() < 0.7 else None
    population = Population(rows, positives, classes, grouped="grouped" in design)
    claims = [
        Claim(
            id=name,
            method=name,
            test_set="t",
            scores=printed_scores(truth, test_sets, classes, rng),
        )
        for name in "abc"
    ]
    return claims, [Scenario("stated", Protocol(**protocol), population)]


@pytest.mark.parametrize("design", DESIGNS)
def test_honest_scores_are_never_inconsistent(design, capfd):
    rng = np.random.default_rng(DESIGNS.index(design))
    for _ in range(8):
        (claim, *_), cases = honest_paper(design, rng)
        result = check_claim(claim, cases, ())
        assert result.arithmetic != "inconsistent", (claim.scores, cases)
        if design in ("holdout", "pooled_folds") and cases[0].population.n_classes == 2:
            assert result.arithmetic == "consistent", (claim.scores, cases)
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize("design", ["holdout", "grouped_holdout", "shuffled_folds"])
def test_honest_rows_can_always_share_their_test_set(design):
    rng = np.random.default_rng(0)
    for _ in range(5):
        claims, cases = honest_paper(design, rng)
        results = check_claims(claims, claims, lambda claim, cases=cases: cases)
        assert not any(result.impossible_under for result in results.values())


def random_matrix(classes, rng):
    """Often with a class that is rare, absent or never predicted."""
    rows = int(rng.choice([12, 45, 298]))
    truth = rng.choice(classes, rows, p=rng.dirichlet(np.full(classes, 2)))
    guesses = rng.integers(0, rng.integers(1, classes + 1), rows)
    predicted = np.where(rng.random(rows) < rng.choice([0, 0.6, 0.9]), truth, guesses)
    matrix = np.zeros((classes, classes))
    np.add.at(matrix, (truth, predicted), 1)
    return matrix


def averaged_scores(matrix, rng):
    """By any definition under an average's own name, or as scikit-learn's under the plain one."""
    average, digits, plain = rng.choice(["macro", "weighted"]), rng.integers(2, 5), rng.integers(2)
    rates = [
        "precision",
        "sensitivity",
        "f1",
        *rng.permutation(["specificity", "g_mean"])[: plain + 1],
    ]
    scores = {}
    for name in ["accuracy", "mcc", "balanced_accuracy", *rates[: rng.integers(3, 6)]]:
        usual = METRICS[f"{name}_{average}" if name in rates else name]
        value = rng.choice([usual, *usual.others]).of_matrix(matrix)
        if np.isfinite(value):
            scores[str(name) if plain else usual.name] = f"{value:.{digits}f}"
    return scores


@pytest.mark.parametrize("classes", [2, 3, 6])
def test_true_averages_are_never_inconsistent_whether_or_not_the_classes_are_known(classes):
    rng = np.random.default_rng(classes)
    for _ in range(12):
        matrix = random_matrix(classes, rng)
        scores, rows = averaged_scores(matrix, rng), int(matrix.sum())
        private = Population(5 * rows, None, rng.choice([None, classes]))
        scenario = Scenario("stated", Protocol(split="holdout", test_share="20%"), private)
        results = [
            check_scores(scores, rows),
            check_scores(scores, None),
            check_claim(Claim(id="c", method="m", scores=scores), [scenario]),
        ]
        assert all(result.arithmetic != "inconsistent" for result in results), (matrix, scores)
        if classes == 2:
            result = check_scores(scores, rows, int(matrix[1].sum()))
            assert result.arithmetic == "consistent", (matrix, scores)


def test_a_share_may_be_rounded_up_in_each_of_several_classes():
    # 30% of five classes of 21 rows is 7 rows each, and 35 where 32 would be expected.
    scenario = Scenario("", Protocol(split="holdout", test_share="30%"), Population(105, None, 5))
    claim = Claim(id="c", method="m", scores={"accuracy": f"{31 / 35:.4f}"})
    assert check_claim(claim, [scenario]).arithmetic == "consistent"
