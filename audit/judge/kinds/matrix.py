"""A printed confusion matrix, which the arithmetic alone judges."""

from audit.findings import DataChecks
from audit.judge.kinds.kind import Conclusion, Kind, require_two_classes
from audit.judge.kinds.scores import listed_scores
from audit.model.claim import Claim
from audit.model.result import ArithmeticResult


def _statement(claim: Claim) -> str:
    m = claim.matrix
    assert m
    counts = f"TP {m.tp}, FP {m.fp}, FN {m.fn}, TN {m.tn}"
    return f"{counts}; {listed_scores(claim)}" if claim.scores else counts


def _conclude(arithmetic: ArithmeticResult, _: DataChecks) -> Conclusion:
    holds = {"consistent": True, "inconsistent": False}.get(arithmetic.arithmetic)
    return Conclusion(holds, arithmetic.reason)


KIND = Kind(
    statement=_statement, conclude=_conclude, check=require_two_classes, follows_the_protocol=True
)
