"""How well a network's ranking of edges recovers a gold standard, on the pairs that both tested.

Pairs are ranked by score, and those without an edge tie for last. Ties never help: a group of tied
pairs is one step of the curves, and at a cut it counts by its share. The baseline rewires the gold
standard with all degrees kept, so it is what knowing only the hubs would achieve.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import InputError
from ..network import Network
from .pairs import SharedPairs
from .rewiring import rewirings

TOP_K = (1, 5, 10)
NULLS = 20
CURVE_POINTS = 200


@dataclass(frozen=True)
class Metric:
    """`baseline` is the mean over rewired gold standards. None where nothing can be measured."""

    value: float | None
    baseline: float | None
    baseline_sd: float | None


@dataclass(frozen=True)
class CurvePoint:
    """With the edges down to `score`. The last point, without a score, takes all pairs."""

    score: float | None
    pairs: int
    recall: float
    precision: float
    baseline_precision: float | None


@dataclass(frozen=True)
class Evaluation:
    """`edges` and `gold_edges` count those on the testable `pairs`."""

    pairs: int
    edges: int
    gold_edges: int
    untestable_gold_edges: int
    nulls: int
    metrics: dict[str, Metric]
    curve: list[CurvePoint]


class _Ranking:
    """The network's testable edges by key, each with the step of the curves that it belongs to."""

    def __init__(self, network: Network, pairs: SharedPairs) -> None:
        inside, keys = pairs.locate(network)
        scores = np.nan_to_num(network.values("score"), nan=-np.inf)
        falling, steps, sizes = np.unique(-scores[inside], return_inverse=True, return_counts=True)
        # One more entry stands for every pair without an edge.
        self.keys = np.append(keys, np.iinfo(np.int64).max)
        self.steps = np.append(steps, len(sizes))
        self.signs = np.append(network.values("sign")[inside], np.nan)
        self.scores = np.append(-falling, -np.inf)
        self.sizes = np.append(sizes, len(pairs) - len(keys))
        self.taken = self.sizes.cumsum()

        # A target's top k are among all its regulators, known to the gold standard or not.
        rows, columns = network.codes()
        apart = network.targets.get_indexer(network.sources)[rows] != columns
        by_target = pd.Series(-scores).where(apart).groupby(columns)
        first, last = (by_target.rank(method=end).to_numpy()[inside] for end in ("min", "max"))
        self.in_top = {
            k: np.append(np.clip((k - first + 1) / (last - first + 1), 0, 1), 0) for k in TOP_K
        }

    def measure(self, keys: NDArray, signs: NDArray) -> tuple[dict[str, float], NDArray]:
        """The metrics for these gold edges, and how many of them each step has found so far."""
        at = np.searchsorted(self.keys, keys)
        edges = len(self.keys) - 1
        at[self.keys[at] != keys] = edges
        hits = np.bincount(self.steps[at], minlength=len(self.sizes))
        found, misses = hits.cumsum(), self.sizes - hits
        early = min(len(keys), edges)
        agreement = self.signs[at] * signs
        signed = np.count_nonzero(~np.isnan(agreement))
        metrics = {
            "aupr": hits @ (found / self.taken) / len(keys),
            "auroc": _ratio(misses @ (found - hits / 2), len(keys) * misses.sum()),
            "early_precision": _ratio(
                np.interp(early, np.r_[0, self.taken], np.r_[0, found]), early
            ),
            "hits": len(keys) - hits[-1],
            **{f"top_{k}_hits": share[at].sum() for k, share in self.in_top.items()},
            "signed_hits": signed,
            "sign_agreement": _ratio((agreement > 0).sum(), signed),
        }
        return {name: float(value) for name, value in metrics.items()}, found


def evaluate(
    network: Network, gold: Network, *, all_gold: bool = False, nulls: int = NULLS, seed: int = 0
) -> Evaluation:
    """AUPR is average precision. Early precision takes as many best edges as there are gold.

    With `all_gold`, every pair of the gold standard counts, and what the network never tested is
    missed. That puts networks on one footing that left out different genes.
    """
    if seed < 0:
        raise InputError("The seed cannot be negative.")
    pairs = SharedPairs.of(gold if all_gold else network, gold)
    inside, keys = pairs.locate(gold)
    if not len(keys):
        raise InputError(
            "No edge of the gold standard is among the pairs that both networks tested. "
            "Choose another gold standard."
        )
    ranking, signs = _Ranking(network, pairs), gold.values("sign")[inside]
    real, found = ranking.measure(keys, signs)
    random = [
        ranking.measure(rewired, signs)
        for rewired in rewirings(keys, len(pairs.targets), pairs.own_columns(), nulls, seed)
    ]
    by_chance = pd.DataFrame([metrics for metrics, _ in random], columns=list(real), dtype=float)
    found_by_chance = np.mean([so_far for _, so_far in random] or [found * np.nan], axis=0)

    taken = ranking.taken
    steps = np.unique(np.searchsorted(taken, np.geomspace(1, taken[-1], CURVE_POINTS).round()))
    steps = np.union1d(steps, [max(0, len(taken) - 2)])
    return Evaluation(
        pairs=len(pairs),
        edges=len(ranking.keys) - 1,
        gold_edges=len(keys),
        untestable_gold_edges=len(gold.edges) - len(keys),
        nulls=nulls,
        metrics={
            name: Metric(*map(_finite, (value, by_chance[name].mean(), by_chance[name].std())))
            for name, value in real.items()
        },
        curve=[
            CurvePoint(
                _finite(ranking.scores[step]),
                int(taken[step]),
                float(found[step] / len(keys)),
                float(found[step] / taken[step]),
                _finite(found_by_chance[step] / taken[step]),
            )
            for step in steps
        ],
    )


def _ratio(part: Any, whole: Any) -> float:
    return part / whole if whole else np.nan


def _finite(value: Any) -> float | None:
    return float(value) if np.isfinite(value) else None
