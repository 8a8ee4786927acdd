"""The lasso of many genes on one set of features."""

import numpy as np
from numpy.typing import NDArray

from . import active_set, admm

BLOCK_GENES = 512
EXACT = 1e-7
CROSS_VALIDATION = 1e-2


class Lasso:
    def __init__(self, x: NDArray) -> None:
        self._x, self._scales = _standardise(x)
        self._gram = self._x.T @ self._x
        values, vectors = np.linalg.eigh(self._gram)
        kept = values > 1e-10
        self._values, self._vectors = values[kept], vectors.T[kept].astype(np.float32)

    def fit(
        self,
        y: NDArray,
        penalty: float,
        *,
        excluded: NDArray[np.integer] | None = None,
        start: NDArray | None = None,
        tolerance: float = EXACT,
    ) -> NDArray[np.float64]:
        y, scales = _standardise(y)
        covariances = y.T @ self._x
        penalties = penalty / np.outer(scales, self._scales)
        rho = float(np.clip(admm.RHO * np.median(penalties[:, ::16]), 1e-3, 10))
        if excluded is not None:
            genes = np.flatnonzero(excluded >= 0)
            penalties[genes, excluded[genes]] = np.inf
        guess = admm.approximate(
            self._values, self._vectors, covariances, penalties, start, rho, admm.STEPS
        )
        b = active_set.finish(
            self._gram, len(self._values), covariances, penalties, guess.astype(float), tolerance
        )
        return b * scales[:, None] / self._scales


def _standardise(columns: NDArray) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    centred = np.subtract(columns, columns[0], dtype=np.float64)
    centred -= centred.mean(axis=0)
    scales = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(centred))
    scales[scales == 0] = 1.0
    centred /= scales * np.sqrt(len(centred))
    return centred, scales
