"""The graph, read back into Python."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

import neo4j
import numpy as np

from ..analytics.genes import Catalog, Gene
from ..analytics.network import Network
from .connection import Graph
from .datasets import GENES, StoredDataset, catalog_from_node
from .errors import GraphLoading, UnknownNetwork
from .queries import query
from .schema import State, StudyMark, read_mark

# How long a reader waits for a single commit, which takes a few seconds at most.
COMMIT_SECONDS = 10

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Contents:
    """Everything in the graph but its edges, as of one revision."""

    mark: StudyMark
    datasets: dict[str, StoredDataset]
    catalog: Catalog
    genes: dict[str, Gene]
    tfs: set[str]
    mirnas: set[str]

    @property
    def networks(self) -> dict[str, StoredDataset]:
        return {name: dataset for name, dataset in self.datasets.items() if name != GENES}

    def network(self, name: str) -> StoredDataset:
        if name not in self.networks:
            known = ", ".join(self.networks) or "none yet"
            raise UnknownNetwork(f"There is no network {name!r}. The networks are: {known}.")
        return self.networks[name]

    def with_descendants(self, names: list[str]) -> list[str]:
        """Those of the datasets that exist, and all that were derived from them."""
        found = [name for name in names if name in self.datasets]
        for name in found:  # Grows as it goes.
            found += [
                child
                for child, dataset in self.datasets.items()
                if name in dataset.provenance.derived_from and child not in found
            ]
        return found


def read_settled(graph: Graph, read: Callable[[neo4j.Session, StudyMark], T]) -> T:
    """Read between two looks at the revision, so that no write is ever seen half done."""
    deadline = time.monotonic() + COMMIT_SECONDS
    with graph.session() as session:
        while True:
            mark = read_mark(session)
            if mark.state == State.READY:
                try:
                    result = read(session, mark)
                    if read_mark(session) == mark:
                        return result
                except Exception:
                    # A node deleted under the read, for one.
                    if read_mark(session) == mark:
                        raise
            elif mark.state == State.LOADING or time.monotonic() > deadline:
                raise GraphLoading(
                    f"The graph is being changed ({', '.join(mark.changing)}). Try again shortly. "
                    "If that was cut off in another workspace, run any command there."
                )
            time.sleep(0.05)


def read_contents(session: neo4j.Session, mark: StudyMark) -> Contents:
    nodes = {node["name"]: (node, parents) for node, parents in session.run(query("read/datasets"))}
    rows = session.run(query("read/genes")).single(strict=True)["genes"]
    genes = {row[2]: Gene(*row[2:]) for row in rows}
    return Contents(
        mark,
        {name: StoredDataset.from_node(*node) for name, node in nodes.items()},
        catalog_from_node(nodes[GENES][0], genes) if GENES in nodes else Catalog(),
        genes,
        tfs={row[2] for row in rows if row[0]},
        mirnas={row[2] for row in rows if row[1]},
    )


def read_network(session: neo4j.Session, dataset: StoredDataset) -> Network:
    names = dataset.edge_properties
    records = session.run(
        query("read/edges_by_source", type=dataset.provenance.relationship),
        sources=dataset.sources.tolist(),
        network=dataset.provenance.name,
        properties=names,
    )
    source_codes, target_codes = [np.empty(0, int)], [np.empty(0, int)]
    columns: list[list[list[object]]] = [[] for _ in names]
    for source, targets, values in records:
        source_codes.append(np.full(len(targets), dataset.sources.get_loc(source)))
        target_codes.append(dataset.targets.get_indexer(targets))
        for column, part in zip(columns, values, strict=True):
            column.append(part)

    def as_array(parts: list[list[object]]) -> np.ndarray:
        cells = list(chain.from_iterable(parts))
        return np.array(cells, dtype=object if str in set(map(type, cells)) else float)

    return Network.from_codes(
        dataset.sources,
        dataset.targets,
        np.concatenate(source_codes),
        np.concatenate(target_codes),
        {name: as_array(parts) for name, parts in zip(names, columns, strict=True)},
        dataset.fit,
    )
