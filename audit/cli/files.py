"""The commands around claim files and data: new, validate, list, schema and fetch."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from audit.cli import flags
from audit.cli.output import Json, show, show_json
from audit.engine.options import Options
from audit.errors import InputError, suggestion


class Topic(StrEnum):
    papers = "papers"
    datasets = "datasets"
    metrics = "metrics"
    steps = "steps"


def new(
    data: Annotated[Path, typer.Option(metavar="FILE", help="The paper's table.")],
    target: flags.Target,
    positive: flags.Positive = None,
    out: Annotated[
        Path, typer.Option(metavar="FILE", dir_okay=False, help="The claim file to write.")
    ] = Path("claim.yaml"),
) -> None:
    """Start a claim file for a table."""
    from audit.draft import starter

    if out.exists():
        raise InputError(f"{out} exists already. Choose another name with --out.")
    text = starter(data, target, out, positive)
    out.parent.mkdir(parents=True, exist_ok=True)
    with out.open("x", encoding="utf-8") as file:
        file.write(text)
    show(f"Wrote {out}. Type in the paper's numbers and method, then run: audit check {out}")


def validate(
    sources: flags.Sources = None,
    data: flags.Supplied = None,
    data_dir: flags.DataDir = None,
    allow_download: flags.AllowDownload = False,
) -> None:
    """Check claim files, their methods and their data, with no fitting."""
    import audit

    supplied = flags.supplied_files(data)
    options = Options(data=supplied, data_dir=data_dir, allow_download=allow_download)
    for study in audit.validate(*sources or (), options=options):
        show(f"{study.paper.document.path}: valid ({len(study.claims)} claims)")
        for absent in dict.fromkeys(case.source.absent for case in study.chosen):
            if absent:
                show(f"  Not checked against its data. {absent}")


def list_(
    topic: Annotated[Topic | None, typer.Argument(help="Default: all of them.")] = None,
    as_json: Json = False,
) -> None:
    """Show the bundled papers and datasets, and the metrics and steps."""
    listed = {name: _entries(name) for name in ([topic] if topic else Topic)}
    if as_json:
        show_json(listed)
        return
    for name, entries in listed.items():
        width = max(map(len, entries))
        show("\n".join([name.title(), *(f"  {k:{width}}  {v}" for k, v in entries.items()), ""]))


def _entries(topic: Topic) -> dict[str, str]:
    if topic == Topic.papers:
        from audit.claimfile.locate import bundled_papers, load_papers

        papers = load_papers(list(bundled_papers().values()))
        return {paper.file.id: paper.file.paper.title for paper in papers}
    if topic == Topic.datasets:
        from audit.data.cards import bundled_cards

        return {name: f"{card.title}, {card.rows} rows" for name, card in bundled_cards().items()}
    if topic == Topic.metrics:
        from audit.stats.metrics import METRICS

        return {n: "" if m.average else ", ".join(m.aliases) for n, m in METRICS.items()}
    from audit.learners.registry import step_origins

    return dict(sorted(step_origins().items()))


def schema() -> None:
    """Print the claim file's JSON Schema, for completion in an editor."""
    from audit.model.paper import ClaimFile

    show_json(ClaimFile.model_json_schema())


def fetch(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[DATASET]...", help="Names or card files. Default: all bundled."),
    ] = None,
    data_dir: flags.DataDir = None,
    allow_download: flags.AllowDownload = False,
) -> None:
    """Get datasets ahead of a run, and check their hashes."""
    from audit.data import sources
    from audit.data.cards import bundled_cards, read_card

    access, cards = sources.Access(data_dir, allow_download), bundled_cards()
    for name in names or cards:
        if name in cards:
            show(f"{name}: {sources.fetch(cards[name], access)}")
        elif Path(name).is_file():
            show(f"{name}: {sources.fetch(read_card(Path(name)), access, Path(name).parent)}")
        else:
            raise InputError(f"No dataset or card '{name}'. {suggestion(name, cards)}")
