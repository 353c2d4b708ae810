"""Find the tables among a page's phrases: rows of numbers, their header and their caption."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from audit.draft.captions import Caption, captions
from audit.draft.cells import is_blank, is_numeric
from audit.draft.grid import Found, Grid, Piece, Row, extent, grid_of, joined
from audit.draft.headings import heading, mentions
from audit.draft.pdf import Page, Phrase

_ROW_GAP = 7
_CAPTION_GAP = 6
_HEADER_GAP = 4
_HEADER_HEIGHT = 11
"""All four are in heights of the text."""
_PART_GAP = 45
"""In points."""
_PROSE_WORDS = 8
_OF_PROSE = re.compile(
    r"[a-z]{4}\.$|^[a-z].*\)\.$|\b(?:is|are|was|were|has|have|that|which|an|we)\b"
)
_END_OF_NAME = re.compile(
    r"(?i)(?:model|classifier|regress(?:ion|or)|network|forest|tree|machine|neighbou?r|baye)s?"
)
_FIGURE = re.compile(r"(?i)fig(?:ure|\.) ?\d")


@dataclass(frozen=True)
class _Table:
    grid: Grid
    page: int
    above: Caption | None
    below: Caption | None
    span: Piece
    top: float
    bottom: float

    def continues(self, other: "_Table") -> bool:
        """It goes on in the next column or on the next page, where it has no header."""
        widths = [each.span.right - each.span.left for each in (self, other)]
        alike = len(self.grid.headings) == len(other.grid.headings) > 2
        alike = alike and min(widths) > 0.85 * max(widths)
        broken = self.page == other.page + 1 or (self.page == other.page and self.top < other.top)
        apart = self.above or other.below or any(self.grid.headings[1:])
        return alike and (broken or self.adjoins(other)) and not apart

    def followed_by(self, rest: "_Table") -> "_Table":
        own, more = self.grid, rest.grid
        grid = Grid(own.headings, [*own.cells, *more.cells], [*own.rows, *more.rows])
        return replace(self, grid=grid, below=rest.below)

    def adjoins(self, other: "_Table") -> bool:
        gap = max(other.top - self.bottom, self.top - other.bottom)
        return self.page == other.page and self.span.overlap(other.span) > 0 and gap < _PART_GAP


def tables_in(pages: Sequence[Page]) -> list[Found]:
    """A paper puts all its captions on one side, which settles one between two tables."""
    tables: list[_Table] = []
    for table in (table for page in pages for table in _Layout(page).tables()):
        if tables and table.continues(tables[-1]):
            tables.append(tables.pop().followed_by(table))
        elif len(table.grid.headings) > 1:
            tables.append(table)
    below = sum(bool(table.below) - bool(table.above) for table in tables) > 0
    claimed = {table.below if below else table.above for table in tables}
    found: list[Found] = []
    previous = None
    for table in reversed(tables) if below else tables:
        usual, other = (table.below, table.above) if below else (table.above, table.below)
        if caption := usual or (None if other in claimed else other):
            text = caption.text
        else:  # The parts of one table share its caption.
            text = found[-1].caption if previous and table.adjoins(previous) else ""
        found.append(Found(table.grid, text, table.page))
        previous = table
    return found[::-1] if below else found


class _Layout:
    def __init__(self, page: Page) -> None:
        self._number, self._phrases = page.number, page.phrases
        self._captions = list(captions(page.phrases))
        self._in_caption = {i for caption in self._captions for i in caption.places}

    def tables(self) -> Iterator[_Table]:
        floor = 0
        for block in self._blocks():
            numbers = [self._phrases[i] for row in block for i in row]
            first = numbers[0]
            start = self._start_of_row(block[0], floor, extent(numbers))
            rows = self._rows(block, start)
            bottom = max(piece.y for piece in rows[-1].pieces if isinstance(piece, Phrase))
            span = extent([piece for row in rows for piece in row.pieces])
            header = self._header(start, floor, first, span, extent(numbers))
            top = header[0][0].y if header else first.y
            near = [each for each in self._captions if each.span.overlap(span) > -3 * first.height]
            reach = _CAPTION_GAP * first.height
            above = [each for each in near if 0 < top - each.bottom < reach]
            below = [each for each in near if 0 < each.top - bottom < reach]
            above = [each for each in above if each.span.overlap(span) > 0] or above
            below = [each for each in below if each.span.overlap(span) > 0] or below
            beside = [each for each in self._captions if each.places.stop > floor]
            beside = [each for each in beside if each.places.stop <= start and _near(each, top)]
            yield _Table(
                grid_of(header, rows),
                self._number,
                max(above or beside, key=lambda each: each.bottom, default=None),
                min(below, key=lambda each: each.top, default=None),
                span,
                top,
                bottom,
            )
            floor = block[-1][-1] + 1

    def _number_rows(self) -> list[list[int]]:
        rows: list[list[int]] = []
        for i, phrase in enumerate(self._phrases):
            if i in self._in_caption or not is_numeric(phrase.text):
                continue
            last = self._phrases[rows[-1][-1]] if rows else None
            if last and phrase.left > last.middle and abs(phrase.y - last.y) < 1.3 * last.height:
                rows[-1].append(i)
            else:
                rows.append([i])
        return [row for row in rows if not self._is_in_headings(row)]

    def _is_in_headings(self, row: list[int]) -> bool:
        """Such as the 4 and the 2 of 'Accuracy, 4 classes' and 'Accuracy, 2 classes'."""
        between = (joined(each.text for each in self._phrases[a:b]) for a, b in pairwise(row))
        whole = len(row) > 1 and all(self._phrases[i].text.isdigit() for i in row)
        return whole and all(heading(text).metrics for text in between)

    def _blocks(self) -> list[list[list[int]]]:
        blocks: list[list[list[int]]] = []
        for row in self._number_rows():
            if blocks and self._follows(blocks[-1][-1], row):
                blocks[-1].append(row)
            else:
                blocks.append([row])
        return [block[1:] if self._starts_in_header(block) else block for block in blocks]

    def _starts_in_header(self, block: list[list[int]]) -> bool:
        """Numbers may be headings, such as classes, or the threshold in a metric's name."""
        if len(block) < 2:
            return False
        number, span = self._phrases[block[0][0]], extent([self._phrases[i] for i in block[1]])
        beside = (
            each for each in self._phrases[block[0][0] : block[1][0]] if each.y < number.y + 1
        )
        if any(each.left > span.left and heading(each.text).metrics for each in beside):
            return 2 * len(block[0]) < len(block[1])
        first, second = ([self._phrases[i].text for i in row] for row in block[:2])
        whole = all(re.fullmatch(r"\d+%?|\d+ ?[:/-] ?\d+", text) for text in first)
        return whole and len(first) < len(second) and any("." in text for text in second)

    def _follows(self, above: list[int], row: list[int]) -> bool:
        upper, lower = ([self._phrases[i] for i in each] for each in (above, row))
        if not 0 < lower[0].y - upper[0].y < _ROW_GAP * lower[0].height:
            return False
        span, between = extent(lower), range(above[-1] + 1, row[0])
        if extent(upper).overlap(span) <= 0 or any(self._ends_table(i, span) for i in between):
            return False
        over = (self._phrases[i] for i in between if self._phrases[i].overlap(lower[-1]) > 0)
        return not any(next(mentions(phrase.text), None) for phrase in over)

    def _ends_table(self, i: int, numbers: Piece) -> bool:
        phrase = self._phrases[i]
        is_prose = phrase.overlap(numbers) > 0 and _is_prose(phrase.text)
        return is_prose or i in self._in_caption or _FIGURE.match(phrase.text) is not None

    def _start_of_row(self, row: list[int], floor: int, numbers: Piece) -> int:
        """Of the first row, whose name comes between the header and its numbers."""
        start, first = row[0], self._phrases[row[0]]
        while start > floor and start - 1 not in self._in_caption:
            phrase = self._phrases[start - 1]
            beside = phrase.right < numbers.left or phrase.level_with(first)
            if not beside or abs(phrase.y - first.y) > 2 * _ROW_GAP * first.height:
                break
            earlier = self._phrases[max(start - 2, 0)]
            is_heading = earlier.level_with(phrase) and earlier.left > phrase.right
            if is_heading or first.y - phrase.y > _HEADER_GAP * first.height:
                break
            start -= 1
        return start

    def _header(
        self, start: int, floor: int, first: Phrase, span: Piece, numbers: Piece
    ) -> list[list[Phrase]]:
        found: list[Phrase] = []
        top = min(first.y, self._phrases[start].y)
        for i in range(start - 1, floor - 1, -1):
            phrase = self._phrases[i]
            reach = _HEADER_GAP if found else _ROW_GAP
            near = top - reach * first.height < phrase.y < first.y
            inside = phrase.overlap(span) > -5 * first.height
            too_high = first.y - phrase.y > _HEADER_HEIGHT * first.height
            if not (near and inside) or too_high or self._ends_table(i, numbers):
                break
            found.append(phrase)
            top = min(top, phrase.y)
        lines: list[list[Phrase]] = []
        for phrase in sorted(found, key=lambda phrase: phrase.y):
            if not (lines and phrase.level_with(lines[-1][0])):
                lines.append([])
            lines[-1].append(phrase)
        lines = [sorted(line, key=lambda phrase: phrase.left) for line in lines]
        texts = (joined(phrase.text for phrase in line) for line in lines)
        prose = [k for k, text in enumerate(texts) if _OF_PROSE.search(text)]
        return lines[prose[-1] + 1 :] if prose and prose[-1] + 1 < len(lines) else lines

    def _rows(self, block: list[list[int]], start: int) -> list[Row]:
        pieces = [[self._phrases[i] for i in range(row[0], row[-1] + 1)] for row in block]
        firsts = [row[0] for row in pieces]
        sections, section = [], ""
        for k, row in enumerate(block):
            before = list(self._phrases[start : row[0]])
            while (
                k
                and before
                and _ends_row(before[0], pieces[k - 1], firsts[k - 1], before, firsts[k])
            ):
                pieces[k - 1].append(before.pop(0))
            titles = _section_titles(before, firsts[k])
            if not any(is_blank(phrase.text) for phrase in titles):
                section = joined(phrase.text for phrase in titles) or section
            sections.append(section)
            pieces[k][:0] = before[len(titles) :]
            start = row[-1] + 1
        if any(map(_hangs, pieces[1:], firsts[1:])):  # Then no name starts above its numbers.
            pieces[0] = [each for each in pieces[0] if each.y > firsts[0].y - 0.5 * each.height]
        edge = extent([phrase for row in pieces for phrase in row]).right
        for phrase in self._phrases[start:]:
            wraps = 0 < phrase.y - firsts[-1].y < 1.35 * phrase.height
            wraps = wraps and phrase.right < firsts[-1].left and _is_sequel(phrase.text)
            inside = phrase.left < edge or is_blank(phrase.text)
            if not (wraps or (inside and phrase.level_with(firsts[-1]))):
                break
            pieces[-1].append(phrase)
        return [Row(*row) for row in zip(pieces, sections, strict=True)]


