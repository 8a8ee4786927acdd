"""The default network: edges that return when the samples change, and more often than by chance.

1. Subtract each sample's offset, the median deviation of its genes from their means: when a few
   abundant genes rise, all others' CPM falls, which looks like regulation. Then centre every gene
   within each batch, and scale it to unit variance (resampling.py).
2. Split the samples into two halves, SPLITS times, keeping batches or replicates together
   (resampling.py).
3. On each half, regress every gene on the TFs by boosting, a fast relative of the lasso
   (boosting.py). Each half handicaps the TFs at random, so that correlated TFs take turns
   (Meinshausen and Bühlmann 2010). TFs that vary more are preferred, as less of that is noise.
4. An edge's effect b is its mean coefficient over all halves, zeros included, so it is large only
   if the edge is both strong and consistent. Its *weight* is b in the matrix's units, and its
   *stability* the share of halves that chose it with b's sign.
5. Regulators tend to have many targets, and genes that merely follow a regulator do not. So

       score = sqrt(|b| * influence),    influence = the TF's root mean square b over all genes

6. Score control genes, which no TF regulates, in the same way, and keep edges down to the score at
   which real genes cease to have more of them (threshold.py).
7. If that leaves more edges than the samples can resolve, publish the most stable ones.

A gene's held-out R² is 1 - sum((y - prediction)²) / sum(y²) on its values y after step 1, so it
is a share of the variation *within* batches. Each sample's prediction is the mean over the halves
that left it out, with its batch or replicates, using all their coefficients, published or not.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from ..errors import InputError
from ..network import Network
from .admm import Singles
from .blocks import Indices, Mapper, Regression, gene_blocks
from .boosting import boost
from .cholesky import Floats
from .resampling import Design
from .threshold import publication_threshold

SPLITS = 128
# A TF's handicap is uniform between this and 1.
WEAKNESS = 0.5
# A TF's preference is the root of its standard deviation over the median TF's, within this range.
PREFERENCE_RANGE = (0.5, 2.0)
# Less is never published. The effect is in the gene's standard deviations for one of the TF's.
MIN_EFFECT = 0.005
MIN_STABILITY = 0.05
# On average: large studies show far more real associations than can be direct regulation.
MAX_EDGES_PER_GENE = 10
# Of each kind. Twenty for each gene, within this range.
CONTROLS_RANGE = (256, 2048)

Scramble = Callable[[Singles, np.random.Generator], Singles]


class _Effects(NamedTuple):
    """Candidate edges, by their columns in the regression."""

    source: NDArray[np.int32]
    target: NDArray[np.int32]
    effect: NDArray[np.floating]
    stability: NDArray[np.floating]

    @classmethod
    def join(cls, blocks: Iterable[Iterable[NDArray]]) -> Self:
        return cls(*(np.concatenate(column) for column in zip(*blocks, strict=True)))


@dataclass(frozen=True, eq=False)
class _Ensemble:
    """All that the genes share. `preferences` is splits x 2 halves x TFs."""

    problem: Regression
    design: Design
    x: Singles
    tf_spread: Floats
    splits: list[NDArray[np.bool_]]
    preferences: Floats

    @classmethod
    def of(cls, problem: Regression, design: Design, random: np.random.Generator) -> Self:
        x, spread = design.standardise(design.normalise(problem.x[design.rows]))
        if not spread.any():
            raise InputError(
                "No TF varies within a batch, so centring the batches leaves nothing to learn "
                "from. Check the batch column, or leave it out."
            )
        splits = [design.half(random) for _ in range(SPLITS)]
        preference = np.sqrt(spread / np.median(spread[spread > 0])).clip(*PREFERENCE_RANGE)
        handicaps = random.uniform(WEAKNESS, 1, (SPLITS, 2, len(spread)))
        return cls(problem, design, x, spread, splits, preference * handicaps)

    def targets(self, genes: Indices) -> tuple[Singles, Floats]:
        y = self.problem.y[np.ix_(self.design.rows, genes)]
        return self.design.standardise(self.design.normalise(y))

    def fits(self, y: Singles, genes: Indices) -> Iterator[tuple[sparse.csr_array, NDArray]]:
        """Each half's coefficients, and the samples that it left out."""
        own, whole = self.problem.own[genes], _products(self.x, y)
        for half, preferences in zip(self.splits, self.preferences, strict=True):
            products = _products(self.x[half], y[half])
            yield boost(*products, int(half.sum()), preferences[0], own), ~half
            # The other half's products are what is left of the whole's.
            for part, total in zip(products, whole, strict=True):
                np.subtract(total, part, out=part)
            yield boost(*products, int((~half).sum()), preferences[1], own), half

    def effects(self, fits: Iterable[sparse.csr_array], genes: Indices) -> _Effects:
        shape = len(genes), len(self.tf_spread)
        total, chosen = np.zeros(shape, np.float32), np.zeros((2, *shape), np.float32)
        for b in fits:
            cells = b.tocoo(copy=False).coords
            total[cells] += b.data
            chosen[(b.data > 0).astype(np.intp), *cells] += 1
        row, source = np.nonzero(np.abs(total) >= MIN_EFFECT * 2 * SPLITS)
        effect = total[row, source] / (2 * SPLITS)
        stability = chosen[(effect > 0).astype(np.intp), row, source] / (2 * SPLITS)
        return _Effects(source.astype(np.int32), genes[row].astype(np.int32), effect, stability)


