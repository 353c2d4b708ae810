"""A flaw that the paper owns to needs no 'consistent with'."""

from collections.abc import Sequence

from audit.model.result import ClaimResult, Explanation
from audit.text import listing


def stated_flaws(claim: ClaimResult) -> list[Explanation]:
    """Each once. Where one gives the claim's scores, the others add nothing."""
    stated = [trial for trial in claim.trials_where_refuted if trial.stated]
    telling = [trial for trial in stated if trial.reaches] or stated
    return list({trial.flaw: trial for trial in reversed(telling)}.values())[::-1]


def explains(stated: Sequence[Explanation], best_fit: Sequence[str]) -> bool:
    """Whether no other flaw need be named."""
    return any(trial.reaches or trial.flaw in best_fit for trial in stated)


def stated_in_words(stated: Sequence[Explanation]) -> str:
    if not stated:
        return ""
    flaws = listing(trial.name for trial in stated)
    outcome = "gives" if stated[0].reaches else "does not by itself give"
    return f"The paper itself states a flaw: {flaws}. A re-run that repeats it {outcome} the claim."
