"""Whole audits of a forest, each in a process of its own: cores, the cache, and more rows."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from audit.data.table import load_table
from audit.spec.data import Data
from benchmarks.timing import Row

USUAL_ROWS = 4240
"""The size of Framingham, the largest table that a bundled paper's own claims rest on."""
CARDIO = Data(dataset="cardio", target="cardio", positive=1)
TUNE = {"by": "grid", "space": {"RandomForestClassifier.min_samples_leaf": [1, 5, 25]}}


@dataclass(frozen=True)
class Usage:
    seconds: float
    gigabytes: float


def measure() -> list[Row]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        usual, large = (_paper(folder, rows) for rows in (USUAL_ROWS, 10 * USUAL_ROWS))
        tuned = _paper(folder, USUAL_ROWS, tune=TUNE)
        _audit(usual, "--quick", "--no-cache", "--jobs", "1")  # compiles the kernels
        one, again = _audit(tuned, "--jobs", "1"), _audit(tuned, "--jobs", "1")
        two = _audit(tuned, "--no-cache", "--jobs", "2")
        small, big = (_audit(paper, "--no-cache", "--jobs", "1") for paper in (usual, large))
    audit = f"tuned forest audit, {USUAL_ROWS} rows"
    return [
        Row(f"{audit}, two cores", "one core", two.seconds, one.seconds, "1.7×",
            one.seconds / two.seconds >= 1.7),
        Row(f"{audit}, again", "its first run", again.seconds, one.seconds, "20× or 5 s",
            again.seconds <= max(5, one.seconds / 20)),
        Row(f"forest audit, {10 * USUAL_ROWS} rows", f"{USUAL_ROWS} rows", big.seconds,
            small.seconds, "at most 15× the time, under 2 GB",
            big.seconds <= 15 * small.seconds and big.gigabytes < 2,
            f"{big.seconds / small.seconds:.1f}× the time; peak memory {big.gigabytes:.2f} GB"),
    ]  # fmt: skip


def _paper(folder: Path, rows: int, **method: object) -> Path:
    table = load_table(CARDIO, Path())
    sample = np.random.default_rng(0).permutation(len(table.y))[:rows]
    frame = pd.DataFrame(table.X[sample], columns=table.columns).assign(y=table.y[sample])
    frame.to_csv(folder / f"{rows}.csv", index=False)
    path = folder / f"{rows}-{len(method)}.yaml"
    content = {
        "format": 1,
        "id": "forest",
        "paper": {"title": "A forest"},
        "data": {"file": f"{rows}.csv", "target": "y", "positive": 1},
        "protocol": {"split": "unstated"},
        "methods": {"forest": {"steps": ["RandomForestClassifier"], **method}},
        "claims": [{"id": "headline", "method": "forest", "scores": {"accuracy": "70%"}}],
    }
    path.write_text(json.dumps(content))
    return path


def _audit(paper: Path, *flags: str) -> Usage:
    """From the start of the process to its end, imports and report included."""
    command = [sys.executable, "-m", "audit", "run", paper, "--out", paper.parent / "out", *flags]
    environment = {**os.environ, "AUDIT_CACHE_DIR": str(paper.parent / "cache")}
    start = time.perf_counter()
    process = subprocess.Popen(
        command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"The audit of {paper.name} failed.")
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return Usage(time.perf_counter() - start, usage.ru_maxrss * bytes_per_unit / 1e9)
