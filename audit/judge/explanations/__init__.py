"""Which flaw would produce a claim's scores, and which fits the paper's scores as a whole."""

from audit.judge.explanations.claims import confirmed_doubts, explain_claim
from audit.judge.explanations.ranking import Explained, best_fit, rank_flaws
from audit.judge.explanations.subject import subjects_of

__all__ = [
    "Explained",
    "best_fit",
    "confirmed_doubts",
    "explain_claim",
    "rank_flaws",
    "subjects_of",
]
