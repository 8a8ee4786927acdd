// Each gene is looked up once; edges then name their ends by position in that list.
UNWIND $ids AS id
MATCH (g:Gene {id: id})
WITH collect(g) AS genes
UNWIND range(0, size($sources) - 1) AS i
WITH i, genes[$sources[i]] AS source, genes[$targets[i]] AS target
CREATE (source)-[:%TYPE% {%PROPERTIES%}]->(target)
