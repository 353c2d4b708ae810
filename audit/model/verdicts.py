"""Every verdict, with its rank and its words."""

from dataclasses import dataclass
from typing import Literal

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
        "The re-run comes within the margin of the printed value, or does better.",
        of_a_claim="reproduces", counted="reproduced",
    ),
    "lucky": VerdictWords(
        "≈", "Lucky", "fair",
        "The printed value is better than the re-run's average, but a sound run of the same "
        "design could print it by chance. This is not an accusation: small test sets vary.",
        of_a_claim="is better than the re-run, but within the reach of chance",
        counted="lucky",
    ),
    "unlikely": VerdictWords(
        "△", "Unlikely", "fair",
        "A sound run of the same design would seldom print this value, but not so seldom that "
        "chance can be ruled out. This is not an accusation.",
        of_a_claim="is better than a sound run would usually print", counted="unlikely",
    ),
    "inconclusive": VerdictWords(
        "?", "Inconclusive", "open",
        "The data can't tell the claim from its rivals, or there were too few runs to decide.",
        of_a_claim="can't be decided on this data", counted="inconclusive",
    ),
    "depends_on_reading": VerdictWords(
        "±", "Depends on reading", "fair",
        "The paper can be read in several ways, and the claim falls short under some but not "
        "all. The authors can say which they meant.",
        of_a_claim="depends on how the paper is read", counted="depending on the reading",
    ),
    "possible_leak": VerdictWords(
        "⚠", "Possible leak", "bad",
        "The claim holds only with something in the data that may give the answer away. "
        "Someone who knows the data has to say whether it does.",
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
        "Under every reading tried, the re-run falls short by more than chance and the margin "
        "allow, or reverses the ranking. That shows a gap, not its cause.",
        of_a_claim="does not reproduce", counted="not reproduced",
    ),
    "error": VerdictWords(
        "!", "Error", "bad",
        "The audit itself failed on this claim. This says nothing about the paper.",
        of_a_claim="was not judged, because the audit failed", counted="in error",
    ),
}  # fmt: skip
"""Best first."""


def rank(verdict: Verdict) -> int:
    """Lower is better."""
    return list(VERDICTS).index(verdict)
