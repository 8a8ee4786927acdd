"""Time topology and evaluation on real networks: python -m benchmarks.networks DATA_DIR

networkx gets the same undirected graph, ready-made. Its diameter is a search from every node, so it
is timed on 50 nodes and scaled up.
"""

from collections.abc import Callable
from time import perf_counter
from typing import Any

import networkx as nx

from regulome.analytics.evaluation.accuracy import evaluate
from regulome.analytics.genes import Catalog
from regulome.analytics.inference.blocks import Regression
from regulome.analytics.inference.paper import infer_paper
from regulome.analytics.topology.summary import topology
from regulome.loaders.edges import read_network
from regulome.loaders.report import Report
from regulome.loaders.resolver import Resolver

from .data import data_folder, real_expression

SEARCHES = 50


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    began = perf_counter()
    return work(), perf_counter() - began


def main() -> None:
    data = data_folder(__doc__)
    network = infer_paper(Regression.of(*real_expression(data)), penalty=0.008, folds=0).network
    atrm = data / "arabidopsis/Regulations_in_ATRM.xlsx"
    gold = read_network([atrm], Resolver(Catalog()), Report())
    topology(gold), evaluate(gold, gold)  # Compiles the kernels, or loads them.

    ours, our_seconds = timed(lambda: topology(network))
    graph = nx.Graph(network.edges[["source", "target"]].to_numpy().tolist())
    clustering, clustering_seconds = timed(lambda: nx.average_clustering(graph))
    mixing, mixing_seconds = timed(lambda: nx.degree_assortativity_coefficient(graph))
    _, search_seconds = timed(
        lambda: [nx.single_source_shortest_path_length(graph, n) for n in list(graph)[:SEARCHES]]
    )
    if abs(ours.clustering - clustering) > 1e-9 or abs(ours.assortativity - mixing) > 1e-9:
        raise SystemExit("the two disagree")
    theirs = clustering_seconds + mixing_seconds + search_seconds * len(graph) / SEARCHES
    evaluation, seconds = timed(lambda: evaluate(network, gold))
    print(f"{ours.nodes:,} nodes, {ours.edges:,} edges, diameter {ours.diameter}")
    print(f"Topology: {our_seconds:.2f} s; networkx {theirs:.0f} s; {theirs / our_seconds:.0f}x")
    print(f"Evaluation on {evaluation.gold_edges:,} gold edges, with its baseline: {seconds:.2f} s")


if __name__ == "__main__":
    main()
