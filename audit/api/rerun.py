"""The re-run. Claim file → table → plan of fits → predictions → evidence → result."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import version
from pathlib import Path

from audit.api.arguments import names
from audit.claimfile.locate import Location, claim_files_in, load_papers
from audit.claimfile.study import make_studies
from audit.engine.cache import fingerprint, library_versions
from audit.engine.export import out_of_fold
from audit.engine.options import Options
from audit.engine.runner import Cost, Runner
from audit.engine.study import Study
from audit.errors import InputError
from audit.judge.paper import judge_paper
from audit.judge.plain.account import Account
from audit.model.result import PaperResult, Provenance, Result
from audit.report.export import export_files
from audit.report.files import check_report, write_reports
from audit.report.letter import letter_to_authors

Progress = Callable[[str, int, int], None]
"""Called with a paper's id, the fits that are done and those that are planned so far."""

DEFAULTS = Options()


def run(
    *sources: Location,
    options: Options = DEFAULTS,
    claims: Sequence[str] = (),
    out: Location | None = None,
    export: bool = False,
    progress: Progress | None = None,
) -> Result:
    """Audit claim files, folders of them, or bundled papers by id. This is `audit run`.

    With no source it takes `claims/`, or else the bundled papers. `claims` limits the audit to
    those ids. With `out`, the report is written to that folder after each paper, the cheapest
    paper first, and `export` adds the splits and predictions. `progress` is called with a paper's
    id, the fits that are done and those that are planned.

        result = audit.run("claims", options=audit.Options(quick=True), out="reports")
        for paper in result.papers:
            print(paper.id, paper.summary)

    Bad input raises `InputError` before the first fit. A claim on which the audit itself fails
    gets the verdict `error`, and then `result.complete` is false.
    """
    folder = None if out is None else Path(out)
    return Request(sources, options, names(claims)).run(folder, export, progress)


def check(source: Location, options: Options = DEFAULTS) -> PaperResult:
    """Audit one claim file or bundled paper. This is `audit check`.

        paper = audit.check("claim.yaml")
        for claim in paper.claims:
            print(claim.id, claim.verdict, claim.reason)

    A claim's `scores` hold each printed value beside its `estimate`, and the paper's
    `findings` say what is wrong with the data. Hand the result to `write_report` for the report,
    or to `check_gate` for a pass or a failure.
    """
    if Path(source).is_dir() and len(claim_files_in(Path(source))) > 1:
        raise InputError(f"{source} holds several claim files. Name one, or use audit.run.")
    (paper,) = run(source, options=options).papers
    return paper


def validate(*sources: Location, options: Options = DEFAULTS) -> list[Study]:
    """Check all that a run would check before its first fit. This is `audit validate`.

    That includes the data. A fault raises `InputError`, with its file, its line and the fix.

        audit.validate("claims")
    """
    return Request(sources, options).studies()


def dry_run(
    *sources: Location, options: Options = DEFAULTS, claims: Sequence[str] = ()
) -> dict[str, Cost]:
    """Each paper's planned fits and a rough time, by its id. This is `--dry-run`.

    Claims that fall short add confirming and flawed runs, which are not counted.

        seconds = sum(cost.seconds for cost in audit.dry_run("claims").values())
    """
    studies = Request(sources, options, names(claims)).studies()
    with closing(Runner(options)) as runner:
        return {study.id: runner.cost(judge_paper(study)) for study in studies}


def write_report(result: Result | PaperResult, folder: Location) -> Path:
    """Write report.html, report.md and results.json, of a whole run or of one paper.

        audit.write_report(audit.check("claim.yaml"), "reports")

    It replaces the audit's last report there, and raises `InputError` rather than replace any
    other file. It returns the folder that it wrote to, which is `folder/unfinished` if the last
    report is complete and this one is not.
    """
    return write_reports(Result.of(result), Path(folder))


def letter(paper: PaperResult) -> str:
    """A courteous passage to the authors, of at most 300 words. This is `audit check --letter`.

        print(audit.letter(audit.check("claim.yaml")))

    It says what was re-run, found and assumed, and asks the weightiest of `paper.questions`.
    """
    return str(letter_to_authors(Account(paper)))


@dataclass(frozen=True)
class Request:
    """What to audit, and how."""

    sources: Sequence[Location]
    options: Options
    claims: Sequence[str] = ()
    margins: Mapping[tuple[str, str], float | None] = field(default_factory=dict)
    """A baseline's, by paper and claim. The smaller of a claim's two margins judges it."""

    def studies(self) -> list[Study]:
        return make_studies(
            load_papers(self.sources, self.options), self.options, self.claims, self.margins
        )

    def run(self, out: Path | None, export: bool, progress: Progress | None) -> Result:
        if export and out is None:
            raise InputError("--export writes into the report's folder. Give --out too.")
        studies = sorted(self.studies(), key=lambda study: study.effort)
        ids = tuple(study.id for study in studies)
        if out:
            check_report(out, ids, export)
        provenance = self._provenance()
        papers: list[PaperResult] = []
        exports: dict[str, str] = {}
        with closing(Runner(self.options)) as runner:
            for name, study in zip(ids, studies, strict=True):
                paper = runner.run(judge_paper(study), progress and partial(progress, name))
                papers.append(paper)
                if export:
                    exports |= export_files(name, runner.resume(out_of_fold(study.chosen)))
                pending = ids[len(papers) :]
                result = Result(provenance=provenance, papers=tuple(papers), pending=pending)
                if out and (runner.fitted or not pending):
                    write_reports(result, out, exports)
        return result

    def _provenance(self) -> Provenance:
        options = self.options
        words = ["audit", "check" if self.claims else "run", *map(str, self.sources)]
        for claim in self.claims:
            words += ["--claim", claim]
        for name, file in options.data.items():
            words += ["--data", f"{name}={file}"]
        flags = {
            "--quick": options.quick,
            "--reference": options.reference,
            "--no-explain": not options.explain,
        }
        words += ["--seed", str(options.seed), *(flag for flag, given in flags.items() if given)]
        return provenance_of(options, shlex.join(words))


def provenance_of(options: Options, command: str = "") -> Provenance:
    return Provenance(
        seed=options.seed,
        quick=options.quick,
        reference=options.reference,
        command=command,
        code=fingerprint(),
        versions={**{name: version(name) for name in ("audit", "pandas")}, **library_versions()},
    )
