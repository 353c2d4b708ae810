"""Run the study, and rewrite the figures in docs/calibration.md and its plot."""

import argparse
import hashlib
import sys
from pathlib import Path

from joblib import Parallel, delayed

from audit.paths import cache_dir
from benchmarks.calibration import plot, tables
from benchmarks.calibration.trial import Record, trial

_ROOT = Path(__file__).parents[2]
_PAGE = _ROOT / "docs" / "calibration.md"
_START, _END = "<!-- figures -->", "<!-- end of figures -->"


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.calibration", description=__doc__)
    parser.add_argument("--papers", type=int, default=1360, help="one in four is flawed")
    parser.add_argument("--seed", type=int, default=3)
    parser.add_argument("--jobs", type=int, default=-1, help="processes; all cores by default")
    parser.add_argument(
        "--records", type=Path, help="a folder to resume from; by default one for this code"
    )
    args = parser.parse_args()
    if args.papers < 4 or args.seed < 0 or not args.jobs:
        parser.error("Give at least 4 papers, a seed of 0 or more, and at least 1 job.")
    folder = args.records or cache_dir() / "calibration" / _code_hash()
    records = study(args.papers, args.seed, args.jobs, folder / f"seed-{args.seed}")
    before, rest = _PAGE.read_text("utf-8").split(_START)
    figures = tables.figures(records, args.seed)
    _PAGE.write_text(f"{before}{_START}\n\n{figures}\n\n{_END}{rest.split(_END)[1]}", "utf-8")
    plot.draw(records, _PAGE.with_suffix(".svg"))
    print(tables.summary(records))


def study(papers: int, seed: int, jobs: int, folder: Path) -> list[Record]:
    """Run the papers that the folder has no record of yet."""
    folder.mkdir(parents=True, exist_ok=True)
    files = [folder / f"{index}.json" for index in range(papers)]
    missing = [index for index, file in enumerate(files) if not file.exists()]
    parallel = Parallel(jobs, return_as="generator_unordered", batch_size=1)
    for done, record in enumerate(parallel(delayed(trial)(seed, i) for i in missing), 1):
        files[record.index].write_text(record.model_dump_json(), "utf-8")
        if done % 20 == 0:
            print(f"{done} of {len(missing)} papers, kept in {folder}", file=sys.stderr)
    return [Record.model_validate_json(file.read_bytes()) for file in files]


def _code_hash() -> str:
    """Records of other code say nothing about this code."""
    files = sorted([*(_ROOT / "audit").rglob("*.py"), *Path(__file__).parent.glob("*.py")])
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


if __name__ == "__main__":
    if sys.argv[1:2] == ["doubts"]:
        from benchmarks.calibration import doubts

        doubts.main(sys.argv[2:])
    else:
        main()