def _is_prose(text: str) -> bool:
    words = len(text.split())
    if words >= 5 and _OF_PROSE.search(text):
        return True
    return words >= _PROSE_WORDS and words - 2 * len(list(mentions(text))) >= _PROSE_WORDS


def _near(caption: Caption, top: float) -> bool:
    """Some journals set a caption in the margin, level with the header."""
    return caption.top - 20 < top < caption.bottom + 20


def _hangs(row: list[Phrase], first: Phrase) -> bool:
    """Its name starts level with its numbers, and goes on below them."""
    name = row[: row.index(first)]
    return len(name) > 1 and name[0].level_with(first) and name[1].y - first.y > first.height / 2


def _is_sequel(text: str) -> bool:
    return text[0].islower() or text[0] in "(+&[" or _END_OF_NAME.fullmatch(text) is not None


def _ends_row(
    phrase: Phrase, row: list[Phrase], first: Phrase, before: list[Phrase], following: Phrase
) -> bool:
    """Whether text between two rows' numbers is a last cell of the first, or its wrapped name."""
    if phrase.y > following.y - 0.6 * phrase.height:
        return False
    if phrase.left > max(each.left for each in row if is_numeric(each.text)):
        return True
    if phrase.level_with(first):
        return True
    over = [each.y for each in row if each.overlap(phrase) > 0 and not is_numeric(each.text)]
    under = [each.y for each in before[1:] if each.overlap(phrase) > 0]
    if not over or not under or max(under) > following.y + 0.4 * phrase.height:
        return False
    up, down = phrase.y - max(over), min(under) - phrase.y
    if up < 1.4 * phrase.height and up < 0.9 * down:
        return True
    return up < 1.1 * down and _is_sequel(phrase.text)


def _section_titles(before: list[Phrase], first: Phrase) -> list[Phrase]:
    """A line to itself above a row, unless it is the start of the row's wrapped name."""
    above = [phrase for phrase in before if first.y - phrase.y > 0.8 * first.height]
    rest = before[len(above) :]
    if not above or not rest or above[-1].right > first.left:
        return above if rest or any(phrase.right > first.left for phrase in above) else []
    reach = (1.5 if _is_sequel(rest[0].text) else 1.15) * first.height
    wrapped = rest[0].y - above[-1].y < reach and rest[0].overlap(above[-1]) > 0
    hangs = rest[-1].y - first.y > 0.3 * first.height
    return [] if hangs or wrapped else above
