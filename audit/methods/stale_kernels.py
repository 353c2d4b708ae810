"""Keep Numba from serving machine code that was compiled from other sources."""

import hashlib
from contextlib import suppress
from pathlib import Path


def discard_stale_kernels(package: Path) -> None:
    """Numba checks only a kernel's own file, not the files of the kernels that it calls."""
    sources = b"".join(file.read_bytes() for file in sorted(package.glob("*.py")))
    compiled = package / "__pycache__"
    stamp = compiled / f"{hashlib.sha256(sources).hexdigest()[:16]}.sources"
    if stamp.exists():
        return
    # A package that can't be written to was installed whole, so its files changed together.
    with suppress(OSError):
        for file in (*compiled.glob("*.nbi"), *compiled.glob("*.sources")):
            file.unlink(missing_ok=True)
        compiled.mkdir(exist_ok=True)
        stamp.touch()
