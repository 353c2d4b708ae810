"""Check whether a machine-learning paper's results hold, and what would explain them if not."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from audit.api import check, dry_run, run, validate
    from audit.engine.options import Options
    from audit.errors import InputError
    from audit.model.result import Result

__all__ = ["InputError", "Options", "Result", "check", "dry_run", "run", "validate"]


def __getattr__(name: str) -> Any:
    """Imported on first use, so that `audit --help` loads no scientific library."""
    if name not in __all__:
        raise AttributeError(f"module 'audit' has no attribute '{name}'")
    return getattr(import_module("audit.api"), name)
