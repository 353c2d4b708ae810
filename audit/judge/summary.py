"""A paper in plain words: its summary, and the questions for its authors."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from audit.engine.study import Case
from audit.findings import FINDINGS
from audit.flaws import FLAWS
from audit.judge.explanations import best_fit
from audit.judge.plain.lay import STATED, Lay, opening
from audit.judge.plain.problems import by_gravity, by_name, gravity, problems, reading_of
from audit.judge.plain.stated import explains, stated_flaws, stated_in_words
from audit.judge.plain.story import Story, rests_on
from audit.model.result import (
    ClaimResult,
    Finding,
    FlawRanking,
    ReadingNote,
)
from audit.model.verdicts import VERDICTS
from audit.text import listing

_NO_PROOF = "That shows how such scores could arise, not how they did."


def of_paper(
    headline: ClaimResult,
    claims: Sequence[ClaimResult],
    findings: Sequence[Finding],
    ranking: FlawRanking | None,
    readings: Sequence[ReadingNote],
) -> str:
    lay = Lay(readings)
    stories = [Story(claim, lay, claim is headline) for claim in claims]
    verdict = headline.verdict and f"The headline claim {VERDICTS[headline.verdict].of_a_claim}."
    sentences = [
        verdict,
        next(story for story in stories if story.is_headline).in_words(),
        *_causes(headline, claims, ranking),
        by_name(problems(stories, findings, lay)),
        rests_on(stories),
    ]
    return " ".join(filter(None, sentences))


def _causes(
    headline: ClaimResult, claims: Sequence[ClaimResult], ranking: FlawRanking | None
) -> Iterator[str]:
    """The flaw that fits the whole paper or, failing that, those that reach its headline."""
    tried = [each for each in headline.trials_where_refuted if each.flaw in FLAWS]
    reaching = list(dict.fromkeys(each.name for each in tried if each.reaches))[:3]
    several = ranking is not None and ranking.scores > len(headline.scores)
    if stated := stated_flaws(headline):
        yield stated_in_words(stated)
    named = best_fit(ranking)
    if explains(stated, [fit.flaw for fit in named]):
        reaching = []
    elif named:
        flaws = ", or else with ".join(fit.name for fit in named)
        start = "The" if headline.verdict == "not_reproduced" else "Where claims fall short, the"
        yield f"{start} printed scores are most consistent with {flaws}. {_NO_PROOF}"
    elif ranking and (several or not reaching):
        yield "None of the flaws that we tried fits the printed scores as a whole."
    elif tried and not reaching:
        yield "Where it does not reproduce, none of the flaws that we tried gives it either."
    if reaching and not named:
        subject = "The headline alone" if several else "The headline"
        yield f"{subject} is consistent with {listing(reaching, 'or')}. {_NO_PROOF}"
    for claim in (headline, *claims):
        if doubt := next((e for e in claim.trials_where_refuted if e.flaw not in FLAWS), None):
            # The headline's own reason has given both scores.
            cause = "The re-run may itself be too high." if claim is headline else doubt.message
            yield f"{cause} {doubt.question}".strip()
            break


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
    file = "" if under == STATED else f"In the file '{finding.data}': "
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
    named = best_fit(ranking)
    yield from (fit.question for fit in named)
    for claim in claims:
        if not (named and claim.verdict == "not_reproduced"):
            yield from (e.question for e in claim.trials_where_refuted if e.reaches)
        if claim.verdict in ("lucky", "unlikely") and claim.kind == "scores":
            yield FLAWS["best_of_seeds"].question
