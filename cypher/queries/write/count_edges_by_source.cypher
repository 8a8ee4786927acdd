UNWIND $sources AS id
MATCH (source:Gene {id: id})-[edge:%TYPE% {network: $network}]->()
RETURN id, count(edge) AS edges
