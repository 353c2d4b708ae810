"""The part of a table that a fit can depend on."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from audit.data.table import Table
from audit.stats.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Rows:
    X: Floats
    y: Ints
    patient: Ints
    n_classes: int
    columns: tuple[str, ...]
    categorical: tuple[int, ...]

    @classmethod
    def of(cls, table: Table, ordinal: frozenset[str]) -> "Rows":
        encoded = table.levels.keys() - ordinal
        categorical = tuple(i for i, name in enumerate(table.columns) if name in encoded)
        return cls(table.X, table.y, table.patient, len(table.classes), table.columns, categorical)

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(repr((self.n_classes, self.columns, self.categorical)).encode())
        digest.update(np.ascontiguousarray(self.X, dtype=np.float64).data)
        digest.update(np.concatenate([self.y, self.patient], dtype=np.int64).data)
        return digest.hexdigest()
