UNWIND $targets AS id
MATCH (:Gene {id: id})<-[edge:%TYPE% {network: $network}]-()
RETURN id, count(edge) AS edges
