"""A paper in plain words: its statements, its summary, and questions for its authors."""

from collections.abc import Iterator, Sequence

from audit.engine.study import Case
from audit.flaws import FLAWS
from audit.judge.explanations import best_fit
from audit.model.result import (
    ClaimResult,
    Finding,
    FlawRanking,
    verdict_counts,
)
from audit.model.verdicts import VERDICTS
from audit.stats.metrics import METRICS
from audit.text import Style, count, listing

_NO_PROOF = "That shows how such scores could arise, not how they did."


def of_paper(
    headline: ClaimResult,
    claims: Sequence[ClaimResult],
    findings: Sequence[Finding],
    ranking: FlawRanking | None,
) -> str:
    sentences = []
    if headline.verdict:
        sentences += [
            f"The headline claim {VERDICTS[headline.verdict].of_a_claim}.",
            headline.reason,
        ]
    if rests := next((claim.rests_on for claim in claims if claim.rests_on), None):
        style = Style.of(rests.metric, headline.scores)
        sentences.append(
            f"The column that matters most is '{rests.column}': without it the "
            f"{METRICS[rests.metric].label} goes from {style.value(rests.given)} to "
            f"{style.value(rests.without)}."
        )
    sentences += _causes(headline, claims, ranking)
    tally = verdict_counts(claims)
    if len(claims) > 1 and tally:
        if unjudged := sum(claim.verdict is None for claim in claims):
            tally.append(f"{unjudged} checked without a re-run")
        sentences.append(f"Of {len(claims)} claims: {', '.join(tally)}.")
    if impossible := sum(claim.arithmetic == "inconsistent" for claim in claims):
        sentences.append(f"In {count(impossible, 'claim')} the printed numbers don't fit together.")
    if findings:
        sentences.append(f"The data and settings have {count(len(findings), 'finding')}.")
    return " ".join(sentences) or headline.reason


def _causes(
    headline: ClaimResult, claims: Sequence[ClaimResult], ranking: FlawRanking | None
) -> Iterator[str]:
    """The flaw that fits the whole paper or, failing that, those that reach its headline."""
    tried = [each for each in headline.trials_where_refuted if each.flaw in FLAWS]
    reaching = list(dict.fromkeys(each.name for each in tried if each.reaches))[:3]
    several = ranking is not None and ranking.scores > len(headline.scores)
    if named := best_fit(ranking):
        flaws = ", or else with ".join(fit.name for fit in named)
        yield f"The printed scores are most consistent with {flaws}. {_NO_PROOF}"
    elif ranking and (several or not reaching):
        yield "None of the flaws that we tried fits the printed scores as a whole."
    elif tried and not reaching:
        yield "Where it does not reproduce, none of the flaws that we tried gives it either."
    if reaching and not named:
        subject = "The headline alone" if several else "The headline"
        yield f"{subject} is consistent with {listing(reaching, 'or')}. {_NO_PROOF}"
    trials = (each for claim in (headline, *claims) for each in claim.trials_where_refuted)
    if doubt := next((each for each in trials if each.flaw not in FLAWS), None):
        yield doubt.message


def questions(
    cases: Sequence[Case],
    claims: Sequence[ClaimResult],
    findings: Sequence[Finding],
    ranking: FlawRanking | None,
) -> Iterator[str]:
    scored = [case for case in cases if case.claim.kind == "scores"]
    if any(case.source.protocol.split == "unstated" for case in scored):
        yield "How were the rows divided into training and test sets, and how large was each?"
    if any(case.source.data.private for case in cases):
        yield "Could the data, or the test-set predictions, be shared in confidence for a re-run?"
    for claim in claims:
        yield from claim.arithmetic_detail.questions if claim.arithmetic_detail else ()
    named = best_fit(ranking)
    yield from (fit.question for fit in named)
    for claim in claims:
        if not (named and claim.verdict == "not_reproduced"):
            yield from (e.question for e in claim.trials_where_refuted if e.reaches)
        if claim.verdict in ("lucky", "unlikely") and claim.kind == "scores":
            yield FLAWS["best_of_seeds"].question
    yield from (
        f.question for f in findings if f.question and f.state not in ("harmless", "cleared")
    )
    if any(claim.verdict in ("not_reproduced", "depends_on_reading") for claim in claims):
        yield "Could you share the code or the test-set predictions? We may have misread you."
