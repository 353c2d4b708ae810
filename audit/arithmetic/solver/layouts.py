"""The ways in which scores can come from test rows."""

from dataclasses import dataclass

from audit.arithmetic.solver.windows import ENDLESS


@dataclass(frozen=True)
class Span:
    """Whole numbers, both ends included."""

    low: int
    high: int

    def __contains__(self, count: int) -> bool:
        return self.low <= count <= self.high

    @property
    def each(self) -> range:
        return range(self.low, self.high + 1)

    def halves(self) -> tuple["Span", "Span"]:
        middle = (self.low + self.high) // 2
        return Span(self.low, middle), Span(middle + 1, self.high)


@dataclass(frozen=True)
class Margins:
    """What is known of a test set before any prediction is made."""

    rows: Span
    positives: Span
    negatives: Span

    @classmethod
    def of(cls, rows: int, positives: int | None = None) -> "Margins":
        if positives is None:
            return cls(Span(rows, rows), Span(0, rows), Span(0, rows))
        negatives = rows - positives
        return cls(Span(rows, rows), Span(positives, positives), Span(negatives, negatives))

    def times(self, runs: int) -> "Margins":
        spans = (self.rows, self.positives, self.negatives)
        return Margins(*(Span(span.low * runs, span.high * runs) for span in spans))

    def subsets(self, rows: Span) -> "Margins":
        """Any sets of that many rows drawn from these."""
        return Margins(rows, Span(0, self.positives.high), Span(0, self.negatives.high))

    def positives_among(self, rows: int) -> Span:
        return Span(
            max(self.positives.low, rows - self.negatives.high),
            min(self.positives.high, rows - self.negatives.low),
        )

    def allow(self, positives: int, negatives: int) -> bool:
        rows = positives + negatives
        return rows in self.rows and positives in self.positives_among(rows)

    @property
    def prevalence(self) -> float:
        """The likeliest share of positives."""
        return self.positives.high / (self.positives.high + self.negatives.high)


@dataclass(frozen=True)
class Single:
    """One confusion matrix."""

    margins: Margins
    binary: bool = True

    @property
    def most_rows(self) -> int:
        return self.margins.rows.high


@dataclass(frozen=True)
class Runs:
    """Test sets that are alike, such as the folds of a cross-validation."""

    count: int
    each: Margins
    together: Margins | None = None
    """What they add up to, if they divide the data between them."""


@dataclass(frozen=True)
class Mean:
    """The plain mean of the scores of several test sets."""

    runs: tuple[Runs, ...]
    binary: bool = True

    @property
    def count(self) -> int:
        return sum(runs.count for runs in self.runs)

    @property
    def most_rows(self) -> int:
        return self.count * max(runs.each.rows.high for runs in self.runs)


@dataclass(frozen=True)
class Unsized:
    """Test rows of unknown number: one set, or perhaps a mean over several."""

    perhaps_mean: bool
    binary: bool = True
    most_rows = ENDLESS


Layout = Single | Mean | Unsized
