"""A dataset, the unit that is loaded and removed whole, and its `Dataset` node."""

import json
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

import pandas as pd

from ..analytics.genes import Catalog, Gene
from ..analytics.network import Network

# The name and kind of the one dataset that owns every property of genes.
GENES = "genes"
JSON_PROPERTIES = ("files", "parameters")


class Origin(StrEnum):
    """The command that made a dataset. A build prunes only its own."""

    BUILD = "build"
    LOAD = "load"


@dataclass(frozen=True)
class Provenance:
    """`kind` is `genes` or an edge kind. `files` maps each input's name to its SHA-256."""

    name: str
    kind: str
    origin: str
    fingerprint: str
    files: dict[str, str] = field(default_factory=dict)
    parameters: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    derived_from: list[str] = field(default_factory=list)

    @property
    def relationship(self) -> str:
        return self.kind.upper()


@dataclass(frozen=True, eq=False)
class Dataset:
    """`findings` is JSON for plots and summaries, such as each gene's mean expression."""

    provenance: Provenance
    content: Catalog | Network
    findings: str = "{}"

    def node_properties(self) -> dict[str, Any]:
        properties = asdict(self.provenance)
        del properties["derived_from"]
        properties["findings"] = self.findings
        properties |= {key: json.dumps(properties[key]) for key in JSON_PROPERTIES}
        if isinstance(network := self.content, Network):
            fit = network.fit
            return properties | {
                "size": len(network.edges),
                "sources": network.sources.tolist(),
                "targets": network.targets.tolist(),
                "edge_properties": network.properties,
                "fit": None if fit is None else fit[network.targets].tolist(),
            }
        # Annotated genes are all on their nodes. The others must be ready for a network to name.
        catalog = self.content
        unannotated = [asdict(gene) for gene in catalog.genes.values() if not gene.annotated]
        return properties | {
            "size": len(catalog.genes) - len(unannotated),
            "tfs": catalog.tfs,
            "mapping": json.dumps(catalog.mapping),
            "unannotated": json.dumps(unannotated),
        }


@dataclass(frozen=True, eq=False)
class StoredDataset:
    """What the graph says of a dataset. `size` counts its edges, or its annotated genes."""

    provenance: Provenance
    state: str
    loaded: str | None
    size: int
    sources: pd.Index
    targets: pd.Index
    edge_properties: list[str]
    fit: pd.Series | None
    findings: str

    def describe(self) -> dict[str, Any]:
        """Everything but the long lists, which are only counted."""
        sizes = {"size": self.size, "sources": len(self.sources), "targets": len(self.targets)}
        return asdict(self.provenance) | {"state": self.state, "loaded": self.loaded} | sizes

    @classmethod
    def from_node(cls, node: dict[str, Any], derived_from: list[str]) -> "StoredDataset":
        stored = {key: node[key] for key in ("name", "kind", "origin", "fingerprint", "notes")}
        stored |= {key: json.loads(node[key]) for key in JSON_PROPERTIES}
        sources, targets = (
            pd.Index(node.get(key, []), dtype=object) for key in ("sources", "targets")
        )
        return cls(
            Provenance(**stored, derived_from=sorted(derived_from)),
            node["state"],
            node.get("loaded"),
            node["size"],
            sources,
            targets,
            node.get("edge_properties", []),
            pd.Series(node["fit"], index=targets, dtype=float) if "fit" in node else None,
            node["findings"],
        )


def catalog_from_node(node: dict[str, Any], genes: dict[str, Gene]) -> Catalog:
    annotated = {id: gene for id, gene in genes.items() if gene.annotated}
    unannotated = {gene["id"]: Gene(**gene) for gene in json.loads(node["unannotated"])}
    return Catalog(annotated | unannotated, node.get("tfs"), json.loads(node["mapping"]))
