"""A step as data: a class name and settings, in which further steps may nest."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, TypeAlias

from audit.errors import InputError, suggestion
from audit.learners.registry import is_extra, step_class

_HOLDS_A_STEP = {"estimator", "final_estimator", "sampler", "smote", "enn", "tomek"}
_HOLDS_STEPS = "estimators"
_TOUCHES_FILES = re.compile(r"memory|callbacks|(.*_)?(path|file|filename|dir|directory|folder)")
_KEY = re.compile(r"(?P<name>\w+)(#(?P<nth>[1-9]\d{0,3}))?\.(?P<setting>\w+)")


@dataclass(frozen=True)
class Step:
    name: str
    settings: Mapping[str, Any]
    """A nested estimator is a tuple of steps here, and `estimators` a list of such tuples."""
    member: str = field(default="", repr=False, compare=False)
    """The method that it belongs to, where an ensemble names that method as a member."""


Steps: TypeAlias = tuple[Step, ...]


@cache
def defaults(name: str) -> dict[str, Any]:
    """A class's settings with their default values."""
    found = step_class(name)
    if is_extra(name):
        return dict(found().get_params())
    parameters = inspect.signature(found).parameters.values()
    return {p.name: p.default for p in parameters if p.kind is not p.VAR_KEYWORD}


def read_steps(given: Any) -> Steps:
    """From one step or a list of steps as a claim file writes them."""
    if not isinstance(given, list | tuple):
        return (_read_step(given),)
    if not given:
        raise InputError("The list of steps is empty.")
    steps = []
    for i, item in enumerate(given):
        try:
            steps.append(_read_step(item))
        except InputError as error:
            raise InputError(str(error), i, *error.at) from None
    return tuple(steps)


def _read_step(given: Any) -> Step:
    if isinstance(given, Step):  # Of a member, and read already.
        return given
    if isinstance(given, str):
        given = {given: None}
    if not (isinstance(given, dict) and len(given) == 1):
        raise InputError("A step is a class name, or 'ClassName: {setting: value}'.")
    ((name, settings),) = given.items()
    if not isinstance(settings, dict | None):
        raise InputError(f"The settings of {name} must be 'setting: value' pairs.", name)
    step_class(name)
    read = {}
    for key, value in sorted((settings or {}).items()):
        try:
            read[key] = _read_setting(name, key, value)
        except InputError as error:
            raise InputError(str(error), name, key, *error.at) from None
    return Step(name, read)


def _read_setting(name: str, key: str, value: Any) -> Any:
    if _TOUCHES_FILES.fullmatch(key):
        raise InputError(f"'{key}' can reach outside the audit, so a claim file can't set it.")
    if key not in defaults(name):
        raise InputError(f"{name} has no setting '{key}'. {suggestion(key, defaults(name))}")
    if value is None or value == "None":
        return None
    if key in _HOLDS_A_STEP:
        return read_steps(value)
    if key == _HOLDS_STEPS and isinstance(value, list):
        return [read_steps(member) for member in value]
    if key == "cv" and not (type(value) is int and 2 <= value <= 1000):
        raise InputError("'cv' is a number of folds, from 2 to 1000. The audit makes the splits.")
    # These libraries join settings into one string, in which a space would start another.
    if is_extra(name) and re.search(r"[=/\\]|\w\s+\w", repr(value)):
        raise InputError(f"'{key}' must be a number, a plain name or a list of them.")
    return value


def is_nested(value: Any) -> bool:
    return isinstance(value, tuple)


def map_nested(step: Step, change: Callable[[Steps], Steps]) -> Step:
    def visit(value: Any) -> Any:
        if isinstance(value, list):
            return [visit(item) for item in value]
        return change(value) if is_nested(value) else value

    return replace(step, settings={key: visit(value) for key, value in step.settings.items()})


def nested_in(step: Step) -> list[Steps]:
    values = (v for s in step.settings.values() for v in (s if isinstance(s, list) else [s]))
    return [value for value in values if is_nested(value)]


def walk(steps: Sequence[Step]) -> Iterator[Step]:
    """Every step, each before those nested in it."""
    for step in steps:
        yield step
        for nested in nested_in(step):
            yield from walk(nested)


def _locate(steps: Steps, key: str) -> tuple[int, str]:
    """The place in `walk` and the setting that `Class.setting` or `Class#2.setting` means."""
    names = [step.name for step in walk(steps)]
    parts = _KEY.fullmatch(key)
    if not parts:
        raise InputError(f"Write '{key}' as ClassName.setting, such as {names[-1]}.{key}.", key)
    places = [i for i, name in enumerate(names) if name == parts["name"]]
    nth = int(parts["nth"] or 1)
    if len(places) < nth:
        hint = suggestion(parts["name"], names)
        raise InputError(f"The method has no step '{key.split('.')[0]}'. {hint}", key)
    if len(places) > 1 and not parts["nth"]:
        choice = f"{parts['name']}#1.{parts['setting']}"
        raise InputError(f"{parts['name']} occurs twice. Say which, as in {choice}.", key)
    return places[nth - 1], parts["setting"]


def owner(steps: Steps, key: str) -> int:
    """The position of the top-level step that holds this setting."""
    place, _ = _locate(steps, key)
    return [i for i, step in enumerate(steps) for _ in walk([step])][place]


def with_settings(steps: Steps, settings: Mapping[str, Any]) -> Steps:
    """The steps with `Class.setting: value` applied."""
    changes: dict[int, dict[str, Any]] = {}
    names = [step.name for step in walk(steps)]
    for key, value in settings.items():
        place, setting = _locate(steps, key)
        try:
            changes.setdefault(place, {})[setting] = _read_setting(names[place], setting, value)
        except InputError as error:
            raise InputError(str(error), key) from None
    return map_steps(steps, lambda place, _: changes.get(place, {}))


def map_steps(steps: Steps, changes: Callable[[int, Step], Mapping[str, Any]]) -> Steps:
    """The steps with the settings that `changes` gives for each, by its place in `walk`."""
    places = iter(range(10**9))

    def visit(level: Steps) -> Steps:
        changed = []
        for step in level:
            new = changes(next(places), step)
            settings = {**map_nested(step, visit).settings, **new}
            changed.append(replace(step, settings=dict(sorted(settings.items()))))
        return tuple(changed)

    return visit(steps)
