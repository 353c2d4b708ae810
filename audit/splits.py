"""Splitters that keep a patient's rows together. They yield row indices and nothing else."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

Ints: TypeAlias = NDArray[np.integer[Any]]


def derive_seed(*parts: object) -> int:
    """A seed that depends on what a draw is for, never on when or where it is made."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:4]) >> 1


@dataclass(frozen=True, eq=False)
class Split:
    train: Ints
    test: Ints
    seed: int
    """For whatever is fitted on this split."""

    @cached_property
    def digest(self) -> str:
        rows = np.concatenate([self.train, [-1], self.test, [self.seed]], dtype=np.int64)
        return hashlib.sha256(rows.data).hexdigest()


def assign_folds(strata: Ints, patient: Ints, folds: int, seed: int) -> Ints:
    """Each row's fold: stratified, as even as whole patients allow."""
    _, patient, sizes = np.unique(patient, return_inverse=True, return_counts=True)
    if len(sizes) < folds:
        raise ValueError(f"{len(sizes)} patients can't fill {folds} folds. Use fewer folds.")
    # A patient with rows in several strata counts in the rarest, which is the one to spread.
    rarest_last = np.argsort(-np.bincount(strata)[strata], kind="stable")
    stratum = np.empty(len(sizes), dtype=np.int64)
    stratum[patient[rarest_last]] = strata[rarest_last]
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    order = shuffled[np.argsort(stratum[shuffled], kind="stable")]
    fold = np.empty(len(sizes), dtype=np.int64)
    if sizes.max() == 1:
        fold[order] = np.arange(len(order)) % folds
    else:
        fold[order] = _deal(stratum[order].tolist(), sizes[order].tolist(), folds)
    return fold[patient]


def _deal(strata: list[int], sizes: list[int], folds: int) -> list[int]:
    """Give each patient to the fold with the fewest rows of that stratum, then of all."""
    load = {stratum: [0] * folds for stratum in strata}
    total, dealt = [0] * folds, []
    for stratum, size in zip(strata, sizes, strict=True):
        *_, fold = min(zip(load[stratum], total, range(folds), strict=True))
        load[stratum][fold] += size
        total[fold] += size
        dealt.append(fold)
    return dealt


def k_fold(strata: Ints, patient: Ints, folds: int, seed: int) -> list[Split]:
    fold = assign_folds(strata, patient, folds, seed)
    return [
        Split(np.flatnonzero(fold != k), np.flatnonzero(fold == k), derive_seed(seed, k))
        for k in range(folds)
    ]


def shuffle_patients(rows: Ints, patient: Ints, seed: int) -> Ints:
    """`rows` in a random order in which each patient's rows are adjacent."""
    place = np.random.default_rng(seed).permutation(int(patient.max()) + 1)
    return rows[np.argsort(place[patient[rows]], kind="stable")]


def whole_patients(rows: Ints, patient: Ints, size: int) -> Ints:
    """The first `size` of these shuffled rows, and the rest of the last patient's."""
    if size >= len(rows):
        return rows
    return rows[: np.flatnonzero(patient[rows] == patient[rows[size - 1]])[-1] + 1]


def holdout(patient: Ints, test_rows: int, seed: int) -> Split:
    """A plain random holdout. Unstratified, since that gives a paper the wider chance range."""
    rows = shuffle_patients(np.arange(len(patient)), patient, seed)
    test = whole_patients(rows, patient, test_rows)
    return Split(np.sort(rows[len(test) :]), test, derive_seed(seed, 0))


def leave_one_out(patient: Ints, seed: int) -> list[Split]:
    return [
        Split(np.flatnonzero(patient != one), np.flatnonzero(patient == one), seed)
        for one in np.unique(patient)
    ]


def as_given(is_test: NDArray[np.bool_], patient: Ints, seed: int, parts: int = 5) -> list[Split]:
    """A stated split, made leak-free without changing its test set.

    Test patients who are in the training rows too are predicted in `parts` batches, each by a
    model that was trained without that batch.
    """
    train, test = np.flatnonzero(~is_test), np.flatnonzero(is_test)
    shared = np.intersect1d(patient[train], patient[test])
    if not len(shared):
        return [Split(train, test, seed)]
    batch = np.zeros(int(patient.max()) + 1, dtype=np.int64)
    batch[np.random.default_rng(seed).permutation(shared)] = np.arange(len(shared)) % parts
    tests = [test[batch[patient[test]] == k] for k in range(min(parts, len(shared)))]
    return [Split(train[~np.isin(patient[train], patient[t])], t, seed) for t in tests]


@dataclass(frozen=True, eq=False)
class _Fitting:
    X: NDArray[Any]
    y: Ints
    patient: Ints | None


_fitting: ContextVar[_Fitting] = ContextVar("fitting")


@contextmanager
def patients_are(patient: Ints | None, X: NDArray[Any], y: Ints) -> Iterator[None]:
    """Tell the inner splitters whose rows a step is being fitted on (None: no longer known).

    Passing `groups` would not do: stacking, calibration and others never hand it to their `cv`.
    """
    token = _fitting.set(_Fitting(X, y, patient))
    try:
        yield
    finally:
        _fitting.reset(token)


def patients_of(X: NDArray[Any], y: Ints) -> Ints | None:
    """Recognise the rows being fitted, or some of them. None if they can't be recognised."""
    known = _fitting.get(None)
    if known is None:
        return np.arange(len(y))
    if known.patient is None or np.array_equal(y, known.y):
        return known.patient
    owners, owner = np.unique(known.patient, return_inverse=True)
    if len(owners) == len(owner):
        return np.arange(len(y))
    X = np.asarray(X, dtype=float)
    if X.shape[1] != known.X.shape[1]:
        return None
    seen: dict[bytes, int] = {}
    first = [seen.setdefault(r.tobytes(), int(o)) for r, o in zip(known.X, owner, strict=True)]
    found = [seen.get(row.tobytes(), -1) for row in X]
    if -1 in found:
        return None
    # Patients who share an equal row can't be told apart, so they stay together.
    links = coo_array((np.ones(len(owner)), (owner, first)), shape=(len(owners),) * 2)
    return np.asarray(connected_components(links, directed=False)[1][found])


@dataclass(frozen=True)
class PatientKFold:
    """The `cv` that every step gets. See `patients_are`."""

    n_splits: int
    seed: int

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits

    def split(self, X: Any, y: Any, groups: Any = None) -> Iterator[tuple[Ints, Ints]]:
        patient = patients_of(X, y)
        if patient is None:
            raise ValueError(
                "A step that cross-validates is nested in one that changes both its rows and its "
                "columns, so patients can't be kept together. Make it a step of its own."
            )
        strata = np.unique(y, return_inverse=True)[1]
        return ((s.train, s.test) for s in k_fold(strata, patient, self.n_splits, self.seed))
