"""The text of a PDF, as phrases with their places."""

import math
import re
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double
from dataclasses import dataclass, replace
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from audit.data.files import read_bytes
from audit.draft.cells import is_numeric, is_spread, tidy, trailing_cells
from audit.draft.grid import Piece, extent, joined
from audit.errors import InputError
from audit.text import count

MAX_PAGES = 500
MAX_CHARACTERS = 50_000
"""On one page. A dense one has about 8,000."""
_CELL_GAP = 0.6
"""Of the text's height. The spaces between words are narrower, and those between cells wider."""
_SOFT_HYPHEN = "\x02"
_LONGEST_LABEL = 6
_NEIGHBOURS = 12
"""How many phrases away the same column of the next row may be."""


@dataclass(frozen=True, kw_only=True)
class Phrase(Piece):
    y: float
    """Of its baseline, growing downwards."""
    height: float

    def level_with(self, other: "Phrase") -> bool:
        return abs(self.y - other.y) < 0.4 * max(self.height, other.height)


@dataclass(frozen=True)
class Page:
    number: int
    text: str
    phrases: list[Phrase]
    """In the order in which the file draws them, which keeps a table's text together."""


@dataclass(frozen=True)
class Pdf:
    title: str
    pages: list[Page]


def read_pdf(path: Path, only: int | None = None) -> Pdf:
    """Every page has its text, but with `only` no other has its phrases."""
    try:
        with closing(pdfium.PdfDocument(read_bytes(path))) as document:
            if len(document) > MAX_PAGES:
                raise InputError(
                    f"{path}: Longer than the limit of {MAX_PAGES} pages. Save the pages with "
                    "the results as a PDF of their own."
                )
            if only is not None and not 1 <= only <= len(document):
                raise InputError(f"{path} has {count(len(document), 'page')}, so no page {only}.")
            pages = [_page(document, i + 1, only in (None, i + 1)) for i in range(len(document))]
            return Pdf(_title(pages), [_without_running_head(page, pages) for page in pages])
    except pdfium.PdfiumError as error:
        if "password" in str(error).casefold():
            cause = "The PDF is locked with a password. Open it, and save a copy without one."
        else:
            cause = "This is not a PDF, or it is damaged. Download it again."
        raise InputError(f"{path}: {cause}") from None


def _page(document: pdfium.PdfDocument, number: int, wanted: bool) -> Page:
    with closing(document[number - 1]) as page, closing(page.get_textpage()) as layer:
        if layer.count_chars() > MAX_CHARACTERS:
            raise InputError(
                f"Page {number} is past the limit of {MAX_CHARACTERS:,} characters. "
                "Copy the table into a text file, and give that with --table."
            )
        codes = (raw.FPDFText_GetUnicode(layer.raw, i) for i in range(layer.count_chars()))
        text = "".join(chr(c) if 0 < c < 0xD800 or 0xE000 <= c < 0x110000 else "?" for c in codes)
        phrases = _phrases(list(_words(layer, text))) if wanted else []
    return Page(number, tidy(text.replace(_SOFT_HYPHEN, "")), phrases)


def _without_running_head(page: Page, pages: list[Page]) -> Page:
    """It would pass for a heading of a table at the top of the page."""
    if not page.phrases:
        return page
    top = min(page.phrases, key=lambda phrase: phrase.y)
    line = [phrase for phrase in page.phrases if phrase.level_with(top)]
    longest = max((phrase.text for phrase in line), key=len)
    if len(line) > 3 or len(longest.split()) < 4 or sum(longest in p.text for p in pages) < 3:
        return page
    return replace(page, phrases=[each for each in page.phrases if not each.level_with(top)])


def _title(pages: list[Page]) -> str:
    """The largest text of several words on the first page. A file's own title is seldom right."""
    phrases = pages[0].phrases if pages else []
    height = max((each.height for each in phrases if len(each.words) > 3), default=0)
    title = joined(each.text for each in phrases if abs(each.height - height) < 0.02 * height)
    return title if len(title) < 300 else ""


def _words(layer: pdfium.PdfTextPage, text: str) -> Iterator[Phrase]:
    for word in re.finditer(rf"[^\s{_SOFT_HYPHEN}]+{_SOFT_HYPHEN}?", text):
        first, last = _letter(layer, word.start()), _letter(layer, word.end() - 1)
        if not any(map(str.isdigit, word[0])) and abs(first.y - last.y) < 0.1 * first.height:
            shown = tidy(word[0].replace(_SOFT_HYPHEN, "-"))
            yield Phrase(shown, first.left, last.right, y=first.y, height=first.height)
            continue
        # Letter by letter, since a footnote's digit or the next cell may follow with no space.
        shown, previous, raised = "", first, False
        for i in range(*word.span()):
            letter = _letter(layer, i)
            apart = letter.left - previous.right > _CELL_GAP * first.height
            if apart or abs(letter.y - first.y) > 0.7 * first.height:
                yield Phrase(
                    tidy(shown), first.left, previous.right, y=first.y, height=first.height
                )
                shown, first, raised = "", letter, False
            if not raised and text[i].isalnum() and _is_raised(letter, first):
                shown, raised = f"{shown}^", True
            elif text[i].isalpha() and _is_lowered(letter, previous):
                shown += "_"
            shown, previous = shown + text[i].replace(_SOFT_HYPHEN, "-"), letter
        yield Phrase(tidy(shown), first.left, previous.right, y=first.y, height=first.height)


