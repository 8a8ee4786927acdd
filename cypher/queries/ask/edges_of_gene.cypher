// A gene's regulators or targets, by which END is given. Scores rank only within a network, and
// binding, the bulk of most graphs, says least, so it comes last.
MATCH (source)-[edge:%TYPES%]->(target)
WHERE %END%:Gene AND %END%.id = $gene%FILTERS%
RETURN source.id AS source, target.id AS target, edge.network AS network, type(edge) AS kind,
       %PROPERTIES%
ORDER BY kind = 'BINDS', network, -score, %OTHER%
