"""Where the bundled files and the cache are."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def bundled(folder: str) -> Path:
    """`claims` or `datasets`: inside the package when installed, beside it in a checkout."""
    package = Path(__file__).parent
    installed = package / "bundled" / folder
    return installed if installed.is_dir() else package.parent / folder


def cache_dir() -> Path:
    """The folder for finished folds and fetched data."""
    return Path(os.environ.get("AUDIT_CACHE_DIR") or user_cache_path("audit"))
