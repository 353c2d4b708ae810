"""Put pieces of text in columns, and give each column the headings that stand over it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from audit.draft.cells import is_numeric
from audit.draft.headings import heading, mentions

MAX_COLUMNS = 100
CAPTION = re.compile(
    r"(?:T ?A ?B ?L ?E|Table|Tab\.)[ .-]{0,2}(?P<number>[A-Z]?\d{1,3}(?:\.\d{1,2})?|[IVXL]{1,6})\b"
    r"(?! ?[,)]| [a-z]{2})"
)


@dataclass(frozen=True)
class Piece:
    """Text and its place across the page, in points or in columns."""

    text: str
    left: float
    right: float
    words: tuple["Piece", ...] = ()

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    def overlap(self, other: "Piece") -> float:
        """Negative for a gap."""
        return min(self.right, other.right) - max(self.left, other.left)


@dataclass(frozen=True)
class Row:
    pieces: Sequence[Piece]
    section: str = ""
    """The last line above it that has words and no numbers."""
    doubt: str = ""


@dataclass(frozen=True)
class Grid:
    headings: Sequence[str]
    cells: Sequence[Sequence[str]]
    rows: Sequence[Row]


@dataclass(frozen=True)
class Found:
    """A table, and where it stands."""

    grid: Grid
    caption: str = ""
    page: int | None = None

    @property
    def name(self) -> str:
        return table_name(self.caption)


def table_name(caption: str) -> str:
    numbered = CAPTION.match(caption)
    return f"Table {numbered['number']}" if numbered else ""


def joined(texts: Iterable[str]) -> str:
    return re.sub(r"(?<=\w-) ", "", " ".join(filter(None, texts)))


def extent(pieces: Sequence[Piece]) -> Piece:
    return Piece("", min(piece.left for piece in pieces), max(piece.right for piece in pieces))


def grid_of(header: Sequence[Sequence[Piece]], rows: Sequence[Row]) -> Grid:
    columns = _columns([piece for row in rows for piece in row.pieces])[:MAX_COLUMNS]
    if not columns:
        return Grid([], [], [])
    cells = []
    for row in rows:
        parts: list[list[str]] = [[] for _ in columns]
        for piece in row.pieces:
            parts[(_under(piece, columns) or [_nearest(piece, columns)])[0]].append(piece.text)
        cells.append(list(map(joined, parts)))
    numeric = [j for j in range(1, len(columns)) if any(is_numeric(row[j]) for row in cells)]
    headings = [""] * len(columns)
    for line in reversed(header):
        above = _spread(line, columns, headings, numeric)
        headings = [joined(pair) for pair in zip(above, headings, strict=True)]
    for j in reversed(range(1, min(numeric, default=0))):
        if not headings[j] and _ends_names(
            [row[j - 1] for row in cells], [row[j] for row in cells]
        ):
            del headings[j]
            cells = [[*row[: j - 1], joined(row[j - 1 : j + 1]), *row[j + 1 :]] for row in cells]
    return Grid(headings, cells, rows)


def _ends_names(names: Sequence[str], beside: Sequence[str]) -> bool:
    """Justified text leaves a few names' last words in what looks like a column."""
    return all(names) and len(set(names)) > 1 and 3 * sum(map(bool, beside)) <= len(beside)


def _columns(pieces: Sequence[Piece]) -> list[Piece]:
    """A long name that reaches over two columns of numbers does not make them one."""
    numbers = _merged(piece for piece in pieces if is_numeric(piece.text))[:MAX_COLUMNS]
    return _merged([*numbers, *(piece for piece in pieces if len(_under(piece, numbers)) < 2)])


def _merged(pieces: Iterable[Piece]) -> list[Piece]:
    found: list[Piece] = []
    for piece in sorted(pieces, key=lambda piece: piece.left):
        touches = found and piece.left < found[-1].right
        found.append(extent([found.pop(), piece]) if touches else piece)
    return found


def _under(piece: Piece, columns: Sequence[Piece]) -> list[int]:
    return [j for j, column in enumerate(columns) if piece.overlap(column) > 0]


def _nearest(piece: Piece, columns: Sequence[Piece]) -> int:
    return max(range(len(columns)), key=lambda j: piece.overlap(columns[j]))


def _spread(
    line: Sequence[Piece], columns: Sequence[Piece], below: Sequence[str], numeric: Sequence[int]
) -> list[str]:
    """What one line of the header says of each column, given what the lines below it say."""
    if len(line) == len(columns) and _nearest(line[0], columns) == 0:
        return [piece.text for piece in line]
    runs = _repeating_runs(below, numeric)
    over_numbers = [piece for piece in line if _nearest(piece, columns) in numeric]
    alone = len(over_numbers) == 1 and not runs
    taken = {j for piece in line for j in _under(piece, columns)}
    said: list[list[str]] = [[] for _ in columns]
    for piece in line:
        under, nearest = _under(piece, columns), _nearest(piece, columns)
        if len(under) > 1 and len(line) == 1 and _is_title(piece, [below[j] for j in numeric]):
            return [piece.text if j in numeric else "" for j in range(len(columns))]
        if len(under) > 1 and _is_several(piece, [below[j] for j in under]):
            for word in piece.words:
                said[_nearest(word, columns)].append(word.text)
            continue
        run = next((run for run in runs if nearest in run), [])
        if alone and nearest in numeric and _heads_all(piece, [below[j] for j in numeric]):
            under = list(numeric)
        elif run and sum(_nearest(other, columns) in run for other in line) == 1:
            under = sorted({*run, *under}) if not piece.words else run
        elif not under and nearest not in taken:
            under = [nearest]
        for j in under:
            said[j].append(piece.text)
    return list(map(joined, said))


def _is_title(piece: Piece, below: Sequence[str]) -> bool:
    """A long line above a complete header serves every column, not just those that it covers."""
    distinct = all(below) and len(set(below)) == len(below)
    return distinct and len(piece.words) > 4 and len(list(mentions(piece.text))) < 2


def _is_several(piece: Piece, below: Sequence[str]) -> bool:
    """Headings in narrow columns stand no further apart than words do."""
    names = len(list(mentions(piece.text)))
    if len(piece.words) < 2 or (names == 1 and not heading(piece.text).rest):
        return False
    return names > 1 or (not any(below) and len(piece.words) >= len(below))


def _heads_all(piece: Piece, below: Sequence[str]) -> bool:
    """Such as 'Accuracy' over the names of models, or 'Test set' over those of metrics."""
    if not all(re.search(r"\w", text) for text in below):
        return False
    named = [bool(heading(text).metrics) for text in below]
    if heading(piece.text).metrics:
        return not any(named)
    return all(named) and len(piece.text.split()) > 1


def _repeating_runs(below: Sequence[str], numeric: Sequence[int]) -> list[list[int]]:
    """Under 'Train' and 'Test', the same headings come twice. Each round is a run."""
    times = Counter(below[j] for j in numeric)
    runs: list[list[int]] = []
    for j in numeric:
        if not below[j] or times[below[j]] < 2:
            continue
        if runs and runs[-1][-1] == j - 1 and all(below[i] != below[j] for i in runs[-1]):
            runs[-1].append(j)
        else:
            runs.append([j])
    return runs
