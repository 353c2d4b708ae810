import pytest

from audit.stats.margin import margin_at
from audit.stats.metrics import METRICS


@pytest.mark.parametrize(
    ("metric", "value", "margin"),
    [
        ("accuracy", 0.8, 0.0204),
        ("accuracy", 0.98, 0.0076),
        ("accuracy", 1.0, 0.0006),
        ("accuracy", 0.0, 0.0),
        ("error_rate", 0.2, 0.0204),
        ("kappa", 0.6, 0.0407),
        ("mcc", 0.96, 0.0152),
        ("rae", 0.5, 0.03),
    ],
)
def test_the_margin_shrinks_towards_a_perfect_score(metric, value, margin):
    assert margin_at(METRICS[metric], value) == pytest.approx(margin, abs=5e-5)


@pytest.mark.parametrize("stated", [0.0, 0.05])
def test_a_stated_margin_is_flat(stated):
    assert {margin_at(METRICS["accuracy"], value, stated) for value in (0.5, 0.99)} == {stated}
