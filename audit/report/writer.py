"""The one writer of every output. It replaces and deletes only what the audit wrote.

A folder's record lists those files with their hashes. A file that isn't in the record, as in a
copied report or one from before there were records, has to be recognised by its content.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from audit.errors import InputError
from audit.text import listing

RECORD = ".audit-files"
_RECORD_HEADER = "# The files that audit wrote here, which its next run may replace or delete."
_HEAD_BYTES = 4096

Entry = tuple[str, str]
"""A file's hash, and its name in the folder."""


@dataclass(frozen=True)
class Folder:
    """A set of files that is replaced as a whole, among files of the user's that stay."""

    path: Path
    recognises: Callable[[Path], bool]
    """Whether a file is the audit's own, going by its content."""
    option: str = "--out"

    def check(self, names: Iterable[str]) -> None:
        """Refuse now what writing these names would refuse."""
        names = [*names, RECORD]
        with _refusing(self.path, self.option):
            for folder in {self.path, *((self.path / name).parent for name in names)}:
                if folder.is_symlink():
                    raise InputError(
                        f"{folder} is a symbolic link, and the report is never written through "
                        f"one. Give {self.option} a real folder."
                    )
                _check_writable(folder)
            record = self._record()
            paths = {name: self.path / name for name in names}
            taken = [
                p for n, p in paths.items() if os.path.lexists(p) and not self._owns(n, record)
            ]
            _refuse_to_replace(taken, self.option)

    def write(self, files: Mapping[str, str], unrecorded: Iterable[str] = ()) -> None:
        """Texts by their names. The last set's other files go, and own ones in `unrecorded`."""
        self.check(files)
        with _refusing(self.path, self.option):
            old = self._record()
            contents = {name: _encoded(text) for name, text in files.items()}
            new = {(_digest(content), name) for name, content in contents.items()}
            earlier = {*unrecorded, *(name for _, name in old)}
            stale = [name for name in earlier - set(files) if self._owns(name, old)]
            # While the files are swapped the record holds both sets, so a crash disowns none.
            _replace(self.path, {RECORD: _record_text(old | new)} | contents)
            for name in stale:
                (self.path / name).unlink()
            _replace(self.path, {RECORD: _record_text(new)})

    def remove(self) -> None:
        """Delete the recorded files, and the folders that this leaves empty."""
        if self.path.is_symlink() or not (record := self._record()):
            return
        own = {self.path / name for _, name in record if self._owns(name, record)}
        for path in (*own, self.path / RECORD):
            path.unlink()
        for folder in sorted({self.path, *(path.parent for path in own)}, reverse=True):
            with suppress(OSError):
                folder.rmdir()

    def _record(self) -> set[Entry]:
        if not self._owns(RECORD, set()):
            return set()
        lines = (self.path / RECORD).read_text("utf-8", "replace").splitlines()[1:]
        return {(digest, name) for digest, _, name in (line.partition(" ") for line in lines)}

    def _owns(self, name: str, record: set[Entry]) -> bool:
        path = self.path / name
        # A record can come with a checkout, so its names must not lead out of the folder.
        inside = not Path(name).is_absolute() and _is_plain_file(path)
        if not (inside and path.resolve() == self.path.resolve() / name):
            return False
        if name == RECORD:
            return head(path).startswith(_RECORD_HEADER)
        # Teams commit results.json alone as their baseline, so it can be newer than the record.
        if path.suffix != ".json" and any(name == listed for _, listed in record):
            return (_digest(path.read_bytes()), name) in record
        return self.recognises(path)


@dataclass(frozen=True)
class File:
    """An output that stands by itself."""

    path: Path
    option: str
    recognises: Callable[[Path], bool] = lambda _: False

    def check(self) -> None:
        """Refuse now what `write` would refuse."""
        with _refusing(self.path, self.option):
            _check_writable(self.path.parent)
            own = _is_plain_file(self.path) and self.recognises(self.path)
            if os.path.lexists(self.path) and not own:
                _refuse_to_replace([self.path], self.option)

    def write(self, text: str) -> None:
        self.check()
        with _refusing(self.path, self.option):
            _replace(self.path.parent, {self.path.name: _encoded(text)})

    def append(self, text: str) -> None:
        """Nothing is lost by this, so the file may be anyone's. With no text, it is a check."""
        with _refusing(self.path, self.option), self.path.open("ab") as file:
            file.write(_encoded(text))


def head(path: Path) -> str:
    """The start of a file, to recognise it by."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(_HEAD_BYTES)


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _check_writable(folder: Path) -> None:
    """By trying: permissions don't show a read-only disk."""
    folder = folder.absolute()
    TemporaryFile(dir=next(p for p in (folder, *folder.parents) if os.path.lexists(p))).close()


def _refuse_to_replace(paths: list[Path], option: str) -> None:
    if paths:
        them = "it" if len(paths) == 1 else "them"
        raise InputError(
            f"This would replace {listing(map(_described, paths))}. The audit replaces only its "
            f"own reports, as it wrote them. Move {them}, or choose another {option}."
        )


def _described(path: Path) -> str:
    if path.is_symlink():
        return f"the link {path}"
    if path.is_dir():
        return f"the folder {path}"
    return str(path) if path.is_file() else f"the pipe or device {path}"


@contextmanager
def _refusing(path: Path, option: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror
        raise InputError(f"{path}: can't write there: {cause}. Choose another {option}.") from None


def _replace(folder: Path, contents: Mapping[str, bytes]) -> None:
    """All are written before any takes its place, and renaming is atomic."""
    for parent in sorted({(folder / name).parent for name in contents}):
        parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".audit-", dir=folder) as staging:
        staged = {name: Path(staging, str(i)) for i, name in enumerate(contents)}
        for name, path in staged.items():
            path.write_bytes(contents[name])
        for name, path in staged.items():
            path.replace(folder / name)


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")


def _digest(content: bytes) -> str:
    """Blind to white space, which git and commit hooks alter."""
    return sha256(b"".join(content.split())).hexdigest()[:16]


def _record_text(entries: set[Entry]) -> bytes:
    lines = [f"{digest} {name}" for digest, name in sorted(entries, key=lambda e: e[::-1])]
    return _encoded("\n".join([_RECORD_HEADER, *lines, ""]))
