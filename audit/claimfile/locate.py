"""From what a user names (files, folders, bundled ids) to papers."""

from collections.abc import Sequence
from pathlib import Path

from audit.claimfile.load import load_paper
from audit.errors import InputError, suggestion
from audit.model.paper import Paper
from audit.paths import bundled

Source = str | Path


def claim_files_in(folder: Path) -> list[Path]:
    files = (file for file in folder.iterdir() if file.suffix.casefold() in (".yaml", ".yml"))
    return sorted(file for file in files if not file.name.startswith("."))


def bundled_papers() -> dict[str, Path]:
    return {file.stem: file for file in claim_files_in(bundled("claims"))}


def _files(source: Source) -> list[Path]:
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


def load_papers(sources: Sequence[Source]) -> list[Paper]:
    """With no source: `claims/`, or else the bundled papers."""
    sources = sources or [Path("claims") if Path("claims").is_dir() else bundled("claims")]
    files = {file.resolve(): file for source in sources for file in _files(source)}
    papers: dict[str, Paper] = {}
    for file in files.values():
        paper = load_paper(file)
        if other := papers.get(paper.file.id.casefold()):
            raise paper.document.error(
                f"{other.document.path} has this id too. Change one.", ("id",)
            )
        papers[paper.file.id.casefold()] = paper
    return list(papers.values())
