"""What a PDF or a saved table gives a draft."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from audit.draft.captions import captions
from audit.draft.grid import Found, table_name
from audit.draft.headings import glossary
from audit.draft.hints import Hint, hints_in
from audit.draft.layout import tables_in
from audit.draft.models import is_model
from audit.draft.parts import Part, parts_of
from audit.draft.pdf import Page, read_pdf
from audit.draft.scores import Score, read_scores
from audit.draft.typed import typed_tables
from audit.errors import InputError

MAX_SCORES = 5_000
_LEAST_TEXT = 20
"""A page with fewer characters has only a stamp or its number."""


@dataclass(frozen=True)
class Results:
    """One printed table of scores."""

    source: Found
    parts: list[Part]
    unread: list[str]


@dataclass(frozen=True)
class Printed:
    """What a paper prints."""

    tables: list[Results]
    title: str = ""
    hints: dict[str, list[Hint]] = field(default_factory=dict)
    passed_over: list[str] = field(default_factory=list)
    """The captions of the other tables."""


def from_table(path: Path) -> Printed:
    tables = list(_results(typed_tables(path), path))
    if not tables:
        raise InputError(
            f"{path}: Found no scores. Each needs a metric's name, such as Accuracy: over its "
            "column, at the start of its row, or in a caption such as 'Table 2. Accuracy'. "
            "If only spaces divide the headings, put tabs or commas between all cells."
        )
    return Printed(tables)


def from_pdf(path: Path, page: int | None) -> Printed:
    pdf = read_pdf(path, page)
    chosen = [each for each in pdf.pages if page in (None, each.number)]
    place = str(path) if page is None else f"{path}, page {page}"
    remedy = "Type the table into a text file, and give that with --table."
    if all(len(each.text) < _LEAST_TEXT for each in chosen):
        raise InputError(f"{place}: There is no text, so this is probably a scan. {remedy}")
    coined = glossary(" ".join(each.text for each in pdf.pages))
    found = [_spelled_out(table, coined) for table in tables_in(chosen)]
    tables = [each for each in _results(found, path) if _is_a_table(each)]
    passed_over = list(_passed_over(chosen, tables))
    if not tables:
        seen = "".join(f"\n  {caption}" for caption in passed_over[:10])
        raise InputError(
            f"{place}: Found no table of scores that the audit knows. A table that is a picture "
            f"can't be read. {remedy}" + (f" These were passed over:{seen}" if seen else "")
        )
    return Printed(tables, pdf.title, hints_in(pdf.pages), passed_over)


def _spelled_out(table: Found, coined: dict[str, str]) -> Found:
    def spelled(text: str) -> str:
        return re.sub(r"\w+", lambda word: coined.get(word[0], word[0]), text)

    return replace(
        table, grid=replace(table.grid, headings=list(map(spelled, table.grid.headings)))
    )


def _results(tables: Iterable[Found], path: Path) -> Iterator[Results]:
    scores: list[Score] = []
    for table in tables:
        reading = read_scores(table)
        scores += reading.scores
        if len(scores) > MAX_SCORES:
            raise InputError(
                f"{path}: Past the limit of {MAX_SCORES:,} scores. Give one table or one page."
            )
        if reading.scores:
            yield Results(table, list(parts_of(reading.scores)), reading.unread)


def _is_a_table(results: Results) -> bool:
    """A chart's labels and a loose line of text hold numbers too."""
    parts = results.parts
    sure = sum(not cell.doubt for part in parts for cell in part.cells)
    if results.source.name:
        return sum(len(part.cells) for part in parts) > 1
    models = {model for part in parts for model in part.rows if is_model(model)}
    return sure > 1 and (len(models) > 1 or max(len(part.columns) for part in parts) > 2)


def _passed_over(pages: Iterable[Page], tables: Iterable[Results]) -> Iterator[str]:
    read = {table.source.name for table in tables}
    for page in pages:
        for caption in captions(page.phrases):
            if table_name(caption.text) not in read:
                read.add(table_name(caption.text))
                yield f"Page {page.number}: {caption.text[:70]}"
