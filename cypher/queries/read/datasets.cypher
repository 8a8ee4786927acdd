MATCH (d:Dataset)
RETURN properties(d) AS properties,
       [(d)-[:DERIVED_FROM]->(parent) | parent.name] AS derived_from
ORDER BY d.name
