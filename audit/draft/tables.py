"""The `methods` and `tables` sections of a draft."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from audit.draft.models import is_model
from audit.draft.parts import Cell, Part
from audit.draft.scores import CITATION
from audit.draft.sources import Results
from audit.findings.answers import printable, quoted, spelled
from audit.learners.vocabulary import meaning_of
from audit.text import listing

MARK = "CHECK"
UNCONFIRMED = "unconfirmed"
_WIDTH = 96
_LONGEST_ID = 32
_BARE = re.compile(r"[\d.][\d.%± ()-]*(?<! )")


def comment(text: str, indent: int = 0) -> list[str]:
    lines = textwrap.wrap(printable(text), _WIDTH - indent, break_on_hyphens=False)
    return [f"{' ' * indent}# {line}" for line in lines]


def ids_of(tables: Sequence[Results]) -> dict[str, str]:
    """For each name as printed. Names that differ only in case or marks are kept apart."""
    ids: dict[str, str] = {}
    taken: set[str] = set()
    for name in (name for table in tables for part in table.parts for name in part.rows):
        if name not in ids:
            plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
            words = " ".join(re.findall(r"[a-z0-9]+", plain.lower())).removeprefix("the ")
            stem = "".join(textwrap.wrap(words, _LONGEST_ID)[:1]).replace(" ", "-")
            stem = stem if stem not in ("", "ranking") else "model"
            ids[name] = f"{stem}.{len(ids) + 1}" if stem in taken else stem
            taken.add(ids[name])
    return ids


def methods(ids: dict[str, str]) -> Iterator[str]:
    yield "methods:   # add each one's printed settings, as in {SVC: {C: 10}}"
    for name, id in ids.items():
        meaning, key = meaning_of(name), spelled(id)
        if CITATION.search(name):
            question = f"Did the authors run '{name}' themselves, or quote its scores?"
        elif meaning.kind == "step" and is_model(name):
            yield f"  {key}: {spelled(meaning.name)}"
            continue
        elif meaning.kind == "no_stand_in":
            yield f"  {key}: {{unavailable: {quoted(meaning.reason)}}}"
            continue
        else:
            question = meaning.question or f"Which steps is '{name}' made of?"
        answer = listing(meaning.choices, "or") if meaning.choices else "its steps"
        yield f"  {key}: {{unavailable: {quoted(question)}}}   # {MARK}: write {answer}"


def tables(found: Sequence[Results], ids: dict[str, str], with_data: bool) -> Iterator[str]:
    yield "tables:"
    for table in found:
        yield from comment(textwrap.shorten(table.source.caption, 300), 2)
        if unread := [quoted(text) for text in table.unread if text]:
            yield from comment(f"Left out, as no score that the audit knows: {listing(unread)}", 2)
        if "" in table.unread:
            yield from comment(f"{MARK}: some numbers have no heading, and are left out.", 2)
        for part in table.parts:
            lines = _part(table, part, ids, with_data and len(table.parts) > 1)
            if all(cell.doubt for cell in part.cells):
                yield f"  # {MARK}: every number here is in doubt. Uncomment this when it has some."
                lines = (f"  # {line[2:]}" for line in lines)
            yield from lines


def _part(table: Results, part: Part, ids: dict[str, str], in_question: bool) -> Iterator[str]:
    page = table.source.page
    where = (table.source.name or "Table") + (f", page {page}" if page else "")
    yield f"  - where: {quoted(f'{where}: {part.name}' if part.name else where)}"
    if in_question:
        yield f"    experiment: {UNCONFIRMED}   # {MARK}: delete if this part is on your data"
    yield f"    metrics: {_flow(map(_heading, part.columns))}"
    yield "    rows:"
    for name, row in part.rows.items():
        aside = f"   # {printable(part.asides[name][:60])}" if part.asides.get(name) else ""
        yield f"      {spelled(ids[name])}: {_flow(map(_cell, row))}{aside}"
        for column, cell in zip(part.columns, row, strict=True):
            if cell and cell.doubt:
                text = textwrap.shorten(cell.text, 60)
                yield from comment(f"{MARK}: is its {column} {text}? Left blank: {cell.doubt}.", 6)
    if len(part.rows) > 1 and table.parts[0] is part:
        yield "    # best: ...   # the row that the paper puts forward"


def _heading(column: str) -> str:
    return column if re.fullmatch(r"[a-z][\w. ]*(?:\(%\))?", column) else quoted(column)


def _cell(cell: Cell | None) -> str:
    if cell is None or cell.doubt:
        return '"-"'
    return cell.text if _BARE.fullmatch(cell.text) else quoted(cell.text)


def _flow(texts: Iterable[str]) -> str:
    return f"[{', '.join(texts)}]"
