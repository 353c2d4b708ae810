"""Weka's ARFF files, by Weka's grammar and with the types that they declare."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from audit.data.cells import Cells
from audit.data.column import Column, label_key
from audit.data.grid import Parsed, require_size
from audit.data.labels import labels_as_written
from audit.errors import InputError

# Commas count as spaces. A quotation mark ends a word, so a lone one is a token, and an error.
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|[{}'"]|[^\s,{}%'"]+""")
_PUNCTUATION = re.compile(r"""['"%]""")
_COMMA_CELL = re.compile(r"""\s*('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^,]*)\s*,""")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_NUMERIC = re.compile(r"numeric|real|integer", re.IGNORECASE)
_TEXT = re.compile(r"string|date", re.IGNORECASE)

Lines = Iterator[tuple[int, str]]


@dataclass(frozen=True)
class _Attribute:
    name: str
    numeric: bool = False
    labels: tuple[str, ...] = ()
    """Those that a nominal attribute declares."""

    @property
    def omitted(self) -> str:
        """The token that a sparse row stands for where it has none."""
        if self.labels:
            return "'{}'".format(self.labels[0].replace("\\", "\\\\"))
        return "0" if self.numeric else "?"


def is_arff(text: str) -> bool:
    return re.match(r"(?:[ \t]*(?:[%#].*)?\n)*+[ \t]*@relation\b", text, re.IGNORECASE) is not None


def read_arff(text: str, where: str) -> Parsed:
    stripped = enumerate(map(str.strip, io.StringIO(text)), 1)
    lines = ((number, line) for number, line in stripped if line and not line.startswith("%"))
    attributes = _attributes(lines, where)
    omitted = [attribute.omitted for attribute in attributes]
    numbers, rows, weights = [], [], set()
    for number, line in lines:
        place = f"{where}:{number}"
        if not (tokens := _tokens(line)):
            continue
        weighted = len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}"
        weights.add(label_key(tokens[-2]) if weighted else "1")
        if len(weights) > 1:
            raise InputError(
                f"{place}: The rows have instance weights, such as {{2}}, and the audit counts "
                "each row once. Remove the weights to accept that."
            )
        if weighted:
            del tokens[-3:]
        sparse = tokens[0] == "{"
        rows.append(
            _sparse(tokens, omitted, place) if sparse else _dense(tokens, line, len(omitted), place)
        )
        numbers.append(number)
        require_size(len(rows), len(attributes), where)
    if not rows:
        raise InputError(f"{where}: There are no rows below '@data'. Check the file.")
    pairs = zip(attributes, zip(*rows, strict=True), strict=True)
    return Parsed(tuple(_column(a, tokens, numbers, where) for a, tokens in pairs), tuple(numbers))


def _tokens(line: str) -> list[str]:
    """Quoted ones keep their marks, since '?' can be a label and ? can't."""
    if not _PUNCTUATION.search(line):  # The commonest line, and so the quickest.
        return line.replace(",", " ").replace("{", " { ").replace("}", " } ").split()
    return [token for token in _TOKEN.findall(line) if not token.startswith("%")]


def _text(token: str) -> str:
    if len(token) > 1 and token[0] == token[-1] and token[0] in "'\"":
        token = re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])
    return token.strip()


def _attributes(lines: Lines, where: str) -> list[_Attribute]:
    """Reads up to '@data'."""
    declarations: list[tuple[int, list[str]]] = []
    for number, line in lines:
        keyword, *rest = _tokens(line) or [""]
        if keyword.casefold() == "@data":
            break
        if keyword.casefold() == "@attribute":
            declarations.append((number, rest))
            require_size(0, len(declarations), where)
        elif declarations and not keyword.startswith("@"):  # Labels that run over several lines.
            declarations[-1][1].extend([keyword, *rest])
    return [_attribute(tokens, f"{where}:{number}") for number, tokens in declarations]


def _attribute(tokens: list[str], place: str) -> _Attribute:
    name, kind, *rest = *tokens, "", ""
    name = " ".join(_text(name).split())
    if kind == "{" and "}" in rest:
        return _Attribute(name, labels=tuple(map(_text, rest[: rest.index("}")])))
    if _NUMERIC.match(kind) or _TEXT.match(kind):
        return _Attribute(name, numeric=bool(_NUMERIC.match(kind)))
    raise InputError(
        f"{place}: Attribute '{name}' has the type '{kind}'. The audit reads numeric, string, "
        "date and {labels}. Quote a name that holds a space."
    )


def _dense(tokens: list[str], line: str, width: int, place: str) -> list[str]:
    if len(tokens) == width:
        return tokens
    # Other programs leave cells empty, or labels with spaces unquoted.
    cells = [cell.strip() or "?" for cell in _COMMA_CELL.findall(line + ",")]
    if len(cells) != width:
        raise InputError(
            f"{place}: This line has {len(tokens)} values, but {width} attributes are declared. "
            "Give each one value, and quote any value that holds a comma or a space."
        )
    return cells


def _sparse(tokens: list[str], omitted: list[str], place: str) -> list[str]:
    row = omitted.copy()
    indices, values = tokens[1:-1:2], tokens[2:-1:2]
    known = all(len(i) < 10 and i.isdecimal() and int(i) < len(row) for i in indices)
    if not known or tokens[-1] != "}" or len(indices) != len(values):
        raise InputError(
            f"{place}: A sparse row holds pairs of an index from 0 to {len(row) - 1} and a value, "
            "such as {0 1.5, 2 yes}. Correct this one."
        )
    for index, value in zip(indices, values, strict=True):
        row[int(index)] = value
    return row


def _column(
    attribute: _Attribute, tokens: Sequence[str], lines: Sequence[int], where: str
) -> Column:
    texts = {token: _text(token) for token in set(tokens)}
    if attribute.numeric:
        column = Cells(attribute.name, [texts[token] for token in tokens], lines, where).column(".")
        return replace(column, integer=False)  # Weka holds every number as a float.
    declared = set(attribute.labels)
    by_key = {label_key(label): label for label in attribute.labels}
    labels = {
        token: text if text in declared else by_key.get(label_key(text), text)
        for token, text in texts.items()
        if token != "?" and (text in declared or text not in ("", "?"))
    }
    column = labels_as_written(attribute.name, tokens, labels)
    if declared and (strays := sorted(set(column.levels) - declared)):
        line = lines[int(np.argmax(column.among(strays[:1])))]
        note = f"{where}:{line}: '{attribute.name}' holds {strays[0]!r}, which it does not declare."
        return replace(column, note=note)
    return column
