"""The network of Najnin et al. (2023): one lasso for each gene, on all TFs.

1. Choose the penalty from 5^-6 .. 5 by the best mean R² in cross-validation.
2. Drop the quarter of genes with the lowest held-out R².
3. Refit the rest on all samples, and keep coefficients with |b| >= 0.075 as signed edges.

A gene's held-out R² is 1 - sum((y - prediction)²) / sum((y - mean)²) over all samples, each
predicted by the fold that left it out. Unlike a mean over folds, it exists for folds of one sample.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import InputError
from ..network import Network
from .blocks import Indices, Mapper, Regression, gene_blocks
from .lasso import CROSS_VALIDATION, Lasso

PENALTIES = tuple(5.0**power for power in range(1, -7, -1))
PENALTY_GENES = 200
# The search ends after this many penalties in a row that fit worse than the best.
PENALTY_PATIENCE = 2
DROPPED_SHARE = 0.25
CUTOFF = 0.075
FOLDS = 10


@dataclass(frozen=True, eq=False)
class PaperResult:
    """`r2` covers every gene, the dropped ones too; `penalty_r2` is the mean R² by penalty."""

    network: Network
    penalty: float
    penalty_r2: dict[float, float]
    r2: pd.Series | None


@dataclass(frozen=True, eq=False)
class _Fold:
    problem: Regression
    held_out: NDArray[np.bool_]
    lasso: Lasso

    def squared_error(
        self, genes: Indices, penalty: float, start: NDArray | None = None
    ) -> tuple[NDArray, NDArray]:
        """Each gene's error on the held-out samples, and the coefficients behind it."""
        x, y, train = self.problem.x, self.problem.y[:, genes], ~self.held_out
        own = self.problem.own[genes]
        b = self.lasso.fit(y[train], penalty, excluded=own, start=start, tolerance=CROSS_VALIDATION)
        predicted = (x[self.held_out] - x[train].mean(axis=0)) @ b.T + y[train].mean(axis=0)
        return ((y[self.held_out] - predicted) ** 2).sum(axis=0), b


def check_folds(problem: Regression, penalty: float | None, folds: int) -> None:
    samples = len(problem.x)
    if folds == 0 and penalty is None:
        raise InputError("Without cross-validation nothing can choose the penalty. Give one.")
    if folds and not 2 <= folds <= samples:
        raise InputError(f"Folds must be from 2 to the {samples} samples, or 0 for none.")


def infer_paper(
    problem: Regression,
    *,
    penalty: float | None = None,
    folds: int = FOLDS,
    cutoff: float = CUTOFF,
    seed: int = 0,
    map: Mapper = map,
) -> PaperResult:
    """With `folds=0` there is no cross-validation and no gene is dropped."""
    check_folds(problem, penalty, folds)
    random = np.random.default_rng(seed)
    splits = _split(problem, folds, random, map) if folds else []
    penalty_r2 = {}
    if penalty is None:
        penalty_r2 = _search_penalties(problem, splits, random, map)
        penalty = max(penalty_r2, key=penalty_r2.__getitem__)

    genes, r2 = np.arange(len(problem.genes)), None
    if splits:
        r2 = pd.Series(_cross_validate(problem, splits, penalty, map), index=problem.genes)
        worst_first = np.argsort(r2.to_numpy(), kind="stable")
        genes = np.sort(worst_first[int(DROPPED_SHARE * len(genes)) :])
    del splits

    source, target, weight = _refit(problem, genes, penalty, cutoff, map)
    network = Network.from_codes(
        problem.tfs,
        problem.genes[genes],
        source,
        np.searchsorted(genes, target),
        {"sign": np.sign(weight), "weight": weight, "score": np.abs(weight)},
        None if r2 is None else r2.iloc[genes].round(4),
    )
    return PaperResult(network, penalty, penalty_r2, r2)


def _split(
    problem: Regression, folds: int, random: np.random.Generator, map: Mapper
) -> list[_Fold]:
    fold_of_sample = random.permutation(len(problem.x)) % folds

    def prepare_folds(fold: int) -> _Fold:
        held_out = fold_of_sample == fold
        return _Fold(problem, held_out, Lasso(problem.x[~held_out]))

    return list(map(prepare_folds, range(folds)))


def _r2(problem: Regression, genes: Indices, errors: list[NDArray]) -> NDArray[np.float64]:
    variation = problem.y[:, genes].var(axis=0, dtype=np.float64) * len(problem.y)
    return 1 - np.sum(errors, axis=0) / np.where(variation > 0, variation, np.inf)


def _search_penalties(
    problem: Regression, splits: list[_Fold], random: np.random.Generator, map: Mapper
) -> dict[float, float]:
    """Walk down the grid, each fit starting from the last, until overfitting has set in."""
    genes = np.sort(random.permutation(len(problem.genes))[:PENALTY_GENES])

    def try_penalty(task: tuple[_Fold, float, NDArray | None]) -> tuple[NDArray, NDArray]:
        fold, penalty, start = task
        return fold.squared_error(genes, penalty, start)

    starts: list[NDArray | None] = [None] * len(splits)
    mean_r2: dict[float, float] = {}
    for penalty in PENALTIES:
        fits = list(
            map(try_penalty, [(f, penalty, b) for f, b in zip(splits, starts, strict=True)])
        )
        starts = [b for _, b in fits]
        mean_r2[penalty] = float(_r2(problem, genes, [error for error, _ in fits]).mean())
        scores = list(mean_r2.values())
        if max(scores[-PENALTY_PATIENCE:]) < max(scores):
            break
    return mean_r2


def _cross_validate(
    problem: Regression, splits: list[_Fold], penalty: float, map: Mapper
) -> NDArray[np.float64]:
    def cross_validate(genes: Indices) -> NDArray[np.float64]:
        return _r2(problem, genes, [fold.squared_error(genes, penalty)[0] for fold in splits])

    return np.concatenate(list(map(cross_validate, gene_blocks(np.arange(len(problem.genes))))))


def _refit(
    problem: Regression, genes: Indices, penalty: float, cutoff: float, map: Mapper
) -> list[NDArray]:
    lasso = Lasso(problem.x)

    def fit_genes(block: Indices) -> tuple[NDArray, NDArray, NDArray]:
        b = lasso.fit(problem.y[:, block], penalty, excluded=problem.own[block]).round(6)
        target, source = np.nonzero((np.abs(b) >= cutoff) & (b != 0))
        return source, block[target], b[target, source]

    return [np.concatenate(part) for part in zip(*map(fit_genes, gene_blocks(genes)), strict=True)]
