"""Read a file that a stranger may have named."""

import hashlib
import stat
from pathlib import Path

from audit.errors import InputError

MAX_BYTES = 100_000_000


def require_regular(path: Path) -> None:
    """Before opening, since a pipe would block and a device never ends."""
    try:
        status = path.stat()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from None
    except ValueError:
        raise InputError(f"{str(path)!r} is not a valid path. Check it.") from None
    if not stat.S_ISREG(status.st_mode):
        raise InputError(f"{path}: Not a regular file. Give the path of a saved file.")
    if status.st_size > MAX_BYTES:
        raise InputError(f"{path}: Larger than the limit of {MAX_BYTES:,} bytes. Use a sample.")


def read_bytes(path: Path) -> bytes:
    require_regular(path)
    try:
        with path.open("rb") as file:
            return file.read(path.stat().st_size)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from None


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
