import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.linear_model import Lasso as SlowLasso

from regulome.analytics.inference import active_set, admm, cholesky
from regulome.analytics.inference.lasso import CROSS_VALIDATION, ConvergenceError, Lasso

GRID = 5.0 ** np.arange(1, -7, -1)


def expression(samples, features, genes=6, seed=0):
    """Correlated features and targets of unequal spread, around a mean of 5."""
    rng = np.random.default_rng(seed)
    columns = features + genes
    factors = rng.normal(size=(samples, 20)) / np.arange(1, 21)
    values = factors @ rng.normal(size=(20, columns)) + 0.4 * rng.normal(size=(samples, columns))
    values = 5 + values * rng.lognormal(0, 0.5, columns)
    return values[:, :features], values[:, features:]


def assert_optimal(x, y, penalty, b, excluded=None):
    """The Karush-Kuhn-Tucker conditions, from the residuals and not the Gram matrix."""
    x, y = x - x.mean(axis=0), y - y.mean(axis=0)
    gradient = (y - x @ b.T).T @ x / len(x)
    if excluded is not None:
        genes = np.flatnonzero(excluded >= 0)
        assert not b[genes, excluded[genes]].any()
        gradient[genes, excluded[genes]] = 0
    violation = np.where(
        b == 0, np.abs(gradient) - penalty, np.abs(gradient - penalty * np.sign(b))
    )
    assert violation.max() <= 1e-6 * penalty + 1e-11 * x.std(axis=0).max() * y.std(axis=0).max()


@pytest.mark.parametrize(("samples", "features"), [(200, 60), (60, 60), (30, 150)])
@pytest.mark.parametrize("penalty", [0.2, 0.008])
def test_matches_scikit_learn(samples, features, penalty):
    x, y = expression(samples, features)
    expected = SlowLasso(alpha=penalty, tol=1e-13, max_iter=1_000_000).fit(x, y).coef_
    b = Lasso(x).fit(y, penalty)
    np.testing.assert_allclose(b, expected, atol=1e-6)
    np.testing.assert_array_equal(b == 0, expected == 0)


def test_excluding_a_feature_is_deleting_its_column():
    x, _ = expression(80, 30)
    b = Lasso(x).fit(x[:, :3], 0.008, excluded=np.array([0, 1, -1]))
    for gene in (0, 1):
        without = Lasso(np.delete(x, gene, axis=1)).fit(x[:, [gene]], 0.008)[0]
        np.testing.assert_allclose(b[gene], np.insert(without, gene, 0), atol=1e-7)
    assert b[2, 2] > 0.9


def walk_grid(x, y):
    """Fit the targets and the first features down the whole grid, warm and cold."""
    own = np.arange(min(3, x.shape[1]))
    y, excluded = np.hstack([x[:, own], y]), np.r_[own, np.full(y.shape[1], -1)]
    lasso, b = Lasso(x), None
    for penalty in GRID:
        b = lasso.fit(y, penalty, excluded=excluded, start=b)
        assert_optimal(x, y, penalty, b, excluded)
        assert_optimal(x, y, penalty, lasso.fit(y, penalty, excluded=excluded), excluded)
    return b


@pytest.mark.parametrize(
    ("samples", "features"), [(2, 40), (10, 1400), (100, 1400), (50, 1), (50, 2), (3, 5), (41, 40)]
)
def test_any_shape(samples, features):
    walk_grid(*expression(samples, features))


@pytest.mark.parametrize("samples", [15, 120])
@pytest.mark.parametrize("scale", [1e-3, 0.1, 1e3, 1e6])
def test_any_scale(samples, scale):
    x, y = expression(samples, 60)
    walk_grid(x * scale, y * scale)


@pytest.mark.parametrize("samples", [12, 100])
@pytest.mark.parametrize("jitter", [0, 1e-12, 1e-7, 1e-5])
def test_duplicated_and_collinear_features(samples, jitter):
    x, y = expression(samples, 20)
    x = np.hstack([x, x, -x, 2 * x[:, :5], (x[:, :10] + x[:, 10:]) / 2])
    walk_grid(x + jitter * np.random.default_rng(1).normal(size=x.shape), y)


