"""Results go to standard output; progress and errors go to standard error."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

import typer
from rich.console import Console, RenderableType

from audit.report.escaping import plain

FAILED, BAD_INPUT, UNFINISHED = 1, 2, 3

Json = Annotated[bool, typer.Option("--json", help="Print the result alone, as JSON.")]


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
        bars.TimeElapsedColumn(),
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
