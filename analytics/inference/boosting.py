"""Componentwise L2 boosting of many genes on one set of features (Bühlmann and Yu 2003).

Starting from b = 0 and the residual r = y, each step takes the feature j with the largest

    preference_j * |x_j'r| / |x_j|

and moves b_j by RATE * x_j'r / |x_j|², a part of the way to its least-squares value. The path is
close to the lasso's, with a preference in the role of an inverse penalty. But X'r follows from one
row of the Gram matrix a step, so a fit takes microseconds, and collinear features need no care.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy import sparse

from .admm import Singles
from .blocks import Indices

RATE = 0.5
MAX_STEPS = 20
# A fit ends when the chosen feature's t statistic against the residual is smaller than this.
MIN_T = 2.0
# Or when it explains less than this variance a sample, which may be rounding error in float32.
EXHAUSTED = 1e-5


def boost(
    gram: Singles,
    covariances: Singles,
    squares: Singles,
    samples: int,
    preferences: NDArray[np.floating],
    excluded: Indices,
) -> sparse.csr_array:
    """Coefficients, genes x features, from X'X, Y'X and each gene's |y|² on so many samples.

    Features should have unit variance over the data that these samples were drawn from. One that
    varies less here still counts as |x_j|² = `samples`, or its coefficient could be huge and
    ruin the prediction of the others. `excluded[g]` is a feature that gene g may not use, or -1.
    """
    lengths = np.maximum(gram.diagonal(), samples)
    priorities = (preferences / np.sqrt(lengths)).astype(np.float32)
    min_share = MIN_T**2 / (MIN_T**2 + samples)
    values, features, ends = _boost(
        gram, covariances, squares, lengths, priorities, excluded, min_share
    )
    return sparse.csr_array((values, features, ends), shape=covariances.shape)


@njit(cache=True, nogil=True)
def _boost(
    gram: Singles,
    covariances: Singles,
    squares: Singles,
    lengths: Singles,
    priorities: Singles,
    excluded: Indices,
    min_share: float,
) -> tuple[Singles, NDArray[np.int32], NDArray[np.int32]]:
    """The three arrays of a CSR matrix. A feature must explain `min_share` of the residual."""
    genes = len(covariances)
    values = np.zeros(genes * MAX_STEPS, np.float32)
    features = np.empty(genes * MAX_STEPS, np.int32)
    ends = np.zeros(genes + 1, np.int32)
    merits, size = np.empty_like(priorities), 0
    for gene in range(genes):
        covariance, priority = covariances[gene].copy(), priorities.copy()
        if excluded[gene] >= 0:
            priority[excluded[gene]] = 0
        residual = float(squares[gene])
        j, step = 0, np.float32(0)
        for _ in range(MAX_STEPS):
            row = gram[j]
            for k in range(len(row)):
                covariance[k] -= step * row[k]
                merits[k] = abs(covariance[k]) * priority[k]
            j = _largest(merits)
            explained = covariance[j] ** 2 / lengths[j]
            if merits[j] == 0 or explained <= max(min_share * residual, EXHAUSTED * lengths[j]):
                break
            step = np.float32(RATE * covariance[j] / lengths[j])
            residual -= step * (2 * covariance[j] - step * gram[j, j])

            slot = ends[gene]
            while slot < size and features[slot] != j:
                slot += 1
            features[slot] = j
            values[slot] += step
            size = max(size, slot + 1)
        ends[gene + 1] = size
    return values[:size], features[:size], ends


@njit(inline="always")
def _largest(merits: Singles) -> int:
    """argmax, in two passes that compile to SIMD: floats >= 0 sort as their bits do."""
    bits = merits.view(np.int32)
    largest, index = np.int32(0), np.int32(0)
    for k in range(len(bits)):
        largest = max(largest, bits[k])
    for k in range(len(bits)):
        index = max(index, np.int32(k) if bits[k] == largest else np.int32(0))
    return int(index)
