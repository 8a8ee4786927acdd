"""Named read queries, asked without blocking, each answered from one revision of the graph."""

import asyncio
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal, LiteralString

import neo4j

from .connection import Address
from .datasets import StoredDataset
from .queries import query

# A limit that stands for none. With any offset it still fits the 32 bits of a Cypher slice.
EVERYTHING = 2**30
# A batch closes once it may return so many rows. Larger answers gain more from running in parallel.
BATCH_ROWS = 800
EDGE_COLUMNS = ("sign", "weight", "score", "stability", "reference")
EDGE_FILTERS = {
    "network": "edge.network IN $network",
    "sign": "coalesce(edge.sign, 0) = $sign",
    "min_score": "edge.score >= $min_score",
}


class Outdated(Exception):
    """The graph changed since the revision that the caller knows."""


@dataclass(frozen=True)
class Question:
    """A query that users can run as it is, with every column named by `AS`."""

    text: str
    parameters: dict[str, Any]

    @classmethod
    def named(cls, name: str, /, **parameters: Any) -> "Question":
        return cls(query(f"ask/{name}"), parameters)

    @classmethod
    def edges_of_gene(
        cls,
        gene: str,
        end: Literal["source", "target"],
        networks: Iterable[StoredDataset],
        **filters: Any,
    ) -> "Question":
        """Edges with `gene` at that end. Reads only the types and properties of `networks`."""
        types, stored = set(), set()
        for network in networks:
            types.add(network.provenance.relationship)
            stored.update(network.edge_properties)
        given = {name: value for name, value in filters.items() if value is not None}
        text = query(
            "ask/edges_of_gene",
            types="|".join(sorted(types)) or "REGULATES",
            end=end,
            other="target" if end == "source" else "source",
            filters="".join(f" AND {EDGE_FILTERS[name]}" for name in given),
            properties=", ".join(
                f"{f'edge.{name}' if name in stored else 'null'} AS {name}" for name in EDGE_COLUMNS
            ),
        )
        return cls(text, {"gene": gene} | given)

    @property
    def columns(self) -> list[str]:
        return _batched(self.text)[1]


@cache
def _batched(question: str) -> tuple[LiteralString, list[str]]:
    columns = re.findall(r"\bAS (\w+)", question.rpartition("RETURN")[2])
    body = question.replace("$", "asking.")
    return query("ask/pages", question=body, columns=", ".join(columns)), columns


@dataclass
class _Batch:
    answer: asyncio.Task[neo4j.Record] = field(init=False)
    askings: list[dict[str, Any]] = field(default_factory=list)
    rows: int = 0


class Asker:
    """Belongs to the event loop that first uses it.

    A round trip costs several times what a small lookup does. So callers that ask one question
    in one turn of the loop share a round trip. Nobody waits for a batch, and nothing is cached.
    """

    def __init__(self, address: Address) -> None:
        self._address = address
        self._driver = address.async_driver()
        self._open: dict[str, _Batch] = {}

    async def ask(
        self, question: Question, revision: str | None, offset: int = 0, limit: int = EVERYTHING
    ) -> tuple[list[list[Any]], int]:
        """A page of rows, and the number of all rows."""
        batch = self._open.get(question.text)
        if batch is None or batch.rows >= BATCH_ROWS:
            batch = self._open[question.text] = _Batch()
            batch.answer = asyncio.create_task(self._send(question.text, batch))
        position = len(batch.askings)
        batch.askings.append(question.parameters | {"offset": offset, "limit": limit})
        batch.rows += limit
        current, pages = await asyncio.shield(batch.answer)
        if current != revision:
            raise Outdated
        total, rows = pages[position]
        return rows, total

    async def close(self) -> None:
        await self._driver.close()

    async def _send(self, question: str, batch: _Batch) -> neo4j.Record:
        if self._open.get(question) is batch:
            del self._open[question]
        with self._address.explained():
            async with self._driver.session(
                database=self._address.database, default_access_mode=neo4j.READ_ACCESS
            ) as session:
                result = await session.run(_batched(question)[0], askings=batch.askings)
                return await result.single(strict=True)
