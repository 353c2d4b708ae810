"""A whole claim file."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from audit.errors import suggestion
from audit.model.base import Assumption, Id, Model, Text, Texts, problem
from audit.model.claim import Claim
from audit.model.data import Data, Protocol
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
    title: Text | None = None
    """What reports call it. It follows 'with', as in 'with the larger file'."""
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
