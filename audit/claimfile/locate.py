"""From what a user names (files, folders, bundled ids) to papers."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from audit.claimfile.load import read_paper
from audit.claimfile.paper import Paper
from audit.claimfile.study import check_paper
from audit.engine.options import Options
from audit.errors import InputError, Problems, suggestion
from audit.model.document import MAX_BYTES, read_document
from audit.paths import bundled

Location = str | Path
OWN_FOLDER = Path("claims")
"""Where a project keeps its claim files."""

_CLAIM_FILE_KEYS = {"format", "id", "paper", "protocol", "methods", "claims", "tables"}
_CLAIMS_KEY = re.compile(rb"^claims:", re.MULTILINE)


def claim_files_in(folder: Path) -> list[Path]:
    """At any depth. Other YAML, such as a dataset card or a workflow, is passed over."""
    return [file for file in _yaml_files(folder, set()) if _is_claim_file(file)]


def _yaml_files(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Not in hidden folders or installed packages, which can hold the bundled papers."""
    seen.add(folder.resolve())
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise InputError(f"{folder}: can't look for claim files here: {error.strerror}.") from None
    for path in paths:
        if path.is_dir():
            installed = path.name in ("site-packages", "node_modules")
            if not installed and path.resolve() not in seen:
                yield from _yaml_files(path, seen)
        elif path.suffix.casefold() in (".yaml", ".yml"):
            yield path


def _is_claim_file(file: Path) -> bool:
    """A broken claim file counts, so that it is refused instead of going unchecked."""
    try:
        with file.open("rb") as opened:
            start = opened.read(MAX_BYTES)
    except OSError:
        return True
    if _CLAIMS_KEY.search(start):
        return True
    try:
        keys = set(read_document(file).content)
    except InputError:
        keys = set(re.findall(r"(\w+)[\"']?:", start.decode(errors="replace")))
    return "claims" in keys or len(keys & _CLAIM_FILE_KEYS) >= 3


def bundled_papers() -> dict[str, Path]:
    return {file.stem: file for file in sorted(bundled("claims").glob("*.yaml"))}


def _files(source: Location) -> list[Path]:
    path = Path(source)
    if path.is_file():
        return [path]
    if path.is_dir() and (found := claim_files_in(path)):
        return found
    if str(source) in bundled_papers():
        return [bundled_papers()[str(source)]]
    if path.is_dir():
        raise InputError(f"{path}: No claim files (.yaml) in this folder. 'audit new' starts one.")
    hint = suggestion(str(source), bundled_papers())
    raise InputError(f"{path}: No such file, folder or bundled paper. {hint}")


def load_papers(sources: Sequence[Location], options: Options | None = None) -> list[Paper]:
    """With no source: `claims/`, or else the bundled papers.

    With `options`, a fault in one file is raised along with those in all methods and data.
    """
    sources = sources or [OWN_FOLDER if OWN_FOLDER.is_dir() else bundled("claims")]
    files = {file.resolve(): file for source in sources for file in _files(source)}
    papers: dict[str, Paper] = {}
    problems = Problems()
    for file in files.values():
        with problems.noting():
            paper, faults = read_paper(file)
            if paper and (other := papers.setdefault(paper.file.id.casefold(), paper)) is not paper:
                message = f"{other.document.path} has this id too. Change one."
                faults.add(paper.document.error(message, ("id",)))
            faults.raise_any()
    if problems and options:
        for paper in papers.values():
            with problems.noting():
                check_paper(paper, options)
    problems.raise_any()
    return list(papers.values())