def _is_raised(letter: Phrase, line: Phrase) -> bool:
    return line.y - letter.y > 0.15 * line.height and letter.height < 0.9 * line.height


def _is_lowered(letter: Phrase, line: Phrase) -> bool:
    return letter.y - line.y > 0.08 * line.height and letter.height < 0.9 * line.height


def _letter(layer: pdfium.PdfTextPage, index: int) -> Phrase:
    """As a reader sees it who turns the page until the letter stands upright."""
    box, x, y = raw.FS_RECTF(), c_double(), c_double()
    raw.FPDFText_GetLooseCharBox(layer.raw, index, box)
    raw.FPDFText_GetCharOrigin(layer.raw, index, x, y)
    turns = round(raw.FPDFText_GetCharAngle(layer.raw, index) / (math.pi / 2)) % 4
    low, high = complex(box.left, box.bottom) * 1j**turns, complex(box.right, box.top) * 1j**turns
    origin = complex(x.value, y.value) * 1j**turns
    left, right = sorted((low.real, high.real))
    return Phrase("", left, right, y=-origin.imag, height=max(abs(high.imag - low.imag), 1))


def _phrases(words: list[Phrase]) -> list[Phrase]:
    runs: list[list[Phrase]] = []
    for word in (word for word in words if word.text):
        last = runs[-1][-1] if runs else None
        height = max(word.height, last.height) if last else 0
        if last and word.level_with(last) and -height < word.left - last.right < _CELL_GAP * height:
            if word.text.isalnum() and _is_raised(word, last):
                word = Phrase(f"^{word.text}", word.left, word.right, y=last.y, height=last.height)
            runs[-1].append(word)
        else:
            runs.append([word])
    phrases: list[Phrase] = []
    for phrase in (cell for run in runs for cell in _cells(run)):
        owner = _owner(phrase, phrases)
        if phrases and _ends_number(phrase, phrases[-1]):
            phrases[-1] = replace(phrases[-1], text=phrases[-1].text + phrase.text)
        elif owner is None:
            phrases.append(phrase)
        else:
            phrases[owner] = _phrase([phrases[owner], phrase])
    return [part for i in range(len(phrases)) for part in _name_and_number(phrases, i)]


def _name_and_number(phrases: list[Phrase], i: int) -> list[Phrase]:
    """The longest name in a column may stand as close to its number as words do."""
    phrase = phrases[i]
    words = [word for word in phrase.words if isinstance(word, Phrase)]
    if not 1 < len(words) <= _LONGEST_LABEL + 1 or is_numeric(phrase.text):
        return [phrase]
    last = words[-1]
    if is_numeric(last.text) and re.search(r"\d\.\d|%", last.text):
        for other in phrases[max(i - _NEIGHBOURS, 0) : i + _NEIGHBOURS]:
            in_line = abs(other.middle - last.middle) < 0.5 * last.height
            if in_line and abs(other.y - last.y) < 3 * last.height and is_numeric(other.text):
                return [_phrase(words[:-1]), _phrase([last])]
    return [phrase]


def _phrase(words: list[Phrase]) -> Phrase:
    span, text = extent(words), " ".join(word.text for word in words)
    return Phrase(text, span.left, span.right, tuple(words), y=words[0].y, height=words[0].height)


def _cells(run: list[Phrase]) -> Iterator[Phrase]:
    """In a tight table, the numbers stand no further apart than words do."""
    label, cells = trailing_cells(" ".join(word.text for word in run))
    several = sum(re.search(r"\d[.%]", cell) is not None for cell in cells) > 1
    if not several or len(label.split()) > _LONGEST_LABEL or any(" " in w.text for w in run):
        yield _phrase(run)
        return
    for text in filter(None, (label, *cells)):
        size = len(text.split())
        yield _phrase(run[:size])
        run = run[size:]


def _ends_number(phrase: Phrase, last: Phrase) -> bool:
    """A narrow cell breaks a number, so that its last digits stand below its first."""
    below = 0.5 * last.height < phrase.y - last.y < 1.4 * last.height and last.overlap(phrase) > 0
    broken = re.fullmatch(r"\d+\.\d* (?:\d+%?|%)", f"{last.text} {phrase.text}")
    return below and broken is not None and len(phrase.text) <= len(last.text) + 2


def _owner(phrase: Phrase, earlier: list[Phrase]) -> int | None:
    """The place of the number that this is the spread of, beside it or above it."""
    if not earlier:
        return None
    if is_numeric(earlier[-1].text) and (earlier[-1].text.endswith("±") or phrase.text in "%±"):
        return len(earlier) - 1
    if not is_spread(phrase.text):
        return None
    for i in range(len(earlier) - 1, max(len(earlier) - 30, -1), -1):
        number = earlier[i]
        beside = i == len(earlier) - 1 and number.level_with(phrase)
        above = number.overlap(phrase) > 0 and 0 < phrase.y - number.y < 2 * number.height
        if is_numeric(number.text) and (beside or above):
            return i
    return None
