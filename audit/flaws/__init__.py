"""Mistakes that the audit makes on purpose, to see whether they would give the printed scores."""

from audit.flaws.catalogue import FLAWS
from audit.flaws.flaw import Flaw, Twin, Way

__all__ = ["FLAWS", "Flaw", "Twin", "Way"]
