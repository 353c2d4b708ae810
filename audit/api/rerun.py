"""The re-run. Claim file → table → plan of fits → predictions → evidence → result."""

import shlex
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from importlib.metadata import version
from pathlib import Path

from audit.claimfile.locate import Source, load_papers
from audit.engine.cache import fingerprint, library_versions
from audit.engine.export import out_of_fold
from audit.engine.options import Options
from audit.engine.runner import Cost, Runner
from audit.engine.study import Study
from audit.errors import InputError
from audit.judge.paper import judge_paper
from audit.model.result import PaperResult, Provenance, Result
from audit.report.export import export_files
from audit.report.files import write_files, write_reports

Progress = Callable[[str, int, int], None]
"""Called with a paper's id, the fits that are done and those that are planned so far."""

_DEFAULTS = Options()


def run(
    *sources: Source,
    options: Options = _DEFAULTS,
    claims: Sequence[str] = (),
    out: Source | None = None,
    export: bool = False,
    progress: Progress | None = None,
) -> Result:
    """Audit claim files, folders of them, or bundled papers by id.

    With no source: `claims/`, or else the bundled papers. `claims` limits the audit to those
    ids. With `out`, the reports are written there after each paper, the cheapest paper first.
    """
    if export and out is None:
        raise InputError("--export writes into the report's folder. Give --out too.")
    studies = sorted(_studies(sources, options, claims), key=lambda study: study.effort)
    provenance = _provenance(sources, options, claims)
    papers: list[PaperResult] = []
    with closing(Runner(options)) as runner:
        for done, study in enumerate(studies, 1):
            name = study.paper.file.id
            paper = runner.run(judge_paper(study), progress and partial(progress, name))
            papers.append(paper.model_copy(update={"forests": runner.forests}))
            pending = tuple(study.paper.file.id for study in studies[done:])
            result = Result(provenance=provenance, papers=tuple(papers), pending=pending)
            if out is not None and (runner.fitted or not pending):
                write_reports(result, Path(out))
            if out is not None and export:
                write_files(export_files(name, runner.resume(out_of_fold(study.chosen))), Path(out))
    return result


def check(source: Source, options: Options = _DEFAULTS) -> PaperResult:
    """Audit one paper."""
    (paper,) = run(source, options=options).papers
    return paper


def validate(*sources: Source, options: Options = _DEFAULTS) -> list[Study]:
    """Check everything that a run would check before its first fit, the data included."""
    return _studies(sources, options, ())


def dry_run(
    *sources: Source, options: Options = _DEFAULTS, claims: Sequence[str] = ()
) -> dict[str, Cost]:
    """Each paper's planned fits and a rough time, before any confirming or flawed runs."""
    studies = _studies(sources, options, claims)
    with closing(Runner(options)) as runner:
        return {study.paper.file.id: runner.cost(judge_paper(study)) for study in studies}


def _studies(sources: Sequence[Source], options: Options, claims: Sequence[str]) -> list[Study]:
    papers = load_papers(sources)
    if unknown := set(options.data) - {paper.file.id for paper in papers}:
        raise InputError(f"--data names '{min(unknown)}', which is not a paper of this run.")
    return [Study(paper, options, claims) for paper in papers]


def _provenance(sources: Sequence[Source], options: Options, claims: Sequence[str]) -> Provenance:
    words = ["audit", "check" if claims else "run", *map(str, sources)]
    words += [word for claim in claims for word in ("--claim", claim)]
    words += [word for name, file in options.data.items() for word in ("--data", f"{name}={file}")]
    flags = {
        "--quick": options.quick,
        "--reference": options.reference,
        "--no-explain": not options.explain,
    }
    words += ["--seed", str(options.seed), *(flag for flag, given in flags.items() if given)]
    return Provenance(
        seed=options.seed,
        quick=options.quick,
        reference=options.reference,
        command=shlex.join(words),
        code=fingerprint(),
        versions={**{name: version(name) for name in ("audit", "pandas")}, **library_versions()},
    )
