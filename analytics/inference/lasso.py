"""The lasso of many genes on one set of features.

For each gene y, on centred, unscaled columns X:

    minimise |y - Xb|^2 / 2n + penalty * |b|_1

All genes share the Gram matrix G = X'X / n. A few steps of ADMM, which are matrix products over a
whole block of genes, find most of each gene's non-zero coefficients. An active-set method then
corrects that guess until the optimality conditions hold in float64.

Both work on columns of unit length, with the scales moved into a penalty for each coefficient. The
problem is the same, but their constants hold in any units, and a barred feature is simply one
with an infinite penalty.
"""

import numpy as np
from numpy.typing import NDArray

from . import active_set, admm
from .active_set import ConvergenceError
from .cholesky import Floats

__all__ = ["BLOCK_GENES", "CROSS_VALIDATION", "EXACT", "ConvergenceError", "Lasso"]

BLOCK_GENES = 512

# Values for `tolerance`. The second moves a gene's held-out R2 by under 1e-3 as a rule.
EXACT = 0.0
CROSS_VALIDATION = 3e-3


class Lasso:
    """Features (samples x features), prepared once. Threads may share it and call `fit` at once."""

    def __init__(self, x: NDArray) -> None:
        self._x, self._scales = _standardise(x)
        self._gram = self._x.T @ self._x
        self._spectrum = admm.Spectrum.of(self._x, self._gram)

    def fit(
        self,
        y: NDArray,
        penalty: float,
        *,
        excluded: NDArray[np.integer] | None = None,
        start: NDArray | None = None,
        tolerance: float = EXACT,
    ) -> Floats:
        """Coefficients, genes x features with exact zeros, for `y`, samples x genes.

        `excluded[g]` is a feature that gene g may not use, or -1. `start` is an earlier result to
        begin from. A gene with hundreds of coefficients, which are slow to make exact, keeps its
        ADMM solution if that has a residual below `tolerance`.

        Where collinear features leave several optima, this returns one of them.
        """
        if not 0 < penalty < np.inf:
            raise ValueError(f"the penalty must be positive and finite, not {penalty}")
        y, y_scales = _standardise(y)
        covariances = y.T @ self._x
        if covariances.size == 0:
            return covariances
        penalties = penalty / np.outer(y_scales, self._scales)
        if excluded is not None:
            genes = np.flatnonzero(excluded >= 0)
            penalties[genes, excluded[genes]] = np.inf
        units = y_scales[:, None] / self._scales
        start = None if start is None else start / units

        b, residuals = admm.approximate(self._spectrum, covariances, penalties, start)
        rough = ~(residuals < tolerance)
        rank = len(self._spectrum.values)
        b[rough] = active_set.solve(
            self._gram, rank, covariances[rough], penalties[rough], b[rough]
        )
        return b * units


def _standardise(columns: NDArray) -> tuple[Floats, Floats]:
    """Centred columns of unit length, and their standard deviations (1 for a constant column)."""
    if not np.isfinite(columns).all():
        raise ValueError("the lasso cannot use missing or infinite values")
    # Subtracting a sample first makes a constant column exactly zero; its mean alone may not.
    centred = np.subtract(columns, columns[0], dtype=np.float64)
    centred -= centred.mean(axis=0)
    scales = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(centred))
    scales[scales == 0] = 1.0
    centred /= scales * np.sqrt(len(centred))
    return centred, scales
