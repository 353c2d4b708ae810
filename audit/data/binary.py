"""Stata, SAS, SPSS and Parquet files, with the types that they declare."""

import io
import re
import tempfile
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from audit.data import grid
from audit.data.cells import Cells
from audit.data.column import Column
from audit.data.frames import columns_of
from audit.data.grid import Parsed, require_size, require_unpacked_size
from audit.errors import InputError
from audit.model.decoding import decode

if TYPE_CHECKING:
    import pandas as pd

_XPORT_ZERO = 16.0**-65
"""What pandas makes of a zero in a SAS transport file."""


@dataclass(frozen=True)
class Format:
    name: str
    mark: bytes
    """A pattern for the file's first bytes."""
    read: Callable[[bytes, str], "pd.DataFrame"]
    extra: str | None = None

    def parse(self, content: bytes, where: str) -> Parsed:
        try:
            with warnings.catch_warnings(action="ignore"):  # About encodings and speed.
                frame = self.read(content, where)
        except InputError:
            raise
        except ImportError:
            raise InputError(
                f"{where}: Reading {self.name} files needs the extra '{self.extra}'. Install the "
                "audit with it, or save the table as CSV."
            ) from None
        except Exception as error:  # Each reader passes on whatever its parser raises.
            raise InputError(
                f"{where}: This {self.name} file can't be read ({str(error)[:200]}). "
                "Save the table as CSV."
            ) from None
        require_size(len(frame), len(frame.columns), where)
        if frame.empty:
            raise InputError(f"{where}: This {self.name} file has no rows. Check it.")
        lines = tuple(range(1, len(frame) + 1))
        columns = columns_of(frame.replace("", None))  # Empty text is how these mark a gap.
        return Parsed(tuple(_finite(column, lines, where) for column in columns), lines)


def binary_format(content: bytes) -> Format | None:
    return next((kind for kind in _FORMATS if re.match(kind.mark, content, re.DOTALL)), None)


def _finite(column: Column, lines: tuple[int, ...], where: str) -> Column:
    """An infinite value raises the doubt that it would in a text file."""
    if not np.isinf(column.values).any():
        return column
    return Cells(column.name, list(map(str, column.values)), lines, where).column(".")


def _rows_to_read(columns: int) -> int:
    """One more than the limit allows, which shows that a file is past it."""
    return min(grid.MAX_LINES, grid.MAX_CELLS // max(columns, 1)) + 1


def _stata(content: bytes, where: str) -> "pd.DataFrame":
    import pandas as pd

    with pd.read_stata(io.BytesIO(content), iterator=True) as reader:
        rows = _rows_to_read(len(reader.variable_labels()))
        frame = reader.read(rows, convert_categoricals=False)
    try:
        with pd.read_stata(io.BytesIO(content), iterator=True) as reader:
            named = reader.read(rows).select_dtypes("category")
    except ValueError:  # Two codes share a label, so the codes say more.
        return frame
    pairs = {column: zip(frame[column], named[column], strict=True) for column in named}
    return _labelled(
        frame,
        {c: {code: text for code, text in pairs[c] if isinstance(text, str)} for c in named},
    )


def _spss(content: bytes, where: str) -> "pd.DataFrame":
    import pyreadstat

    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "table.sav").write_bytes(content)
        _, about = pyreadstat.read_sav(str(path), metadataonly=True)
        rows = _rows_to_read(len(about.column_names))
        frame, _ = pyreadstat.read_sav(str(path), row_limit=rows)
    return _labelled(frame, about.variable_value_labels)


def _labelled(frame: "pd.DataFrame", labels: dict[str, dict[object, str]]) -> "pd.DataFrame":
    """Codes become labels where each has its own. An age with '99: refused' stays a number."""
    for column, known in labels.items():
        codes = frame[column].dropna().unique()
        if len({known[code] for code in codes if code in known}) == len(codes) > 0:
            frame[column] = frame[column].map(known)
    return frame


def _sas(content: bytes, where: str, kind: str) -> "pd.DataFrame":
    import pandas as pd

    with pd.read_sas(io.BytesIO(content), format=kind, iterator=True) as reader:
        frame = reader.read(_rows_to_read(len(reader.columns)))
    text = cache(partial(decode, where=where))
    for column in frame.select_dtypes(object):
        frame[column] = frame[column].map(text, na_action="ignore")
    return frame.replace(_XPORT_ZERO, 0.0)


def _parquet(content: bytes, where: str) -> "pd.DataFrame":
    from pyarrow import parquet

    about = parquet.read_metadata(io.BytesIO(content))
    require_size(about.num_rows, about.num_columns, where)
    groups = [about.row_group(i) for i in range(about.num_row_groups)]
    parts = [group.column(i) for group in groups for i in range(about.num_columns)]
    sizes = (max(part.total_uncompressed_size, 8 * part.num_values) for part in parts)
    require_unpacked_size(sum(sizes), where)
    # As a dictionary, a long text that many rows share is held once.
    texts = [column.path for column in about.schema if column.logical_type.type == "STRING"]
    table = parquet.ParquetFile(io.BytesIO(content), read_dictionary=texts).read(use_threads=False)
    frame = table.to_pandas(use_threads=False)
    frame = frame.astype(dict.fromkeys(set(texts) & set(frame), object))
    return frame.reset_index(drop=not any(frame.index.names))


_FORMATS = (
    Format("Stata", rb"<stata_dta>|[\x66-\x73][\x00-\x02]\x01", _stata),
    Format("SAS", rb"\x00{12}\xc2\xea\x81\x60", partial(_sas, kind="sas7bdat")),
    Format("SAS transport", rb"HEADER RECORD\*{7}LIB", partial(_sas, kind="xport")),
    Format("SPSS", rb"\$FL[23]", _spss, extra="spss"),
    Format("Parquet", rb"PAR1[\x00-\x08\x15]", _parquet, extra="parquet"),
)
