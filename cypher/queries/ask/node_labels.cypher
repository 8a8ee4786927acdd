// From the labels of every node: a study has too few nodes for this to be slow.
MATCH (node)
WITH labels(node) AS labels, keys(node) AS keys, count(*) AS nodes
UNWIND labels AS label
WITH label, sum(nodes) AS count, collect(keys) AS keyLists
UNWIND keyLists AS keys
UNWIND keys AS key
WITH DISTINCT label, count, key ORDER BY key
RETURN label AS label, count AS count, collect(key) AS properties
ORDER BY label
