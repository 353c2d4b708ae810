from itertools import product

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ExpSineSquared, WhiteKernel
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import KFold, cross_val_score
from sklearn.utils.estimator_checks import check_estimator

from audit.methods.kernel_models import (
    GaussianProcessKernelRidge,
    PeriodicGaussianProcess,
    PeriodicKernelRidge,
    marginal_loss,
    periodic_kernel,
)


def wave(rows, columns=1, noise=0.3):
    """A noisy sine of the first column, with period 8."""
    rng = np.random.default_rng(0)
    X = rng.uniform(-6, 6, (rows, columns))
    return X, 5 + np.sin(2 * np.pi * X[:, 0] / 8) + rng.normal(0, noise, rows)


@pytest.mark.parametrize(
    "model",
    [
        PeriodicKernelRidge(),
        PeriodicGaussianProcess(n_restarts=0),
        GaussianProcessKernelRidge(n_restarts=0, cv=2),
    ],
    ids=repr,
)
def test_it_is_a_scikit_learn_regressor(model):
    check_estimator(model, on_skip=None)


@pytest.mark.parametrize("columns", [1, 3])
def test_the_kernel_is_the_product_of_scikit_learns_for_each_column(columns):
    X, _ = wave(20, columns)
    factors = [ExpSineSquared(0.7, 3)(x[:5, None], x[:, None]) for x in X.T]
    assert periodic_kernel(X[:5], X, 0.7, 3) == pytest.approx(np.prod(factors, axis=0))


def test_the_kernel_is_positive_definite_in_ten_dimensions_unlike_scikit_learns():
    X, _ = wave(150, 10)
    assert np.linalg.eigvalsh(periodic_kernel(X, X, 2, 3)).min() > 0
    assert np.linalg.eigvalsh(ExpSineSquared(2, 3)(X)).min() < -0.1


def test_ridge_matches_scikit_learn_in_one_dimension():
    X, y = wave(50)
    reference = KernelRidge(0.3, kernel=ExpSineSquared(0.7, 3)).fit(X, y - y.mean())
    model = PeriodicKernelRidge(0.7, 3, 0.3).fit(X, y)
    assert model.predict(X + 1) == pytest.approx(reference.predict(X + 1) + y.mean())


def test_the_loss_is_scikit_learns_likelihood_at_the_best_amplitude():
    X, y = wave(50)
    y -= y.mean()
    kernel = 1.0 * (ExpSineSquared(0.7, 3, "fixed", "fixed") + WhiteKernel(0.3, "fixed"))
    reference = GaussianProcessRegressor(kernel).fit(X, y).log_marginal_likelihood()
    assert marginal_loss(np.log([0.7, 3, 0.3]), X, y)[0] == pytest.approx(-reference)


def test_the_gradient_matches_finite_differences():
    X, y = wave(60, 4)
    point, y = np.log([1.3, 7, 0.4]), y - y.mean()
    numeric = approx_fprime(point, lambda at: marginal_loss(at, X, y)[0], 1e-7)
    assert marginal_loss(point, X, y)[1] == pytest.approx(numeric, rel=1e-4)


def test_the_process_learns_a_planted_period_and_extrapolates():
    model = PeriodicGaussianProcess(random_state=0).fit(*wave(300))
    assert model.periodicity_ == pytest.approx(8, abs=0.15)
    assert model.predict([[10], [14]]) == pytest.approx([6, 4], abs=0.15)


def test_restarts_escape_a_poor_start():
    stuck, freed = (
        PeriodicGaussianProcess(periodicity=1.5, n_restarts=n, random_state=0).fit(*wave(100))
        for n in (0, 20)
    )
    assert stuck.score(*wave(200)) < 0.3 < 0.75 < freed.score(*wave(200))


@pytest.mark.parametrize("noise", [0.003, 1.5], ids=["solved directly", "solved by iteration"])
def test_the_combination_picks_the_grid_point_with_the_least_validation_error(noise):
    X, y = wave(90, 2, noise)
    process = PeriodicGaussianProcess(random_state=0).fit(X, y)
    centre = [process.length_scale_, process.periodicity_, process.noise_]
    best = max(
        (PeriodicKernelRidge(*point) for point in product(*np.outer(centre, [0.5, 1, 2]))),
        key=lambda m: cross_val_score(m, X, y, cv=3, scoring="neg_mean_squared_error").mean(),
    )
    model = GaussianProcessKernelRidge(cv=3, random_state=0).fit(X, y)
    assert model.ridge_.get_params() == best.get_params()
    assert model.predict(X) == pytest.approx(best.fit(X, y).predict(X))


def test_the_splitter_gets_the_very_rows_that_fit_got():
    seen = []

    class Spy(KFold):
        def split(self, X, y):
            seen.append(X)
            return super().split(X, y)

    X, y = wave(30)
    X = X.astype(np.float32)
    GaussianProcessKernelRidge(cv=Spy(2), random_state=0).fit(X, y)
    assert [rows is X for rows in seen] == [True]


@pytest.mark.parametrize("kind", [PeriodicGaussianProcess, GaussianProcessKernelRidge])
def test_a_constant_target_is_predicted_as_it_is(kind):
    X, _ = wave(20)
    assert kind().fit(X, np.ones(20)).predict(X + 1) == pytest.approx(1)
