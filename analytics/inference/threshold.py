"""The score from which edges are published, found by comparison with control genes.

Let R(t) be the number of edges that score at least t, and E(t) the number expected if no gene were
regulated: the control genes' count plus one, scaled to the number of real genes. The threshold

    maximises  R(t) - EXCESS * E(t)

so it lies where real edges cease to be EXCESS times as frequent as the controls' at that score.
This adapts where a fixed false discovery rate would not: when true edges stand well clear of the
noise, the threshold falls in the gap, instead of spending its allowance on noise.
"""

import numpy as np

from .cholesky import Floats

EXCESS = 1.2
# Nothing is published unless some R(t) passes E(t) by so many standard errors: one may be lucky.
STANDARD_ERRORS = 4.0


def publication_threshold(
    scores: Floats, controls: list[Floats], genes_per_control: float
) -> float:
    """The lowest score to publish, infinite if there is none.

    `controls` has the scores of each kind of control; at each score the most prolific kind counts.
    """
    thresholds = np.sort(scores)[::-1]
    found = np.arange(1, len(thresholds) + 1)
    by_chance = [len(kind) - np.searchsorted(np.sort(kind), thresholds) for kind in controls]
    expected = genes_per_control * (1 + np.max(by_chance, axis=0))
    # Both counts are taken as Poisson.
    error = np.sqrt(expected * (1 + genes_per_control))
    gain = found - EXCESS * expected
    if not ((gain > 0) & (found > expected + STANDARD_ERRORS * error)).any():
        return np.inf
    return float(thresholds[gain.argmax()])
