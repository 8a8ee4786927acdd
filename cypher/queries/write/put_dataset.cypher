CREATE (d:Dataset)
SET d = $properties, d.state = 'loading'
WITH d
MATCH (parent:Dataset) WHERE parent.name IN $derived_from
CREATE (d)-[:DERIVED_FROM]->(parent)
