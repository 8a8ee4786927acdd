UNWIND $ids AS wanted
MATCH (gene:Gene {id: wanted})
RETURN gene.id AS id, gene.symbol AS symbol, gene.aliases AS aliases,
       gene.description AS description, gene.chromosome AS chromosome, gene.start AS start,
       gene.end AS end, gene.strand AS strand, gene.annotated AS annotated,
       gene:TF AS is_tf, gene:MiRNA AS is_mirna, gene.family AS family
