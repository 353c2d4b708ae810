"""A printed table of settings, against what the library accepts."""

from collections.abc import Sequence

from audit.engine.designs import Design
from audit.engine.recipe import Recipe
from audit.engine.study import Case
from audit.errors import InputError
from audit.findings import DataChecks
from audit.findings.parameters import invalid_parameters
from audit.judge.kinds.kind import Conclusion, Kind
from audit.learners.registry import step_class
from audit.model.claim import Claim
from audit.model.result import ArithmeticResult
from audit.text import count


def _statement(claim: Claim) -> str:
    table = claim.hyperparameters
    assert table
    return f"{count(len(table.rows), 'row')} of settings for {table.step}"


def _check(claim: Claim, recipes: Sequence[Recipe], design: Design | None) -> None:
    assert claim.hyperparameters
    try:
        step_class(claim.hyperparameters.step)
    except InputError as error:
        raise InputError(str(error), "step") from None


def _inspect(claim: Claim, cases: Sequence[Case]) -> DataChecks:
    return DataChecks(tuple(invalid_parameters(claim)))


def _conclude(_: ArithmeticResult, checks: DataChecks) -> Conclusion:
    if checks.findings:
        return Conclusion(False, " ".join(finding.message for finding in checks.findings))
    return Conclusion(True, "Every value is one that the library accepts, or once did.")


KIND = Kind(statement=_statement, conclude=_conclude, check=_check, inspect=_inspect)
