"""The names that links lead to, and that a paper's own file has."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

METHODS = "methods"


def slugs(ids: Iterable[str]) -> list[str]:
    """Safe in an address and as a file's name, and distinct even where letter case isn't."""
    found: dict[str, None] = {}
    for name in ids:
        slug = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:80] or "unnamed"
        while slug in found:
            slug += "_"
        found[slug] = None
    return list(found)


def paper_file(slug: str) -> str:
    return f"report-{slug}.md"


@dataclass(frozen=True)
class Places:
    """A paper's anchors. No slug holds a full stop, so none can meet another paper's."""

    slug: str
    claims: dict[str, str]

    @classmethod
    def of(cls, slug: str, claims: list[str]) -> "Places":
        named = (f"{slug}.claim.{claim}" for claim in slugs(claims))
        return cls(slug, dict(zip(claims, named, strict=True)))

    def part(self, name: str) -> str:
        return f"{self.slug}.{name}"
