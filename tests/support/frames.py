"""A table as the audit reads it, in a form that tests can compare and alter."""

import numpy as np
import pandas as pd

from audit.data.files import read_bytes
from audit.data.reading import parse
from audit.errors import InputError


def read_table(path):
    """Floats for numbers, text for labels and NaN for missing."""

    def cells(column):
        if column.doubt:
            raise InputError(column.doubt)
        if not column.levels:
            return column.values
        labels = np.array([*column.levels, np.nan], dtype=object)
        return labels[np.nan_to_num(column.values, nan=-1).astype(int)]

    columns = parse(read_bytes(path), str(path)).columns
    return pd.DataFrame({column.name: cells(column) for column in columns}, copy=True)
