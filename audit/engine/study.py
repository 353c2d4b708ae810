"""Resolve a claim file against its data. Everything that is bad input fails here, unfitted."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from audit.data.column import name_key
from audit.data.sources import Access
from audit.data.table import Table, load_table, load_tasks
from audit.data.task import Task
from audit.engine.checks import check_case, check_columns, check_recipe
from audit.engine.designs import Design, design_of
from audit.engine.labels import with_class_codes
from audit.engine.options import Options
from audit.engine.recipe import Recipe, resolve
from audit.errors import DataUnavailable, InputError, suggestion
from audit.learners.building import imputes
from audit.learners.steps import walk
from audit.model.claim import Claim
from audit.model.data import Data
from audit.model.paper import Paper, Setting

MAX_FITS = 20_000_000


@dataclass(frozen=True, eq=False)
class Source:
    """The data of a setting as the audit loads it."""

    data: Data
    test_data: Data | None
    designs: tuple[Design, ...] = ()
    """On the rows as they are; then, if some are copies, on one row for each record."""
    tasks: tuple[Task, ...] = ()
    absent: str | None = None
    """Why the paper's own data can't be had. Any designs are then on its stand-in."""

    @property
    def table(self) -> Table | None:
        """The paper's own data."""
        return None if self.absent else self.designs[0].table


@dataclass(frozen=True, eq=False)
class Case:
    """One claim under one reading."""

    claim: Claim
    setting: Setting
    source: Source
    recipes: tuple[Recipe, ...]
    """In the order of `claim.methods`."""
    obstacle: str | None
    """Why it can't be tested even with the data."""
    family: int
    """How many claims of the file are tested against chance, whichever of them are run."""
    quick: bool


