"""A whole claim file, and the setting that a claim has under each reading."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from audit.errors import suggestion
from audit.model.base import Assumption, Id, Model, Text, Texts, problem
from audit.model.claim import Claim
from audit.model.data import Data, Protocol
from audit.model.document import Document, Location
from audit.model.method import Method

AS_STATED = "as-stated"


class Citation(Model):
    title: Text
    authors: Texts = ()
    year: int | None = None
    doi: Text | None = None
    note: Text | None = None


class Rerun(Model):
    """The audit's own cross-validation."""

    repeats: int = Field(10, ge=3, le=1000)
    folds: int = Field(5, ge=2, le=100)


class Experiment(Model):
    """One of a paper's tasks. Overrides merge maps, replace lists and delete on null."""

    data: dict[str, Any] = {}
    protocol: dict[str, Any] = {}


class Reading(Experiment):
    """Another way to understand an ambiguous paper."""

    id: Id
    why: Text
    experiment: Id | None = None
    """Apply to this experiment's claims only."""
    methods: dict[str, Any] = {}


class Sections(Model):
    """The sections that experiments and readings override."""

    data: Data
    protocol: Protocol
    methods: dict[Id, Method]

    @model_validator(mode="after")
    def _extends_known_methods(self) -> Self:
        for name, method in self.methods.items():
            seen = [name]
            while parent := method.extends:
                at = ("methods", seen[-1], "extends")
                if parent not in self.methods:
                    raise problem(f"No method '{parent}'. {suggestion(parent, self.methods)}", *at)
                if parent in seen:
                    raise problem(f"Methods extend each other: {' -> '.join(seen)}.", *at)
                seen.append(parent)
                method = self.methods[parent]
        return self

    def lineage(self, name: str) -> dict[str, Method]:
        """A method and those that it extends, the oldest first."""
        method = self.methods[name]
        return {**(self.lineage(method.extends) if method.extends else {}), name: method}


class ClaimFile(Sections):
    """One paper's claims. It is data: no code, no import paths, no pickles."""

    format: Literal[1]
    id: Id
    paper: Citation
    claims: tuple[Claim, ...] = Field(min_length=1)
    experiments: dict[Id, Experiment] = {}
    readings: tuple[Reading, ...] = ()
    assumed: tuple[Assumption, ...] = ()
    questions: Texts = ()
    """Questions for the authors, beside those that the audit derives."""
    rerun: Rerun = Rerun()

    @model_validator(mode="after")
    def _references_resolve(self) -> Self:
        sections: dict[str, tuple[Claim | Reading, ...]]
        sections = {"claims": self.claims, "readings": self.readings}
        for section, items in sections.items():
            ids = {AS_STATED}
            for i, item in enumerate(items):
                if item.id in ids:
                    raise problem(f"The id '{item.id}' is taken. Choose another.", section, i, "id")
                ids.add(item.id)
                if item.experiment and item.experiment not in self.experiments:
                    hint = suggestion(item.experiment, self.experiments)
                    at = (section, i, "experiment")
                    raise problem(f"No experiment '{item.experiment}'. {hint}", *at)
        for i, claim in enumerate(self.claims):
            for name in claim.methods:
                if name not in self.methods:
                    at = ("claims", i, "ranking" if claim.ranking else "method")
                    raise problem(f"No method '{name}'. {suggestion(name, self.methods)}", *at)
        return self


@dataclass(frozen=True, eq=False)
class Setting:
    """Data, protocol and methods once an experiment and a reading are applied."""

    experiment: str | None
    reading: str
    sections: Sections
    origins: tuple[Location, ...]
    """Where the overrides stand in the file, the last applied first."""

    @property
    def data(self) -> Data:
        return self.sections.data

    @property
    def protocol(self) -> Protocol:
        return self.sections.protocol


@dataclass(frozen=True, eq=False)
class Paper:
    """A claim file that has been read and checked."""

    file: ClaimFile
    document: Document
    settings: tuple[Setting, ...]

    @property
    def folder(self) -> Path:
        return self.document.path.parent

    def settings_of(self, claim: Claim) -> list[Setting]:
        """The claim as stated, then under each reading that changes something for it."""
        distinct: list[tuple[object, Setting]] = []
        for setting in self.settings:
            if setting.experiment == claim.experiment:
                methods = [setting.sections.lineage(name) for name in claim.methods]
                meaning = (setting.data, setting.protocol, methods)
                if all(meaning != other for other, _ in distinct):
                    distinct.append((meaning, setting))
        return [setting for _, setting in distinct]
