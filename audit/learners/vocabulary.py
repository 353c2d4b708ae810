"""What a method's name means, however a paper spells it."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import Literal

from audit.errors import InputError
from audit.learners.name import each_of
from audit.learners.names import AMBIGUOUS, NAMES, NO_STAND_IN
from audit.learners.registry import is_step, step_origins, unknown_step
from audit.text import listing

_SAYS_NOTHING = re.compile(r"\b(the|our|ours|proposed|model|algorithm|method|with)s?\b")
_CITATION = re.compile(r"\[[\d\s,–-]+\]")
_BRACKETED = re.compile(r"(?P<outside>[^()]+)\((?P<inside>[^()]+)\)\W*")


@dataclass(frozen=True)
class Meaning:
    kind: Literal["step", "ambiguous", "no_stand_in", "unknown"]
    name: str = ""
    """What to write in a claim file, for a step or for a method that has no stand-in."""
    question: str = ""
    choices: tuple[str, ...] = ()
    """The names that answer the question."""
    reason: str = ""
    """Why no step is a fair stand-in."""


_UNKNOWN = Meaning("unknown")


def meaning_of(name: str) -> Meaning:
    """For a name as a paper prints it, such as 'Random forest (RF)' or 'k-NN'.

    A name that says more than one step does, such as 'RF + SMOTE', is unknown.
    """
    name = _CITATION.sub("", name).strip()
    if name in _exact():
        return _exact()[name]
    if found := _loose().get(_key(name)):
        return found
    parts = _BRACKETED.fullmatch(name)
    if not parts:
        return _UNKNOWN
    outside, inside = meaning_of(parts["outside"]), meaning_of(parts["inside"])
    general, exact = NAMES.get(outside.name), NAMES.get(inside.name)
    if general and exact and exact.tool and general.step == exact.step:  # Decision tree (J48)
        return inside
    if _abbreviates(parts["inside"], parts["outside"]) and outside != _UNKNOWN:
        return outside
    if _abbreviates(parts["outside"], parts["inside"]) and inside != _UNKNOWN:
        return inside
    return _UNKNOWN


def _key(name: str) -> str:
    """Without case, accents, marks, plurals and words that say nothing."""
    plain = unicodedata.normalize("NFKD", name).casefold().replace("neighbour", "neighbor")
    plain = plain.replace("ised", "ized").replace("isation", "ization")
    plain = _SAYS_NOTHING.sub("", plain)
    return re.sub(r"(classifier)?s?$", "", re.sub(r"[^a-z0-9+]", "", plain)).removesuffix("s")


def _abbreviates(short: str, long: str) -> bool:
    letters, rest = _key(short), iter(_key(long))
    return letters[:1] == _key(long)[:1] and all(letter in rest for letter in letters)


@cache
def _exact() -> dict[str, Meaning]:
    found = {name: Meaning("step", name) for name in NAMES}
    for name, choices in AMBIGUOUS.items():
        question = f"Does {name} mean {listing(choices.values(), 'or')}?"
        found[name] = Meaning("ambiguous", question=question, choices=tuple(choices))
    for names, what in NO_STAND_IN.items():
        for name in each_of(names):
            reason = f"{name} {what}, and no step here is a fair stand-in for that."
            found[name] = Meaning("no_stand_in", name, reason=reason)
    return found | {name: Meaning("step", name) for name in step_origins()}


@cache
def _loose() -> dict[str, Meaning]:
    found: dict[str, Meaning] = {}
    for name in NAMES.values():
        for spelling in (name.name, *each_of(name.spellings)):
            found.setdefault(_key(spelling), _exact()[name.name])
    for spelling, meaning in _exact().items():
        if len(_key(spelling)) > 1:  # K* without its mark is no name.
            found.setdefault(_key(spelling), meaning)
    return found


def step_name(written: str) -> str:
    """The name of a class or in `NAMES` that a claim file's name for a step stands for."""
    if written in NAMES or is_step(written):
        return written
    meaning = meaning_of(written)
    if meaning.kind == "ambiguous":
        raise InputError(f"{meaning.question} Write {listing(meaning.choices, 'or')}.")
    if meaning.kind == "no_stand_in":
        raise InputError(meaning.reason)
    if meaning.kind == "unknown":
        raise unknown_step(written, NAMES)
    return meaning.name
