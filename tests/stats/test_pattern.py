import numpy as np
import pytest

from audit.stats.metrics import METRICS
from audit.stats.pattern import Row, around, match, stabilised


def row(printed, runs=(0.0, 0.0), shifts=(0.0,)):
    ends = np.broadcast_to(printed, 2).astype(float)
    return Row(ends[:, None], np.zeros(1), np.array(runs)[:, None], np.array(shifts)[:, None])


@pytest.mark.parametrize("metric", METRICS.values(), ids=list(METRICS))
def test_the_scale_rises_with_merit_and_can_be_undone(metric):
    worse, better = stabilised(metric, np.array([0.4, 0.6])[:: metric.sign])
    assert better > worse
    assert pytest.approx(0.6) in around(metric, 0.4, better - worse)


def test_the_distance_is_in_units_of_the_slack_where_runs_agree():
    assert match([row(0.06), row(0.0)], luck=1, slack=0.03).distance == pytest.approx(2)


def test_one_lucky_split_lifts_all_methods_together():
    luck = (-0.1, 0.0, 0.1)
    alike, opposed = ([row(0.1, luck), row(other, luck)] for other in (0.1, -0.1))
    assert match(alike, 1, 0.03).fits and not match(opposed, 1, 0.03).fits


def test_a_variant_widens_what_fits():
    assert not match([row(-0.2)], 1, 0.03).fits
    assert match([row(-0.2, shifts=(0.0, -0.2))], 1, 0.03).fits


def test_any_score_within_a_bound_fits_it():
    assert match([row((-0.5, 1.0))], 1, 0.03).distance == 0
