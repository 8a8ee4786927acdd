UNWIND $genes AS gene
MERGE (g:Gene {id: gene.id})
SET g += gene
REMOVE g:TF:MiRNA
SET g:%LABELS%
