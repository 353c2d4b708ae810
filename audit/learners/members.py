"""Find, among an ensemble's steps, those that stand for another method."""

from collections.abc import Callable
from itertools import groupby

from audit.learners.steps import Steps, map_nested


def map_members(steps: Steps, change: Callable[[str, Steps], Steps]) -> Steps:
    """`change` gets each member's name and steps. It looks after any members of that member."""

    def visit(level: Steps) -> Steps:
        changed: Steps = ()
        for member, group in groupby(level, key=lambda step: step.member):
            run = tuple(group)
            changed += change(member, run) if member else map_members(run, change)
        return changed

    return tuple(map_nested(step, visit) for step in steps)
