"""The questions, each answered from one revision of the graph. Shapes are in api/models.py."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ...analytics.errors import InputError
from ...cypher.datasets import StoredDataset
from ...cypher.questions import EVERYTHING, Asker, Question
from ...cypher.snapshots import Contents
from .names import Names

Answer = dict[str, Any]


@dataclass(frozen=True, eq=False)
class View:
    """Every method asks Neo4j, and so raises `Outdated` if the graph has moved on."""

    asker: Asker
    contents: Contents
    names: Names
    indexes: list[Answer]

    async def confirm(self) -> None:
        await self._rows(Question.named("nothing"))

    async def health(self) -> Answer:
        await self.confirm()
        mark = self.contents.mark
        return {
            "status": "ok",
            "study": mark.name,
            "format_version": mark.format_version,
            "genes": len(self.contents.genes),
            "tfs": len(self.contents.tfs),
            "networks": {name: network.size for name, network in self.contents.networks.items()},
        }

    async def datasets(self, limit: int = EVERYTHING, offset: int = 0) -> Answer:
        await self.confirm()
        items = [dataset.describe() for dataset in self.contents.datasets.values()]
        shown = Question("MATCH (d:Dataset) RETURN d ORDER BY d.name", {})
        return _page(items[offset : offset + limit], len(items), limit, offset, shown)

    async def schema(self) -> Answer:
        relationships: dict[str, Answer] = {}
        for name, network in self.contents.networks.items():
            type = network.provenance.relationship
            empty = {"type": type, "count": 0, "properties": ["network"], "networks": []}
            entry = relationships.setdefault(type, empty)
            entry["count"] += network.size
            entry["properties"] = list(dict.fromkeys(entry["properties"] + network.edge_properties))
            entry["networks"].append(name)
        if links := sum(len(d.provenance.derived_from) for d in self.contents.datasets.values()):
            derived = {"type": "DERIVED_FROM", "count": links, "properties": [], "networks": []}
            relationships["DERIVED_FROM"] = derived
        return {
            "format_version": self.contents.mark.format_version,
            "nodes": await self._rows(Question.named("node_labels")),
            "relationships": list(relationships.values()),
            "indexes": self.indexes,
        }

    async def search(self, text: str, limit: int = EVERYTHING, offset: int = 0) -> Answer:
        ids = self.names.search(text)
        question = Question.named("genes_by_id", ids=ids[offset : offset + limit])
        return _page(await self._rows(question), len(ids), limit, offset, question)

    async def gene(self, name: str) -> Answer:
        id = self.names.resolve(name)
        (gene,) = await self._rows(Question.named("genes_by_id", ids=[id]))
        degrees = await self._rows(Question.named("degrees_of_gene", gene=id))
        counted = {row["network"]: row for row in degrees}
        gene["networks"] = [
            counted.get(name, {"network": name, "regulators": 0, "targets": 0})
            | {
                "tested_as_target": id in network.targets,
                "tested_as_source": id in network.sources,
                "r2": None if network.fit is None else _float(network.fit.get(id)),
            }
            for name, network in self.contents.networks.items()
        ]
        return gene

    async def edges(
        self,
        name: str,
        end: Literal["source", "target"],
        network: str | Sequence[str] | None = None,
        sign: int | None = None,
        min_score: float | None = None,
        limit: int = EVERYTHING,
        offset: int = 0,
    ) -> Answer:
        """Edges with the gene at that `end`: as target its regulators, as source its targets."""
        id = self.names.resolve(name)
        chosen = self._networks(network)
        if sign not in (None, 1, -1, 0):
            raise InputError("The sign is 1 for activation, -1 for repression or 0 for unsigned.")
        if limit < 0 or offset < 0:
            raise InputError("The limit and the offset cannot be negative.")
        if min_score is not None and not (network and len(chosen) == 1):
            raise InputError(
                "Scores compare only within a network. Give one network with min_score."
            )
        if min_score is not None and any("score" not in n.edge_properties for n in chosen.values()):
            raise InputError("This network has no scores. Leave min_score out.")
        question = Question.edges_of_gene(
            id,
            end,
            chosen.values(),
            network=list(chosen) if network else None,
            sign=sign,
            min_score=min_score,
        )
        rows, total = await self.asker.ask(question, self.contents.mark.revision, offset, limit)
        symbols = self.names.symbols
        # Spelled out, this is three times as fast as zipping with the columns.
        items = [
            {
                "source": source,
                "source_symbol": symbols[source],
                "target": target,
                "target_symbol": symbols[target],
                "network": network,
                "kind": kind,
                "sign": sign,
                "weight": weight,
                "score": score,
                "stability": stability,
                "reference": reference,
            }
            for source, target, network, kind, sign, weight, score, stability, reference in rows
        ]
        untested = [
            name
            for name, stored in chosen.items()
            if id not in (stored.sources if end == "source" else stored.targets)
        ]
        about = {"gene": id, "symbol": symbols[id], "not_tested": untested}
        return about | _page(items, total, limit, offset, question)

    def _networks(self, names: str | Sequence[str] | None) -> dict[str, StoredDataset]:
        if not names:
            return self.contents.networks
        # In a URL the "+" of a union arrives as a space.
        union = names if isinstance(names, str) else "+".join(names)
        parts = union.replace(" ", "+").split("+")
        return {name: self.contents.network(name) for name in parts}

    async def _rows(self, question: Question) -> list[Answer]:
        rows, _ = await self.asker.ask(question, self.contents.mark.revision)
        return [dict(zip(question.columns, row, strict=True)) for row in rows]


def _page(items: list[Answer], total: int, limit: int, offset: int, question: Question) -> Answer:
    return {
        "items": items,
        "total": total,
        "limit": total if limit == EVERYTHING else limit,
        "offset": offset,
        "cypher": {"query": question.text, "parameters": question.parameters},
    }


def _float(value: Any) -> float | None:
    return None if value is None else float(value)
