"""A paper's serious problems besides its headline's verdict, each by name, worst first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from audit.findings import FINDINGS
from audit.judge.plain.lay import STATED, Lay, opening, sentences
from audit.judge.plain.story import Story
from audit.model.paper import AS_STATED
from audit.model.result import ClaimResult, Finding
from audit.model.verdicts import VERDICTS, Verdict
from audit.text import capital, count, listing

_WORDS = 30
_PLACES_NAMED = 3


@dataclass(frozen=True)
class Problem:
    title: str
    text: str
    finding: Finding | None = None
    under: str = STATED
    """A fault in a file that the authors may never have used must say so."""
    of_other_claims: bool = False
    confirmed: bool = False
    """It is a doubt that its guard has confirmed."""

    @property
    def heading(self) -> str:
        return f"{self.title}." if self.under == STATED else f"{self.title}, {self.under}."


def by_name(found: Sequence[Problem]) -> str:
    """Only their names, in a sentence for each reading."""
    names: dict[str, list[str]] = {}
    for problem in found:
        name = problem.title[0].lower() + problem.title[1:]
        whose = " (in other claims)" if problem.of_other_claims else ""
        names.setdefault(problem.under, []).append(name + whose)
    return " ".join(
        f"{'Also' if under == STATED else capital(under)}: {'; '.join(dict.fromkeys(listed))}."
        for under, listed in names.items()
    )


def problems(stories: Sequence[Story], findings: Sequence[Finding], lay: Lay) -> list[Problem]:
    claims = [story.claim for story in stories]
    kinds = by_gravity(findings, claims)

    def found(*gravities: str) -> Iterator[Problem]:
        for alike in kinds:
            if gravity(alike[0]) in gravities:
                yield from _of_findings(alike, stories, lay)

    return [
        *_other_claims(stories, "error"),
        *found("confirmed", "grave"),
        *_other_claims(stories, "not_reproduced"),
        *_other_claims(stories, "possible_leak"),
        *_conflicts(claims, lay),
        *found("serious"),
        *_other_claims(stories, "unlikely"),
    ]


def gravity(finding: Finding) -> str:
    """Its kind's, unless a guard or a person has settled it."""
    if finding.state in ("harmless", "cleared"):
        return "settled"
    if finding.state == "confirmed":
        return "confirmed"
    return FINDINGS[finding.code].gravity if finding.code in FINDINGS else "serious"


def by_gravity(findings: Sequence[Finding], claims: Sequence[ClaimResult]) -> list[list[Finding]]:
    """In groups of one kind. In each, those about the paper as stated come first."""
    order = ("confirmed", "grave", "serious", "minor", "settled")
    groups: dict[tuple[str, str], list[Finding]] = {}
    for finding in sorted(findings, key=lambda f: reading_of(f, claims) != AS_STATED):
        groups.setdefault((finding.code, gravity(finding)), []).append(finding)
    return sorted(groups.values(), key=lambda alike: order.index(gravity(alike[0])))


def title_of(finding: Finding) -> str:
    known = FINDINGS.get(finding.code)
    return finding.title or (known.title if known else capital(finding.code.replace("_", " ")))


def reading_of(finding: Finding, claims: Sequence[ClaimResult]) -> str:
    """The first reading that raises this doubt, or else that uses the data which it is about."""
    readings = [each for claim in claims for each in claim.readings]
    raising = [r for r in readings if any(g.finding.identity == finding.identity for g in r.guards)]
    on_its_data = [each for each in readings if each.data.startswith(f"{finding.data}:")]
    using = [each.reading for each in raising or on_its_data]
    return AS_STATED if AS_STATED in using or not using else using[0]


def _of_findings(alike: Sequence[Finding], stories: Sequence[Story], lay: Lay) -> Iterator[Problem]:
    """Each doubt asks its own question. Of other findings, the first stands for its kind."""
    claims = [story.claim for story in stories]
    places = {claim.id: claim.where or claim.id for claim in claims}
    headline = next(story.claim.id for story in stories if story.is_headline)
    for finding in alike if alike[0].state else alike[:1]:
        place = f"{places[finding.claim]}:" if finding.claim in places else ""
        parts = [place, lay(opening(finding.message, _WORDS))]
        if finding.state:
            parts += [_guarded(finding, stories), finding.question or ""]
        elif more := [places[f.claim] for f in alike if f.claim and f.claim != finding.claim]:
            parts.append(_also_in([each for each in more if f"{each}:" != place]))
        yield Problem(
            title_of(finding),
            " ".join(filter(None, parts)),
            finding,
            lay.under(reading_of(finding, claims)),
            confirmed=finding.state == "confirmed",
            of_other_claims=all(f.claim not in (None, headline) for f in alike),
        )


def _also_in(places: Sequence[str]) -> str:
    if len(set(places)) > _PLACES_NAMED:
        return f"See also {len(set(places))} other places."
    return f"See also {listing(places)}." if places else ""


def _guarded(finding: Finding, stories: Sequence[Story]) -> str:
    """Both scores of a doubt, unless the headline's own sentences give them."""
    for story in sorted(stories, key=lambda story: not story.is_headline):
        for guard in story.guards:
            if guard.finding.identity == finding.identity:
                both = story.with_guard(guard)
                if not story.is_headline:
                    return f"{_place(story.claim)}: {both}"
                if story.claim.verdict == "not_reproduced" and guard.state == "confirmed":
                    return f"The re-run may itself be too high. {both}"
                told = story.claim.verdict == "possible_leak" and guard is story.guards[0]
                return "" if told else both
    return ""


def _other_claims(stories: Sequence[Story], verdict: Verdict) -> Iterator[Problem]:
    alike = [s for s in stories if s.claim.verdict == verdict and not s.is_headline]
    if not alike:
        return
    first = alike[0]
    place, reason = _place(first.claim), first.lay(first.claim.reason)
    text = f"{place}: {reason if verdict == 'error' else opening(reason)}"
    if verdict != "error" and first.figures and first.score:
        found = f"the re-run gives {first.style.value(first.score.estimate)}"
        if verdict == "possible_leak" and first.guards:
            found = f"it no longer holds {first.guards[0].words}"
        text = f"{place} claims {first.label} {first.score.printed}, but {found}."
    title = f"{count(len(alike), 'other claim')} {VERDICTS[verdict].counted}"
    yield Problem(title, f"For example, {text}" if alike[1:] else text)


def _conflicts(claims: Sequence[ClaimResult], lay: Lay) -> Iterator[Problem]:
    """A claim that repeats the numbers of another, in the same place, adds nothing."""
    reasons: dict[str, str] = {}
    for claim in sorted(claims, key=lambda claim: claim.kind != "matrix"):
        if claim.arithmetic == "inconsistent":
            reason = (claim.arithmetic_detail or claim).reason
            beside_matrix = any(c.kind == "matrix" and c.where == claim.where for c in claims)
            if not (beside_matrix and claim.where in reasons):
                proof = [s for s in sentences(lay(reason)) if "no confusion matrix det" not in s]
                reasons.setdefault(_place(claim), opening(" ".join(proof), _WORDS + 5))
    if reasons:
        told = [f"{place}: {reason}" for place, reason in reasons.items()][:2]
        told.append(_also_in(list(reasons)[2:]))
        yield Problem("Printed numbers that conflict", " ".join(told).strip())


def _place(claim: ClaimResult) -> str:
    if claim.where and claim.method:
        return f"{claim.where} ({claim.method})"
    return claim.where or claim.method or claim.id
