"""What would produce a paper's scores. Unless stated, it is only consistent with them."""

from collections.abc import Sequence
from dataclasses import dataclass

from audit.findings import FINDINGS
from audit.judge.plain.lay import STATED
from audit.judge.plain.stated import explains, stated_flaws, stated_in_words
from audit.judge.plain.story import Story
from audit.model.result import Explanation, FlawedScore, FlawRanking
from audit.text import count

_MOST_NAMED = 2
_NO_PROOF = "That shows how such scores could arise, not how they did."
_NOR_THE_HEADLINE = "Where the claim fails, none of the flaws that we tried closes the gap."


@dataclass(frozen=True)
class Cause:
    names: Sequence[str]
    """The one or two flaws that fit best. Empty if none does."""
    of_all_scores: bool
    """Whether they fit the paper's scores as a whole, and not only its headline."""
    of_the_headline: bool
    """Whether the headline itself is not reproduced."""
    none_fits_all: bool = False
    """The flaws were ranked on more scores than the headline's, and none fits them all."""
    others: int = 0
    """How many further flaws would give the headline too."""
    score: FlawedScore | None = None
    """The headline's deciding score, in a run with the first of them."""
    under: str = STATED
    """The reading of that run."""
    stated: Sequence[Explanation] = ()
    """The flaws that the paper owns to."""
    stated_suffices: bool = False
    """They are the ones in `names`."""

    def in_words(self) -> str:
        stated = stated_in_words(self.stated)
        return stated if self.stated_suffices else f"{stated} {self._inferred()}".strip()

    def _inferred(self) -> str:
        none = "None of the flaws that we tried fits the printed scores as a whole."
        if not self.names:
            return none if self.none_fits_all else _NOR_THE_HEADLINE
        flaws = ", or else with ".join(self.names)
        others = count(self.others, "other flaw")
        if self.of_all_scores:
            too = f" The headline alone fits {others} too." if self.others else ""
            start = "The" if self.of_the_headline else "Where claims fall short, the"
            return f"{start} printed scores are most consistent with {flaws}.{too} {_NO_PROOF}"
        subject = f"{none} The headline alone" if self.none_fits_all else "The headline"
        if not (self.of_the_headline or self.none_fits_all):
            subject = "Where it falls short, the headline"
        too = f", and fits {others} too" if self.others else ""
        return f"{subject} is consistent with {flaws}{too}. {_NO_PROOF}"

    def in_brief(self) -> str:
        """For an overview, where no flaw is named beside a headline that may hold."""
        if not (self.names and self.of_the_headline):
            return ""
        others = ", among other flaws" if self.others or self.names[1:] else ""
        if self.stated_suffices:
            return f"The paper states a flaw: {self.names[0]}."
        return f"Consistent with {self.names[0]}{others}."


def cause(headline: Story, best_fit: Sequence[str], ranking: FlawRanking | None) -> Cause | None:
    """The flaws that fit the whole paper or, failing any, those that give its headline.

    None if nothing needs explaining, or if no flaw was tried.
    """
    # A confirmed doubt explains a gap too, but is told among the problems.
    trials = [t for t in headline.claim.trials_where_refuted if t.flaw not in FINDINGS]
    if not (ranking or trials):
        return None
    reaching: dict[str, Explanation] = {}
    for trial in trials:
        if trial.reaches:
            reaching.setdefault(trial.flaw, trial)
    fitting = {f.flaw: f.name for f in (ranking.flaws if ranking else ()) if f.flaw in best_fit}
    names = fitting or {flaw: name_of(reaching[flaw]) for flaw in list(reaching)[:_MOST_NAMED]}
    stated = stated_flaws(headline.claim)
    if suffices := explains(stated, best_fit):
        names = {trial.flaw: trial.name for trial in stated}
    first = reaching.get(next(iter(names), ""))
    metric = headline.score and headline.score.metric
    return Cause(
        names=[headline.lay(name) for name in names.values()],
        of_all_scores=bool(fitting),
        of_the_headline=headline.claim.verdict == "not_reproduced",
        none_fits_all=ranking is not None and ranking.scores > len(headline.claim.scores),
        others=len(reaching.keys() - names.keys()),
        score=next((s for s in first.scores if s.metric == metric), None) if first else None,
        under=headline.lay.under(first.reading if first else None),
        stated=stated,
        stated_suffices=suffices,
    )


def name_of(trial: Explanation) -> str:
    """Results in the first format have no names."""
    return trial.name or trial.description
