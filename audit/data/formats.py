"""Tell a file's format by its content, since names often mislead, and call its reader."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from typing import IO, Any

from audit.data import grid
from audit.data.arff import is_arff, read_arff
from audit.data.binary import binary_format
from audit.data.delimited import read_delimited
from audit.data.grid import Grid, Parsed, require_unpacked_size
from audit.data.workbook import is_workbook, read_workbook
from audit.errors import InputError
from audit.model.decoding import decode

_DAMAGED = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


def read_content(content: bytes, where: str, sheet: str | None = None) -> Grid | Parsed:
    """Columns where the format declares them, and otherwise the cells to find them in."""
    if not is_workbook(content):
        content = _unpacked(content, where)
    if is_workbook(content):
        return read_workbook(content, where, sheet)
    if sheet is not None:
        raise InputError(f"{where}: This is no workbook, so it has no sheets. Don't name one.")
    if binary := binary_format(content):
        return binary.parse(content, where)
    if b"\0" in content and not content.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise InputError(
            f"{where}: The file holds NUL bytes, so it is not text, and it is in no binary "
            "format that the audit reads. Save the table as CSV."
        )
    text = decode(content, where).replace(grid.UNSAVED, "")
    return read_arff(text, where) if is_arff(text) else read_delimited(text, where)


def _unpacked(content: bytes, where: str) -> bytes:
    openers: dict[bytes, Callable[[IO[bytes]], Any]] = {
        rb"\x1f\x8b": gzip.open,
        rb"BZh\d1AY&SY": bz2.open,
        rb"\xfd7zXZ": lzma.open,
        rb"PK\x03\x04": lambda archive: _only_member(archive, where),
    }
    opener = next((opener for mark, opener in openers.items() if re.match(mark, content)), None)
    if opener is None:
        return content
    try:
        with opener(io.BytesIO(content)) as file:
            unpacked: bytes = file.read(grid.MAX_UNPACKED_BYTES + 1)
    except _DAMAGED:
        raise InputError(
            f"{where}: A packed file or workbook that is damaged or locked. Save it again."
        ) from None
    require_unpacked_size(len(unpacked), where)
    return unpacked


def _only_member(file: IO[bytes], where: str) -> IO[bytes]:
    archive = zipfile.ZipFile(file)
    names = [name for name in archive.namelist() if not re.search(r"^__MACOSX/|/$", name)]
    if len(names) != 1:
        raise InputError(
            f"{where}: An archive of {len(names)} files. Unpack the table that you mean, or save "
            "it as CSV or xlsx."
        )
    return archive.open(names[0])
