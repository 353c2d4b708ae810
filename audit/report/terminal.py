"""Results for the terminal. Text wraps and is never cut off, at 80 columns or fewer."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import Group, RenderableType
from rich.constrain import Constrain
from rich.padding import Padding
from rich.rule import Rule
from rich.table import Column, Table
from rich.text import Text

from audit.model.gate import GateResult
from audit.model.result import (
    ArithmeticResult,
    ClaimResult,
    Finding,
    PaperResult,
    Provenance,
    Result,
    Score,
)
from audit.report import gate_words, pick, wording
from audit.report.escaping import line, plain
from audit.text import Style, capital, count

_WIDEST = 100
_MATRICES_SHOWN = 5
_COLOURS = {"good": "green", "fair": "yellow", "open": "default", "bad": "red"}
_GATE_COLOURS = {"pass": "green", "skipped": "default", "fail": "bold red", "error": "bold red"}
# Shares of the width. At 80 columns these are characters, and each holds its longest usual value.
_SHARES = (16, 12, 20, 13, 19)
_HEADINGS = ("Printed", "Leak-free (95%)", "Chance range", "Verdict")


def paper_view(paper: PaperResult, provenance: Provenance) -> RenderableType:
    claims = [part for claim in paper.claims for part in (*_claim(claim), Text())]
    arithmetic: list[RenderableType] = [
        _labelled(claim.id, _arithmetic(claim.arithmetic_detail))
        for claim in paper.claims
        if claim.arithmetic_detail and claim.arithmetic == "inconsistent"
    ]
    if fitting := [claim.id for claim in paper.claims if claim.arithmetic == "consistent"]:
        arithmetic.append(_text(f"The printed numbers are consistent in: {', '.join(fitting)}."))
    explanations = [
        _labelled(claim.id, [_text(f"Consistent with {e.name} ({e.flaw}). {e.message}")])
        for claim in paper.claims
        for e in pick.closest_trials(claim)
        if e.reaches
    ]
    return _page(
        _text(paper.paper.title, "bold"),
        _text(wording.dotted(paper.id, wording.byline(paper.paper)), "dim"),
        *([_text(paper.paper.note, "dim")] if paper.paper.note else []),
        *_provisional(provenance.quick),
        Text(),
        _text(paper.summary),
        Text(),
        *_header("Claim"),
        *claims[:-1],
        Rule(style="dim"),
        *_section("Arithmetic", arithmetic),
        *_section("Findings", [findings_view(paper.findings)] if paper.findings else []),
        *_section("What would produce the printed scores", explanations),
        *_section("Questions for the authors", [_bullet(q) for q in pick.questions(paper)]),
        *_section("How to read this", _legend(paper, bool(explanations))),
    )


def summary_view(result: Result) -> RenderableType:
    rows: list[RenderableType] = []
    for paper in result.papers:
        claim = pick.headline(paper)
        rows.append(_title(_text(paper.id, "bold"), _verdict(claim)))
        score = pick.leading_score(claim)
        rows.append(_score(claim, score) if score else _indented(_text(claim.statement)))
        if claim.left_out:
            rows.append(_indented(_text(wording.left_out(claim), "yellow")))
        gist = wording.dotted(wording.cause_note(claim), wording.reading_note(claim.reading))
        said = filter(None, (capital(gist), wording.tally(paper.claims)))
        rows += [_indented(_text(f"{sentence}.", "dim")) for sentence in said]
    rows += [_title(_text(name, "bold"), Text("pending")) for name in result.pending]
    return _page(
        *_header("Paper"), *rows, Rule(style="dim"), *_provisional(result.provenance.quick)
    )


def arithmetic_view(result: ArithmeticResult) -> RenderableType:
    matrices = [_text(wording.matrix(cells)) for cells in result.matrices[:_MATRICES_SHOWN]]
    return _page(
        *_arithmetic(result),
        *_section("Among the matrices that fit", matrices),
        *_section("Questions for the authors", [_bullet(q) for q in result.questions]),
    )


def findings_view(findings: Sequence[Finding]) -> RenderableType:
    listed = [
        _labelled(wording.dotted(f.code, f.data, f.claim), [_text(f.message)]) for f in findings
    ]
    return _page(*listed) if listed else Text("No findings.")


def gate_view(gate: GateResult) -> RenderableType:
    """Against a baseline, only the claims that changed or fail. Findings are always shown."""
    parts: list[RenderableType] = []
    shown = [e for e in gate.entries if e.failures or e.changes or not gate.against_baseline]
    for entry in sorted(shown, key=lambda entry: bool(entry.failures)):
        status = gate_words.status(entry)
        title, *said = gate_words.entry_lines(entry)
        remarks = Group(_text(title, "bold"), *map(_text, said))
        parts.append(_hanging(_text(status.upper(), _GATE_COLOURS[status]), 8, remarks))
    if unchanged := len(gate.entries) - len(shown):
        parts.append(Text(f"{count(unchanged, 'claim')} unchanged."))
        parts += map(_text, gate_words.left_out_by_paper(e for e in gate.entries if e not in shown))
    for finding in sorted(gate.findings, key=lambda finding: finding.fails):
        label = Text("FAIL", _GATE_COLOURS["fail"]) if finding.fails else Text("NOTE", "yellow")
        name = _text(f"{finding.paper}: {gate_words.finding(finding)}", "bold")
        parts.append(_hanging(label, 8, Group(name, _text(finding.message))))
    closing = _text(f"{gate_words.headline(gate)}.", "bold green" if gate.passed else "bold red")
    return _page(*parts, Text(), *_provisional(gate.quick), closing)


def _claim(claim: ClaimResult) -> Iterator[RenderableType]:
    name = Text.assemble(
        _text(claim.id, "bold"), " ", _text(f"({claim.where})" if claim.where else "", "dim")
    )
    yield _title(name, _verdict(claim))
    yield from (_score(claim, score) for score in claim.scores)
    if not claim.scores:
        yield _indented(_text(claim.statement))
    # An inconsistent claim with no verdict has its reason under Arithmetic.
    if claim.reason and (claim.verdict or claim.arithmetic != "inconsistent"):
        yield _indented(_text(claim.reason))
    if claim.left_out:
        yield _indented(_text(wording.left_out(claim), "yellow"))
    for remark in _remarks(claim):
        yield _indented(_text(remark, "dim"))


def _remarks(claim: ClaimResult) -> Iterator[str]:
    if flagged := [
        f"{wording.metric_label(s.metric)} {Style.of(s.metric, (s,)).value(s.flagged_from)}"
        for s in claim.scores
        if s.flagged_from is not None
    ]:
        yield f"Flagged from: {', '.join(flagged)}."
    yield from wording.score_notes(claim.scores)
    if len(claim.readings) > 1:
        verdicts = (
            f"{r.reading} {r.verdict}{' (shown)' if r.reading == claim.reading else ''}"
            for r in claim.readings
        )
        yield f"Readings: {'; '.join(verdicts)}."
    if margin := wording.margin_note(claim):
        yield margin
    if claim.stand_in:
        scores = wording.estimates(claim.stand_in.scores, claim.stand_in.scores)
        facts = wording.dotted(claim.stand_in.data, scores)
        yield f"Stand-in data, which says nothing about the claim: {facts}."


def _arithmetic(result: ArithmeticResult) -> list[RenderableType]:
    colour = _COLOURS[wording.ARITHMETIC[result.arithmetic].tone]
    return [
        Text.assemble((result.arithmetic, f"bold {colour}"), ": ", _text(result.reason)),
        *map(_text, wording.arithmetic_remarks(result)),
    ]


def _legend(paper: PaperResult, explained: bool) -> list[RenderableType]:
    seen = {outcome for claim in paper.claims for outcome in (claim.verdict, claim.arithmetic)}
    meanings = {str(name): o.meaning for name, o in wording.OUTCOMES.items() if name in seen}
    if any(score.estimate is not None for claim in paper.claims for score in claim.scores):
        terms = ("Leak-free", "Chance range", "Margin", "Flagged from")
        meanings |= {term: wording.TERMS[term] for term in terms}
    if explained:
        meanings["Consistent with"] = wording.TERMS["Consistent with"]
    reruns = dict.fromkeys(wording.rerun(r) for claim in paper.claims for r in claim.readings)
    if run := wording.dotted(*reruns, wording.forests(paper)):
        meanings["This run"] = f"{run}."
    return [_hanging(_text(name), 20, _text(meaning, "dim")) for name, meaning in meanings.items()]


def _title(name: Text, verdict: Text) -> Table:
    return _grid((sum(_SHARES[:-1]), _SHARES[-1]), (name, verdict))


def _score(claim: ClaimResult, score: Score) -> Table:
    style = Style.of(score.metric, (score,))
    numbers = (score.printed, style.estimate(score), style.range(score.chance), "")
    return _row(_indented(_text(wording.score_label(claim, score))), *map(_text, numbers))


def _verdict(claim: ClaimResult) -> Text:
    outcomes = {str(claim.verdict): wording.OUTCOMES[claim.verdict]} if claim.verdict else {}
    if claim.arithmetic == "inconsistent" or not claim.verdict:
        outcomes[claim.arithmetic] = wording.ARITHMETIC[claim.arithmetic]
    return Text("\n").join(Text(name, f"bold {_COLOURS[o.tone]}") for name, o in outcomes.items())


def _provisional(quick: bool) -> list[RenderableType]:
    return [Text(f"Provisional. {wording.PROVISIONAL}", "yellow")] if quick else []


def _text(content: str, style: str = "") -> Text:
    """The one way in for a stranger's words: `Text` reads no markup."""
    return Text(plain(line(content)), style, overflow="fold")


