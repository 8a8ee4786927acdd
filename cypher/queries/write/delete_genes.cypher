UNWIND $ids AS id
MATCH (g:Gene {id: id})
WHERE NOT EXISTS { (g)--() }
DELETE g
