"""The peer of benchmarks.lookups: the handler that anyone would write first."""

import os
from typing import Any

import neo4j
from fastapi import FastAPI

EDGES = """
MATCH (source:Gene)-[edge:REGULATES|TARGETS|BINDS]->(target:Gene) WHERE {end}.id = $gene
RETURN source.id AS source, source.symbol AS source_symbol, target.id AS target,
       target.symbol AS target_symbol, edge.network AS network, type(edge) AS kind,
       edge.sign AS sign, edge.weight AS weight, edge.score AS score,
       edge.stability AS stability, edge.reference AS reference
ORDER BY network, score DESC LIMIT $limit
"""

app = FastAPI()
driver = neo4j.GraphDatabase.driver(
    os.environ["BOLT_URI"],
    auth=("neo4j", os.environ["BOLT_PASSWORD"]),
    notifications_min_severity="OFF",
)


@app.get("/api/v1/genes/{gene}/{side}", response_model=None)
def edges(gene: str, side: str, limit: int = 100) -> dict[str, Any]:
    query = EDGES.format(end="target" if side == "regulators" else "source")
    records, _, _ = driver.execute_query(query, gene=gene, limit=limit, database_="neo4j")
    return {"items": [record.data() for record in records]}
