"""The commands that fit models: run, check and gate."""

import functools
import inspect
import os
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from audit.cli import flags
from audit.cli.output import FAILED, UNFINISHED, Json, note, progress_bar, show, show_json
from audit.engine.options import Options
from audit.errors import InputError

if TYPE_CHECKING:
    from audit.model.result import Result


@dataclass(frozen=True)
class Rerun:
    """The flags of every command that re-runs."""

    quick: flags.Quick = False
    dry_run: flags.DryRun = False
    jobs: flags.Jobs = None
    seed: flags.Seed = 0
    no_cache: flags.NoCache = False
    no_explain: flags.NoExplain = False
    reference: flags.Reference = False
    scheduler: flags.Scheduler = None
    data: flags.Supplied = None
    data_dir: flags.DataDir = None
    allow_download: flags.AllowDownload = False
    export: flags.Export = False
    as_json: Json = False

    @property
    def options(self) -> Options:
        return Options(
            seed=self.seed,
            quick=self.quick,
            reference=self.reference,
            explain=not self.no_explain,
            jobs=self.jobs,
            cache=not self.no_cache,
            scheduler=self.scheduler,
            data=flags.supplied_files(self.data),
            data_dir=self.data_dir,
            allow_download=self.allow_download,
        )

    def audit(
        self, sources: Sequence[str], out: Path | None, claims: Sequence[str] = ()
    ) -> "Result":
        import audit

        if self.dry_run:
            self._show_costs(audit.dry_run(*sources, options=self.options, claims=claims))
            raise typer.Exit
        with progress_bar() as progress:
            result = audit.run(
                *sources,
                options=self.options,
                claims=claims,
                out=out,
                export=self.export,
                progress=progress,
            )
        if out:
            note(f"The report is {out / 'report.html'}, with report.md and results.json beside it.")
        return result

    def _show_costs(self, costs: dict[str, Any]) -> None:
        if self.as_json:
            show_json({paper: asdict(cost) for paper, cost in costs.items()})
            return
        for paper, cost in costs.items():
            time = f"{cost.seconds / 60:.0f} min" if cost.seconds > 90 else f"{cost.seconds:.0f} s"
            show(f"{paper}: up to {cost.fits:,} fits ({cost.cached:,} cached), roughly {time}")
        show("Claims that fall short add confirming and flawed runs, which can double that.")


def _with_rerun_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the fields of `Rerun` in place of the command's first parameter."""
    shared = inspect.signature(Rerun).parameters
    _, *own = inspect.signature(command).parameters.values()

    @functools.wraps(command)
    def with_flags(**given: Any) -> None:
        command(Rerun(**{name: given.pop(name) for name in shared}), **given)

    parameters = [*own, *shared.values()]
    with_flags.__annotations__ = {p.name: p.annotation for p in parameters}
    with_flags.__dict__["__signature__"] = inspect.Signature(parameters)
    return with_flags


def _exit_on_error(result: "Result") -> None:
    if any(claim.verdict == "error" for paper in result.papers for claim in paper.claims):
        raise typer.Exit(UNFINISHED)


@_with_rerun_flags
def run(rerun: Rerun, sources: flags.Sources = None, out: flags.Out = Path("reports")) -> None:
    """Audit papers, and write report.html, report.md and results.json."""
    from audit.report.terminal import summary_view

    result = rerun.audit(sources or (), out)
    show_json(result.model_dump(mode="json")) if rerun.as_json else show(summary_view(result))
    _exit_on_error(result)


@_with_rerun_flags
def check(
    rerun: Rerun,
    file: Annotated[str, typer.Argument(metavar="FILE", help="A claim file or a bundled paper.")],
    claim: Annotated[list[str] | None, typer.Option(metavar="ID", help="Only this claim.")] = None,
    out: flags.Out = None,
) -> None:
    """Audit one paper in the terminal. Exits 1 if a claim is not_reproduced or inconsistent."""
    from audit.gate import gate as judge_gate
    from audit.report.terminal import paper_view

    if Path(file).is_dir():
        raise InputError(f"{file} is a folder. Name one claim file, or use 'audit run'.")
    result = rerun.audit([file], out, claim or ())
    if rerun.as_json:
        show_json(result.model_dump(mode="json"))
    else:
        show(paper_view(result.papers[0], result.provenance))
    _exit_on_error(result)
    raise typer.Exit(0 if judge_gate(result).passed else FAILED)


@_with_rerun_flags
def gate(
    rerun: Rerun,
    sources: flags.Sources = None,
    baseline: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Fail only on changes from this results.json."),
    ] = None,
    junit: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Write JUnit XML here.")
    ] = None,
    fail_on: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CODE...",
            help="Verdicts, in place of not_reproduced and inconsistent, and findings to fail on.",
        ),
    ] = None,
    out: flags.Out = None,
) -> None:
    """Gate CI on the verdicts, or on nothing getting worse than in a baseline."""
    from audit import gate as gating
    from audit.report.files import check_junit, write_files
    from audit.report.junit import junit_xml
    from audit.report.markdown import step_summary
    from audit.report.terminal import gate_view

    paths = list(sources or ())
    if fail_on:
        # An option takes one value, so the rest of `--fail-on lucky untestable` arrive as paths.
        more = [p for p in paths if p in gating.FAIL_ON and not Path(p).exists()]
        fail_on = [word for given in fail_on for word in given.split(",")] + more
        paths = [path for path in paths if path not in more]
    gating.check_fail_on(fail_on)
    before = gating.read_baseline(baseline) if baseline else None
    if before:
        gating.check_comparable(before, rerun.quick)
    if baseline and out and baseline.resolve() == (out / "results.json").resolve():
        raise InputError("--out would overwrite the baseline. Choose another folder.")
    if junit:
        check_junit(junit, out)
    outcome = gating.gate(rerun.audit(paths, out), before, fail_on)
    if junit:
        write_files({junit.name: junit_xml(outcome)}, junit.parent, "--junit")
    show_json(outcome.model_dump(mode="json")) if rerun.as_json else show(gate_view(outcome))
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(summary).open("a", encoding="utf-8") as file:
            file.write(step_summary(outcome))
    raise typer.Exit(UNFINISHED if outcome.errored else 0 if outcome.passed else FAILED)
