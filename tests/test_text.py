from audit.model.result import Score
from audit.text import Style, p_value


def test_an_estimate_follows_the_style_of_the_printed_value():
    printed = (Score(metric="accuracy", printed="0.88", value=0.88),)
    assert Style.of("accuracy", printed).value(0.8) == "0.800"
    assert Style.of("accuracy").value(0.8) == "80.0%"
    assert Style.of("kappa").value(0.8) == "0.800"


def test_negative_numbers_read_unambiguously():
    assert Style(percent=False).range((-0.05, 0.03)) == "−0.050 to 0.030"
    assert Style(percent=True).difference(-0.00001) == "+0.0 points"


def test_a_tiny_p_is_never_shown_as_zero():
    assert [p_value(p) for p in (0, 0.0004, 0.001, None)] == ["< 0.001", "< 0.001", "0.001", "–"]
