"""Write the reports so that a failed run leaves the last ones whole."""

import json
import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from audit.errors import InputError
from audit.model.result import Result
from audit.report.content.overview import report
from audit.report.html import html_report
from audit.report.markdown import FIGURE_NAME, FIGURES, markdown_report

REPORTS = ("report.md", "report.html", "results.json")
_XML_HEAD = 1000


def write_reports(result: Result, folder: Path) -> None:
    """report.html, report.md with its figures, and results.json."""
    content = report(result)
    markdown, figures = markdown_report(content)
    texts = (markdown, html_report(content), results_json(result))
    files = figures | dict(zip(REPORTS, texts, strict=True))
    write_files(files, folder)
    for path in (folder / FIGURES).glob("*.svg"):
        if re.fullmatch(FIGURE_NAME, path.name) and f"{FIGURES}/{path.name}" not in figures:
            path.unlink()


def write_files(files: dict[str, str], folder: Path, option: str = "--out") -> None:
    """Texts by their names in the folder. Each is whole or not there."""
    try:
        _check(folder, files, option)
        _replace(folder, files)
    except OSError as error:
        raise InputError(
            f"{folder}: can't write the report there: {error.strerror}. Choose another {option}."
        ) from None


def check_junit(path: Path, out: Path | None) -> None:
    """It may replace an earlier JUnit file, and so no baseline, claim file, table or report."""
    fix = "Choose another --junit."
    if out and path.resolve() in [(out / name).resolve() for name in ("", *REPORTS)]:
        raise InputError(f"{path}: --out writes there too. {fix}")
    folder = next(parent for parent in path.absolute().parents if os.access(parent, os.F_OK))
    if not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
        raise InputError(f"{path}: {folder} is not a folder that can be written to. {fix}")
    if os.access(path, os.F_OK) and not _is_junit_or_empty(path):
        raise InputError(f"{path} is not a JUnit file, and would be overwritten. {fix}")


def _is_junit_or_empty(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(re.match(rb"\Z|(<\?xml.*?>)?\s*<testsuite", file.read(_XML_HEAD)))


def results_json(result: Result) -> str:
    """One line for each score, curve or table row, so that a diff shows what changed."""
    return _json(result.model_dump(mode="json"), "") + "\n"


def _check(folder: Path, files: dict[str, str], option: str) -> None:
    for path in (folder, folder / FIGURES):
        if path.is_symlink():
            raise InputError(
                f"{path} is a symbolic link, and the report is never written through one. "
                f"Give {option} a real folder."
            )
    for name in files:
        if (folder / name).is_dir():
            raise InputError(f"{folder / name} is a folder. Move it, or choose another {option}.")


def _replace(folder: Path, files: dict[str, str]) -> None:
    """Renaming is atomic, and it replaces a symbolic link instead of following it."""
    for parent in sorted({(folder / name).parent for name in files}):
        parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".audit-", dir=folder) as staging:
        staged = {name: Path(staging, Path(name).name) for name in files}
        for name, path in staged.items():
            path.write_text(files[name], encoding="utf-8", errors="backslashreplace", newline="\n")
        for name, path in staged.items():
            path.replace(folder / name)


def _json(value: Any, indent: str, in_list: bool = False) -> str:
    if _is_flat(value, in_list):
        return json.dumps(value, ensure_ascii=False)
    inner = indent + " "
    if isinstance(value, dict):
        lines = [f"{json.dumps(key)}: {_json(item, inner)}" for key, item in value.items()]
    else:
        lines = [_json(item, inner, in_list=True) for item in value]
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    return f"{opening}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{closing}"


def _is_flat(value: Any, in_list: bool = False) -> bool:
    """A scalar, a list of numbers or of pairs, or a list's item that holds only these."""
    if isinstance(value, dict):
        return not value or (in_list and all(map(_is_flat, value.values())))
    if isinstance(value, list) and value and not in_list:
        first = value[0]
        return isinstance(first[0] if isinstance(first, list) and first else first, float)
    return True
