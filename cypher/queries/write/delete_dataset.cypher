MATCH (d:Dataset {name: $name})
DETACH DELETE d
