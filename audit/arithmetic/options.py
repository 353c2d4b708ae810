"""Every layout that a stated protocol allows. Scores are impossible only if all of them fail."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from audit.arithmetic.scenarios import MANY_CLASSES, Population, Scenario
from audit.arithmetic.solver.layouts import Layout, Margins, Mean, Runs, Single, Span, Unsized
from audit.arithmetic.solver.windows import rounded
from audit.model.data import Protocol
from audit.stats.printed import Printed
from audit.text import listing


@dataclass(frozen=True)
class Option:
    layout: Layout
    words: str
    """Completes 'The scores fit ...'."""


def options_of(scenario: Scenario) -> list[Option]:
    """The plainest first."""
    known = scenario.with_classes_known()
    return [option for each in known for option in _options(each.protocol, each.population)]


def may_average(scenario: Scenario) -> bool:
    layouts = (option.layout for option in options_of(scenario))
    return any(isinstance(d, Mean) or (isinstance(d, Unsized) and d.perhaps_mean) for d in layouts)


def _options(protocol: Protocol, data: Population) -> list[Option]:
    repeats, binary = protocol.repeats or 1, data.n_classes == 2
    if protocol.split in ("unstated", "bootstrap"):
        return [_unsized(True, binary)]
    if protocol.folds:
        options = [
            option
            for whole in _wholes(data)
            for option in _cross_validated(whole, protocol.folds, repeats, data)
        ]
    elif len(protocol.test_rows or ()) > 1:
        options = _several_sizes(protocol.test_rows or (), repeats, data)
    else:
        options = [
            option
            for test_set in _test_sets(protocol, data)
            for option in _repeated(test_set, repeats, data)
        ]
    return list(dict.fromkeys(options)) or [_unsized(repeats > 1 or bool(protocol.folds), binary)]


def any_of(options: Sequence[Option]) -> str:
    """In words, without the test sets whose sizes lie in another's range."""
    sizes = {o: o.layout.margins.rows for o in options if isinstance(o.layout, Single)}
    covered = {
        option
        for option, size in sizes.items()
        if any(
            size != other and size.low in other and size.high in other for other in sizes.values()
        )
    }
    return listing((option.words for option in options if option not in covered), "or")


def _unsized(perhaps_mean: bool, binary: bool) -> Option:
    words = (
        "any test set, or any mean over test sets" if perhaps_mean else "one test set of any size"
    )
    return Option(Unsized(perhaps_mean, binary), words)


def _wholes(data: Population) -> list[Margins]:
    """The data under each of its totals. Rows that were not loaded may be of either class."""
    wholes = []
    for rows in filter(None, dict.fromkeys((data.rows, *data.other_rows))):
        if data.rows is None or data.positives is None or data.n_classes != 2:
            wholes.append(Margins.of(rows))
            continue
        fewer, more = max(data.rows - rows, 0), max(rows - data.rows, 0)
        classes = (data.positives, data.rows - data.positives)
        spans = (Span(max(count - fewer, 0), count + more) for count in classes)
        wholes.append(Margins(Span(rows, rows), *spans))
    return wholes


def _test_sets(protocol: Protocol, data: Population) -> Iterator[Margins]:
    wholes = _wholes(data)
    if data.test_rows:
        yield Margins.of(data.test_rows, data.test_positives if data.n_classes == 2 else None)
        # The paper may have kept incomplete rows that the known test set lacks.
        wholes = [whole for whole in wholes if whole.rows.low != data.rows]
    if protocol.split == "leave_one_out":
        yield from wholes
    elif protocol.test_rows:
        if data.test_rows != protocol.test_rows[0] or wholes:
            yield _drawn(protocol.test_rows[0], data)
    elif protocol.test_share:
        for whole in wholes:
            yield from map(whole.subsets, _share_sizes(protocol.test_share, whole, data))
            yield from map(whole.subsets, _after_validation(protocol, whole, data))
        if data.grouped:
            yield from (whole.subsets(Span(1, whole.rows.high)) for whole in wholes)
    elif protocol.train_rows:
        for whole in wholes:
            slack = _most_classes(data) if protocol.validation_share else 0
            if (rest := protocol.test_sizes(whole.rows.low)[0]) > 0:
                yield whole.subsets(Span(max(rest - slack, 1), rest + slack))


def _after_validation(protocol: Protocol, whole: Margins, data: Population) -> list[Span]:
    """Three parts take two cuts. Each rounds, and the second may take its share of the rest."""
    rows, slack = whole.rows.low, _most_classes(data)
    if not (protocol.test_share and (validation := protocol.validation_size(rows))):
        return []
    share = Printed.parse(protocol.test_share).exact
    sizes = (round(share * among) for among in (rows, rows - validation))
    return [Span(max(size - slack, 1), size + slack) for size in sizes if size > 0]


