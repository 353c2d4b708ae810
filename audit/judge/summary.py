"""A paper in plain words: its statements, its summary, and questions for its authors."""

from collections.abc import Iterator, Sequence

from audit.engine.study import Case
from audit.model.result import (
    ClaimResult,
    Finding,
    FlawCode,
    verdict_counts,
)
from audit.model.verdicts import VERDICTS
from audit.stats.metrics import METRICS
from audit.text import Style, count

_ABOUT_FLAW: dict[FlawCode, str] = {
    "duplicates": "Were repeated rows removed, or kept together, before the data was split?",
    "group_overlap": "Were all rows of a patient kept on the same side of the split?",
    "resample_before_split": "Were the classes resampled, and if so, before or after the split?",
    "preprocess_on_all": "Was the preprocessing fitted on the training rows alone?",
    "select_on_all": "Were the features selected on the training rows alone?",
    "features_fitted_on_all": "Was the feature extractor trained without the test rows?",
    "tune_on_test": "Were the settings chosen on other rows than those that the scores are from?",
    "score_on_train": "Were the scores computed only on rows that the model was not trained on?",
    "best_of_seeds": "Are the scores from a single split, and how do they vary over other splits?",
    "metric_mixup": "Which class counted as positive, and how was each score computed or averaged?",
}


def of_paper(
    headline: ClaimResult, claims: Sequence[ClaimResult], findings: Sequence[Finding]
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
    if found := headline.trials_where_refuted:
        reaching = list(dict.fromkeys(e.description for e in found if e.reaches))
        sentences.append(
            f"The printed value is consistent with {'; or with '.join(reaching[:3])}. "
            "That shows how it could arise, not how it did."
            if reaching
            else "Where it does not reproduce, none of the flaws that we tried gives it either."
        )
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


def questions(
    cases: Sequence[Case], claims: Sequence[ClaimResult], findings: Sequence[Finding]
) -> Iterator[str]:
    scored = [case for case in cases if case.claim.kind == "scores"]
    if any(case.source.protocol.split == "unstated" for case in scored):
        yield "How were the rows divided into training and test sets, and how large was each?"
    if any(case.source.data.private for case in cases):
        yield "Could the data, or the test-set predictions, be shared in confidence for a re-run?"
    for claim in claims:
        yield from claim.arithmetic_detail.questions if claim.arithmetic_detail else ()
    for claim in claims:
        yield from (_ABOUT_FLAW[e.flaw] for e in claim.trials_where_refuted if e.reaches)
        if claim.verdict in ("lucky", "unlikely") and claim.kind == "scores":
            yield _ABOUT_FLAW["best_of_seeds"]
    yield from (
        f.question for f in findings if f.question and f.state not in ("harmless", "cleared")
    )
    if any(claim.verdict in ("not_reproduced", "depends_on_reading") for claim in claims):
        yield "Could you share the code or the test-set predictions? We may have misread you."
