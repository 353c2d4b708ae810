"""The one typed result: `results.json`, and what every report is rendered from.

Scores are fractions. A value that doesn't exist is null, never NaN.
"""

from typing import Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator, model_validator

from audit.model import display
from audit.model.base import Assumption
from audit.model.claim import KindName, Matrix
from audit.model.migrations import upgraded
from audit.model.paper import Citation
from audit.model.verdicts import Verdict

Arithmetic = Literal["consistent", "inconsistent", "not_checked"]
Interval = tuple[float, float]


class Record(BaseModel):
    model_config: ClassVar[ConfigDict] = ConfigDict(frozen=True, allow_inf_nan=False)


class Finding(Record):
    code: str
    """A key of `audit.findings.FINDINGS`."""
    message: str
    subject: str | None = None
    """The column or other thing that it is about. With the code, it identifies the finding."""
    title: str = ""
    """The problem in a few plain words."""
    question: str | None = None
    """What to ask of someone who knows the data."""
    answers: tuple[str, ...] = ()
    """Of a doubt: the lines, under `data`, that would answer its question."""
    state: Literal["open", "confirmed", "harmless", "cleared"] | None = None
    """Of a doubt: `confirmed` or `harmless` once its guard has run; `cleared` by a person."""
    data: str | None = None
    """The dataset or file that it is about."""
    claim: str | None = None

    @property
    def identity(self) -> tuple[str | None, ...]:
        """What stays the same when its wording or its figures change."""
        return self.code, self.subject, self.data, self.claim


class ArithmeticResult(Record):
    """Whether printed numbers can exist together. Also what `scores --json` prints."""

    arithmetic: Arithmetic
    reason: str
    matrices: tuple[Matrix, ...] = ()
    """Some of the matrices that fit."""
    truncated: bool = False
    """The scores fit only if some were truncated rather than rounded."""
    conflict: tuple[str, ...] = ()
    """The smallest set of metrics that can't hold together."""
    nearest: dict[str, str] = {}
    """Values that would fit, as the paper would print them."""
    notes: tuple[str, ...] = ()
    """What is worth knowing and proves nothing, such as the test sizes that give a number."""
    questions: tuple[str, ...] = ()
    impossible_under: tuple[str, ...] = ()
    """The readings, by id, under which the printed numbers are proved impossible."""


class Estimate(Record):
    metric: str
    estimate: float | None = None
    interval: Interval | None = None
    noise: float | None = None
    """The standard error of the estimate over seeds."""
    note: str | None = None


class Score(Estimate):
    """A printed score beside the leak-free re-run. All but the first two are null without one."""

    printed: str
    value: float
    design_mean: float | None = None
    """The re-run's average under the paper's own design, which is held against the margin."""
    chance: Interval | None = None
    p: float | None = None
    """How often chance reaches the printed value less the margin. It is not adjusted."""
    flagged_from: float | None = None
    """The least impressive value that would have been flagged; null if none could be."""
    clearly_better: bool = False


class Baseline(Record):
    method: str
    scores: tuple[Estimate, ...]


class McNemar(Record):
    only_a: int
    """Rows that only model a got right."""
    only_b: int
    p: float
    """Mid-p."""
    exact_p: float


class Comparison(Record):
    """Method a against method b on the same splits."""

    a: str
    b: str
    metric: str
    difference: float
    """a minus b."""
    interval: Interval
    p: float
    """Corrected t, Holm-adjusted over a's rivals."""
    raw_p: float = 1.0
    """The same before that adjustment."""
    mcnemar: tuple[McNemar, ...]
    """One for each repeat, never pooled."""
    median_mcnemar: McNemar
    """The repeat with the median p."""
    significant_repeats: int
    """Repeats whose McNemar p is under 0.05."""
    delong_p: float | None = None
    """The median over repeats."""


class Curves(Record):
    """From the out-of-fold predictions of a binary task."""

    roc: tuple[Interval, ...]
    """(false positive rate, true positive rate)."""
    calibration: tuple[Interval, ...] = ()
    """(mean predicted probability, observed share)."""


class Detail(Record):
    """Evidence of a kind that has no fixed shape, ready to show as a table."""

    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


