"""What `audit compare` finds in a table of predictions."""

from audit.model.result import Estimate, Interval, McNemar, Record


class ModelScores(Record):
    name: str
    scores: tuple[Estimate, ...]
    exact_accuracy: Interval | None
    """Clopper and Pearson's interval, which never covers less than 95%."""


class AurocDifference(Record):
    difference: float
    interval: Interval
    p: float


class Pair(Record):
    a: str
    b: str
    mcnemar: McNemar | None
    """Null if either model has scores but no threshold."""
    holm_p: float | None = None
    """McNemar's mid-p, adjusted over all pairs."""
    delong: AurocDifference | None = None


class Cochran(Record):
    q: float
    p: float


class Compared(Record):
    rows: int
    patients: int
    """As many as the rows, unless a column groups them."""
    positive: str | None
    """Null for a multiclass task."""
    models: tuple[ModelScores, ...]
    pairs: tuple[Pair, ...]
    cochran: Cochran | None
    """Whether three or more models are right equally often."""
    notes: tuple[str, ...]
