"""The captions of tables among a page's phrases."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from audit.draft.grid import CAPTION, Piece, extent, joined
from audit.draft.headings import heading
from audit.draft.pdf import Phrase


@dataclass(frozen=True)
class Caption:
    text: str
    places: range
    """Among the page's phrases."""
    span: Piece
    top: float
    bottom: float


def captions(phrases: Sequence[Phrase]) -> Iterator[Caption]:
    for start, first in enumerate(phrases):
        follows = start > 0 and first.level_with(phrases[start - 1])
        line = _line_from(phrases, start) if first.text.startswith("T") and not follows else []
        if not CAPTION.match(joined(phrase.text for phrase in line)):
            continue
        own = list(line)
        while following := _line_from(phrases, start + len(own)):
            if not _continues(own, line, following):
                break
            line = following
            own += line
        text = joined(phrase.text for phrase in own)
        yield Caption(text, range(start, start + len(own)), extent(own), first.y, own[-1].y)


def _line_from(phrases: Sequence[Phrase], start: int) -> list[Phrase]:
    end = start
    while end < len(phrases) and phrases[end].level_with(phrases[start]):
        end += 1
    return list(phrases[start:end])


def _continues(caption: list[Phrase], last: list[Phrase], line: list[Phrase]) -> bool:
    height, drop = line[0].height, line[0].y - last[0].y
    if any(b.left - a.right > 1.2 * height for a, b in pairwise(line)):
        return False
    text = joined(phrase.text for phrase in line)
    if len(heading(text).metrics) > 1 and not re.search(r"(?i)[,&/]|\b(?:and|vs|of|for)\b", text):
        return False  # The header of a tight table.
    if CAPTION.fullmatch(joined(phrase.text for phrase in caption).rstrip(".: ")):
        return 0 < drop < 2.5 * height
    whole, span = extent(caption), extent(line)
    centred = all(abs(whole.middle - each.middle) < height for each in (extent(last), span))
    if last[-1].text.endswith(".") and len(line[0].words) < 4:
        return False
    full = extent(last).right > whole.right - 2 * height and span.left < whole.left + 5 * height
    # A line in small capitals is lower than the type that it is set in.
    return 0 < drop < 1.45 * max(height, caption[0].height) and (centred or full)
