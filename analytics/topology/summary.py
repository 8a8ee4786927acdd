"""A network's statistics, as in Table 1 and Figures 2 to 4 of Najnin et al. (2023).

Only nodes with an edge count. Diameter, clustering and assortativity are those of the undirected
graph without self-loops, as networkx defines them.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import stdtr

from ..network import Network
from .power_law import PowerLaw, fit_power_law
from .undirected import assortativity, components_and_diameter, mean_clustering, simple_graph

CUTOFF_QUANTILES = (0, 0.25, 0.5, 0.75, 0.9, 0.99)


@dataclass(frozen=True)
class Degrees:
    """`histogram` pairs each degree with its number of nodes."""

    nodes: int
    mean: float | None
    median: float | None
    largest: int
    histogram: list[tuple[int, int]]
    power_law: PowerLaw | None


@dataclass(frozen=True)
class Cutoff:
    """What is left of the network at this score and above."""

    score: float
    edges: int
    median_out_degree: float
    median_in_degree: float


@dataclass(frozen=True)
class Relation:
    """Over `genes` that the network tested as targets, those without a regulator included."""

    between: tuple[str, str]
    genes: int
    pearson: float
    p: float
    spearman: float


@dataclass(frozen=True)
class Topology:
    """A node's degree is its in-degree plus its out-degree."""

    nodes: int
    edges: int
    self_loops: int
    mean_degree: float | None
    largest_degree: int
    components: int
    diameter: int | None
    clustering: float | None
    assortativity: float | None
    out_degree: Degrees
    in_degree: Degrees
    cutoffs: list[Cutoff]
    relations: list[Relation]


def topology(network: Network, traits: pd.DataFrame | None = None) -> Topology:
    """`traits` has numbers by gene id, such as length, to relate to in-degree and to each other."""
    rows, columns = network.codes()
    ids = network.sources.union(network.targets)
    ends = np.concatenate(
        [ids.get_indexer(network.sources)[rows], ids.get_indexer(network.targets)[columns]]
    )
    degree = np.bincount(ends, minlength=len(ids))
    sources, targets = np.split((np.cumsum(degree > 0) - 1)[ends], 2)
    nodes = int(np.count_nonzero(degree))
    graph = simple_graph(sources, targets, nodes)
    components, diameter = components_and_diameter(graph) if nodes else (0, None)
    return Topology(
        nodes=nodes,
        edges=len(rows),
        self_loops=int((sources == targets).sum()),
        mean_degree=len(ends) / nodes if nodes else None,
        largest_degree=int(degree.max(initial=0)),
        components=components,
        diameter=diameter,
        clustering=mean_clustering(graph) if nodes else None,
        assortativity=assortativity(graph),
        out_degree=_distribution(_degrees(rows)),
        in_degree=_distribution(_degrees(columns)),
        cutoffs=_cutoffs(network),
        relations=[] if traits is None else _relations(with_in_degree(network, traits)),
    )


def with_in_degree(network: Network, traits: pd.DataFrame) -> pd.DataFrame:
    in_degree = np.bincount(network.codes()[1], minlength=len(network.targets))
    return pd.DataFrame({"in_degree": in_degree}, index=network.targets).join(traits)


def _degrees(codes: NDArray[np.integer]) -> NDArray[np.intp]:
    counts = np.bincount(codes)
    return counts[counts > 0]


def _distribution(degrees: NDArray[np.intp]) -> Degrees:
    values, counts = np.unique(degrees, return_counts=True)
    return Degrees(
        len(degrees),
        float(degrees.mean()) if len(degrees) else None,
        float(np.median(degrees)) if len(degrees) else None,
        int(degrees.max(initial=0)),
        list(zip(values.tolist(), counts.tolist(), strict=True)),
        fit_power_law(degrees),
    )


def _cutoffs(network: Network) -> list[Cutoff]:
    scores = network.values("score")
    if np.isnan(scores).all():
        return []
    cutoffs = []
    for score in np.unique(np.nanquantile(scores, CUTOFF_QUANTILES, method="lower")):
        kept = scores >= score
        out, into = (float(np.median(_degrees(codes[kept]))) for codes in network.codes())
        cutoffs.append(Cutoff(float(score), int(kept.sum()), out, into))
    return cutoffs


def _relations(traits: pd.DataFrame) -> list[Relation]:
    relations = []
    for pair in combinations(traits.columns, 2):
        both = traits[list(pair)].dropna()
        if len(both) > 2 and (both.nunique() > 1).all():
            r, rho = (float(table.corr().to_numpy()[0, 1]) for table in (both, both.rank()))
            freedom = len(both) - 2
            t = abs(r) * np.sqrt(freedom / max(1 - r * r, 1e-300))
            relations.append(Relation(pair, len(both), r, float(2 * stdtr(freedom, -t)), rho))
    return relations
