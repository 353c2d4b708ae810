"""Settings that are keyed by class: from the file's labels to the codes that steps see."""

from dataclasses import replace
from typing import Any

from audit.data.table import Table
from audit.engine.recipe import Recipe, Settings, Tuning
from audit.errors import InputError
from audit.learners.steps import Step, map_steps

_KEYED_BY_CLASS = ("class_weight", "sampling_strategy")


def with_class_codes(recipe: Recipe, table: Table) -> Recipe:
    """With `positive: 0`, a paper's `class_weight: {0: 6}` must still weigh its positives."""

    def coded(setting: str, value: Any) -> Any:
        if setting.rpartition(".")[2] not in _KEYED_BY_CLASS or not isinstance(value, dict):
            return value
        return {_code(label, table): weight for label, weight in value.items()}

    def changes(_: int, step: Step) -> Settings:
        keyed = (key for key in _KEYED_BY_CLASS if key in step.settings)
        return {key: coded(key, step.settings[key]) for key in keyed}

    tuning = recipe.tuning
    if tuning:
        space = {
            key: [coded(key, value) for value in values] if isinstance(values, list) else values
            for key, values in tuning.tune.space.items()
        }
        tune = tuning.tune.model_copy(update={"space": space})
        tuning = Tuning(map_steps(tuning.steps, changes), tune)
    return replace(recipe, steps=map_steps(recipe.steps, changes), tuning=tuning)


def _code(label: str, table: Table) -> str:
    if table.binary and label in ("negative", "positive"):
        return str(int(label == "positive"))
    if len(rows := table.y[table.strata_in([label])]):
        return str(rows[0])
    labels = [*table.strata_labels, *(("positive", "negative") if table.binary else ())]
    raise InputError(f"'{label}' is no class of {table.name}. Use these keys: {', '.join(labels)}.")
