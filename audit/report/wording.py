"""The words for verdicts, flaws and terms, shared by the page, the Markdown and the terminal."""

from collections.abc import Iterable, Sequence

from audit.model.claim import Matrix
from audit.model.gate import GateEntry
from audit.model.paper import AS_STATED, Citation
from audit.model.result import (
    Arithmetic,
    ArithmeticResult,
    ClaimResult,
    Estimate,
    Explanation,
    PaperResult,
    ReadingResult,
    Score,
    verdict_counts,
)
from audit.model.verdicts import VERDICTS, Badge
from audit.stats.metrics import METRICS
from audit.text import Style, capital, count, sentence

OUTCOMES: dict[str, Badge] = {
    **{str(verdict): words for verdict, words in VERDICTS.items()},
    "inconsistent": Badge(
        "≠", "Inconsistent", "bad",
        "The printed numbers can't all hold together. This is arithmetic, apart from any "
        "re-run, and a slip in typing is enough to cause it.",
    ),
}  # fmt: skip
ARITHMETIC: dict[Arithmetic, Badge] = {
    "consistent": Badge("=", "Consistent", "good"),
    "inconsistent": OUTCOMES["inconsistent"],
    "not_checked": Badge("○", "Not checked", "open"),
}
NO_RERUN = Badge("○", "No re-run", "open")
PENDING = Badge("…", "Pending", "open")
REACHES = Badge("→", "Consistent with it", "fair")
MISSES = Badge("○", "Not explained", "open")

TERMS = {
    "Leak-free": "The method's score in repeated, nested cross-validation, where no step that "
    "learns sees a test row, with its 95% interval.",
    "Chance range": "What a leak-free run of the paper's own design, with its test size, could "
    "have printed.",
    "Margin": "An allowance for honest differences between implementations: about 2 points at "
    "80% and less near 100%, unless the claim states another.",
    "p": "How often chance reaches the printed value, less the margin, adjusted for the number "
    "of scores and claims.",
    "Flagged from": "The least impressive value that the audit would have flagged. The further "
    "it lies from the estimate, the less the paper's design can reveal.",
    "Reading": "One way to understand an ambiguous paper. Figures are from the reading most "
    "favourable to the authors, unless another is named.",
    "Consistent with": "A re-run with one deliberate flaw reaches the printed value. That makes "
    "the flaw a possible explanation, and is no evidence of what the authors did.",
}

PROVISIONAL = (
    "This was a quick run on smaller budgets, and a full run may change its verdicts. "
    "Run it without --quick before you quote it."
)
STAND_IN = "The method was run on other data. These scores neither confirm nor refute the claim."
_FORESTS = {"compiled": "the audit's compiled forest", "scikit-learn": "scikit-learn's forest"}


def words(code: str) -> str:
    return capital(code.replace("_", " "))


def dotted(*parts: object) -> str:
    return " · ".join(str(part) for part in parts if part)


def metric_label(name: str) -> str:
    return METRICS[name].label if name in METRICS else name


def score_label(claim: ClaimResult | GateEntry, score: Score) -> str:
    """A validation score must not pass for a test score."""
    label = metric_label(score.metric)
    return f"validation {label}" if claim.kind == "validation" else label


def score_notes(scores: Iterable[Score]) -> list[str]:
    return [f"{capital(metric_label(s.metric))} {s.printed}: {s.note}" for s in scores if s.note]


def reading_label(reading: str) -> str:
    return "as stated" if reading == AS_STATED else reading


def byline(citation: Citation) -> str:
    return dotted(
        ", ".join(citation.authors), citation.year, citation.doi and f"doi {citation.doi}"
    )


def tally(claims: Sequence[ClaimResult]) -> str:
    """Such as '5 claims: 3 reproduced, 1 lucky, 1 untestable'."""
    parts = verdict_counts(claims)
    if unjudged := sum(claim.verdict is None for claim in claims):
        parts.append(f"{unjudged} with no re-run")
    said = ": ".join(filter(None, (count(len(claims), "claim"), ", ".join(parts))))
    inconsistent = sum(claim.arithmetic == "inconsistent" for claim in claims)
    return f"{said}; {inconsistent} with inconsistent arithmetic" if inconsistent else said


def estimates(scores: Iterable[Estimate], printed: tuple[Score, ...]) -> str:
    """Such as 'accuracy 83.3% (78.0–87.6), precision undefined'."""

    def value(score: Estimate) -> str:
        style = Style.of(score.metric, printed)
        return "undefined" if score.estimate is None else style.estimate(score)

    return ", ".join(f"{metric_label(score.metric)} {value(score)}" for score in scores)


def rerun(reading: ReadingResult) -> str:
    if not (reading.repeats and reading.folds):
        return ""
    return f"{count(reading.repeats, 'repeat')} of {reading.folds} folds"


def forests(paper: PaperResult) -> str:
    return " and ".join(_FORESTS.get(name, name) for name in paper.forests)


def consistent_with(trials: Sequence[Explanation]) -> str:
    """The closest flaw that reaches the scores. If others do too, it must not seem the only one."""
    flaws = list(dict.fromkeys(trial.name for trial in trials if trial.reaches))
    others = f", or {count(len(flaws) - 1, 'other flaw')}" if len(flaws) > 1 else ""
    return f"consistent with {flaws[0]}{others}" if flaws else ""


def cause_note(claim: ClaimResult) -> str:
    """For a row that shows the kindest reading: no flaw is named beside one that holds."""
    return consistent_with(claim.trials_where_refuted) if claim.verdict == "not_reproduced" else ""


def reading_note(reading: str | None) -> str:
    """Names a reading, unless it is the paper as stated."""
    return "" if reading in (None, AS_STATED) else f"reading: {reading}"


def margin_note(claim: ClaimResult) -> str:
    return f"Margin {claim.margin:g}. {claim.margin_reason}" if claim.margin_reason else ""


def left_out(claim: ClaimResult | GateEntry) -> str:
    """The rows and columns that the re-run did not use."""
    return " ".join(sentence(text.rstrip(".")) for text in claim.left_out)


def matrix(cells: Matrix) -> str:
    return f"TP {cells.tp}, FP {cells.fp}, FN {cells.fn}, TN {cells.tn}"


def arithmetic_remarks(result: ArithmeticResult) -> list[str]:
    """What there is to say beyond the reason."""

    def unsaid(phrases: list[str]) -> bool:
        return any(phrase.casefold() not in result.reason.casefold() for phrase in phrases)

    remarks = []
    if result.truncated and unsaid(["truncated"]):
        remarks.append("The scores fit if some were truncated rather than rounded.")
    if unsaid(conflict := [metric_label(name) for name in result.conflict]):
        remarks.append(f"In conflict: {', '.join(conflict)}.")
    if unsaid(nearest := [f"{metric_label(name)} {v}" for name, v in result.nearest.items()]):
        remarks.append(f"Nearest values that fit: {', '.join(nearest)}.")
    return [*remarks, *result.notes]
