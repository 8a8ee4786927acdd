"""The exact lasso solution from a guess at it, by an active-set method.

Once the non-zero coefficients S and their signs s are known, the lasso is the linear system

    G_SS b_S = c_S - penalty_S * s

and b is optimal when no other feature has |c_j - G_j b| > penalty_j (the Karush-Kuhn-Tucker
conditions). Each round admits features that break this and walks towards the system's solution,
dropping any coefficient that reaches zero on the way, so the objective only falls (Osborne,
Presnell and Turlach 2000).

The factor of G_SS is damped but the gradient is not, so the answer is unbiased. Among collinear
features the step becomes a long one along their null direction, and one of them drops out.
"""

import numpy as np

from . import cholesky
from .cholesky import Floats, Indices, kernel

# The conditions must hold to this share of the penalty, plus the gradient's own rounding error,
# which is per unit of 1 + |b|_1.
SLACK = 1e-7
ROUNDING = 1e-14
# More than one, because a round's gradient costs as much as several updates of the factor.
ADMITTED_PER_ROUND = 16
MAX_ROUNDS = 10_000


class ConvergenceError(RuntimeError):
    """The lasso did not reach its optimality conditions."""


def solve(gram: Floats, rank: int, covariances: Floats, penalties: Floats, guess: Floats) -> Floats:
    """Optimal coefficients. `covariances` (c), `penalties` and `guess` are genes x features."""
    coefficients = np.zeros(guess.shape)
    factor = np.empty(gram.shape)
    for b, c, penalty, guessed in zip(coefficients, covariances, penalties, guess, strict=True):
        support = np.flatnonzero(guessed)
        # Largest first: those likely to leave are then last in the factor, where leaving is cheap.
        support = support[np.argsort(-np.abs(guessed[support]))[:rank]]
        b[support] = guessed[support]
        if not _solve_gene(gram, c, penalty, b, support, factor, MAX_ROUNDS):
            raise ConvergenceError(f"the lasso was not optimal after {MAX_ROUNDS:,} rounds")
    return coefficients


@kernel
def _solve_gene(
    gram: Floats,
    covariance: Floats,
    penalty: Floats,
    b: Floats,
    support: Indices,
    factor: Floats,
    max_rounds: int,
) -> bool:
    """Move `b` to the optimum; False if the rounds run out."""
    signs, violations = np.sign(b), np.empty(len(b))
    active, size = np.empty(len(b), np.intp), len(support)
    for i, j in enumerate(support):
        active[i] = j
    cholesky.factorise(factor, gram, active, size)

    for rounds_done in range(max_rounds):
        gradient = covariance.copy()
        cholesky.subtract_rows(gradient, b, gram, active[:size], 0, len(b))
        if _is_optimal(gradient, penalty, b, signs, active[:size], violations):
            return True
        # Until b is optimal on S, the gradient says little about which features should join.
        if rounds_done:
            for _ in range(ADMITTED_PER_ROUND):
                j = _worst(violations)
                if j < 0:
                    break
                violations[j], signs[j] = 0.0, np.sign(gradient[j])
                cholesky.append(factor, gram, active, size, j)
                size += 1
        size = _descend(factor, active, size, gradient, penalty, signs, b)
    return False


@kernel
def _is_optimal(
    gradient: Floats, penalty: Floats, b: Floats, signs: Floats, active: Indices, violations: Floats
) -> bool:
    """Test the conditions, leaving `violations` positive for the features that should join S."""
    noise = ROUNDING
    for j in active:
        noise += ROUNDING * abs(b[j])
    for j in range(len(b)):
        violations[j] = abs(gradient[j]) - (1 + SLACK) * penalty[j] - noise
    stationary = True
    for j in active:
        violations[j] = 0.0
        if not abs(gradient[j] - signs[j] * penalty[j]) <= SLACK * penalty[j] + noise:
            stationary = False
    return stationary and _worst(violations) < 0


@kernel
def _worst(violations: Floats) -> int:
    """The index of the largest positive value, or -1."""
    worst, largest = -1, 0.0
    for j in range(len(violations)):
        if violations[j] > largest:
            worst, largest = j, violations[j]
    return worst


@kernel
def _descend(
    factor: Floats,
    active: Indices,
    size: int,
    gradient: Floats,
    penalty: Floats,
    signs: Floats,
    b: Floats,
) -> int:
    """Walk to the optimum on S, dropping coefficients that reach zero; return the new size."""
    remaining, step = np.empty(size), np.empty(size)
    for i, j in enumerate(active[:size]):
        remaining[i] = gradient[j] - signs[j] * penalty[j]
    cholesky.solve_lower(factor, size, remaining)
    while True:
        cholesky.solve_upper(factor, size, remaining, step)
        length, blocking = 1.0, -1
        for i, j in enumerate(active[:size]):
            if signs[j] * step[i] < 0 and abs(b[j]) <= length * abs(step[i]):
                length, blocking = abs(b[j] / step[i]), i
        for i, j in enumerate(active[:size]):
            b[j] += length * step[i]
            remaining[i] *= 1 - length
        if blocking < 0:
            return size
        b[active[blocking]] = 0.0
        cholesky.remove(factor, active, size, blocking, remaining)
        size -= 1
