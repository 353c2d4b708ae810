"""Numbers and phrases, as every sentence and report writes them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from audit.stats.metrics import METRICS
from audit.stats.printed import Printed

ABSENT = "–"
Interval = tuple[float, float]


class _PrintedScore(Protocol):
    @property
    def metric(self) -> str: ...

    @property
    def printed(self) -> str: ...


class _Estimate(Protocol):
    @property
    def estimate(self) -> float | None: ...

    @property
    def interval(self) -> Interval | None: ...


@dataclass(frozen=True)
class Style:
    """Percentages or fractions. An estimate follows the printed value that it stands beside."""

    percent: bool

    @classmethod
    def of(cls, metric: str, printed: Iterable[_PrintedScore] = ()) -> "Style":
        for score in printed:
            if score.metric == metric:
                return cls("%" in score.printed)
        known = METRICS.get(metric)
        return cls(known is not None and known.needs == "labels" and known.limits == (0, 1))

    def value(self, value: float | None) -> str:
        return ABSENT if value is None else self._digits(value) + self._unit

    def range(self, interval: Interval | None) -> str:
        return ABSENT if interval is None else self._ends(interval) + self._unit

    def estimate(self, score: _Estimate) -> str:
        interval = f" ({self._ends(score.interval)})" if score.interval else ""
        return self.value(score.estimate) + interval

    def difference(self, value: float) -> str:
        digits = self._digits(value, sign="+")
        return f"{digits} points" if self.percent else digits

    def difference_range(self, interval: Interval) -> str:
        return " to ".join(self._digits(end, sign="+") for end in interval)

    @property
    def _unit(self) -> str:
        return "%" if self.percent else ""

    def _ends(self, interval: Interval) -> str:
        return ("–" if interval[0] >= 0 else " to ").join(map(self._digits, interval))

    def _digits(self, value: float, sign: str = "") -> str:
        text = f"{100 * value:{sign}z.1f}" if self.percent else f"{value:{sign}z.3f}"
        return text.replace("-", "−")


def metric_label(metric: str, kind: str = "scores") -> str:
    """With its claim's kind, since a validation score must not pass for a test score."""
    label = METRICS[metric].label if metric in METRICS else metric
    return f"{kind} {label}" if kind in ("validation", "training") else label


def like(value: float, printed: str) -> str:
    """In the style of the printed number: a percentage beside a percentage."""
    return Style("%" in printed).value(value)


def points(difference: float) -> str:
    return Style(percent=True).difference(difference)


def quoted(printed: Printed) -> str:
    """To follow 'the printed': a bound is words, and needs its quotes."""
    return f"'{printed.text}'" if printed.bound else printed.text


def p_value(p: float | None) -> str:
    """For a table's cell."""
    if p is None:
        return ABSENT
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def p_equals(p: float) -> str:
    """For a sentence."""
    return f"p {p_value(p)}" if p < 0.001 else f"p = {p_value(p)}"


def listing(items: Iterable[str], joint: str = "and") -> str:
    """Such as 'a, b and c', with each item once."""
    *first, last = dict.fromkeys(items)
    return f"{', '.join(first)} {joint} {last}" if first else last


def plural(noun: str, n: int) -> str:
    return noun if n == 1 else f"{noun}s"


def count(n: int, noun: str) -> str:
    return f"{n:,} {plural(noun, n)}"


def capital(text: str) -> str:
    """Unlike `str.capitalize`, this leaves AUROC as it is."""
    return text[:1].upper() + text[1:]


def sentence(text: str) -> str:
    return f"{capital(text)}."