def _page(*parts: RenderableType) -> RenderableType:
    return Constrain(Group(*parts), _WIDEST)


def _section(title: str, parts: Sequence[RenderableType]) -> list[RenderableType]:
    return [Text(), Text(title, "bold"), _indented(Group(*parts))] if parts else []


def _header(first: str) -> tuple[RenderableType, ...]:
    return _row(*(_text(heading, "bold") for heading in (first, *_HEADINGS))), Rule(style="dim")


def _row(*cells: RenderableType) -> Table:
    return _grid(_SHARES, cells)


def _grid(shares: Iterable[int], cells: Iterable[RenderableType]) -> Table:
    """Each row is a table of its own, so that a sentence can run under it at full width."""
    grid = Table.grid(*(Column(ratio=share, overflow="fold") for share in shares), expand=True)
    grid.add_row(*(Padding(cell, (0, 1, 0, 0)) for cell in cells))
    return grid


def _hanging(label: Text, width: int, body: RenderableType) -> Table:
    grid = Table.grid(Column(width=width), Column(ratio=1, overflow="fold"), expand=True)
    grid.add_row(label, body)
    return grid


def _labelled(label: str, parts: Sequence[RenderableType]) -> Group:
    return Group(_text(label, "bold"), _indented(Group(*parts)))


def _bullet(content: str) -> Table:
    return _hanging(Text("-"), 2, _text(content))


def _indented(part: RenderableType) -> Padding:
    return Padding(part, (0, 0, 0, 2), expand=False)
