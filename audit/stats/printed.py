"""A number as a paper prints it. The digits carry the tolerance, so 0.90 is not 0.9."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from audit.errors import InputError

Bound = Literal["above", "below"]

_BOUNDS: dict[str, Bound] = {
    **dict.fromkeys((">=", ">", "≥", "over", "above", "at least"), "above"),
    **dict.fromkeys(("<=", "<", "≤", "under", "below", "at most"), "below"),
}
_NUMBER = re.compile(
    rf"(?P<bound>{'|'.join(_BOUNDS)})?\s*(?P<minus>[-−])?(?P<whole>[0-9]{{0,9}})"
    r"(?:[.,·](?P<decimals>[0-9]{1,18}))?\s*(?P<percent>%)?"
)


@dataclass(frozen=True)
class Printed:
    text: str
    exact: Fraction
    """The value as a fraction of one: 88.47% is 8847/10000."""
    unit: Fraction
    """What the last printed digit is worth."""
    bound: Bound | None = None

    @property
    def value(self) -> float:
        return float(self.exact)

    @classmethod
    def parse(cls, text: str) -> "Printed":
        text = text.strip()
        found = _NUMBER.fullmatch(text.casefold())
        if not found or not (found["whole"] or found["decimals"]):
            raise InputError(
                f"'{text}' is not a printed number. Write it like 88.47%, 0.90 or 'over 98%'."
            )
        decimals = found["decimals"] or ""
        unit = Fraction(1, 10 ** len(decimals) * (100 if found["percent"] else 1))
        exact = int(found["whole"] + decimals) * unit
        return cls(text, -exact if found["minus"] else exact, unit, _BOUNDS.get(found["bound"]))
