"""ADMM."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

RELAXATION = 1.8
RHO = 10.0
STEPS = 12


def approximate(values, vectors, covariances, penalties, start, rho, steps):
    basis = vectors * np.sqrt(values / (values + rho)).astype(np.float32)[:, None]
    factors = [basis.T, basis] if 2 * len(basis) < basis.shape[1] else [basis.T @ basis]
    pull = (covariances / rho).astype(np.float32)
    thresholds = (penalties / rho).astype(np.float32)
    state = np.zeros_like(pull)
    z = np.zeros_like(pull)
    point = pull.copy()
    for _ in range(steps):
        _step(np.linalg.multi_dot([point, *factors]), pull, thresholds, state, z, point, np.float32(RELAXATION))
    return z


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract", "nsz", "nnan"})
def _step(explained, pull, thresholds, state, z, point, relaxation):
    for g in range(len(z)):
        for j in range(z.shape[1]):
            v = state[g, j] + relaxation * (point[g, j] - explained[g, j] - z[g, j])
            u = min(max(v, -thresholds[g, j]), thresholds[g, j])
            state[g, j] = v
            z[g, j] = v - u
            point[g, j] = v - u - u + pull[g, j]
