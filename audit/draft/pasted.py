"""A table whose cells only spaces divide, as it is when copied from a PDF."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from audit.draft.axes import OF_CLASSES
from audit.draft.cells import is_numeric, tidy, trailing_cells
from audit.draft.grid import Grid, Piece, Row, grid_of, joined
from audit.draft.headings import heading, headings, mentions
from audit.draft.models import is_model

_CORNER = re.compile(
    r"(?i)(?:(?:s[lr]?\W{0,2})?no\.? |# )?(?:(?:ml|evaluation|performance) )?"
    r"(?:model|classifier|method|algorithm|technique|metric|measure|data ?set|class(?:es)?)"
    r"s?(?: name)? "
)
_QUALIFIER = re.compile(
    r"(?i)(?:\b(?:train(?:ing)?|test(?:ing)?|validation|macro|micro|weighted|average|mean)[ -])+$"
)
_HEADING = re.compile(r"(?i)[^\s(]+(?: (?:score|rate|measure)\b)?(?: ?\([^()]*\))?")
_TRAILER = re.compile(r"(?i)(?:[ -]?(?:score|rate|%|[(\[][^()\[\]]*[)\]]|± ?\w+|[↑↓]))*")


@dataclass
class _Line:
    label: str
    cells: list[str]
    section: str


def pasted_grid(lines: Sequence[str]) -> tuple[str, Grid]:
    """The lines above its header, which may be its caption, and its grid."""
    lines = [line.expandtabs() for line in lines]
    first = next((i for i, line in enumerate(lines) if _scores(line)), len(lines))
    if _is_aligned(lines[first:]):
        return _aligned(lines, first)
    texts = list(map(tidy, lines))
    if 1 < first < len(texts) and not trailing_cells(texts[first])[0]:
        first -= 1  # One cell on each line: the name came just before.
    return _unaligned(texts, first)


def _unaligned(texts: Sequence[str], first: int) -> tuple[str, Grid]:
    """The longest row shows the number of columns, unless it holds a broken number."""
    body = _body(texts[first:])
    widths = Counter(len(line.cells) for line in body)
    width = max(widths, default=0)
    title, header = _header(texts[:first], width)
    if not header and widths[width] == 1 and widths[width - 1] > 1:
        width -= 1
        title, header = _header(texts[:first], width)
    return title, grid_of(header, [_row(line, width) for line in body])


def _scores(line: str) -> list[str]:
    cells = trailing_cells(tidy(line))[1]
    return cells if any(re.search(r"\d[.,·]\d|\d ?%|\d\d", cell) for cell in cells) else []


def _chunks(line: str) -> list[Piece]:
    found = re.finditer(r"\S+(?: \S+)*", line)
    return [Piece(tidy(chunk[0]), chunk.start(), chunk.end()) for chunk in found]


def _is_aligned(body: Sequence[str]) -> bool:
    """Spaces keep each column in its place, so that a blank cell shows."""
    rows = [_chunks(line) for line in body if _scores(line)]
    if not rows or any(len(row) < 2 or len(_scores(row[-1].text)) > 1 for row in rows):
        return False
    longest = max(rows, key=len)
    return all(
        sum(piece.overlap(other) > 0 for other in longest) == 1
        for row in rows
        for piece in row
        if is_numeric(piece.text)
    )


def _aligned(lines: Sequence[str], first: int) -> tuple[str, Grid]:
    above = list(map(_chunks, lines[:first]))
    start = next((i for i, line in enumerate(above) if len(line) > 1 or line[0].left > 8), first)
    rows, section = [], ""
    for line in lines[first:]:
        if _scores(line):
            rows.append(Row(_chunks(line), section))
        else:
            section = tidy(line)
    if start == first:  # The header's own spaces are single.
        return _unaligned(list(map(tidy, lines)), first)
    return joined(map(tidy, lines[:start])), grid_of(above[start:], rows)


def _body(texts: Sequence[str]) -> list[_Line]:
    found: list[_Line] = []
    waiting: list[str] = []
    section = ""
    for text in texts:
        label, cells = trailing_cells(text)
        if not cells:
            waiting.append(text)
        elif not label and not waiting and found:
            found[-1].cells += cells
        else:
            if label and waiting:
                section = joined(waiting)
            found.append(_Line(label or joined(waiting), cells, section))
            waiting = []
    return _with_numbered_names(found)


def _with_numbered_names(lines: list[_Line]) -> list[_Line]:
    """In 'Model 2 0.81 0.79', the 2 is part of the name if other rows have two numbers."""
    decimals = [line for line in lines if "." in "".join(line.cells[:1])]
    width = max((len(line.cells) for line in decimals), default=0)
    counts_up = all(re.match(rf"0?{i}[.)]? \D", line.label) for i, line in enumerate(lines, 1))
    for line in lines:
        if counts_up and len(lines) > 1:
            line.label = line.label.partition(" ")[2]
        if width and len(line.cells) == width + 1 and line.cells[0].isdigit():
            line.label = f"{line.label} {line.cells.pop(0)}".strip()
    return lines


def _row(line: _Line, width: int) -> Row:
    pieces = [Piece(text, j, j + 1) for j, text in enumerate([line.label, *line.cells]) if text]
    doubt = "its row does not have one number for each column"
    return Row(pieces, line.section, doubt if len(line.cells) != width else "")


def _header(lines: Sequence[str], width: int) -> tuple[str, list[list[Piece]]]:
    """The fewest last lines that give one heading for each column."""
    for cut in (_by_metric, _by_word, _by_initial):
        for start in range(len(lines) - 1, max(len(lines) - 2 * width - 3, -1), -1):
            texts = cut(lines[start:], width)
            if not texts or len(texts) != width:
                continue
            lowest = [Piece(text, j + 1, j + 2) for j, text in enumerate(texts)]
            upper = _upper(lines[start - 1], texts) if start else []
            named = _CORNER.match(f"{lines[start]} ")
            if not (named or upper) and _is_half_a_header(lines[:start], texts):
                continue
            corner = [Piece(named[0].strip(), 0, 1)] if named else []
            return joined(lines[: start - bool(upper)]), [upper, [*corner, *lowest]]
    return joined(lines), []


def _is_half_a_header(above: Sequence[str], texts: Sequence[str]) -> bool:
    """A metric in the line above may head only one of these columns, and nothing shows which."""
    return bool(heading(joined(above[-1:])).metrics) and not heading(joined(texts)).metrics


def _heads_cases(text: str) -> bool:
    """Such a column's words can't be told from the end of a model's name."""
    return OF_CLASSES.search(text) is not None or "data" in text.casefold()


