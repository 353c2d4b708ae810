"""Check whether a machine-learning paper's results hold, and what would explain them if not."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from audit.api.rerun import check, dry_run, run, validate
    from audit.engine.options import Options
    from audit.errors import InputError
    from audit.model.result import Result

_NAMES_BY_MODULE = {
    "audit.api.rerun": ("check", "dry_run", "run", "validate"),
    "audit.engine.options": ("Options",),
    "audit.errors": ("InputError",),
    "audit.model.result": ("Result",),
}
__all__ = ["InputError", "Options", "Result", "check", "dry_run", "run", "validate"]


def __getattr__(name: str) -> Any:
    """Imported on first use, so that `audit --help` loads no scientific library."""
    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'audit' has no attribute '{name}'")