@dataclass(eq=False)
class Study:
    paper: Paper
    options: Options
    only: Sequence[str] = ()
    """The ids of the claims to judge; all by default."""
    cases: dict[str, list[Case]] = field(default_factory=dict, init=False)
    """By the claim's id."""
    _sources: dict[str, Source] = field(default_factory=dict, init=False)
    _recipes: dict[str, Recipe | str] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        file = self.paper.file
        if file.id in self.options.data and not any(s.data.private for s in self.paper.settings):
            raise InputError(f"--data is for private data, and '{file.id}' declares none.")
        ids = [claim.id for claim in file.claims]
        if unknown := [name for name in self.only if name not in ids]:
            raise InputError(
                f"{file.id} has no claim '{unknown[0]}'. {suggestion(unknown[0], ids)}"
            )
        family = sum(claim.kind in ("scores", "validation") for claim in file.claims)
        for index, claim in enumerate(file.claims):
            settings = self.paper.settings_of(claim)
            self.cases[claim.id] = _distinct([self._case(index, s, family) for s in settings])
        fits = sum(_fits(case) for cases in self.cases.values() for case in cases)
        if fits > MAX_FITS:
            raise self.paper.document.error(
                f"This plans {fits:,} fits, past the limit of {MAX_FITS:,}. Shrink the search, "
                "use 'by: random', or lower 'repeats'.",
                ("methods",),
            )

    @property
    def claims(self) -> list[Claim]:
        return [c for c in self.paper.file.claims if c.id in self.only or not self.only]

    @property
    def chosen(self) -> list[Case]:
        return [case for claim in self.claims for case in self.cases[claim.id]]

    @property
    def effort(self) -> int:
        """Planned fits times rows: enough to put cheap papers first."""
        return sum(
            _fits(c) * len(c.source.designs[0].table.y) for c in self.chosen if c.source.designs
        )

    @property
    def access(self) -> Access:
        return Access(self.options.data_dir, self.options.allow_download)

    def _case(self, index: int, setting: Setting, family: int) -> Case:
        claim, blame = self.paper.file.claims[index], self.paper.document.blame
        methods = {name: self._recipe(setting, name) for name in setting.sections.methods}
        wanted = [methods[name] for name in claim.methods]
        recipes = [method for method in wanted if isinstance(method, Recipe)]
        source = self._source(setting, recipes)
        reasons = (f"The method can't be built. {m}" for m in wanted if isinstance(m, str))
        obstacle = next(reasons, None)
        table = source.designs[0].table if source.designs else None
        for i, recipe in enumerate(recipes):
            with blame(("methods", recipe.name), setting.origins):
                check_recipe(recipe, table)
                recipes[i] = with_class_codes(recipe, table) if table else recipe
        with blame(("claims", index)):
            check_case(claim, recipes, table)
            try:
                if source.table:
                    check_columns(claim, source.table)
            except InputError as error:
                if not setting.data.private:
                    raise
                # The claim file could only guess what a private file calls its columns.
                obstacle = f"The supplied file lacks what this claim names. {error}"
        return Case(claim, setting, source, tuple(recipes), obstacle, family, self.options.quick)

    def _recipe(self, setting: Setting, name: str) -> Recipe | str:
        key = repr(setting.sections.lineage(name))
        if key not in self._recipes:
            self._recipes[key] = resolve(self.paper, setting, name, self.options.quick)
        return self._recipes[key]

    def _source(self, setting: Setting, recipes: list[Recipe]) -> Source:
        keeps = bool(recipes) and all(any(map(imputes, walk(r.steps))) for r in recipes)
        key = repr((setting.data, setting.protocol, keeps))
        if key not in self._sources:
            self._sources[key] = self._load(setting, "keep" if keeps else "drop")
        return self._sources[key]

    def _load(self, setting: Setting, missing: str) -> Source:
        supplied = self.options.data.get(self.paper.file.id)

        def completed(data: Data) -> Data:
            update: dict[str, object] = {"missing": data.missing or missing}
            if data.private and supplied:
                if data.target is None:
                    message = "Missing key 'target'. Name the class column of the supplied file."
                    raise self.paper.document.error(message, ("data",), setting.origins)
                update |= {"private": None, "stand_in": None, "file": str(supplied.resolve())}
            return data.model_copy(update=update)

        test_data = setting.protocol.test_data
        source = Source(completed(setting.data), test_data and completed(test_data))
        try:
            designs = self._designs(setting, source, ("data",))
            tasks = load_tasks(source.data, self.paper.folder, self.access, source.test_data)
            return replace(source, designs=designs, tasks=tuple(tasks))
        except DataUnavailable as why:
            absent = str(why).replace("ID=FILE", f"{self.paper.file.id}=FILE")
        if source.data.stand_in and not test_data:
            stand_in = Source(completed(source.data.stand_in), None)
            try:
                designs = self._designs(setting, stand_in, ("data", "stand_in"))
                source = replace(source, designs=designs[:1])
            except DataUnavailable as why:
                absent += f" Nor can its stand-in be had. {why}"
        return replace(source, absent=absent)

    def _designs(self, setting: Setting, source: Source, at: tuple[str, ...]) -> tuple[Design, ...]:
        document, folds = self.paper.document, self.paper.file.rerun.folds
        try:
            table = load_table(source.data, self.paper.folder, self.access, source.test_data)
        except InputError as error:
            section = ("protocol",) if error.at[:1] == ("test_data",) else at
            raise document.error(str(error), (*section, *error.at), setting.origins) from None
        with document.blame(at, setting.origins):
            _check_size(table, folds)
        with document.blame(("protocol",), setting.origins):
            design = design_of(table, setting.protocol, folds, self.options.seed)
        if source.data.encoding == "ordinal":
            design = replace(design, ordinal=text_columns(source.data, table))
        table = design.table
        first = np.sort(np.unique(2 * table.copy_of + table.external, return_index=True)[1])
        return (design,) if len(first) == len(table.y) else (design, design.on(table.take(first)))


def text_columns(data: Data, table: Table) -> frozenset[str]:
    """Those for which one-hot and ordinal encoding differ."""
    declared = {name_key(name) for name in data.categorical}
    return frozenset(
        name
        for name, levels in table.levels.items()
        if len(levels) > 2 and name_key(name) not in declared
    )


def _distinct(cases: list[Case]) -> list[Case]:
    """Most kinds of claim run on the audit's own folds, which few changes of protocol alter."""
    if cases[0].claim.scores or cases[0].claim.matrix:
        return cases
    found: dict[str, Case] = {}
    for case in cases:
        folds = [design.outer(0)[0].digest for design in case.source.designs]
        data = (case.source.data, case.source.test_data)
        found.setdefault(repr((data, folds, case.recipes, case.obstacle)), case)
    return list(found.values())


def _check_size(table: Table, folds: int) -> None:
    patients = len(np.unique(table.patient))
    classes = [len(np.unique(table.patient[table.y == c])) for c in range(len(table.classes))]
    if patients < 2 * folds or sorted(classes)[-2] < 2:
        raise InputError(
            f"{table.describe()} is too little for {folds} folds with two classes in each training "
            "set. Check 'target', 'groups' and 'missing'."
        )


def _fits(case: Case) -> int:
    return sum(
        recipe.fits * recipe.repeats * design.folds
        + recipe.fits * design.stages(recipe)[0] * design.splits_in_a_run()
        for design in case.source.designs
        for recipe in case.recipes
    )
