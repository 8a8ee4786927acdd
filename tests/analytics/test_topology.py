import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from regulome.analytics.network import Network
from regulome.analytics.topology.power_law import fit_power_law
from regulome.analytics.topology.summary import topology


@pytest.mark.parametrize(
    ("seed", "sources", "targets", "density"),
    [(seed, 12, 40, density) for seed in range(4) for density in (0.04, 0.3)]
    + [(0, 400, 900, 0.004)],
)
def test_statistics_equal_networkx(seed, sources, targets, density, random_network):
    network = random_network(seed, sources, targets, density)
    found = topology(network)
    directed = nx.DiGraph(network.edges[["source", "target"]].to_numpy().tolist())
    simple = nx.Graph(directed)
    simple.remove_edges_from(list(nx.selfloop_edges(simple)))
    degrees = [degree for _, degree in directed.degree]

    assert (found.nodes, found.edges) == (len(directed), directed.size())
    assert found.self_loops == nx.number_of_selfloops(directed)
    assert (found.mean_degree, found.largest_degree) == (np.mean(degrees), max(degrees))
    assert found.components == nx.number_connected_components(simple)
    assert found.diameter == nx.diameter(
        simple.subgraph(max(nx.connected_components(simple), key=len))
    )
    assert found.clustering == pytest.approx(nx.average_clustering(simple))
    assert found.assortativity == pytest.approx(nx.degree_assortativity_coefficient(simple))
    for ours, theirs in (
        (found.in_degree, directed.in_degree),
        (found.out_degree, directed.out_degree),
    ):
        positive = sorted(degree for _, degree in theirs if degree)
        assert [degree for degree, nodes in ours.histogram for _ in range(nodes)] == positive
        assert (ours.mean, ours.median) == (np.mean(positive), np.median(positive))
    for cutoff in found.cutoffs:
        kept = network.edges[network.edges["score"] >= cutoff.score].astype({"target": str})
        assert cutoff.median_in_degree == kept["target"].value_counts().median()


def test_a_long_chain_a_lone_loop_and_nothing():
    ids, steps = pd.Index([f"g{n:04d}" for n in range(1500)]), np.arange(1499)
    assert topology(Network.from_codes(ids, ids, steps, steps + 1, {})).diameter == 1499
    loop = topology(Network.from_codes(ids, ids, steps[:1], steps[:1], {}))
    assert (loop.nodes, loop.diameter, loop.assortativity) == (1, 0, None)
    empty = topology(Network.from_codes(ids, ids, steps[:0], steps[:0], {}), pd.DataFrame())
    assert (empty.nodes, empty.diameter, empty.in_degree.mean) == (0, None, None)


def test_relations_equal_scipy_and_count_targets_without_a_regulator(random_network):
    network = random_network(0, density=0.05)
    length = pd.Series(np.random.default_rng(0).normal(size=39), index=network.targets[1:])
    (relation,) = topology(network, pd.DataFrame({"length": length, "same": 1})).relations
    in_degree = network.matrix().sum(axis=0)[1:]
    assert (relation.between, relation.genes) == (("in_degree", "length"), 39)
    assert (relation.pearson, relation.p) == pytest.approx(tuple(stats.pearsonr(in_degree, length)))
    assert relation.spearman == pytest.approx(stats.spearmanr(in_degree, length).statistic)


@pytest.mark.parametrize("exponent", [1.8, 2.5, 3.2])
def test_a_power_law_is_recovered_beneath_other_small_degrees(exponent):
    random = np.random.default_rng(0)
    tail = random.zipf(exponent, 400_000)
    degrees = np.concatenate([tail[tail >= 6][:5000], random.integers(1, 6, 3000)])
    law = fit_power_law(degrees)
    assert law.exponent == pytest.approx(exponent, abs=0.15)
    assert law.smallest_degree >= 5
    assert fit_power_law(np.full(100, 3)) is None
