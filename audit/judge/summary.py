"""A paper in plain words: its summary, and the questions for its authors."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from audit.engine.study import Case
from audit.findings import FINDINGS
from audit.flaws import FLAWS
from audit.judge.explanations import best_fit
from audit.judge.plain.causes import cause
from audit.judge.plain.lay import STATED, Lay, opening
from audit.judge.plain.problems import by_gravity, by_name, gravity, problems, reading_of
from audit.judge.plain.stated import stated_flaws
from audit.judge.plain.story import Story, rests_on
from audit.model.result import (
    ClaimResult,
    Finding,
    FlawRanking,
    ReadingNote,
)
from audit.model.verdicts import VERDICTS
from audit.text import capital


def of_paper(
    headline: ClaimResult,
    claims: Sequence[ClaimResult],
    findings: Sequence[Finding],
    ranking: FlawRanking | None,
    readings: Sequence[ReadingNote],
) -> str:
    lay = Lay(readings)
    stories = [Story(claim, lay, claim is headline) for claim in claims]
    story = next(story for story in stories if story.is_headline)
    found = cause(story, [fit.flaw for fit in best_fit(ranking)], ranking)
    named = problems(stories, findings, lay)
    sentences = [
        headline.verdict and f"The headline claim {VERDICTS[headline.verdict].of_a_claim}.",
        story.in_words(),
        found.in_words() if found else "",
        by_name(named),
        *(problem.text for problem in named if problem.confirmed),
        rests_on(stories),
    ]
    return " ".join(filter(None, sentences))


def questions(
    cases: Sequence[Case],
    claims: Sequence[ClaimResult],
    findings: Sequence[Finding],
    ranking: FlawRanking | None,
    readings: Sequence[ReadingNote],
) -> list[str]:
    """The weightiest first, since a letter has room for only a few. Each stands alone."""
    lay = Lay(readings)
    unsettled = [alike for alike in by_gravity(findings, claims) if gravity(alike[0]) != "settled"]

    def on_findings(*gravities: str) -> Iterator[list[str]]:
        for alike in unsettled:
            if gravity(alike[0]) in gravities:
                yield [_on_a_finding(finding, claims, lay) for finding in alike if finding.question]

    def on_arithmetic(conflicting: bool) -> list[str]:
        details = (claim.arithmetic_detail for claim in claims if claim.arithmetic_detail)
        chosen = (each for each in details if (each.arithmetic == "inconsistent") == conflicting)
        return [question for each in chosen for question in each.questions]

    topics = [
        *on_findings("confirmed", "grave"),
        on_arithmetic(conflicting=True),
        list(_on_flaws(claims, ranking)),
        list(_on_what_is_missing(cases, claims)),
        on_arithmetic(conflicting=False),
        *on_findings("serious"),
    ]
    # One question on every topic comes before a second on any.
    asked = [question for each in zip_longest(*topics) for question in each if question]
    asked += [question for each in on_findings("minor") for question in each]
    asked = list(dict.fromkeys(asked))
    return [q for q in asked if not any(other.endswith(q) for other in asked if other != q)]


def _on_a_finding(finding: Finding, claims: Sequence[ClaimResult], lay: Lay) -> str:
    """With what was found, unless the question is about a claim and names its place itself."""
    if finding.claim and finding.question != FINDINGS[finding.code].question:
        return finding.question or ""
    under = lay.under(reading_of(finding, claims))
    file = "" if under == STATED else f"{capital(under)}: "
    return f"{file}{opening(finding.message)} {finding.question}"


def _on_what_is_missing(cases: Sequence[Case], claims: Sequence[ClaimResult]) -> Iterator[str]:
    scored = [case for case in cases if case.claim.kind == "scores"]
    if any(case.source.protocol.split == "unstated" for case in scored):
        yield "How were the rows divided into training and test sets, and how large was each?"
    if any(case.source.data.private for case in cases):
        yield "Could the data, or the test-set predictions, be shared in confidence for a re-run?"
    if any(claim.verdict in ("not_reproduced", "depends_on_reading") for claim in claims):
        yield "Could you share the code or the test-set predictions? We may have misread the paper."


def _on_flaws(claims: Sequence[ClaimResult], ranking: FlawRanking | None) -> Iterator[str]:
    stated = {trial.flaw: trial.question for claim in claims for trial in stated_flaws(claim)}
    yield from stated.values()
    named = best_fit(ranking)
    yield from (fit.question for fit in named if fit.flaw not in stated)
    for claim in claims:
        if not (named and claim.verdict == "not_reproduced"):
            yield from (e.question for e in claim.trials_where_refuted if e.reaches)
        if claim.verdict in ("lucky", "unlikely") and claim.kind == "scores":
            yield FLAWS["best_of_seeds"].question
