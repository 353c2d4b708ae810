"""Numbers and lists inside the judge's sentences."""

from collections.abc import Iterable

from audit.stats.printed import Printed


def like(value: float, printed: str) -> str:
    """In the style of the printed number: a percentage beside a percentage."""
    return f"{value:.1%}" if "%" in printed else f"{value:.3f}"


def quoted(printed: Printed) -> str:
    """To follow 'the printed': a bound is words, and needs its quotes."""
    return f"'{printed.text}'" if printed.bound else printed.text


def points(difference: float) -> str:
    return f"{100 * difference:+.1f} points"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"


def listing(items: Iterable[str], joint: str = "and") -> str:
    *first, last = items
    return f"{', '.join(first)} {joint} {last}" if first else last


def count(n: int, noun: str) -> str:
    return f"{n} {noun}{'' if n == 1 else 's'}"
