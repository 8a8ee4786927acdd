UNWIND $sources AS id
MATCH (:Gene {id: id})-[edge:%TYPE% {network: $network}]->(target)
WITH id, collect(target.id) AS targets, collect(edge) AS edges
RETURN id, targets, [key IN $properties | [edge IN edges | edge[key]]] AS columns
