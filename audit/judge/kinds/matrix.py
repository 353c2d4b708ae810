"""A printed confusion matrix, which the arithmetic alone judges."""

from collections.abc import Sequence

from audit.engine.designs import Design
from audit.engine.recipe import Recipe
from audit.errors import InputError
from audit.findings import DataChecks
from audit.judge.kinds.kind import Conclusion, Kind, require_two_classes
from audit.judge.kinds.scores import listed_scores
from audit.model.claim import Claim, Square
from audit.model.result import ArithmeticResult
from audit.text import count


def _statement(claim: Claim) -> str:
    m = claim.matrix
    assert m
    if isinstance(m, Square):
        counts = f"a confusion matrix of {len(m.root)} classes and {count(m.rows, 'row')}"
    else:
        counts = f"TP {m.tp}, FP {m.fp}, FN {m.fn}, TN {m.tn}"
    return f"{counts}; {listed_scores(claim)}" if claim.scores else counts


def _check(claim: Claim, recipes: Sequence[Recipe], design: Design | None) -> None:
    if not isinstance(claim.matrix, Square):
        require_two_classes(claim, recipes, design)
    elif design and len(claim.matrix.root) > (classes := len(design.table.classes)):
        raise InputError(
            f"The matrix has {len(claim.matrix.root)} classes, and the task {classes}. Leave out "
            "any totals, and check 'positive' under 'data'."
        )


def _conclude(arithmetic: ArithmeticResult, _: DataChecks) -> Conclusion:
    holds = {"consistent": True, "inconsistent": False}.get(arithmetic.arithmetic)
    return Conclusion(holds, arithmetic.reason)


KIND = Kind(statement=_statement, conclude=_conclude, check=_check, follows_the_protocol=True)
