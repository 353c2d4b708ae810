"""Numbers and lists inside the judge's sentences."""

from collections.abc import Iterable

from audit.stats.metrics import Metric


def like(value: float, printed: str) -> str:
    """In the style of the printed number: a percentage beside a percentage."""
    return f"{value:.1%}" if "%" in printed else f"{value:.3f}"


def number(value: float, metric: Metric) -> str:
    """Where there is no printed number to follow."""
    return like(value, "%" if metric.needs == "labels" and metric.limits[0] == 0 else "")


def points(difference: float) -> str:
    return f"{100 * difference:+.1f} points"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"


def listing(items: Iterable[str], joint: str = "and") -> str:
    *first, last = items
    return f"{', '.join(first)} {joint} {last}" if first else last


def count(n: int, noun: str) -> str:
    return f"{n} {noun}{'' if n == 1 else 's'}"


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}{'' if text.endswith(('.', '?')) else '.'}"
