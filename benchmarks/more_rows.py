"""Whole audits of boosting and of extra trees on ten times the usual rows, in CPU time."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import Row
from benchmarks.whole_audit import USUAL_ROWS, Usage, growth, run_audit, write_paper

STEPS = {
    "gradient boosting": "GradientBoostingClassifier",
    "AdaBoost": "AdaBoostClassifier",
    "extra trees": "ExtraTreesClassifier",
}


def measure() -> list[Row]:
    rows = []
    with TemporaryDirectory() as scratch:
        for name, step in STEPS.items():
            usual, large = (
                write_paper(Path(scratch), f"{step}-{size}", size, steps=[step])
                for size in (USUAL_ROWS, 10 * USUAL_ROWS)
            )
            run_audit(usual, "--quick", "--no-cache", "--jobs", "1")  # compiles the kernels
            rows.append(growth(name, _on_one_core(usual), _on_one_core(large)))
    return rows


def _on_one_core(paper: Path) -> Usage:
    before = os.times()
    usage = run_audit(paper, "--no-cache", "--jobs", "1")
    after = os.times()
    user = after.children_user - before.children_user
    return Usage(user + after.children_system - before.children_system, usage.gigabytes)
