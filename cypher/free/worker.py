"""The process that runs users' Cypher: a JSON request a line in, a JSON reply a line out.

The driver decodes a whole record before we see it, and one record can hold gigabytes. In a process
of its own that can be stopped, and it never holds up the lookups.
"""

import re
import sys
from typing import Any

import neo4j
import orjson
from neo4j import exceptions
from neo4j.graph import Node, Path, Relationship
from neo4j.spatial import Point

from ...analytics.errors import RegulomeError
from ..connection import Address, Graph
from ..errors import QueryInvalid, QueryTooCostly
from .guard import check_read_only

FETCH_ROWS = 1000
MAX_MESSAGE = 600


def run_query(
    graph: Graph, query: str, parameters: dict[str, Any], seconds: float, rows: int, size: int
) -> dict[str, Any]:
    """At most `rows` rows in `size` bytes, from a transaction that is always rolled back."""
    with graph.session(default_access_mode=neo4j.READ_ACCESS, fetch_size=FETCH_ROWS) as session:
        try:
            check_read_only(session, query, parameters)
            transaction = session.begin_transaction(timeout=seconds)
            result = transaction.run(query, parameters)  # pyright: ignore[reportArgumentType]
            kept: list[orjson.Fragment] = []
            truncated = False
            for record in result:
                row = orjson.dumps(list(record), default=_plain)
                size -= len(row) + 1
                if truncated := len(kept) == rows or size < 0:
                    break
                kept.append(orjson.Fragment(row))
            columns = result.keys()
            transaction.rollback()
        except exceptions.Neo4jError as error:
            raise _blame_query(error, seconds) or error from None
        except (OverflowError, orjson.JSONEncodeError, exceptions.BrokenRecordError) as error:
            raise QueryInvalid(f"A value is out of range or too deeply nested: {error}") from None
    return {"columns": columns, "rows": kept, "truncated": truncated}


def _blame_query(error: exceptions.Neo4jError, seconds: float) -> RegulomeError | None:
    code, message = error.code or "", error.message or ""
    if "TimedOut" in code:
        return QueryTooCostly.slow(seconds)
    if "Memory" in code or "StackOverFlow" in code:
        return QueryTooCostly.large()
    if ".Statement." not in code and ".Procedure." not in code and "UnknownError" not in code:
        return None
    # Neo4j counts the line that we put EXPLAIN on.
    position = r"\(line (\d+), column (\d+) \(offset: \d+\)\)"
    cause = message.partition("\n")[0]
    cause = re.sub(r": expected .{150,}?(?= \(line|$)", "", cause)
    cause = re.sub(position, lambda at: f"(line {max(1, int(at[1]) - 1)}, column {at[2]})", cause)
    return QueryInvalid(f"Neo4j rejected the query: {cause[:MAX_MESSAGE]}")


def _plain(value: Any) -> Any:
    """JSON for what JSON has no type for."""
    match value:
        case Node():
            labels = sorted(value.labels)
            return {"element_id": value.element_id, "labels": labels, "properties": dict(value)}
        case Relationship():
            start, end = (node.element_id for node in value.nodes if node is not None)
            return {"type": value.type, "start": start, "end": end, "properties": dict(value)}
        case Path():
            return {"nodes": list(value.nodes), "relationships": list(value.relationships)}
        case Point():
            return list(value)
    return value.hex() if isinstance(value, bytes) else str(value)


def main() -> None:
    graph = Graph(Address(**orjson.loads(sys.stdin.buffer.readline())))
    print("ready", flush=True)
    for line in sys.stdin.buffer:
        try:
            reply = run_query(graph, **orjson.loads(line))
        except RegulomeError as error:
            reply = {"error": type(error).__name__, "message": str(error)}
        sys.stdout.buffer.write(orjson.dumps(reply, option=orjson.OPT_APPEND_NEWLINE))
        sys.stdout.buffer.flush()
