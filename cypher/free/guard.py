"""Refuse any query that would do more than read the graph.

On Neo4j Community every user is an administrator, and READ mode still lets a query fetch URLs,
list settings and end others' transactions. So we ask Neo4j itself what the query would do.
"""

import re
from collections.abc import Iterator
from typing import Any, LiteralString, cast

import neo4j
from neo4j.exceptions import ClientError

from ..errors import QueryRefused

PROCEDURES = {
    "db.labels",
    "db.propertyKeys",
    "db.relationshipTypes",
    "db.schema.nodeTypeProperties",
    "db.schema.relTypeProperties",
    "db.schema.visualization",
}
REFUSED_OPERATORS = re.compile(r"LoadCSV|Terminate|Transaction|Show(?!Indexes|Constraints)")
ESCAPED_CHARACTER = re.compile(r"\\u+(00[3-7][0-9a-fA-F])")


def check_read_only(session: neo4j.Session, text: str, parameters: dict[str, Any]) -> None:
    def explain(statement: str) -> neo4j.ResultSummary:
        return session.run(cast(LiteralString, f"EXPLAIN\n{statement}"), parameters).consume()

    def relies_on(*words: str) -> bool:
        """Whether the last word is syntax here, not a name or text: renamed, does it still plan?

        The plan shows neither USE, nor functions, nor the operators inside `COLLECT { ... }`.
        """
        plain = ESCAPED_CHARACTER.sub(lambda escape: chr(int(escape[1], 16)), text)
        if not all(word.casefold() in plain.casefold() for word in words):
            return False
        word = rf"(?i)(?<![a-z_]){re.escape(words[-1])}(?![a-z0-9_])"
        try:
            explain(re.sub(word, r"\g<0>_", plain))
        except ClientError:
            return True
        return False

    summary = explain(text)
    if summary.query_type != "r" or not summary.plan:
        raise _refusal("changes or administers the database")
    for operator, details in _operators(summary.plan):
        if REFUSED_OPERATORS.match(operator):
            raise _refusal(f"uses {operator}")
        if operator == "ProcedureCall" and (name := details.partition("(")[0]) not in PROCEDURES:
            raise _refusal(f"calls {name}")
    for clause in ("USE", "LOAD"):
        if relies_on(clause):
            raise _refusal(f"uses {clause}")
    names = session.run("SHOW USER DEFINED FUNCTIONS YIELD name").value()
    if relies_on("CALL"):
        names += session.run("SHOW PROCEDURES YIELD name").value()
    for name in names:
        if name not in PROCEDURES and relies_on(*name.split(".")):
            raise _refusal(f"calls {name}")


def _operators(plan: dict[str, Any]) -> Iterator[tuple[str, str]]:
    yield plan["operatorType"].partition("@")[0], plan.get("args", {}).get("Details", "")
    for child in plan.get("children", []):
        yield from _operators(child)


def _refusal(reason: str) -> QueryRefused:
    return QueryRefused(
        f"Only reading the graph is allowed here, and this query {reason}. "
        "For more, connect over Bolt: `regulome status` says how."
    )
