"""Every label that is not positive counts as negative. Check that each deserves to."""

import re
from dataclasses import dataclass

import numpy as np

from audit.data.column import Column, Mask, name_key
from audit.data.dataset import Dataset

_NO_OUTCOME = re.compile(
    r"[-–—?.]*|n\.?[ad]|unk|unknown|missing|pending|tbd|unsure|uncertain|unclear|undetermined"
    r"|indeterminate|inconclusive|unavailable|unspecified|refused|(don\W?t|do not) know"
    r"|no (data|answer|result)|lost to follow[- ]?up"
    r"|not (known|done|available|applicable|recorded|reported|stated|tested|assessed)"
)
"""'None' is absent: as an outcome it usually means no disease."""
_GRADE = re.compile(r"[ivx]+[abc]?|.*\d.*")
_SHORTEST_WORD = 3


@dataclass(frozen=True, eq=False)
class Negatives:
    dataset: Dataset
    column: Column
    positive: Mask

    @property
    def note(self) -> str | None:
        merged = self._counts(~self.positive)
        if len(merged) < 2:
            return None
        listed = ", ".join(f"'{label}' ({rows})" for label, rows in merged.items())
        return (
            f"The negative class of {self.dataset.name} merges these labels of "
            f"'{self.column.name}', with their rows: {listed}."
        )

    @property
    def doubt(self) -> str | None:
        """A lone negative label is the class itself, however it is spelt."""
        merged, positives = self._counts(~self.positive), self._counts(self.positive)
        if len(merged) < 2:
            return None
        signs = any("+" in label for label in positives)
        for label, rows in merged.items():
            near = [p for p in positives if rows <= positives[p] and _nearly_spells(label, p)]
            if _NO_OUTCOME.fullmatch(name_key(label)) and not (signs and label in "-–—"):
                cause = "reads as a missing outcome. Empty such cells, or give them their class."
            elif near:
                cause = f"nearly spells '{near[0]}'. Correct it, or name it as positive too."
            else:
                continue
            return (
                f"{self.dataset.place(self.column.among([label]))}: {label!r} in column "
                f"'{self.column.name}' would count as negative, but {cause}"
            )
        return None

    def _counts(self, rows: Mask) -> dict[str, int]:
        values, counts = np.unique(
            self.column.values[rows & self.column.present], return_counts=True
        )
        return dict(zip(map(self.column.label, values), counts.tolist(), strict=True))


def _nearly_spells(label: str, positive: str) -> bool:
    """One word is cut short or has one slip. Grades, such as II and III, differ that little."""
    ours, theirs = name_key(label).split(), name_key(positive).split()
    if "".join(ours) == "".join(theirs):
        return True
    differing = [(a, b) for a, b in zip(ours, theirs, strict=False) if a != b]
    if len(ours) != len(theirs) or len(differing) != 1:
        return False
    ((word, meant),) = differing
    if len(meant) < _SHORTEST_WORD or _GRADE.fullmatch(meant):
        return False
    return meant.startswith(word) or _one_slip(word, meant)


def _one_slip(a: str, b: str) -> bool:
    """A letter added, dropped, changed or swapped with the next."""
    while a and b and a[0] == b[0]:
        a, b = a[1:], b[1:]
    swapped = a[:2] == b[1::-1] and a[2:] == b[2:]
    return swapped or a[1:] in (b, b[1:]) or a == b[1:]
