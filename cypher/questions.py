"""Named read queries, asked without blocking, each answered from one revision of the graph."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any, LiteralString

import neo4j

from .connection import Address
from .queries import query

# A limit that stands for none. With any offset it still fits the 32 bits of a Cypher slice.
EVERYTHING = 2**30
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
    def edges_of_gene(cls, gene: str, end: str, **filters: Any) -> "Question":
        """Edges that have `gene` at their `end`, "source" or "target"."""
        given = {name: value for name, value in filters.items() if value is not None}
        conditions = "".join(f" AND {EDGE_FILTERS[name]}" for name in given)
        return cls(query("ask/edges_of_gene", end=end, filters=conditions), {"gene": gene} | given)


@cache
def _paged(question: str) -> tuple[LiteralString, list[str]]:
    columns = re.findall(r"\bAS (\w+)", question.rpartition("RETURN")[2])
    return query("ask/page", question=question, columns=", ".join(columns)), columns


class Asker:
    """Belongs to the event loop that first uses it."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._driver = address.async_driver()

    async def ask(
        self, question: Question, revision: str | None, offset: int = 0, limit: int = EVERYTHING
    ) -> tuple[list[dict[str, Any]], int]:
        """A page of rows, and the number of all rows."""
        statement, columns = _paged(question.text)
        parameters = question.parameters | {"offset": offset, "limit": limit}
        with self._address.explained():
            async with self._driver.session(
                database=self._address.database, default_access_mode=neo4j.READ_ACCESS
            ) as session:
                result = await session.run(statement, parameters)
                current, total, rows = await result.single(strict=True)
        if current != revision:
            raise Outdated
        return [dict(zip(columns, row, strict=True)) for row in rows], total

    async def close(self) -> None:
        await self._driver.close()
