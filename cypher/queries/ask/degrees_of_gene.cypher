MATCH (gene:Gene {id: $gene})-[edge:REGULATES|TARGETS|BINDS]-()
WITH DISTINCT gene, edge
RETURN edge.network AS network,
       count(CASE WHEN endNode(edge) = gene THEN 1 END) AS regulators,
       count(CASE WHEN startNode(edge) = gene THEN 1 END) AS targets
