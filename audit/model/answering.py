"""How a person answers a finding: by lines of the claim file, or in the call to `check_model`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ruamel.yaml import YAML

from audit.text import listing

if TYPE_CHECKING:
    from audit.model.result import Finding, PaperResult

_IN_A_FILE = "To answer, add one of these under 'data' in the claim file:"
_IN_PYTHON = "To answer, change the call to check_model in one of these ways:"
_ARGUMENTS = ("groups", "time", "cleared")


@dataclass(frozen=True)
class Advice:
    lead: str
    choices: tuple[str, ...]


def advice(finding: "Finding", paper: "PaperResult") -> Advice | None:
    """None where there is nothing to answer."""
    if finding.state in ("harmless", "cleared"):
        return None
    if paper.from_a_file:
        found = Advice(_IN_A_FILE, finding.answers)
    else:
        found = Advice(_IN_PYTHON, tuple(_in_python(finding.answers)))
    return found if found.choices else None


def _in_python(lines: tuple[str, ...]) -> Iterator[str]:
    for line in lines:
        content: dict[str, Any] = YAML(typ="base", pure=True).load(line)
        for key, value in content.items():
            if key == "exclude":
                yield f"leave {listing(map(repr, value))} out of X and the model"
            elif key in _ARGUMENTS:
                yield f"{key}={value!r}"
