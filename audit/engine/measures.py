"""Recompute a paper's table of importances, ranks or VIFs on one split's training rows."""

from dataclasses import dataclass

import numpy as np
from sklearn.feature_selection import mutual_info_classif
from sklearn.impute import SimpleImputer
from sklearn.metrics import mutual_info_score

from audit.engine.fitting import Fitter
from audit.engine.jobs import Job
from audit.engine.outcome import Facts, Outcome
from audit.methods.selection import variance_inflation
from audit.stats.arrays import Floats

_ATTRIBUTES = {"rank": ("ranking_",), "importance": ("feature_importances_", "coef_")}
_LARGEST = 1e12
"""Stands for the infinite VIF of a column that the others determine."""


@dataclass(frozen=True, eq=False)
class Measure(Job):
    of: str
    listed: tuple[str, ...]
    """The columns in the paper's table."""

    def details(self) -> object:
        return self.of, self.listed

    def run(self, fitter: Fitter) -> Outcome:
        if self.of in _ATTRIBUTES:
            return self._from_a_step(fitter, _ATTRIBUTES[self.of])
        train, columns = self.split.train, self.rows.columns
        imputer = SimpleImputer(strategy="median", keep_empty_features=True)
        X, y = imputer.fit_transform(self.rows.X[train]), self.rows.y[train]
        if self.of == "vif":
            return Outcome(Facts(tables=_vifs(X, columns, self.listed)))
        # Both are in common use under the name, and they can rank features differently.
        codes = [np.unique(column, return_inverse=True)[1] for column in X.T]
        tables = {
            "nearest neighbours": mutual_info_classif(X, y, random_state=self.split.seed),
            "counts of values": np.array([mutual_info_score(code, y) for code in codes]),
        }
        return Outcome(Facts(tables={k: _by_column(columns, v) for k, v in tables.items()}))

    def _from_a_step(self, fitter: Fitter, attributes: tuple[str, ...]) -> Outcome:
        method = self.method
        for end in range(1, len(method) + 1):
            if end == len(method):
                stage = fitter.fit(self.split, method)
            else:
                stage = fitter.through(self.split, method, end)
            columns = fitter.through(self.split, method, end - 1).columns
            found = [getattr(stage.step, name) for name in attributes if hasattr(stage.step, name)]
            if columns and found:
                values = np.abs(np.atleast_2d(found[0])).mean(axis=0)
                table = _by_column(columns, values, best_of_levels=self.of == "rank")
                name = method[end - 1].name
                return Outcome(Facts(forests=stage.facts.forests, tables={name: table}))
        raise ValueError(f"No step of the method has {attributes[0]} for the data's own columns.")


def _vifs(
    X: Floats, columns: tuple[str, ...], listed: tuple[str, ...]
) -> dict[str, dict[str, float]]:
    """A VIF depends on which other columns are there, and papers seldom say."""
    among = {"": columns} if len(columns) < len(X) else {}
    if set(listed) != set(columns) or not among:
        among[", among the listed columns"] = listed
    tables = {}
    for words, names in among.items():
        chosen = X[:, [columns.index(name) for name in names]]
        # statsmodels adds no intercept unless it is given one, so papers print both.
        tables[f"with an intercept{words}"] = _by_column(names, variance_inflation(chosen))
        tables[f"with no intercept{words}"] = _by_column(names, _uncentred(chosen))
    return tables


def _uncentred(X: Floats) -> Floats:
    # Adding the rows' mirror images makes every mean zero, and leaves the products as they were.
    return variance_inflation(np.vstack([X, -X]))


def _by_column(
    columns: tuple[str, ...], values: Floats, best_of_levels: bool = False
) -> dict[str, float]:
    """A category's indicators share its name: importances add up, and the best rank counts."""
    names, finite = np.array(columns), np.minimum(values, _LARGEST)
    combine = np.min if best_of_levels else np.sum
    return {name: float(combine(finite[names == name])) for name in columns}
