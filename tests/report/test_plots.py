import random

from audit.report.plots import CurvePlot, RangePlot, Strip


def test_the_axis_covers_any_values_with_a_few_ticks():
    draw = random.Random(0)
    pairs = [(draw.uniform(-1, 1), draw.uniform(0, 3)) for _ in range(300)]
    for printed, estimate in [(0, 0), (1, 1), (-1, -1), (0.99, 1), (0.02, 0.03), *pairs]:
        plot = RangePlot("", [Strip("", printed, estimate)], percent=True)
        assert plot.ticks[0] <= min(printed, estimate) <= max(printed, estimate) <= plot.ticks[-1]
        assert 3 <= len(plot.ticks) <= 7


def test_the_axis_of_a_proportion_stays_within_zero_and_one():
    for value in (0, 0.01, 0.5, 0.99, 1):
        ticks = RangePlot("", [Strip("", value, value)], percent=True).ticks
        assert 0 <= ticks[0] < ticks[-1] <= 1


def test_a_value_is_placed_in_proportion():
    plot = RangePlot("", [Strip("", 0.6, 1.0)], percent=True)
    assert [plot.x(value) for value in (0.6, 0.8, 1.0)] == ["7.0%", "50.0%", "93.0%"]


def test_a_curve_rises_from_the_bottom_left_without_repeated_pixels():
    assert CurvePlot.pixels([(0, 0), (0.001, 0), (0.2, 0.9)], 100) == [(0, 100), (20, 10)]
