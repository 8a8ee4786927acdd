UNWIND $targets AS id
MATCH (:Gene {id: id})<-[edge:%TYPE% {network: $network}]-()
DELETE edge
