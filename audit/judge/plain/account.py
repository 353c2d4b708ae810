"""All that an editor is told of one paper. The page, the terminal and the letter draw on it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from audit.judge.plain.causes import Cause, cause
from audit.judge.plain.lay import STATED, Lay, opening, sentences
from audit.judge.plain.problems import Problem, by_name, problems
from audit.judge.plain.story import Story, rests_on
from audit.model.result import PaperResult
from audit.model.verdicts import FALLS_SHORT
from audit.text import capital, count, listing

_RAREST = 1000


@dataclass(frozen=True)
class Account:
    paper: PaperResult

    @cached_property
    def lay(self) -> Lay:
        return Lay(self.paper.readings)

    @cached_property
    def stories(self) -> list[Story]:
        return [Story(c, self.lay, c.id == self.paper.headline) for c in self.paper.claims]

    @cached_property
    def headline(self) -> Story:
        return next(story for story in self.stories if story.is_headline)

    @cached_property
    def problems(self) -> list[Problem]:
        return problems(self.stories, self.paper.findings, self.lay)

    @cached_property
    def cause(self) -> Cause | None:
        return cause(self.headline, self.paper.best_fit, self.paper.flaw_ranking)

    @property
    def has_authors(self) -> bool:
        """A model of one's own has no claim file, and nobody to write to."""
        return bool(self.paper.sha256)

    @property
    def restated(self) -> bool:
        """Whether any claim's kindest figure is not the one as stated."""
        return any(story.kindest_under != STATED for story in self.stories if story.figures)

    def besides(self) -> str:
        """What an overview adds to the headline: the names of its cause and of the problems."""
        cause = self.cause.in_brief() if self.cause else ""
        return f"{cause} {by_name(self.problems)}".strip()

    def in_a_line(self, story: Story) -> str:
        """Why a claim with no figures has its verdict, unless that goes without saying."""
        claim = story.claim
        if claim.verdict == "untestable" and claim.reason == self.headline.claim.reason:
            return ""
        if claim.verdict == "inconclusive" and claim.kind == "ranking":
            return ""
        return opening(self.lay(claim.reason))

    def how_sure(self) -> list[str]:
        """Sentences on the strength of the evidence, and on what could overturn it."""
        cleared = (self.lay(f.message) for f in self.paper.findings if f.state == "cleared")
        note = sentences(self.lay(self.paper.paper.note or ""))
        source = (text for text in note if text not in self.headline.in_words())
        said = (*self._on_chance(), *self._on_our_reading(), *source, rests_on(self.stories))
        return [text for text in (*said, *cleared) if text]

    def _on_chance(self) -> Iterator[str]:
        story = self.headline
        verdict, score = story.claim.verdict, story.score
        if verdict in ("untestable", "error"):
            yield "The verdict says nothing for or against the claim."
        if verdict == "possible_leak":
            yield "Only someone who knows the data can say whether this is a leak."
        if verdict == "depends_on_reading":
            yield "The authors can settle it by saying what they did."
        if score is None or score.p is None:
            return
        if score.interval and not self.has_authors:
            yield f"The re-run's 95% interval is {story.style.range(score.interval)}."
        if verdict in ("lucky", "unlikely", "not_reproduced"):
            kindest = "At its kindest, a" if len(story.claim.readings) > 1 else "A"
            yield f"{kindest} sound run would come near the claimed score {_how_often(score.p)}."
        if verdict in ("reproduced", "lucky") and score.flagged_from is not None:
            flagged = story.style.value(score.flagged_from)
            yield f"A claim of {flagged} or better would have been flagged."
        if story.set_aside:
            kinder = self.lay.under(story.set_aside[0].reading)
            yield (
                f"{capital(kinder)}, chance is not ruled out, but that reading doesn't fit the "
                "paper's own numbers."
            )

    def _on_our_reading(self) -> Iterator[str]:
        story = self.headline
        if not (self.has_authors and story.shown and story.shown.data):
            return
        assumed, readings = len(self.paper.assumed), len(story.claim.readings)
        tried = [f"{readings} readings of the paper"] if readings > 1 else []
        if variants := len(story.shown.variants_tried):
            tried.append(f"{count(variants, 'other choice')} of unstated settings")
        clauses = ["We rebuilt the method from its description"]
        clauses += [f"with {count(assumed, 'assumption')}"] if assumed else []
        clauses += [f"and tried {listing(tried)}"] if tried else []
        yield f"{', '.join(clauses)}."
        if story.claim.verdict in FALLS_SHORT:
            yield "The gap may still come from something that the paper leaves unsaid."
        if why := self.lay.untitled(story.claim.reading):
            yield f"The kindest reading is this: {why}"


def _how_often(p: float) -> str:
    if p < 1 / _RAREST:
        return f"less than once in {_RAREST:,} tries"
    if p > 0.1:
        return f"in about {round(10 * p)} of 10 tries"
    return f"about once in {float(f'{1 / p:.2g}'):,.0f} tries"