def test_constant_features_and_targets_get_zeros():
    x, y = expression(30, 12)
    x[:, 4], x[:, 5], y[:, -1] = 0.1, 0.0, 0.7
    b = walk_grid(x, y)
    assert not b[:, 4:6].any()
    assert not b[-1].any()


@pytest.mark.parametrize("samples", [1, 9])
def test_nothing_varies(samples):
    assert not Lasso(np.ones((samples, 3))).fit(expression(samples, 3)[1], 0.008).any()


def test_no_genes():
    x, y = expression(10, 4)
    assert Lasso(x).fit(y[:, :0], 0.008).shape == (0, 4)


def test_a_bad_start_changes_nothing():
    x, y = expression(40, 60)
    excluded = np.arange(6)
    start = 100 * np.random.default_rng(1).normal(size=(6, 60))
    lasso = Lasso(x)
    np.testing.assert_allclose(
        lasso.fit(y, 0.008, excluded=excluded, start=start),
        lasso.fit(y, 0.008, excluded=excluded),
        atol=1e-6,
    )


def test_cross_validation_setting_keeps_held_out_r2():
    x, y = expression(900, 500, genes=12)
    lasso, train, held_out = Lasso(x[:700]), slice(700), slice(700, None)

    def r2(b):
        predicted = (x[held_out] - x[train].mean(axis=0)) @ b.T + y[train].mean(axis=0)
        return 1 - ((y[held_out] - predicted) ** 2).mean(axis=0) / y[held_out].var(axis=0)

    exact = lasso.fit(y[train], GRID[-2])
    cheap = lasso.fit(y[train], GRID[-2], tolerance=CROSS_VALIDATION)
    assert np.count_nonzero(exact, axis=1).max() > admm.DENSE
    assert not np.array_equal(cheap, exact)
    assert_optimal(x[train], y[train], GRID[-2], exact)
    np.testing.assert_allclose(r2(cheap), r2(exact), atol=1e-3)


def test_threads_and_pickled_copies_agree_exactly_and_leave_inputs_alone():
    x, y = (values.astype(np.float32) for values in expression(60, 80))
    x.flags.writeable = y.flags.writeable = False
    lasso = Lasso(x)
    expected = lasso.fit(y, 0.008)
    solvers = [lasso, lasso, lasso, pickle.loads(pickle.dumps(lasso))]
    with ThreadPoolExecutor(4) as pool:
        for b in pool.map(lambda solver: solver.fit(y, 0.008), solvers):
            np.testing.assert_array_equal(b, expected)


@pytest.mark.parametrize("penalty", [0, -1, np.nan, np.inf])
def test_refuses_a_bad_penalty(penalty):
    x, y = expression(10, 4)
    with pytest.raises(ValueError, match="penalty"):
        Lasso(x).fit(y, penalty)


def test_refuses_missing_values():
    x, y = expression(10, 4)
    y[3, 1] = np.nan
    with pytest.raises(ValueError, match="missing"):
        Lasso(x).fit(y, 0.008)


def test_running_out_of_rounds_is_an_error(monkeypatch):
    monkeypatch.setattr(active_set, "MAX_ROUNDS", 1)
    x, y = expression(40, 60)
    with pytest.raises(ConvergenceError):
        Lasso(x).fit(y, 0.008)


def test_updated_factor_matches_a_fresh_one():
    x, _ = expression(50, 12)
    gram, factor, active = np.corrcoef(x.T), np.empty((12, 12)), np.arange(12)
    cholesky.factorise(factor, gram, active, 9)
    cholesky.append(factor, gram, active, 9, 11)
    cholesky.remove(factor, active, 10, 2, np.zeros(10))
    kept = [0, 1, 3, 4, 5, 6, 7, 8, 11]
    assert active[:9].tolist() == kept
    expected = np.linalg.cholesky(gram[np.ix_(kept, kept)]).T
    np.testing.assert_allclose(np.triu(factor[:9, :9]), expected, atol=1e-9)
