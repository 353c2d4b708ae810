"""The cells of text that commas, semicolons, tabs, bars or spaces divide."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from audit.data import grid
from audit.data.grid import Grid, Line, limited, too_large
from audit.errors import InputError

# A comma comes last because it also appears inside numbers, so any other wins a tie.
_DELIMITERS = "\t;|,"
_QUOTED = re.compile(r'"[^"]*"')
_SPACED_NUMBERS = re.compile(r"\d\.? +-?[\d.]+ +-?[\d.]")


def read_delimited(text: str, where: str) -> Grid:
    if text.count("\n") > grid.MAX_LINES or max(map(text.count, _DELIMITERS)) > grid.MAX_CELLS:
        raise too_large(where)
    delimiter = _delimiter(text)
    if delimiter == " ":
        text = text.replace("\t", " ")
    # R's write.table puts a backslash before a quotation mark inside a cell.
    if re.search(r'\\"[^\n"]*\\"', text) and not re.search(rf'\\"[{delimiter}]"', text):
        text = text.replace('\\"', '""')
    quotes_codes = '"NA"' not in text and re.search(r'"[A-Z][A-Za-z]"', text) is not None
    try:
        lines = limited(_lines(text, delimiter, where), where)
    except InputError:
        if delimiter != "\t" or text.startswith('"'):
            raise
        # Tab-separated text need not quote its cells, and a quotation mark is then a character.
        lines = limited(enumerate((line.split("\t") for line in text.split("\n")), 1), where)
    return Grid(lines, delimiter, quotes_codes)


def _delimiter(text: str) -> str:
    """The one that cuts the most lines into the same number of cells, else a space."""
    lines = islice(filter(str.strip, io.StringIO(text)), 200)
    sample = [_QUOTED.sub("x", line) for line in lines]

    def agreeing(delimiter: str) -> int:
        counts = Counter(line.count(delimiter) for line in sample if delimiter in line)
        return max(counts.values(), default=0)

    best = max(_DELIMITERS, key=agreeing)
    # Tables that were aligned by eye mix spaces and runs of tabs.
    aligned = best == "\t" and len({len(line.split()) for line in sample}) == 1
    if aligned and (0 < agreeing(best) < len(sample) or _SPACED_NUMBERS.search(sample[0])):
        return " "
    return best if agreeing(best) * 4 > len(sample) or not agreeing(" ") else " "


def _lines(text: str, delimiter: str, where: str) -> Iterator[Line]:
    lines = (line.strip(" \n") + "\n" for line in io.StringIO(text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    start = 1
    try:
        for row in reader:
            yield start, row
            start = reader.line_num + 1
    except csv.Error as error:
        message = f"{where}:{start}: Can't split this line ({error}). Check its quotation marks."
        raise InputError(message) from None
