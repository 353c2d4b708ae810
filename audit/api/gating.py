"""The gate: on claim files that it runs, or on a finished result."""

from pathlib import Path

from audit.api.arguments import Names, names
from audit.api.rerun import DEFAULTS, Progress, Request
from audit.claimfile.locate import OWN_FOLDER, Location
from audit.engine.options import Options
from audit.errors import InputError
from audit.gate import CODES, Rules, check_comparable, gate, margins, read_baseline
from audit.model.gate import GateResult
from audit.model.result import PaperResult, Result
from audit.report import markdown
from audit.report.files import RESULTS, UNFINISHED, junit_file
from audit.report.junit import junit_xml
from audit.report.writer import File

__all__ = ["CODES", "check_gate", "run_gate"]

Baseline = Location | Result | PaperResult | None


def check_gate(
    result: Result | PaperResult,
    baseline: Baseline = None,
    *,
    fail_on: Names = None,
    allow: Names = None,
) -> GateResult:
    """Apply the gate to a finished result, of a whole run or of one paper.

    It passes only what was shown to hold: `reproduced`, `lucky`, and a claim with no re-run that
    was found true. `allow` lets other verdicts through, and `fail_on` adds verdicts or findings
    that fail. With a `baseline` (a results.json, or an earlier result) it fails only on what got
    worse. One paper is compared with its own part of the baseline.

        gate = audit.check_gate(audit.check("claims.yaml"), "baseline/results.json")
        assert gate.passed, [entry.failures for entry in gate.entries]
    """
    rules, before = Rules(names(fail_on), names(allow)), _opened(baseline)
    if before and isinstance(result, PaperResult):
        # A baseline that lacks the paper stays whole, so that the wrong one can't pass unnoticed.
        own = (Result.of(paper) for paper in before.papers if paper.id == result.id)
        before = next(own, before)
    return gate(Result.of(result), before, rules)


def run_gate(
    *sources: Location,
    baseline: Baseline = None,
    fail_on: Names = None,
    allow: Names = None,
    options: Options = DEFAULTS,
    junit: Location | None = None,
    step_summary: Location | None = None,
    out: Location | None = None,
    export: bool = False,
    progress: Progress | None = None,
) -> GateResult:
    """Audit claim files or folders of them, and apply the gate. This is `audit gate`.

    With no source it takes `claims/`. `baseline`, `fail_on` and `allow` are as in `check_gate`,
    and `out`, `export` and `progress` as in `run`. `junit` is a file for JUnit XML, and
    `step_summary` one to which a summary in Markdown is added. Bad input, and an output that
    can't be written, raise `InputError` before the first fit.

        gate = audit.run_gate("claims", allow="untestable", junit="junit.xml")
        sys.exit(0 if gate.passed else 1)
    """
    if not (sources or OWN_FOLDER.is_dir()):
        raise InputError(f"There is no {OWN_FOLDER}/ folder here. Name the claim files to gate.")
    rules, before = Rules(names(fail_on), names(allow)), _opened(baseline)
    folder = None if out is None else Path(out)
    if before:
        check_comparable(before, options.quick)
    if folder and isinstance(baseline, str | Path):
        written = (folder / RESULTS, folder / UNFINISHED / RESULTS)
        if Path(baseline).resolve() in [path.resolve() for path in written]:
            raise InputError("--out would overwrite the baseline. Choose another folder.")
    xml = junit_file(Path(junit), folder) if junit else None
    summary = File(Path(step_summary), "GITHUB_STEP_SUMMARY") if step_summary else None
    if xml:
        xml.check()
    if summary:
        summary.append("")

    request = Request(sources, options, margins=margins(before) if before else {})
    outcome = gate(request.run(folder, export, progress), before, rules)
    if xml:
        xml.write(junit_xml(outcome))
    if summary:
        summary.append(markdown.step_summary(outcome))
    return outcome


def _opened(baseline: Baseline) -> Result | None:
    if isinstance(baseline, str | Path):
        return read_baseline(Path(baseline))
    return None if baseline is None else Result.of(baseline)