def _by_metric(lines: Sequence[str], width: int) -> list[str]:
    """Words that name no metric are one more heading, such as 'Time (s)'."""
    text = joined(lines)
    texts: list[str] = []
    at = 0
    for mention in mentions(text):
        if mention.start < at:
            continue
        qualifier = _QUALIFIER.search(text[at : mention.start])
        start = at + qualifier.start() if qualifier else mention.start
        other = text[at:start].strip() if texts else _CORNER.sub("", text[:start], 1).strip()
        trailer = _TRAILER.match(text, mention.end)
        at = trailer.end() if trailer else mention.end
        texts += filter(None, [other, text[start:at]])
    if not texts:
        return []
    texts += filter(None, [text[at:].strip()])
    named_first = next(mentions(texts[0]), None) is not None
    if len(texts) <= width or named_first:
        return texts
    if _CORNER.match(text):  # The first words end its name, or else they head a column.
        last = heading(texts[-1])
        if _heads_cases(texts[0]) or not (last.metrics or last.is_no_score):
            return texts
    return texts[1:]


def _by_initial(lines: Sequence[str], width: int) -> list[str]:
    """Headings of one word each, such as P, R and F, after a first heading of any length."""
    words = _HEADING.findall(lines[0])
    named = [bool(each.metrics) for each in headings(words)]
    fits = 1 < width < len(words) and named[-width] and named[-1] and not any(named[:-width])
    first = f"{joined(words[:-width])} "
    alone = len(lines) == 1 and not (_heads_cases(first) or _QUALIFIER.search(first))
    return words[-width:] if fits and alone else []


def _by_word(lines: Sequence[str], width: int) -> list[str]:
    """Headings of one word each, or of one line each, such as the models of a turned table."""
    if any(next(mentions(line), None) for line in lines) and len(lines) > 1:
        return []
    text = _CORNER.sub("", f"{joined(lines)} ", 1) if _CORNER.match(f"{lines[0]} ") else None
    if len(lines) > 1:
        return list(lines if text is None else lines[1:])
    words = _HEADING.findall(lines[0] if text is None else text)
    return words if len(words) == width else _by_model(words)


def _by_model(words: list[str]) -> list[str]:
    """The longest known names, from left to right."""
    names = []
    while words:
        size = next((n for n in (5, 4, 3, 2) if is_model(" ".join(words[:n]))), 1)
        names.append(" ".join(words[:size]))
        words = words[size:]
    return names


def _upper(line: str, lowest: Sequence[str]) -> list[Piece]:
    """Such as 'Training Testing', over headings that come twice."""
    times = lowest.count(lowest[0])
    size = len(lowest) // times
    if times < 2 or list(lowest) != list(lowest[:size]) * times:
        return []
    words = _CORNER.sub("", f"{line} ", 1).split()
    each = len(words) // times
    if not each or len(words) % times:
        return []
    names = (" ".join(words[k * each : (k + 1) * each]) for k in range(times))
    return [Piece(name, 1 + k * size, 1 + (k + 1) * size) for k, name in enumerate(names)]
