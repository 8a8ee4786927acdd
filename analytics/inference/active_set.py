"""The exact lasso solution from a guess at it, by an active-set method.

Once the non-zero coefficients S and their signs s are known, the lasso is the linear system

    G_SS b_S = c_S - penalty_S * s

and b is optimal when no other feature has |c_j - G_j b| > penalty_j (the Karush-Kuhn-Tucker
conditions). Each round admits features that break this and walks towards the system's solution,
dropping any coefficient that reaches zero on the way, so the objective only falls (Osborne,
Presnell and Turlach 2000). A Cholesky factor G_SS = U'U is updated as S changes.

Features and targets have unit variance here, which gives the constants their scale.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Added to the factor's diagonal, never to the gradient, so it does not bias the answer. With
# collinear features the step becomes a long one along their null direction, and one drops out.
DAMPING = 1e-11
# What float64 can resolve in a gradient, per unit of 1 + |b|_1.
ROUNDING = 1e-14
ADMITTED_PER_ROUND = 16
MAX_ROUNDS = 20_000

# Sums may be reordered, for SIMD. Full fastmath would assume away the infinite penalties.
kernel = njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})


class ConvergenceError(RuntimeError):
    """The lasso did not reach its optimality conditions."""


def finish(
    gram: Floats, rank: int, covariances: Floats, penalties: Floats, guess: Floats, tolerance: float
) -> Floats:
    """Coefficients whose optimality conditions hold to `tolerance` times each penalty.

    `covariances` (c), `penalties`, `guess` and the result are genes x features.
    """
    coefficients = np.zeros_like(guess)
    capacity = min(len(gram), rank + 2 * ADMITTED_PER_ROUND)
    factor = np.empty((capacity, capacity))
    for gene, guessed in enumerate(guess):
        support = np.flatnonzero(guessed)
        # Largest first: those likely to leave are then last in the factor, where leaving is cheap.
        support = support[np.argsort(-np.abs(guessed[support]))[:rank]]
        b = coefficients[gene]
        b[support] = guessed[support]
        if not _solve(gram, covariances[gene], penalties[gene], b, support, factor, tolerance):
            raise ConvergenceError(f"the lasso was not optimal after {MAX_ROUNDS:,} rounds")
    return coefficients


@kernel
def _solve(
    gram: Floats,
    covariance: Floats,
    penalty: Floats,
    b: Floats,
    support: NDArray[np.intp],
    factor: Floats,
    tolerance: float,
) -> bool:
    """Move one gene's `b` to the optimum; False if the rounds run out."""
    features = len(b)
    active = np.empty(features, np.intp)
    signs, gradient, excess = np.zeros(features), np.empty(features), np.empty(features)
    work = np.empty(features)
    size = 0
    for j in support:
        signs[j] = 1.0 if b[j] > 0 else -1.0
        size = _admit(gram, factor, active, size, j, work)

    for rounds in range(MAX_ROUNDS):
        _gradient(gram, covariance, b, active[:size], gradient)
        noise = ROUNDING
        for j in active[:size]:
            noise += ROUNDING * abs(b[j])
        for j in range(features):
            excess[j] = abs(gradient[j]) - (1 + tolerance) * penalty[j] - noise
        stationary = True
        for j in active[:size]:
            excess[j] = 0.0
            if not abs(gradient[j] - signs[j] * penalty[j]) <= tolerance * penalty[j] + noise:
                stationary = False

        # Away from the optimum on S, the gradient says little about who should join.
        if stationary or rounds:
            for _ in range(min(ADMITTED_PER_ROUND, len(factor) - size)):
                j = _worst(excess)
                if j < 0:
                    break
                excess[j] = 0.0
                signs[j] = 1.0 if gradient[j] > 0 else -1.0
                size = _admit(gram, factor, active, size, j, work)
                stationary = False
        if stationary and _worst(excess) < 0:
            return True

        for i, j in enumerate(active[:size]):
            work[i] = gradient[j] - signs[j] * penalty[j]
        size = _descend(factor, active, size, signs, b, work)
    return False


@kernel
def _worst(excess: Floats) -> int:
    worst, largest = -1, 0.0
    for j in range(len(excess)):
        if excess[j] > largest:
            worst, largest = j, excess[j]
    return worst


@kernel
def _gradient(
    gram: Floats, covariance: Floats, b: Floats, active: NDArray[np.intp], gradient: Floats
) -> None:
    """c - G b, from the active rows of G alone."""
    for j in range(len(b)):
        gradient[j] = covariance[j]
    for j in active:
        _subtract(gradient, b[j], gram[j])


@kernel
def _descend(
    factor: Floats, active: NDArray[np.intp], size: int, signs: Floats, b: Floats, residual: Floats
) -> int:
    """Walk to the optimum on S, dropping coefficients that reach zero; return the new size."""
    step = np.empty(size)
    _solve_lower(factor, size, residual)
    while True:
        _solve_upper(factor, size, residual, step)
        length, blocking = 1.0, -1
        for i, j in enumerate(active[:size]):
            if signs[j] * step[i] < 0 and abs(b[j]) <= length * abs(step[i]):
                length, blocking = abs(b[j] / step[i]), i
        for i, j in enumerate(active[:size]):
            b[j] += length * step[i]
            residual[i] *= 1 - length
        if blocking < 0:
            return size
        b[active[blocking]] = 0.0
        size = _drop(factor, active, size, blocking, residual)


@kernel
def _admit(
    gram: Floats, factor: Floats, active: NDArray[np.intp], size: int, feature: int, column: Floats
) -> int:
    for i in range(size):
        column[i] = gram[feature, active[i]]
    _solve_lower(factor, size, column)
    unexplained = gram[feature, feature]
    for i in range(size):
        factor[i, size] = column[i]
        unexplained -= column[i] ** 2
    factor[size, size] = np.sqrt(max(unexplained, 0.0) + DAMPING)
    active[size] = feature
    return size + 1


@kernel
def _drop(factor: Floats, active: NDArray[np.intp], size: int, position: int, rhs: Floats) -> int:
    for i in range(size):
        row = factor[i, max(position, i - 1) : size]
        for j in range(len(row) - 1):
            row[j] = row[j + 1]
    size -= 1
    for i in range(position, size):
        active[i] = active[i + 1]
        upper, lower = factor[i, i:size], factor[i + 1, i:size]
        norm = np.sqrt(upper[0] ** 2 + lower[0] ** 2)
        cos, sin = upper[0] / norm, lower[0] / norm
        for j in range(len(upper)):
            upper[j], lower[j] = cos * upper[j] + sin * lower[j], cos * lower[j] - sin * upper[j]
        rhs[i], rhs[i + 1] = cos * rhs[i] + sin * rhs[i + 1], cos * rhs[i + 1] - sin * rhs[i]
    return size


@kernel
def _solve_lower(factor: Floats, size: int, rhs: Floats) -> None:
    for i in range(size):
        rhs[i] /= factor[i, i]
        _subtract(rhs[i + 1 : size], rhs[i], factor[i, i + 1 : size])


@kernel
def _solve_upper(factor: Floats, size: int, rhs: Floats, solution: Floats) -> None:
    for i in range(size - 1, -1, -1):
        row, known = factor[i, i + 1 : size], solution[i + 1 : size]
        total = 0.0
        for j in range(len(row)):
            total += row[j] * known[j]
        solution[i] = (rhs[i] - total) / factor[i, i]


@kernel
def _subtract(target: Floats, weight: float, vector: Floats) -> None:
    for j in range(len(target)):
        target[j] -= weight * vector[j]
