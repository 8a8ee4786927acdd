"""A Cholesky factor G_SS = U'U that follows a changing set S of features.

`factor[:size, :size]` holds U, upper triangular, and `active[:size]` lists S in the same order.

numba's cache only notices edits to a kernel's own file. After changing this one, touch
active_set.py, whose compiled code includes these kernels.
"""

import numpy as np

# numba calls SciPy's LAPACK but loads it late, after a caller has limited the BLAS threads.
import scipy.linalg  # noqa: F401
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

# Added to G's unit diagonal, so that collinear features still have a factor.
DAMPING = 1e-11

# Sums may be reordered, for SIMD. Full fastmath would assume away infinite penalties.
kernel = njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})


@kernel
def factorise(factor: Floats, gram: Floats, active: Indices, size: int) -> None:
    """Compute U from scratch."""
    block = np.zeros((size, size))
    for i in range(size):
        for j in _span(0, i + 1):  # LAPACK reads only the lower triangle
            block[i, j] = gram[active[i], active[j]]
        block[i, i] += DAMPING
    lower = np.linalg.cholesky(block)
    for i in range(size):
        for j in _span(i, size):
            factor[i, j] = lower[j, i]


@kernel
def append(factor: Floats, gram: Floats, active: Indices, size: int, feature: int) -> None:
    """Add a feature as the last column."""
    column = np.empty(size)
    for i in range(size):
        column[i] = gram[feature, active[i]]
    solve_lower(factor, size, column)
    unexplained = gram[feature, feature]
    for i in range(size):
        factor[i, size] = column[i]
        unexplained -= column[i] ** 2
    factor[size, size] = np.sqrt(max(unexplained, 0.0) + DAMPING)
    active[size] = feature


@kernel
def remove(factor: Floats, active: Indices, size: int, position: int, half_solved: Floats) -> None:
    """Delete a feature's column and make U triangular again by Givens rotations.

    `half_solved`, a result of `solve_lower`, is rotated too, which saves solving for it again.
    """
    for i in range(size):
        row = factor[i, max(position, i - 1) : size]
        for j in range(len(row) - 1):
            row[j] = row[j + 1]
    for i in range(position, size - 1):
        active[i] = active[i + 1]
        upper, lower = factor[i, i : size - 1], factor[i + 1, i : size - 1]
        norm = np.sqrt(upper[0] ** 2 + lower[0] ** 2)
        cos, sin = upper[0] / norm, lower[0] / norm
        for j in range(len(upper)):
            upper[j], lower[j] = cos * upper[j] + sin * lower[j], cos * lower[j] - sin * upper[j]
        here, below = half_solved[i], half_solved[i + 1]
        half_solved[i], half_solved[i + 1] = cos * here + sin * below, cos * below - sin * here


@kernel
def solve_lower(factor: Floats, size: int, vector: Floats) -> None:
    """Replace `vector` by the solution w of U'w = vector, four unknowns at a time."""
    rows = np.arange(size)
    for first in range(0, size, 4):
        last = min(first + 4, size)
        for i in _span(first, last):
            for k in _span(first, i):
                vector[i] -= vector[k] * factor[k, i]
            vector[i] /= factor[i, i]
        subtract_rows(vector, vector, factor, rows[first:last], last, size)


@kernel
def solve_upper(factor: Floats, size: int, vector: Floats, solution: Floats) -> None:
    """Solve U solution = vector."""
    for i in range(size - 1, -1, -1):
        known = 0.0
        for j in _span(i + 1, size):
            known += factor[i, j] * solution[j]
        solution[i] = (vector[i] - known) / factor[i, i]


@njit(inline="always")
def subtract_rows(
    target: Floats, weights: Floats, matrix: Floats, rows: Indices, start: int, stop: int
) -> None:
    """target[start:stop] -= weights[rows] @ matrix[rows, start:stop], without copies."""
    # Four rows a pass, since loading and storing `target` costs more than the arithmetic.
    in_fours = len(rows) // 4 * 4
    for k in range(0, in_fours, 4):
        a, b, c, d = rows[k], rows[k + 1], rows[k + 2], rows[k + 3]
        wa, wb, wc, wd = weights[a], weights[b], weights[c], weights[d]
        for j in _span(start, stop):
            target[j] -= (
                wa * matrix[a, j] + wb * matrix[b, j] + wc * matrix[c, j] + wd * matrix[d, j]
            )
    for k in range(in_fours, len(rows)):
        row, weight = rows[k], weights[rows[k]]
        for j in _span(start, stop):
            target[j] -= weight * matrix[row, j]


@njit(inline="always")
def _span(start: int, stop: int) -> range:
    """An unsigned range: numba tests signed indices for wrap-around, which prevents SIMD."""
    return range(np.uint64(start), np.uint64(stop))
