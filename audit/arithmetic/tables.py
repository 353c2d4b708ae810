"""Tables of ranks, VIFs and hyperparameters."""

from audit.arithmetic.context import Context
from audit.arithmetic.hyperparameters import ineffective_rows
from audit.arithmetic.solver.windows import rounded_or_truncated
from audit.model.claim import Hyperparameters, Importances
from audit.model.result import ArithmeticResult
from audit.stats.printed import Printed
from audit.text import listing


def judge_importances(table: Importances, context: Context) -> ArithmeticResult:
    values = {feature: Printed.parse(text) for feature, text in table.values.items()}
    if table.of == "vif":
        return _vifs(values, context)
    if table.of == "rank" and table.kept is not None:
        return _ranks(values, table.kept, context)
    reason = "Only VIFs, and ranks with the features that were kept, can conflict by themselves."
    return ArithmeticResult(arithmetic="not_checked", reason=reason)


def _vifs(values: dict[str, Printed], context: Context) -> ArithmeticResult:
    low = [f"{f} ({v.text})" for f, v in values.items() if rounded_or_truncated(v).high < 1]
    if not low:
        return ArithmeticResult(arithmetic="consistent", reason="Every VIF can be 1 or more.")
    reason = f"A VIF is 1 / (1 − R²), never under 1, but it is lower for {listing(low)}."
    question = f"{reason} Does the table show VIFs, or their reciprocals (tolerances)?"
    return ArithmeticResult(
        arithmetic="inconsistent", reason=reason, questions=(context.ask(question),)
    )


def _ranks(values: dict[str, Printed], kept: tuple[str, ...], context: Context) -> ArithmeticResult:
    faults = [
        f"{feature} is {'kept' if feature in kept else 'dropped'} with rank {rank.text}"
        for feature, rank in values.items()
        if (rank.exact == 1) != (feature in kept)
    ]
    if not faults:
        reason = "The features of rank 1 are exactly those that were kept."
        return ArithmeticResult(arithmetic="consistent", reason=reason)
    reason = (
        "Recursive feature elimination gives rank 1 to the features that it keeps and to no "
        f"others, but {listing(faults)}."
    )
    question = context.ask(f"{reason} Which features were used?")
    return ArithmeticResult(arithmetic="inconsistent", reason=reason, questions=(question,))


def judge_hyperparameters(table: Hyperparameters, context: Context) -> ArithmeticResult:
    """Never a proof: each row may have had a split of its own."""
    pairs = ineffective_rows(table)
    if not pairs:
        reason = "No rows that differ only in a setting without effect have different scores."
        return ArithmeticResult(arithmetic="not_checked", reason=reason)
    return ArithmeticResult(
        arithmetic="not_checked",
        reason=(
            "Some rows describe the same model but have different scores. That proves nothing, "
            "since they may come from different splits or seeds."
        ),
        notes=tuple(pairs),
        questions=(context.ask(f"{pairs[0]} Were all the rows scored on the same split?"),),
    )
