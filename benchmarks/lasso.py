"""Time the lasso against scikit-learn's, one thread each: python -m benchmarks.lasso DATA_DIR

Times are CPU time for each gene, and include each side's set-up spread over the matrix's full
number of genes. numba's one-off compilation is not counted. scikit-learn gets a shared Gram matrix,
X'y for all genes from one product, no input checks and its default tolerance; being slow, it is
timed on a subset of our genes. Errors are against solutions verified here in float64.
"""

import warnings
from collections.abc import Iterator
from pathlib import Path
from time import process_time

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import lasso_path
from threadpoolctl import threadpool_limits

from regulome.analytics.inference.lasso import BLOCK_GENES, Lasso

from .data import data_folder, real_expression

PENALTY = 0.008
OUR_GENES = 4 * BLOCK_GENES
THEIR_GENES = 256


def simulate(samples: int, genes: int, rng: np.random.Generator) -> NDArray:
    """300 latent factors of decaying strength, plus noise; genes differ in noise and spread."""
    factors = rng.normal(size=(samples, 300)) / np.arange(1, 301) ** 0.75
    values = factors @ rng.normal(size=(300, genes))
    values /= values.std(axis=0)
    values += rng.normal(size=values.shape) * rng.uniform(0.2, 0.6, genes)
    values *= rng.lognormal(0, 0.4, genes)
    return values


def cases(data: Path, rng: np.random.Generator) -> Iterator[tuple[str, NDArray, NDArray]]:
    matrix, ids = real_expression(data)
    values, tfs = matrix.to_numpy(dtype=float).T, matrix.index.get_indexer(ids)
    yield "Arabidopsis", values, tfs
    yield "Arabidopsis subset", values[rng.choice(len(values), 100, replace=False)], tfs
    yield "simulated", simulate(3317, values.shape[1], rng), np.arange(1384)


def ours(x: NDArray, y: NDArray, excluded: NDArray, all_genes: int) -> tuple[NDArray, float]:
    """Coefficients and seconds for each gene."""
    began = process_time()
    lasso = Lasso(x)
    ready = process_time()
    blocks = [slice(first, first + BLOCK_GENES) for first in range(0, y.shape[1], BLOCK_GENES)]
    b = np.vstack([lasso.fit(y[:, block], PENALTY, excluded=excluded[block]) for block in blocks])
    return b, (ready - began) / all_genes + (process_time() - ready) / len(b)


def theirs(x: NDArray, y: NDArray, excluded: NDArray, all_genes: int) -> tuple[NDArray, float]:
    """The same from scikit-learn."""
    began = process_time()
    x = np.asfortranarray(x - x.mean(axis=0))
    gram = np.ascontiguousarray(x.T @ x)
    ready = process_time()
    targets = np.ascontiguousarray((y - y.mean(axis=0)).T)
    b = []
    for target, xy, own in zip(targets, targets @ x, excluded, strict=True):
        # Blanking the gene's own row and column is far cheaper than copying the rest.
        barred = [own] if own >= 0 else []
        saved = gram[barred]
        gram[barred] = gram[:, barred] = xy[barred] = 0
        path = lasso_path(x, target, alphas=[PENALTY], precompute=gram, Xy=xy, check_input=False)
        gram[barred], gram[:, barred] = saved, saved.T
        b.append(path[1][:, 0])
    return np.array(b), (ready - began) / all_genes + (process_time() - ready) / len(b)


def reference(x: NDArray, y: NDArray, excluded: NDArray, signs: NDArray) -> NDArray:
    """The exact solutions with these signs. The optimality conditions prove the signs right."""
    x, y = x - x.mean(axis=0), y - y.mean(axis=0)
    gram, covariances = x.T @ x / len(x), y.T @ x / len(x)
    b = np.zeros(signs.shape)
    for gene, sign in enumerate(signs):
        used = np.flatnonzero(sign)
        b[gene, used] = np.linalg.solve(
            gram[np.ix_(used, used)], covariances[gene, used] - PENALTY * sign[used]
        )
    gradient = (y - x @ b.T).T @ x / len(x)
    barred = excluded[:, None] == np.arange(x.shape[1])
    feasible = np.where(barred, b == 0, np.abs(gradient) <= PENALTY * (1 + 1e-6))
    if not (feasible.all() and np.array_equal(np.sign(b), signs)):
        raise SystemExit("the solver's non-zero coefficients are not the optimal ones")
    return b


def compare(name: str, values: NDArray, tfs: NDArray, rng: np.random.Generator) -> str:
    samples, all_genes = values.shape
    genes = rng.choice(all_genes, OUR_GENES, replace=False)
    own_column = np.full(all_genes, -1)
    own_column[tfs] = np.arange(len(tfs))
    x, y, excluded = values[:, tfs], values[:, genes], own_column[genes]

    our_b, our_time = ours(x, y, excluded, all_genes)
    their_b, their_time = theirs(x, y[:, :THEIR_GENES], excluded[:THEIR_GENES], all_genes)
    exact = reference(x, y, excluded, np.sign(our_b))
    return (
        f"| {name}, {samples:,} x {len(tfs):,} | {our_time * 1e3:.2f} | {their_time * 1e3:.1f} "
        f"| {their_time / our_time:.0f}x | {np.abs(our_b - exact).max():.0e} "
        f"| {np.abs(their_b - exact[:THEIR_GENES]).max():.0e} |"
    )


def main() -> None:
    data = data_folder(__doc__)
    warnings.simplefilter("ignore", ConvergenceWarning)
    rng = np.random.default_rng(0)
    Lasso(np.eye(3)).fit(np.eye(3), PENALTY)  # compiles the kernels, or loads them

    print(
        "| case, samples x TFs | Regulome, ms/gene | scikit-learn, ms/gene | ratio "
        "| Regulome, largest error | scikit-learn, largest error |"
    )
    print("|---|---|---|---|---|---|")
    with threadpool_limits(1):
        for case in cases(data, rng):
            print(compare(*case, rng), flush=True)


if __name__ == "__main__":
    main()
