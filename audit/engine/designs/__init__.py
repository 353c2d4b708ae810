"""A paper's protocol on a table."""

from dataclasses import replace

import numpy as np

from audit.data.table import Table
from audit.engine.designs.as_stated import Given, KFold, LeaveOneOut
from audit.engine.designs.base import Design, Fold, Run, answers
from audit.engine.designs.holdout import Holdout
from audit.errors import InputError
from audit.model.data import Protocol

__all__ = ["Design", "Fold", "Holdout", "LeaveOneOut", "Run", "answers", "design_of"]


def design_of(table: Table, protocol: Protocol, folds: int, seed: int) -> Design:
    if protocol.split == "fixed":
        train, rows = protocol.train_rows or 0, len(table.y)
        end = train + protocol.test_sizes(rows)[0]
        if end > rows:
            raise InputError(f"The data has {rows} rows, too few for this split.", "test_rows")
        table = replace(table, external=np.arange(rows) >= train).take(np.arange(end))
    kinds: dict[str, type[Design]] = {
        "holdout": Holdout,
        "unstated": Holdout,
        "kfold": KFold,
        "leave_one_out": LeaveOneOut,
        "fixed": Given,
        "external": Given,
    }
    design = kinds[protocol.split](table, protocol, folds, seed)
    design.check()
    return design
