"""The CI gate: which claims and findings fail, by themselves or against a baseline."""

from audit.gate.baseline import check_comparable, margins, read_baseline
from audit.gate.decide import gate
from audit.gate.rules import CODES, Rules

__all__ = ["CODES", "Rules", "check_comparable", "gate", "margins", "read_baseline"]
