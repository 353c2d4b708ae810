"""A limit on effort. It counts work, never time, so every machine gives the same answer."""

from dataclasses import dataclass


class OutOfWork(Exception):
    """The limit was reached before the question was settled."""


@dataclass
class Work:
    """What is left to spend. One unit is one box of matrices examined."""

    left: int = 6_000_000

    def spend(self, units: int) -> None:
        self.left -= units
        if self.left < 0:
            raise OutOfWork
