"""A paper in plain words: its statements, its summary, and questions for its authors."""

from collections.abc import Iterator, Sequence

from audit.engine.study import Case
from audit.judge.unfitted import Unfitted
from audit.model.claim import Claim
from audit.model.result import (
    ClaimResult,
    Finding,
    FlawCode,
    Score,
    verdict_counts,
)
from audit.model.verdicts import VERDICTS
from audit.stats.metrics import METRICS
from audit.text import count, listing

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
_ABOUT_FINDING: dict[str, str] = {
    "description_mismatch": "Could you share the exact file, or its checksum? Its description "
    "differs from the data that we used.",
    "inverted_labels": "Which label value did you take to mean disease?",
    "target_leak": "Which columns were inputs? One of them all but determines the target.",
    "invalid_parameter": "Could you share the settings as they were passed to the library?",
}
_TABLES = {"information_gain": "information gains", "vif": "VIFs", "rank": "ranks"}


def statement(claim: Claim) -> str:
    scores = ", ".join(f"{METRICS[name].label} {p.text}" for name, p in claim.printed.items())
    if m := claim.matrix:
        return f"TP {m.tp}, FP {m.fp}, FN {m.fn}, TN {m.tn}{'; ' if scores else ''}{scores}"
    if ranking := claim.ranking:
        label = METRICS[ranking.metric].label
        return f"{ranking.best} has a better {label} than {listing(ranking.over)}"
    if seen := claim.validation:
        ends = ", ".join(f"{end} {getattr(seen, end)}" for end in seen.given("highest", "lowest"))
        whose = f"{claim.method} ({seen.of})" if seen.of else claim.method
        return f"{whose}: validation {METRICS[seen.metric].label}, {ends}"
    if claim.subset:
        return f"{claim.method}: the features that matter are {listing(claim.subset)}"
    if table := claim.importances:
        return f"{_TABLES.get(table.of, 'importances')} of {len(table.values)} features"
    if rule := claim.association:
        where = " and ".join(f"{name} = {label}" for name, label in rule.when.items())
        return f"positives are {rule.positive_is.replace('_', ' ')} where {where}"
    if settings := claim.hyperparameters:
        return f"{count(len(settings.rows), 'row')} of settings for {settings.step}"
    if claim.described:
        said = claim.described.model_dump(exclude_none=True).items()
        return "the data has " + ", ".join(f"{n} {what.replace('_', ' ')}" for what, n in said)
    return f"{claim.method}: {scores}"


def printed_scores(claim: Claim) -> tuple[Score, ...]:
    return tuple(Score(metric=n, printed=p.text, value=p.value) for n, p in claim.printed.items())


def without_rerun(claim: Claim, unfitted: Unfitted) -> str:
    """The reason for a claim that has no verdict."""
    if claim.kind == "matrix":
        return unfitted.arithmetic.reason
    if claim.kind == "described":
        said = [*unfitted.verified, *(finding.message for finding in unfitted.findings)]
        return " ".join(dict.fromkeys(said)) or "The data can't be had, so this was not checked."
    if unfitted.findings:
        return " ".join(finding.message for finding in unfitted.findings)
    return "Every value is one that the library accepts, or once did."


def of_paper(
    headline: ClaimResult, claims: Sequence[ClaimResult], findings: Sequence[Finding]
) -> str:
    sentences = []
    if headline.verdict:
        sentences += [
            f"The headline claim {VERDICTS[headline.verdict].of_a_claim}.",
            headline.reason,
        ]
    if any(finding.code == "target_leak" for finding in findings):
        sentences.append("But a column gives away the target, and no re-run can undo that.")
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
    if any(case.setting.protocol.split == "unstated" for case in scored):
        yield "How were the rows divided into training and test sets, and how large was each?"
    if any(case.source.data.private for case in cases):
        yield "Could the data, or the test-set predictions, be shared in confidence for a re-run?"
    for claim in claims:
        yield from claim.arithmetic_detail.questions if claim.arithmetic_detail else ()
    for claim in claims:
        yield from (_ABOUT_FLAW[e.flaw] for e in claim.trials_where_refuted if e.reaches)
        if claim.verdict == "lucky" and claim.kind == "scores":
            yield _ABOUT_FLAW["best_of_seeds"]
    yield from (_ABOUT_FINDING[f.code] for f in findings if f.code in _ABOUT_FINDING)
    if any(claim.verdict in ("not_reproduced", "depends_on_reading") for claim in claims):
        yield "Could you share the code or the test-set predictions? We may have misread you."