class Guarded(Record):
    """A claim's score as given, and once the cause of a doubt is removed."""

    finding: Finding
    state: Literal["open", "confirmed", "harmless"]
    """Open if the score falls but the claim holds all the same, or if the guard could not run."""
    words: str
    """What the guard did, such as "when each person's rows stay together"."""
    metric: str | None = None
    given: float | None = None
    guarded: float | None = None


class RestsOn(Record):
    """The column that matters most, and the score without it."""

    column: str
    metric: str
    given: float
    without: float


class ReadingResult(Record):
    """A claim under one reading."""

    reading: str
    verdict: Verdict
    reason: str
    data: str = ""
    """Such as 'cleveland: 297 rows, 137 positive'."""
    design: str = ""
    """The paper's design, in words."""
    repeats: int | None = None
    folds: int | None = None
    scores: tuple[Score, ...] = ()
    variant: str | None = None
    """The choices that `scores` are from, where the claim escapes an accusation only by them."""
    without_variant: tuple[Score, ...] = ()
    """Beside a variant: the scores of the method as the claim file has it."""
    variants_tried: tuple[str, ...] = ()
    guards: tuple[Guarded, ...] = ()
    baselines: tuple[Baseline, ...] = ()
    comparisons: tuple[Comparison, ...] = ()
    details: tuple[Detail, ...] = ()
    curves: Curves | None = None
    left_out: tuple[str, ...] = ()
    """Counts of the file's rows and columns that the re-run did not use, with the causes."""
    notes: tuple[str, ...] = ()


class FlawedScore(Record):
    metric: str
    leak_free: float
    """The re-run's mean under the paper's own design, which the gain is counted from."""
    flawed: float
    inflation: float
    """The mean gain; positive is better-looking, whatever the metric."""
    interval: Interval
    """Of the inflation."""
    chance: Interval
    """What the flawed protocol could have printed."""
    shuffled: float | None = None
    """The flawed protocol's score on labels shuffled by patient."""


class Explanation(Record):
    """One deliberate flaw, tried. `reaches` means consistent with, and no more."""

    flaw: str
    """A key of `audit.flaws.FLAWS`; for a confirmed doubt, the code of its finding."""
    name: str = ""
    """The flaw in a few plain words, to follow 'consistent with'."""
    question: str = ""
    """What to ask the authors about it."""
    reaches: bool
    stated: bool = False
    """The paper itself says that it did this, under `protocol.before_split`."""
    reading: str
    description: str
    """What was done, such as 'splitting the rows at random, copies included'."""
    message: str
    runs: int = 0
    scores: tuple[FlawedScore, ...] = ()
    """Empty if the flawed run could not be made; `message` says why."""


class FlawFit(Record):
    """How well one flaw accounts for a paper's printed scores, taken together."""

    flaw: str
    name: str
    question: str
    description: str
    """The way of making the flaw that fits best."""
    posterior: float
    """Its probability, if one of the flaws that were tried is the cause."""
    distance: float
    """From the printed scores: the squared Mahalanobis distance for each score."""
    fits: bool = False
    """It is near enough to be named, and likelier than no flaw at all."""


class FlawRanking(Record):
    scores: int
    """How many printed scores were compared."""
    flaws: tuple[FlawFit, ...]
    """Those that fit, and then the others, each with the likeliest first."""
    none_fits: bool


class ClaimResult(Record):
    id: str
    kind: KindName
    statement: str
    """The claim in a few words, such as 'knn: accuracy 88.9%, AUROC 0.90'."""
    where: str | None = None
    method: str | None = None
    experiment: str | None = None
    note: str | None = None
    arithmetic: Arithmetic = "not_checked"
    arithmetic_detail: ArithmeticResult | None = None
    verdict: Verdict | None = None
    """Null for kinds that need no re-run."""
    holds: bool | None = None
    """For those kinds: whether it was found true. Null if that could not be checked."""
    reason: str = ""
    left_out: tuple[str, ...] = ()
    """As under `reading`."""
    margin: float | None
    """Null for the default, which `audit.stats.margin` gives."""
    margin_reason: str | None = None
    reading: str | None = None
    """The reading most favourable to the authors, which `scores` shows."""
    variant: str | None = None
    """As under `reading`."""
    scores: tuple[Score, ...] = ()
    as_stated: tuple[Score, ...] = ()
    """The same scores under no other reading and no variant."""
    rests_on: RestsOn | None = None
    """For the headline claim, or else the first that has scores."""
    readings: tuple[ReadingResult, ...] = ()
    explanations: tuple[Explanation, ...] = ()
    """Closest fit first, misses included."""
    stand_in: ReadingResult | None = None
    """The method on other data. It says nothing about the claim."""

    @property
    def trials_where_refuted(self) -> list[Explanation]:
        """A lucky result needs no flaw to explain it, so summaries name none for it."""
        refuted = {r.reading for r in self.readings if r.verdict == "not_reproduced"}
        return [found for found in self.explanations if found.reading in refuted]


