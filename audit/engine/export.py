"""The splits and out-of-fold predictions behind a paper's estimates."""

from collections.abc import Sequence
from dataclasses import dataclass

from audit.engine.designs import Design, Run
from audit.engine.nested import cross_validate
from audit.engine.plan import JobFailed, Plan, together
from audit.engine.recipe import Recipe, baselines
from audit.engine.study import Case


@dataclass(frozen=True, eq=False)
class OutOfFold:
    case: Case
    design: Design
    method: str
    runs: Sequence[Run]


def out_of_fold(cases: Sequence[Case]) -> Plan[list[OutOfFold]]:
    """Once for each method on each table. A method that failed has none."""
    wanted: dict[object, tuple[Case, Design, Recipe]] = {}
    for case in cases:
        if (case.claim.scores or case.claim.ranking) and case.recipes and not case.obstacle:
            for design in case.source.designs:
                beside = baselines(design.target, case.recipes[0].repeats)
                for recipe in (*case.recipes, *(beside if case.claim.scores else ())):
                    key = (case.claim.experiment, case.reading, design, recipe.name)
                    wanted.setdefault(key, (case, design, recipe))

    def one(case: Case, design: Design, recipe: Recipe) -> Plan[OutOfFold]:
        try:
            return OutOfFold(case, design, recipe.name, (yield from cross_validate(design, recipe)))
        except JobFailed:
            return OutOfFold(case, design, recipe.name, ())

    return together(one(*what) for what in wanted.values())
