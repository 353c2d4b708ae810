from fractions import Fraction

import numpy as np
import pytest

from audit.arithmetic import Population, Scenario, check_claim
from audit.arithmetic.options import options_of
from audit.arithmetic.solver.exact import means_fit
from audit.arithmetic.solver.matrix import DETERMINED
from audit.arithmetic.solver.windows import Window, rounded
from audit.arithmetic.solver.witness import Supply, find
from audit.model.claim import Claim
from audit.model.data import Protocol
from audit.stats.metrics import METRICS
from audit.stats.printed import Printed

FOLDS = Protocol(split="kfold", folds=5)
HOLDOUT = Protocol(split="holdout", test_rows=[90])


def folds_of(counts, folds, seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.permutation(np.repeat(range(len(counts)), counts))
    guesses = rng.integers(len(counts), size=len(truth))
    predicted = np.where(rng.random(len(truth)) < 0.7, truth, guesses)
    matrices = np.zeros((folds, len(counts), len(counts)), dtype=int)
    np.add.at(matrices, (np.arange(len(truth)) % folds, truth, predicted), 1)
    return matrices


def printed(matrices, names):
    return {name: f"{METRICS[name].of_matrix(matrices).mean():.3f}" for name in names}


def scenario(protocol, counts):
    positives = counts[1] if len(counts) == 2 else None
    return Scenario("", protocol, Population(sum(counts), positives, len(counts), counts=counts))


@pytest.mark.parametrize("counts", [(70, 50), (60, 50, 40, 45)])
def test_the_exact_scores_are_those_of_the_metrics(counts):
    matrices, room = folds_of(counts, 3), Fraction(1, 10**12)
    for name in sorted(DETERMINED):
        if len(counts) == 2 or not METRICS[name].binary_only:
            value = Fraction(METRICS[name].of_matrix(matrices).mean())
            assert means_fit(matrices.tolist(), {name: Window(value - room, value + room)}), name
            assert not means_fit(matrices.tolist(), {name: Window(value + room, value + 1)}), name


@pytest.mark.parametrize("counts", [(164, 139), (100, 60, 43)])
@pytest.mark.parametrize("repeats", [1, 2])
def test_a_witness_divides_the_data_and_gives_every_score(counts, repeats):
    names = ["accuracy", "precision_macro", "f1_macro", "mcc"]
    scores = printed(np.concatenate([folds_of(counts, 5, seed) for seed in range(repeats)]), names)
    protocol = Protocol(split="kfold", folds=5, repeats=repeats)
    layout = options_of(scenario(protocol, counts))[-1].layout
    windows = {name: rounded(Printed.parse(text)) for name, text in scores.items()}
    found = find(windows, layout, Supply(len(counts), counts, repeats))
    assert found.min() >= 0
    assert np.ptp(found.sum((1, 2))) <= 1
    for repeat in np.split(found, repeats):
        assert tuple(repeat.sum((0, 2))) == counts
    assert printed(found, names) == scores


def test_plain_names_over_several_classes_fit_as_averages():
    scores = printed(folds_of((40, 30, 20), 1), ["accuracy", "precision_macro", "f1_macro"])
    plain = {name.removesuffix("_macro"): text for name, text in scores.items()}
    result = check_claim(
        Claim(id="c", method="m", scores=plain), [scenario(HOLDOUT, (200, 150, 100))]
    )
    assert result.arithmetic == "consistent"
    assert "averages" in result.reason


@pytest.mark.parametrize("protocol", [FOLDS, HOLDOUT])
def test_scores_with_no_witness_stay_unchecked(protocol):
    # With three classes of equal size, two errors in five must show in the recalls.
    scores = {"accuracy": "0.60", "sensitivity_macro": "0.99"}
    result = check_claim(Claim(id="c", method="m", scores=scores), [scenario(protocol, (40,) * 3)])
    assert result.arithmetic == "not_checked"