class ReadingNote(Record):
    id: str
    why: str
    title: str | None = None


class DataSource(Record):
    name: str
    sha256: str
    rows: int
    credit: str | None = None
    licence: str | None = None
    faults: tuple[str, ...] = ()
    stand_in: bool = False


class Provenance(Record):
    seed: int = 0
    quick: bool = False
    """Smaller budgets were used, so the results are provisional."""
    reference: bool = False
    command: str = ""
    code: str = ""
    """A hash of the code that computed the folds."""
    versions: dict[str, str] = {}
    verdict_rules: int = 2
    """The edition of the rules that gave the verdicts: 1 in results that were saved as format 1."""


class PaperResult(Record):
    id: str
    paper: Citation
    sha256: str
    """Of the claim file."""
    summary: str
    """A few plain sentences."""
    headline: str
    """The id of the claim that stands for the paper."""
    claims: tuple[ClaimResult, ...]
    best_fit: tuple[str, ...] = ()
    """The one or two flaws that the printed scores are most consistent with, by their codes.

    Empty if none fits, or if nothing needs explaining.
    """
    flaw_ranking: FlawRanking | None = None
    """What `best_fit` comes from. Null if nothing needs explaining."""
    findings: tuple[Finding, ...] = ()
    verified: tuple[str, ...] = ()
    """Statements of the paper that were checked and are true."""
    readings: tuple[ReadingNote, ...] = ()
    assumed: tuple[Assumption, ...] = ()
    questions: tuple[str, ...] = ()
    data: tuple[DataSource, ...] = ()
    forests: tuple[str, ...] = ()
    """What ran the models that have a compiled stand-in: 'compiled', 'scikit-learn' or both."""
    provenance: Provenance = Field(default=Provenance(), exclude=True, repr=False)
    """Of the run that it came from. `results.json` holds it once, for all papers."""

    def __repr__(self) -> str:
        return display.as_text(self)

    def __str__(self) -> str:
        return display.as_text(self)

    def _repr_html_(self) -> str:
        return display.as_html(self)

    @property
    def from_a_file(self) -> bool:
        """Whether a claim file made it, and not `check_model`."""
        return bool(self.sha256)

    @property
    def in_question(self) -> bool:
        """Whether a claim is not reproduced, is inconsistent or may rest on a leak."""
        return any(
            claim.verdict in ("not_reproduced", "possible_leak")
            or claim.arithmetic == "inconsistent"
            for claim in self.claims
        )


class Result(Record):
    format: Literal[2] = 2
    provenance: Provenance
    papers: tuple[PaperResult, ...]
    pending: tuple[str, ...] = ()
    """Papers of this run that are not finished."""

    @model_validator(mode="before")
    @classmethod
    def _from_any_format(cls, given: Any) -> Any:
        return upgraded(given)

    @field_validator("papers")
    @classmethod
    def _know_their_run(
        cls, papers: tuple[PaperResult, ...], info: ValidationInfo
    ) -> tuple[PaperResult, ...]:
        run = {"provenance": info.data.get("provenance")}
        return tuple(paper.model_copy(update=run) for paper in papers)

    @classmethod
    def of(cls, audited: "Result | PaperResult") -> "Result":
        """A single paper becomes a run of its own."""
        if isinstance(audited, Result):
            return audited
        return cls(provenance=audited.provenance, papers=(audited,))

    @property
    def complete(self) -> bool:
        """No paper is pending, and the audit failed on no claim."""
        verdicts = {claim.verdict for paper in self.papers for claim in paper.claims}
        return not self.pending and "error" not in verdicts
