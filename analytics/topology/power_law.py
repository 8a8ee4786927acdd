"""Fit P(k) = k^-a / zeta(a, k_min) to the tail of a degree distribution (Clauset et al. 2009).

For each k_min the exponent a has the greatest likelihood. The k_min chosen is the one whose fit is
closest to the data by the Kolmogorov-Smirnov distance. A fit always exists, so it does not show
that the degrees follow a power law: look at the distance, and at how much of the data is the tail.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import zeta

MIN_TAIL = 30
MAX_CANDIDATES = 100
EXPONENTS = np.arange(1.01, 12, 0.01)


@dataclass(frozen=True)
class PowerLaw:
    exponent: float
    smallest_degree: int
    tail_nodes: int
    ks_distance: float


def fit_power_law(degrees: NDArray[np.integer]) -> PowerLaw | None:
    """None where there are too few nodes, or too few different degrees."""
    values, counts = np.unique(degrees[degrees > 0], return_counts=True)
    tails = counts[::-1].cumsum()[::-1]
    candidates = np.flatnonzero(tails[:-2] >= MIN_TAIL)
    step = -(-len(candidates) // MAX_CANDIDATES) or 1
    fits = [_fit_tail(values[first:], counts[first:]) for first in candidates[::step]]
    return min(fits, key=lambda fit: fit.ks_distance, default=None)


def _fit_tail(values: NDArray, counts: NDArray) -> PowerLaw:
    smallest, nodes = int(values[0]), int(counts.sum())
    likelihood = -nodes * np.log(zeta(EXPONENTS, smallest)) - EXPONENTS * (counts @ np.log(values))
    exponent = round(float(EXPONENTS[likelihood.argmax()]), 2)
    at_least = counts[::-1].cumsum()[::-1] / nodes
    # The largest gap lies just before or just after a degree that occurs.
    observed = np.array([at_least, at_least - counts / nodes])
    fitted = zeta(exponent, np.array([values, values + 1])) / zeta(exponent, smallest)
    return PowerLaw(exponent, smallest, nodes, float(np.abs(observed - fitted).max()))
