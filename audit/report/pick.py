"""Which part of a result stands for the whole, so that every report picks the same one."""

from audit.model.result import ClaimResult, Explanation, PaperResult, ReadingResult, Score


def headline(paper: PaperResult) -> ClaimResult:
    return next(claim for claim in paper.claims if claim.id == paper.headline)


def headline_first(paper: PaperResult) -> list[ClaimResult]:
    return sorted(paper.claims, key=lambda claim: claim.id != paper.headline)


def leading_score(claim: ClaimResult) -> Score | None:
    """The claim's first score, unless it is refuted: then the one that chance reaches least."""
    if claim.verdict == "not_reproduced":
        return min(claim.scores, key=lambda s: 1 if s.p is None else s.p, default=None)
    return next(iter(claim.scores), None)


def closest_trials(claim: ClaimResult) -> list[Explanation]:
    """A flaw is tried in several forms and under each reading; its closest fit stands for it."""
    closest: dict[str, Explanation] = {}
    for trial in claim.explanations:
        closest.setdefault(trial.flaw, trial)
    return list(closest.values())


def shown_reading(claim: ClaimResult) -> ReadingResult | None:
    """The reading most favourable to the authors."""
    named = (reading for reading in claim.readings if reading.reading == claim.reading)
    return next(named, claim.readings[0] if claim.readings else None)


def questions(paper: PaperResult) -> list[str]:
    """The paper's questions, and any from its arithmetic that they don't include."""
    asked = list(paper.questions)
    for claim in paper.claims:
        for question in claim.arithmetic_detail.questions if claim.arithmetic_detail else ():
            if not any(question in other for other in asked):
                asked.append(question)
    return asked
