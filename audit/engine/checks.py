"""Faults in a claim or a method that show only beside the data."""

from collections.abc import Sequence

import numpy as np

from audit.data.table import Table
from audit.engine.recipe import Recipe
from audit.errors import InputError
from audit.learners.building import accepts_missing, classifies
from audit.learners.registry import step_class
from audit.learners.steps import walk
from audit.model.claim import Claim, Validation
from audit.stats.metrics import metric


def check_recipe(recipe: Recipe, table: Table | None) -> None:
    """The keys of an error lead from the method."""
    if not classifies(recipe.steps[-1]):
        raise InputError(
            f"The last step, {recipe.steps[-1].name}, is no classifier. End with one; a regressor "
            "goes inside 'ThresholdClassifier: {estimator: ...}'."
        )
    if table is None:
        return
    if np.isnan(table.X).any() and not accepts_missing(recipe.steps):
        raise InputError(
            f"{table.name} has missing values, which these steps refuse. "
            "Put SimpleImputer first, or set 'missing: drop' under 'data'."
        )
    for step in walk(recipe.steps):
        if step.name == "SMOTENC" and not isinstance(step.settings["categorical_features"], list):
            raise InputError(
                "Give SMOTENC the positions of its categorical_features as a list, counted from 0, "
                "and set 'encoding: ordinal' under 'data' so that each stays one column."
            )
    if recipe.tuning:
        tune = recipe.tuning.tune
        if tune.positive is None:
            _check_metric(tune.metric, table, "tune", "metric")
        elif not table.binary and not 0 < table.strata_in(tune.positive).mean() < 1:
            labels = ", ".join(table.strata_labels)
            raise InputError(f"Name some, but not all, of these: {labels}.", "tune", "positive")


def check_case(claim: Claim, recipes: Sequence[Recipe], table: Table | None) -> None:
    """The keys of an error lead from the claim."""
    if claim.hyperparameters:
        try:
            step_class(claim.hyperparameters.step)
        except InputError as error:
            raise InputError(str(error), "hyperparameters", "step") from None
    if claim.validation and recipes:
        _check_validation(claim.validation, recipes[0])
    if table is None:
        return
    for name in claim.scores or ():
        _check_metric(name, table, "scores", name)
    if claim.ranking:
        _check_metric(claim.ranking.metric, table, "ranking", "metric")
    if (claim.association or claim.matrix) and not table.binary:
        raise InputError("This needs a binary task. Give 'positive' under 'data'.", claim.kind)


def check_columns(claim: Claim, table: Table) -> None:
    try:
        for name in claim.subset or (claim.importances.values if claim.importances else ()):
            table.column(name)
        for name, label in claim.association.when.items() if claim.association else ():
            if table.matches(name, label).mean() in (0, 1):
                raise InputError(f"'{name}: {label}' holds for no row or for all. Check the value.")
    except InputError as error:
        raise InputError(str(error), claim.kind) from None


def _check_metric(name: str, table: Table, *at: str) -> None:
    if metric(name).binary_only and not table.binary:
        raise InputError(
            f"{name} speaks of a positive class, and the task has none. Give 'positive' under "
            f"'data', or write {name}_macro or {name}_weighted.",
            *at,
        )


def _check_validation(claimed: Validation, recipe: Recipe) -> None:
    if claimed.of:
        if claimed.metric not in ("accuracy", "error_rate"):
            raise InputError("A step reports accuracy or error_rate only.", "validation", "metric")
    elif recipe.tuning is None:
        raise InputError(f"'{recipe.name}' has no search. Add 'tune' to it.", "validation")
    elif recipe.tuning.tune.metric != claimed.metric:
        message = f"The search is scored by {recipe.tuning.tune.metric}. Use the same metric."
        raise InputError(message, "validation", "metric")
