"""A change to the graph, as a list of statements.

A plan is made from what the graph holds now. So planning a change again after a crash finishes it,
wherever it was cut off.

Edges are created and deleted in the order of their targets. A commit costs by the nodes it touches:
that way it is the few sources and a slice of the targets, and by source nearly every gene.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from functools import partial
from typing import Any, LiteralString

import neo4j
import numpy as np
import pandas as pd
import pyarrow as pa

from ...analytics.choices import EdgeKind
from ...analytics.genes import MIRNA_NAME, Catalog, Gene
from ...analytics.network import Network
from ..datasets import GENES, Dataset, StoredDataset
from ..queries import query
from ..snapshots import Contents

STATEMENT_CHANGES = 30_000


@dataclass(frozen=True)
class Change:
    """Drop these datasets, then add one, if any."""

    drop: list[str]
    add: Dataset | None = None

    @property
    def names(self) -> list[str]:
        added = [self.add.provenance.name] if self.add else []
        return list(dict.fromkeys(added + self.drop))


@dataclass(frozen=True)
class Step:
    """Parameters are made on demand: those of millions of edges do not fit in memory at once."""

    statement: LiteralString
    parameters: Callable[[], dict[str, Any]]
    changes: int = 1


def plan(session: neo4j.Session, contents: Contents, change: Change) -> list[Step]:
    steps: list[Step] = []
    for name in change.names:
        if stored := contents.datasets.get(name):
            steps += _delete_edges(session, stored) if name != GENES else []
            # Last, because it lists the targets through which its edges are found.
            steps.append(_step("write/delete_dataset", name=name))
    steps += _reconcile_genes(contents, change)
    if dataset := change.add:
        provenance = dataset.provenance
        properties = dataset.node_properties()
        steps.append(
            _step("write/put_dataset", properties=properties, derived_from=provenance.derived_from)
        )
        if isinstance(dataset.content, Network):
            steps += _create_edges(dataset.content, provenance.name, provenance.relationship)
        steps.append(_step("write/finish_dataset", name=provenance.name))
    return steps


def _step(statement: str, /, **parameters: Any) -> Step:
    return Step(query(statement), lambda: parameters)


def _delete_edges(session: neo4j.Session, stored: StoredDataset) -> Iterator[Step]:
    name, type = stored.provenance.name, stored.provenance.relationship
    counting = query("write/count_edges_by_target", type=type)
    counts = session.run(counting, targets=stored.targets.tolist(), network=name).to_df()
    for _, batch in counts.groupby(counts["edges"].cumsum() // STATEMENT_CHANGES):
        parameters = partial(dict, targets=batch["id"].tolist(), network=name)
        yield Step(query("write/delete_edges", type=type), parameters, int(batch["edges"].sum()))


def _create_edges(network: Network, name: str, type: str) -> Iterator[Step]:
    cells = ", ".join(["network: $network", *(f"{key}: ${key}[i]" for key in network.properties)])
    statement = query("write/create_edges", type=type, properties=cells)

    def parameters(rows: np.ndarray) -> dict[str, Any]:
        edges = network.edges.take(rows)
        ends, ids = pd.factorize(np.concatenate([edges["source"], edges["target"]]))
        return {
            "network": name,
            "ids": ids.tolist(),
            "sources": ends[: len(rows)].tolist(),
            "targets": ends[len(rows) :].tolist(),
        } | {key: pa.array(edges[key], from_pandas=True).to_pylist() for key in network.properties}

    by_target = np.argsort(network.codes()[1], kind="stable")
    for start in range(0, len(by_target), STATEMENT_CHANGES):
        rows = by_target[start : start + STATEMENT_CHANGES]
        yield Step(statement, partial(parameters, rows), len(rows))


def _reconcile_genes(contents: Contents, change: Change) -> Iterator[Step]:
    """Gene nodes follow from the catalog and the networks: write what differs from that."""
    catalog = Catalog() if GENES in change.names else contents.catalog
    networks: list[tuple[str, StoredDataset | Network]] = [
        (stored.provenance.kind, stored)
        for name, stored in contents.networks.items()
        if name not in change.names
    ]
    if change.add and isinstance(change.add.content, Network):
        networks.append((change.add.provenance.kind, change.add.content))
    elif change.add and isinstance(change.add.content, Catalog):
        catalog = change.add.content

    sources = {id for _, network in networks for id in network.sources}
    mirnas = {
        id for kind, network in networks if kind == EdgeKind.TARGETS for id in network.sources
    }
    wanted = {id for id, gene in catalog.genes.items() if gene.annotated}
    wanted = wanted.union(catalog.tfs or (), sources, *(network.targets for _, network in networks))
    mirnas.update(filter(MIRNA_NAME.match, wanted))
    tfs = sources - mirnas if catalog.tfs is None else set(catalog.tfs)

    def labels(id: str, tfs: set[str], mirnas: set[str]) -> str:
        return "Gene" + ":TF" * (id in tfs) + ":MiRNA" * (id in mirnas)

    outdated: dict[str, list[Gene]] = defaultdict(list)
    for id in sorted(wanted):
        gene, new_labels = catalog.genes.get(id) or Gene(id), labels(id, tfs, mirnas)
        if (
            contents.genes.get(id) != gene
            or labels(id, contents.tfs, contents.mirnas) != new_labels
        ):
            outdated[new_labels].append(gene)

    keys = [field.name for field in fields(Gene)]
    for new_labels, genes in outdated.items():
        for start in range(0, len(genes), STATEMENT_CHANGES):
            batch = genes[start : start + STATEMENT_CHANGES]
            rows = [{key: getattr(gene, key) for key in keys} for gene in batch]
            statement = query("write/put_genes", labels=new_labels)
            yield Step(statement, partial(dict, genes=rows), len(rows))
    if unused := sorted(contents.genes.keys() - wanted):
        yield Step(query("write/delete_genes"), partial(dict, ids=unused), len(unused))