def _drawn(rows: int, data: Population) -> Margins:
    """A stated size is taken at its word, even if the data at hand is smaller."""
    whole = max(_wholes(data), key=lambda whole: whole.rows.high, default=None)
    return (
        whole.subsets(Span(rows, rows)) if whole and whole.rows.high >= rows else Margins.of(rows)
    )


def _share_sizes(text: str, whole: Margins, data: Population) -> list[Span]:
    """The share may be rounded either way, of all rows or class by class; 33% may be a third."""
    share = Printed.parse(text)
    rows, shares = whole.rows.low, [share.exact]
    if share.unit <= Fraction(1, 100) and Fraction(1, 3) in rounded(share):
        shares.append(Fraction(1, 3))
    sizes, by_class = [], []
    for part in shares:
        sizes += [math.ceil(part * rows), math.floor(part * rows)]
        # Floats tip a whole product over: 0.07 * 100 rounds up to 8.
        sizes += [math.ceil(float(part) * rows), rows - math.floor(float(1 - part) * rows)]
        if len(whole.positives.each) == 1:
            classes = (part * whole.positives.low, part * whole.negatives.low)
            sizes += [sum(map(math.ceil, classes)), sum(map(math.floor, classes))]
        else:
            # With class counts unknown, each further class may round one more row either way.
            slack = _most_classes(data) - 1
            low, high = math.floor(part * rows) - slack, math.ceil(part * rows) + slack
            by_class.append(Span(max(low, 1), min(high, rows)))
    return [*(Span(size, size) for size in dict.fromkeys(sizes) if size > 0), *by_class]


def _most_classes(data: Population) -> int:
    return data.n_classes or MANY_CLASSES


def _repeated(test_set: Margins, repeats: int, data: Population) -> list[Option]:
    rows, binary = _described(test_set), data.n_classes == 2
    if repeats == 1:
        return [Option(Single(test_set, binary), rows)]
    if data.grouped and len(test_set.rows.each) > 1:
        return [_unsized(True, binary)]
    options = []
    for each in (replace(test_set, rows=Span(size, size)) for size in test_set.rows.each):
        options += [
            Option(Single(each.times(repeats), binary), f"{repeats} runs on {rows}, pooled"),
            Option(Mean((Runs(repeats, each),), binary), f"means of {repeats} runs on {rows}"),
        ]
    return options


def _several_sizes(sizes: Sequence[int], repeats: int, data: Population) -> list[Option]:
    binary, rows = data.n_classes == 2, listing([f"{size:,}" for size in sizes])
    runs = tuple(Runs(repeats, _drawn(size, data)) for size in sizes)
    pooled = Margins.of(sum(sizes) * repeats)
    return [
        Option(Mean(runs, binary), f"means over test sets of {rows} rows"),
        Option(Single(pooled, binary), f"test sets of {rows} rows, pooled"),
    ]


def _cross_validated(whole: Margins, folds: int, repeats: int, data: Population) -> list[Option]:
    binary = data.n_classes == 2
    options = _repeated(whole, repeats, data)
    if data.grouped:
        return [*options, Option(Unsized(True, binary), f"means over {folds} folds of any sizes")]
    each = whole.subsets(_fold_sizes(whole, folds, _most_classes(data)))
    runs = Runs(folds * repeats, each, whole.times(repeats))
    times = f", repeated {repeats} times" if repeats > 1 else ""
    words = f"means over {folds} folds of {_described(whole)}{times}"
    return [*options, Option(Mean((runs,), binary), words)]


def _fold_sizes(whole: Margins, folds: int, n_classes: int) -> Span:
    """Some libraries deal out each class on its own, so the remainders can pile up in one fold."""
    if len(whole.positives.each) == 1:
        classes = (whole.positives.low, whole.negatives.low)
        low, high = sum(c // folds for c in classes), sum(-(-c // folds) for c in classes)
    else:
        low = -(-(whole.rows.low - n_classes * (folds - 1)) // folds)
        high = (whole.rows.low + n_classes * (folds - 1)) // folds
    return Span(max(low, 1), high)


def _described(margins: Margins) -> str:
    rows = margins.rows
    if rows.low == 1 < rows.high:
        return f"a test set of up to {rows.high:,} rows"
    if rows.low < rows.high:
        return f"{rows.low:,} to {rows.high:,} rows"
    known = f" ({margins.positives.low:,} positive)" if len(margins.positives.each) == 1 else ""
    return f"{rows.low:,} rows{known}"
