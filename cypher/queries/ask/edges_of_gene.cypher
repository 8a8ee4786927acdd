// A gene's regulators or targets, by which END is given. Scores rank only within a network, and
// binding, the bulk of most graphs, says least, so it comes last.
MATCH (source)-[edge:REGULATES|TARGETS|BINDS]->(target)
WHERE %END%:Gene AND %END%.id = $gene%FILTERS%
RETURN source.id AS source, source.symbol AS source_symbol,
       target.id AS target, target.symbol AS target_symbol,
       edge.network AS network, type(edge) AS kind, edge.sign AS sign, edge.weight AS weight,
       edge.score AS score, edge.stability AS stability, edge.reference AS reference
ORDER BY kind = 'BINDS', network, -score, source, target