def infer_stable(
    problem: Regression,
    *,
    batches: NDArray[np.integer] | None = None,
    seed: int = 0,
    map: Mapper = map,
) -> Network:
    """`batches` has a code for each sample. Without evidence of regulation there are no edges."""
    random = np.random.default_rng(seed)
    ensemble = _Ensemble.of(problem, Design.of(problem.y, batches), random)
    edges, r2, gene_spread = _fit_genes(ensemble, map)

    genes = len(problem.genes)
    models = np.resize(random.permutation(genes), np.clip(20 * genes, *CONTROLS_RANGE))
    controls = _fit_controls(ensemble, models, seed, map)
    squares = np.zeros((genes, len(problem.tfs)), np.float32)
    squares[edges.target, edges.source] = edges.effect**2
    score = _score(edges, squares)
    control_scores = [_score(kind, squares) for kind in controls]
    threshold = publication_threshold(score, control_scores, genes / len(models))

    passed = np.flatnonzero((score >= threshold) & (edges.stability >= MIN_STABILITY))
    most_stable_first = passed[np.lexsort((-score[passed], -edges.stability[passed]))]
    published = most_stable_first[: int(_edges_per_gene(ensemble) * genes)]
    source, target = edges.source[published], edges.target[published]
    weight = edges.effect[published] * gene_spread[target] / ensemble.tf_spread[source]
    return Network.from_codes(
        problem.tfs,
        problem.genes,
        source,
        target,
        {
            "sign": np.sign(weight),
            "weight": weight.round(6),
            "score": score[published].round(6),
            "stability": edges.stability[published].astype(np.float64).round(6),
        },
        pd.Series(r2, index=problem.genes).round(4),
    )


def _products(x: Singles, y: Singles) -> tuple[Singles, Singles, Singles]:
    return x.T @ x, y.T @ x, np.einsum("ij,ij->j", y, y)


def _fit_genes(ensemble: _Ensemble, map: Mapper) -> tuple[_Effects, Floats, Floats]:
    """The candidate edges, and each gene's held-out R² and standard deviation."""
    tf_rows = np.ascontiguousarray(ensemble.x.T)

    def fit_genes(genes: Indices) -> tuple[NDArray, ...]:
        y, spread = ensemble.targets(genes)
        fits = list(ensemble.fits(y, genes))
        predicted = np.zeros(y.shape)
        for b, held_out in fits:
            # In a split batch one half's mean gives the other's away, so that part earns nothing.
            predicted[held_out] += ensemble.design.centre_half((b @ tf_rows).T, held_out)
        r2 = np.where(spread > 0, 1 - np.mean((y - predicted / SPLITS) ** 2, axis=0), 0)
        return r2, spread, *ensemble.effects((b for b, _ in fits), genes)

    blocks = list(map(fit_genes, gene_blocks(np.arange(len(ensemble.problem.genes)))))
    r2, spread = np.hstack([block[:2] for block in blocks])
    return _Effects.join(block[2:] for block in blocks), r2, spread


def _fit_controls(ensemble: _Ensemble, models: Indices, seed: int, map: Mapper) -> list[_Effects]:
    """The candidate edges of each kind of control, made from the genes in `models`."""
    design, blocks = ensemble.design, gene_blocks(models)
    kinds: list[Scramble] = [design.shuffled]
    if design.groups < len(design.rows):
        kinds.append(design.flipped)

    def fit_control_genes(task: tuple[int, int]) -> tuple[NDArray, ...]:
        kind, genes = kinds[task[0]], blocks[task[1]]
        random = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=task))
        y = kind(ensemble.targets(genes)[0], random)
        return tuple(ensemble.effects((b for b, _ in ensemble.fits(y, genes)), genes))

    fitted = iter(list(map(fit_control_genes, list(np.ndindex(len(kinds), len(blocks))))))
    return [_Effects.join(next(fitted) for _ in blocks) for _ in kinds]


def _edges_per_gene(ensemble: _Ensemble) -> float:
    """With few samples many TFs fit a gene equally well, and all of them beat chance.

    Singling out one of p takes about ln(p) independent samples.
    """
    resolvable = ensemble.design.groups / np.log1p(len(ensemble.problem.tfs))
    return min(resolvable, MAX_EDGES_PER_GENE)


def _score(edges: _Effects, squares: Singles) -> Floats:
    """`squares` is the real effects squared, genes x TFs.

    A control takes the place of the gene it was made from, so it too adds to its TF's influence.
    """
    others = squares.sum(axis=0, dtype=np.float64)[edges.source]
    others -= squares[edges.target, edges.source]
    influence = np.sqrt((others + edges.effect**2) / len(squares))
    return np.sqrt(np.abs(edges.effect) * influence)
