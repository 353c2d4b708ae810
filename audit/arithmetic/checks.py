"""The checks of one claim, and of scores given alone."""

from collections.abc import Mapping, Sequence

from audit.arithmetic import remarks
from audit.arithmetic.cases import Case, KnownDataset, Population
from audit.arithmetic.matrix import judge_matrix
from audit.arithmetic.options import options_of
from audit.arithmetic.scores import judge_scores
from audit.arithmetic.solver.decide import Scores
from audit.arithmetic.solver.designs import Unsized
from audit.arithmetic.tables import judge_hyperparameters, judge_importances
from audit.errors import InputError
from audit.model.claim import Claim
from audit.model.data import Protocol
from audit.model.result import ArithmeticResult
from audit.stats.metrics import metric
from audit.stats.printed import Printed


def check_claim(
    claim: Claim, cases: Sequence[Case], known: Sequence[KnownDataset]
) -> ArithmeticResult:
    """`cases` holds one entry for each reading of the paper."""
    if claim.importances:
        return judge_importances(claim.importances)
    if claim.hyperparameters:
        return judge_hyperparameters(claim.hyperparameters)
    cases = cases or [Case("", Protocol(split="unstated"), Population(None, None))]
    if claim.matrix:
        return judge_matrix(claim.matrix, claim.printed, cases)
    if claim.scores:
        return _with_remarks(claim.printed, cases, known)
    reason = "This kind of claim prints no numbers that must agree with each other."
    return ArithmeticResult(arithmetic="not_checked", reason=reason)


def check_scores(
    scores: Mapping[str, str],
    rows: int | None,
    positives: int | None = None,
    folds: int | None = None,
    repeats: int | None = None,
    known: Sequence[KnownDataset] = (),
    classes: int | None = None,
) -> ArithmeticResult:
    """Scores as printed. The counts are the test set's, or with `folds` the whole data's."""
    printed = _read(scores)
    _check_counts(rows, positives, folds, repeats)
    if folds:
        protocol = Protocol(split="kfold", folds=folds, repeats=repeats)
        population = Population(rows, positives, classes or 2)
    else:
        # With the test set given, or unknown, the size of the training set plays no part.
        protocol = Protocol(split="fixed", train_rows=1, repeats=repeats)
        population = Population(None, None, classes or 2, test_rows=rows, test_positives=positives)
    return _with_remarks(printed, [Case("", protocol, population)], known)


def _with_remarks(
    scores: Scores, cases: Sequence[Case], known: Sequence[KnownDataset]
) -> ArithmeticResult:
    result = judge_scores(scores, cases)
    found = [*remarks.on_prevalence(scores, cases), *remarks.on_errors(scores, cases)]
    size_unknown = any(isinstance(options_of(case)[0].design, Unsized) for case in cases)
    if size_unknown or result.arithmetic == "inconsistent":
        found += remarks.on_origins(scores, known)
    return result.model_copy(
        update={
            "notes": (*result.notes, *(remark.note for remark in found)),
            "questions": (*result.questions, *(r.question for r in found if r.question)),
        }
    )


def _read(scores: Mapping[str, str]) -> Scores:
    if not scores:
        raise InputError("Give at least one score, such as accuracy=88.47%.")
    printed: dict[str, Printed] = {}
    for alias, text in scores.items():
        found = metric(alias)
        if found.name in printed:
            raise InputError(f"'{alias}' is {found.name}, which is given already.")
        printed[found.name] = found.read(text)
    return printed


def _check_counts(
    rows: int | None, positives: int | None, folds: int | None, repeats: int | None
) -> None:
    if positives is not None and rows is None:
        raise InputError("The number of positives needs the number of rows. Give both.")
    for name, count, least, most in (
        ("rows", rows, 1, 10**9),
        ("positives", positives, 0, rows or 0),
        ("folds", folds, 2, min(rows or 1000, 1000)),
        ("repeats", repeats, 1, 10_000),
    ):
        if count is not None and not least <= count <= most:
            raise InputError(f"{name} is {count:,}. Give a number from {least} to {most:,}.")
