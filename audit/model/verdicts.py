"""Every verdict, with its rank and its words."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from audit.model.result import ClaimResult

Verdict = Literal[
    "reproduced", "lucky", "unlikely", "inconclusive", "depends_on_reading",
    "possible_leak", "untestable", "not_reproduced", "error",
]  # fmt: skip
Tone = Literal["good", "fair", "open", "bad"]


@dataclass(frozen=True)
class Badge:
    """How an outcome is shown. It has a symbol, so that colour is never the only signal."""

    symbol: str
    label: str
    tone: Tone
    meaning: str = ""


@dataclass(frozen=True, kw_only=True)
class VerdictWords(Badge):
    of_a_claim: str
    """Completes 'The claim ...'."""
    counted: str
    """Follows a number of claims."""


VERDICTS: dict[Verdict, VerdictWords] = {
    "reproduced": VerdictWords(
        "✓", "Reproduced", "good",
        "The re-run comes close to the claim, or does better.",
        of_a_claim="reproduces", counted="reproduced",
    ),
    "lucky": VerdictWords(
        "≈", "Within chance", "fair",
        "The claim is better than the re-run, but a sound run could print it by chance.",
        of_a_claim="is better than the re-run, but within the reach of chance",
        counted="within chance",
    ),
    "unlikely": VerdictWords(
        "△", "Unlikely", "fair",
        "A sound run would seldom print this, but chance is not ruled out. It is no accusation.",
        of_a_claim="is better than a sound run would usually print", counted="unlikely",
    ),
    "inconclusive": VerdictWords(
        "?", "Inconclusive", "open",
        "The data can neither confirm nor refute the claim.",
        of_a_claim="can't be decided on this data", counted="inconclusive",
    ),
    "depends_on_reading": VerdictWords(
        "±", "Depends on the reading", "fair",
        "The paper can be read in several ways, and the claim falls short under only some.",
        of_a_claim="depends on how the paper is read", counted="depending on the reading",
    ),
    "possible_leak": VerdictWords(
        "⚠", "Possible leak", "bad",
        "The claim holds only with something in the data that may give the answer away.",
        of_a_claim="holds only if something in the data is no leak",
        counted="with a possible leak",
    ),
    "untestable": VerdictWords(
        "○", "Untestable", "open",
        "The data or the method is not available. This says nothing for or against the claim.",
        of_a_claim="can't be tested", counted="untestable",
    ),
    "not_reproduced": VerdictWords(
        "✗", "Not reproduced", "bad",
        "Even at its kindest, the re-run falls short by more than chance allows. That shows a "
        "gap, not its cause.",
        of_a_claim="does not reproduce", counted="not reproduced",
    ),
    "error": VerdictWords(
        "!", "Error", "bad",
        "The audit itself failed on this claim. This says nothing about the paper.",
        of_a_claim="was not judged, because the audit failed", counted="in error",
    ),
}  # fmt: skip
"""Best first."""

PASSES: tuple[Verdict, ...] = ("reproduced", "lucky")
FALLS_SHORT: tuple[Verdict, ...] = ("unlikely", "not_reproduced")

_INCONSISTENT = Badge(
    "≠", "Inconsistent", "bad",
    "The printed numbers can't all hold together. A slip in typing is enough to cause that.",
)  # fmt: skip
_WITHOUT_A_RERUN = {
    True: Badge("✓", "Checks out", "good", "No re-run was needed, and no fault was found."),
    False: Badge("≠", "Mismatch", "fair", "It doesn't match the data, or the library it names."),
    None: Badge("○", "Not checked", "open", "There was nothing to check it against."),
}


def badges(claim: "ClaimResult") -> tuple[Badge, ...]:
    """The verdict, and the arithmetic where it fails."""
    verdict = (VERDICTS[claim.verdict],) if claim.verdict else ()
    if claim.arithmetic == "inconsistent":
        return (*verdict, _INCONSISTENT)
    return verdict or (_WITHOUT_A_RERUN[claim.holds],)


def rank(verdict: Verdict) -> int:
    """Lower is better."""
    return list(VERDICTS).index(verdict)
