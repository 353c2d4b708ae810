"""Papers in the terminal, in the order of the report's page."""

import textwrap
from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from audit.judge.plain.account import Account
from audit.judge.plain.lay import instructions, sentences
from audit.judge.plain.story import Story
from audit.model.answering import advice
from audit.model.result import ClaimResult, PaperResult, Result, Score
from audit.model.verdicts import badges
from audit.report.terminal import hanging, indented, page, provisional, text
from audit.text import Style, count, metric_label

_LONGEST_ID = 24
_COLOURS = {"good": "green", "fair": "yellow", "open": "default", "bad": "red"}


def paper_view(paper: PaperResult) -> RenderableType:
    account = Account(paper)
    story = account.headline
    cause = [text(account.cause.in_words())] if account.cause else []
    sure = " ".join(account.how_sure())
    parts: list[list[RenderableType]] = [
        [text(paper.paper.title, "bold"), *provisional(paper.provenance.quick)],
        [
            Text.assemble(_verdict(story.claim), ". ", text(story.in_words())),
            *_left_out(account),
            *cause,
        ],
        list(_problems(account)),
        [Text.assemble(("How sure we are. ", "bold"), text(sure))] if sure else [],
        [*_scored(account), *_unsettled(account), *_unscored(account)],
        list(_implied_shares(paper)),
        list(_next_steps(account)),
    ]
    spaced = [each for part in parts if part for each in (*part, Text())]
    return page(*spaced[:-1])


def summary_view(result: Result) -> RenderableType:
    rows: list[RenderableType] = []
    for account in map(Account, result.papers):
        story = account.headline
        rows.append(Text.assemble(text(account.paper.id, "bold"), ": ", _verdict(story.claim)))
        said = filter(None, (story.in_words(), account.besides(), story.left_out))
        rows.append(indented(Group(*map(text, said))))
    rows += [text(f"{name}: pending") for name in result.pending]
    return page(*rows, *provisional(result.provenance.quick))


def _left_out(account: Account) -> Iterator[Text]:
    """The headline's, and then any that only other claims have."""
    said = {"": ""}
    for story in (account.headline, *account.stories):
        whose = "" if story.is_headline else f"For {story.claim.id}: "
        said.setdefault(story.left_out, whose + story.left_out)
    return (text(each, "yellow") for each in said.values() if each)


def _problems(account: Account) -> Iterator[RenderableType]:
    for problem in account.problems:
        said = Text.assemble(text(problem.heading, "bold"), " ", text(problem.text))
        answer: list[RenderableType] = []
        if problem.finding and (how := advice(problem.finding, account.paper)):
            answer = [text(how.lead), *(indented(text(each, "cyan")) for each in how.choices)]
        yield hanging(Text("-"), 2, Group(said, *answer))


def _scored(account: Account) -> list[Table]:
    """The headline has a line for each score. Any other claim has one, for the deciding score."""
    stories = [story for story in account.stories if story.score]
    if not stories:
        return []
    restated = account.restated
    longest = min(max(len(story.claim.id) for story in stories), _LONGEST_ID)
    gap = 1 if restated and longest > _LONGEST_ID - 5 else 2
    table = Table(box=None, pad_edge=False, padding=(0, gap, 0, 0))
    table.add_column("Claim", overflow="fold", width=max(longest, len("Claim")))
    numbers = ("Stated", "Kindest") if restated else ("Re-run (95%)",)
    for heading in ("Claimed", *numbers, "Verdict"):
        table.add_column(heading, overflow="fold")
    for story in stories:
        claim = story.claim
        for i, score in enumerate(
            claim.scores if story.is_headline else filter(None, [story.score])
        ):
            cells = map(text, _numbers(story, score, restated))
            table.add_row(
                Text() if i else _broken(claim.id), *cells, Text() if i else _verdict(claim)
            )
    return [table]


def _broken(claim_id: str) -> Text:
    """A long id goes on after a hyphen, not in the middle of a word."""
    return Text("\n").join(map(text, textwrap.wrap(claim_id, _LONGEST_ID)))


def _unsettled(account: Account) -> Iterator[Text]:
    """Why a row of the table is inconclusive, which its figures don't show."""
    ids: dict[str, list[str]] = {}
    for story in account.stories:
        if story.claim.verdict == "inconclusive" and story.score and not story.is_headline:
            for why in sentences(story.lay((story.shown or story.claim).reason))[-1:]:
                ids.setdefault(why, []).append(story.claim.id)
    for why, (first, *others) in ids.items():
        more = f" and {count(len(others), 'other claim')}" if others else ""
        yield text(f"Why {first}{more} can't be settled: {why}", "dim")


def _numbers(story: Story, score: Score, restated: bool) -> Iterator[str]:
    style, stated = Style.of(score.metric, (score,)), story.as_stated(score)
    yield f"{metric_label(score.metric, story.claim.kind)} {score.printed}"
    if restated:
        yield style.value(stated.estimate if stated else None)
    yield style.value(score.estimate) if restated else style.estimate(score)


def _unscored(account: Account) -> Iterator[RenderableType]:
    for story in account.stories:
        if story.score is None and not story.is_headline:
            name = text(story.claim.id)
            said = text(
                account.in_a_line(story) or f"Claimed: {story.lay(story.claim.statement)}.", "dim"
            )
            yield Text.assemble(name, ": ", _verdict(story.claim), ". ", said)


def _implied_shares(paper: PaperResult) -> Iterator[Text]:
    """With no re-run, these show whether the rows can share a test set, and how it was balanced."""
    for claim in paper.claims:
        detail = claim.arithmetic_detail
        if detail and detail.positive_share and claim.verdict == "untestable":
            share = Style(percent=True).range(detail.positive_share)
            yield text(f"{claim.id}: its scores imply that {share} of the test rows are positive.")


def _verdict(claim: ClaimResult) -> Text:
    labels = (Text(badge.label, f"bold {_COLOURS[badge.tone]}") for badge in badges(claim))
    return Text(", ").join(labels)


def _next_steps(account: Account) -> Iterator[Text]:
    needed = (each for story in account.stories for each in instructions(story.claim.reason))
    yield from map(text, dict.fromkeys(needed))
    yield text("--out DIR writes the evidence, and --letter a letter to the authors.", "dim")
