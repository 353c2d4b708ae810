"""Numbers as every report writes them."""

from dataclasses import dataclass

from audit.spec.result import Estimate, Interval, Score
from audit.stats.metrics import METRICS

ABSENT = "–"


@dataclass(frozen=True)
class Style:
    """Percentages or fractions. An estimate follows the printed value that it stands beside."""

    percent: bool

    @classmethod
    def of(cls, metric: str, printed: tuple[Score, ...] = ()) -> "Style":
        for score in printed:
            if score.metric == metric:
                return cls("%" in score.printed)
        known = METRICS.get(metric)
        return cls(known is not None and known.needs == "labels" and known.limits == (0, 1))

    def value(self, value: float | None) -> str:
        return ABSENT if value is None else self._digits(value) + "%" * self.percent

    def range(self, interval: Interval | None) -> str:
        return ABSENT if interval is None else self._ends(interval) + "%" * self.percent

    def estimate(self, score: Estimate) -> str:
        interval = f" ({self._ends(score.interval)})" if score.interval else ""
        return self.value(score.estimate) + interval

    def difference(self, value: float) -> str:
        return self._digits(value, sign="+") + " points" * self.percent

    def difference_range(self, interval: Interval) -> str:
        return " to ".join(self._digits(end, sign="+") for end in interval)

    def _ends(self, interval: Interval) -> str:
        return ("–" if interval[0] >= 0 else " to ").join(map(self._digits, interval))

    def _digits(self, value: float, sign: str = "") -> str:
        text = f"{100 * value:{sign}z.1f}" if self.percent else f"{value:{sign}z.3f}"
        return text.replace("-", "−")


def p_value(p: float | None) -> str:
    if p is None:
        return ABSENT
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'s' * (n != 1)}"
