// Collected, because the driver's cost is per record.
MATCH (g:Gene)
RETURN collect([g:TF, g:MiRNA, g.id, g.symbol, coalesce(g.aliases, []), g.description, g.chromosome,
                g.start, g.end, g.strand, g.family, g.annotated]) AS genes
