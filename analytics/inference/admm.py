"""Approximate lasso solutions for a block of genes, by ADMM in float32.

In Douglas-Rachford form, with one state vector v for each gene (Boyd et al. 2011, section 6.4):

    z = soft_threshold(v, penalty / rho)
    x = (G + rho I)^-1 (c + rho (2z - v))
    v += RELAXATION * (x - z)

z is optimal when x = z. With G = V' diag(e) V, the second line is

    x = ridge + (2z - v) - V' diag(e / (e + rho)) V (2z - v),    ridge = (G + rho I)^-1 c

so a step is one matrix product for the whole block, and nothing is divided by a small rho.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .cholesky import Floats

Singles = NDArray[np.float32]

RELAXATION = 1.8
# On expression data of 90 to 1,010 samples, 20 to 50 did best at penalties from 5^-6 to 5^-2.
RHO_PER_PENALTY = 25.0
# The active-set method's cost grows with the cube of the number of non-zero coefficients. Below
# DENSE of them it is the faster way on from a rough guess; above, more steps here pay.
DENSE = 400
ROUGH_RESIDUAL = 4e-2
FINE_RESIDUAL = 1.5e-3
# Neither limit costs accuracy: genes that have not settled go to the active-set method.
SETTLED_SHARE = 0.8
MAX_STEPS = 100


@dataclass(frozen=True, slots=True)
class Spectrum:
    """The non-zero eigenvalues of G = X'X, and their eigenvectors as rows."""

    values: Floats
    vectors: Singles

    @classmethod
    def of(cls, x: Floats, gram: Floats) -> Self:
        """Decompose X'X or, if it is smaller, XX', which has the same non-zero eigenvalues."""
        wide = len(x) < len(gram)
        values, vectors = np.linalg.eigh(x @ x.T if wide else gram)
        kept = values > 1e-9
        values, vectors = values[kept], vectors.T[kept]
        if wide:
            vectors = vectors @ x / np.sqrt(values)[:, None]
        return cls(values, vectors.astype(np.float32))

    def scaled(self, weights: Floats) -> Singles:
        """diag(weights) V."""
        return weights.astype(np.float32)[:, None] * self.vectors


def approximate(
    spectrum: Spectrum, covariances: Floats, penalties: Floats, start: Floats | None
) -> tuple[Floats, Floats]:
    """Coefficients (genes x features), and each gene's residual |x - z| as a measure of its error.

    The residual is infinite for a gene that is not dense: there it understates the error, and the
    exact solution is cheap.
    """
    own_rho = RHO_PER_PENALTY * _typical(penalties)
    rho = float(np.median(own_rho))
    # A rho above a gene's own shortens its steps without its being any nearer the optimum.
    inflation = np.maximum(rho / own_rho, 1.0)

    root = spectrum.scaled(np.sqrt(spectrum.values / (spectrum.values + rho)))
    low_rank = 2 * root.shape[0] < root.shape[1]
    smoother = [root.T, root] if low_rank else [root.T @ root]
    inverse = [spectrum.vectors.T, spectrum.scaled(1 / (spectrum.values + rho))]
    ridge = np.linalg.multi_dot([covariances.astype(np.float32), *inverse])
    thresholds = np.minimum(penalties / rho, np.finfo(np.float32).max).astype(np.float32)

    # v is held as z and its reflection 2z - v, which is what the product needs.
    z = np.zeros_like(ridge) if start is None else start.astype(np.float32, order="C")
    # A start needs the v that thresholds to it. The cap is for barred features' huge thresholds.
    reflection = z - np.sign(z) * np.minimum(thresholds, 1e3)
    residuals, sizes = np.empty(len(z)), np.empty(len(z), np.intp)
    for _ in range(MAX_STEPS):
        smoothed = np.linalg.multi_dot([reflection, *smoother])
        _step(ridge, smoothed, thresholds, z, reflection, residuals, sizes)
        dense = sizes >= DENSE
        settled = np.where(dense, residuals * inflation < FINE_RESIDUAL, residuals < ROUGH_RESIDUAL)
        if settled.mean() >= SETTLED_SHARE:
            break
    return z.astype(np.float64), np.where(sizes >= DENSE, residuals * inflation, np.inf)


def _typical(penalties: Floats) -> Floats:
    """Each gene's harmonic mean penalty, which a few huge or infinite ones do not upset."""
    return 1 / np.maximum((1 / penalties).mean(axis=1), 1e-30)


@njit(cache=True, nogil=True, fastmath={"contract", "nnan", "nsz", "reassoc"})
def _step(
    ridge: Singles,
    smoothed: Singles,
    thresholds: Singles,
    z: Singles,
    reflection: Singles,
    residuals: Floats,
    sizes: NDArray[np.intp],
) -> None:
    """Everything in a step but the product, in one pass over memory."""
    for gene in range(len(z)):
        squares, size = np.float32(0), 0
        for j in range(z.shape[1]):
            gap = ridge[gene, j] + reflection[gene, j] - smoothed[gene, j] - z[gene, j]
            v = z[gene, j] + z[gene, j] - reflection[gene, j] + np.float32(RELAXATION) * gap
            clipped = min(max(v, -thresholds[gene, j]), thresholds[gene, j])
            z[gene, j] = v - clipped
            reflection[gene, j] = v - clipped - clipped
            squares += gap * gap
            size += v != clipped
        residuals[gene], sizes[gene] = np.sqrt(squares), size
