from dataclasses import dataclass, replace
from types import SimpleNamespace

import pytest
from scipy import special

from audit.judge import rule
from audit.judge.rule import HEADLINE_LEVEL, LEVEL, Ruling, by_p
from audit.stats.margin import margin_at
from audit.stats.metrics import METRICS, Metric
from audit.stats.printed import Printed

ACCURACY = METRICS["accuracy"]


@dataclass(frozen=True)
class Normal:
    metric: Metric
    mean: float
    sd: float

    def reaches(self, value):
        return special.ndtr(self.metric.sign * (self.mean - value) / self.sd)


def against(printed, mean, sd=0.02, level=LEVEL, metric=ACCURACY, margin=None):
    case = SimpleNamespace(margin=lambda metric, value: margin_at(metric, value, margin))
    return rule.Test(case, metric, Printed.parse(printed), [Normal(metric, mean, sd)], level=level)


def with_p(p, level=LEVEL):
    return against("over 0.8", 0.8 + 0.02 * special.ndtri(p), level=level, margin=0)


@pytest.mark.parametrize(
    ("p", "as_the_headline", "otherwise"),
    [
        (0.6, "reproduced", "reproduced"),
        (0.051, "lucky", "lucky"),
        (0.049, "unlikely", "unlikely"),
        (0.011, "unlikely", "unlikely"),
        (0.009, "not_reproduced", "unlikely"),
        (0.0021, "not_reproduced", "unlikely"),
        (0.0019, "not_reproduced", "not_reproduced"),
    ],
)
def test_the_levels(p, as_the_headline, otherwise):
    assert Ruling([with_p(p, HEADLINE_LEVEL)]).verdict == as_the_headline
    assert Ruling([with_p(p)]).verdict == otherwise
    assert by_p(p) == (None if p > 0.05 else otherwise)


def test_further_scores_that_hold_change_no_p():
    ruling = Ruling([with_p(0.009, HEADLINE_LEVEL), *[with_p(0.6)] * 5])
    assert ruling.verdict == "not_reproduced" and "p = 0.009" in ruling.reason()


def test_an_accusation_is_about_the_score_that_crossed_its_own_level():
    assert "p = 0.009" in Ruling([with_p(0.009, HEADLINE_LEVEL), with_p(0.003)]).reason()


@pytest.mark.parametrize(
    ("printed", "bar"), [("0.9", 0.85), ("90.0%", 0.8995), ("over 0.9", 0.9), ("1.0", 0.995)]
)
def test_the_bar_allows_for_rounding(printed, bar):
    assert against(printed, 0.5, margin=0).bar == pytest.approx(bar)


def test_two_points_are_within_the_margin_at_80_and_not_at_99():
    assert Ruling([against("80.0%", 0.78, sd=0.003)]).verdict == "reproduced"
    assert Ruling([against("99.0%", 0.97, sd=0.003)]).verdict == "not_reproduced"


def test_a_gap_that_could_never_have_been_flagged_is_inconclusive():
    assert Ruling([against("95%", 0.8, sd=0.15)]).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("metric", "mean", "sd", "step"),
    [
        (ACCURACY, 0.8, 0.02, 0.001),
        (METRICS["kappa"], -0.2, 0.05, 0.001),
        (METRICS["error_rate"], 0.2, 0.02, 0.001),
        (METRICS["rae"], 0.6, 0.02, 0.0001),
        (METRICS["rae"], 6400, 200, 1),
        (METRICS["rae"], 0.0004, 0.00001, 1e-7),
        (replace(ACCURACY, limits=(float("-inf"), 1.0)), 0.4, 0.02, 0.0001),
    ],
)
def test_flagged_from_is_the_first_accused_value_on_any_scale(metric, mean, sd, step):
    def verdict(value):
        return Ruling([against(f"over {value:.9f}", mean, sd, metric=metric, margin=0)]).verdict

    edge = against("over 0", mean, sd, metric=metric, margin=0).flagged_from
    assert verdict(edge) == "not_reproduced"
    assert verdict(edge - metric.sign * step) == "unlikely"
