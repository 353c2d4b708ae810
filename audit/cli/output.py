"""Results go to standard output; progress and errors go to standard error."""

import json
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Annotated, Any, TextIO

import typer
from rich.console import Console, RenderableType

from audit.report.escaping import line, plain

FAILED, BAD_INPUT, UNFINISHED = 1, 2, 3
_PLAIN_DASHES = str.maketrans("−–─", "---")

Json = Annotated[bool, typer.Option("--json", help="Print the result alone, as JSON.")]


class _Stream:
    """An output that can't change the exit code, whatever its encoding and whoever has left."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        encoding = self._stream.encoding or "utf-8"
        if not encoding.lower().startswith("utf"):
            text = text.translate(_PLAIN_DASHES)
        try:
            self._stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
            self._stream.flush()
        except BrokenPipeError:
            # As Python's own advice has it: what is still buffered must not fail again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
        return len(text)


@contextmanager
def terminal() -> Iterator[None]:
    """Forgiving streams, and each warning as one plain line."""
    with (
        redirect_stdout(sys.stdout and _Stream(sys.stdout)),
        redirect_stderr(sys.stderr and _Stream(sys.stderr)),
        warnings.catch_warnings(),
    ):
        warnings.showwarning = lambda message, *_, **__: note(f"warning: {line(str(message))}")
        yield


def show(view: RenderableType) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    if isinstance(view, str):
        console.print(plain(view), soft_wrap=True)
    else:
        console.print(view)


def show_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def note(message: str) -> None:
    print(plain(message), file=sys.stderr)


def complain(message: str) -> None:
    note(f"error: {message}")


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """A bar for each paper on a terminal; in a log, one line as each paper starts."""
    from rich import progress as bars

    console = Console(stderr=True)
    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TextColumn("{task.completed:,.0f} of {task.total:,.0f} fits so far"),
        bars.TimeRemainingColumn(compact=True),
        bars.TextColumn("left"),
    )
    tasks: dict[str, bars.TaskID] = {}
    hidden = not console.is_terminal
    with bars.Progress(*columns, console=console, transient=True, disable=hidden) as bar:

        def update(paper: str, done: int, planned: int) -> None:
            if paper not in tasks:
                tasks[paper] = bar.add_task(paper, total=planned)
                if hidden:
                    note(f"Auditing {paper}...")
            bar.update(tasks[paper], completed=done, total=planned)

        yield update
