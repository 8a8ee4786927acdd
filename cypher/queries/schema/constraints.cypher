// Each constraint also indexes its key. Edges need no index: they are reached from their genes.
CREATE CONSTRAINT gene_id IF NOT EXISTS FOR (g:Gene) REQUIRE g.id IS UNIQUE;
CREATE CONSTRAINT dataset_name IF NOT EXISTS FOR (d:Dataset) REQUIRE d.name IS UNIQUE;
CREATE CONSTRAINT study_program IF NOT EXISTS FOR (s:Study) REQUIRE s.program IS UNIQUE;
CREATE CONSTRAINT lock_name IF NOT EXISTS FOR (l:Lock) REQUIRE l.name IS UNIQUE;
CREATE INDEX gene_symbol IF NOT EXISTS FOR (g:Gene) ON (g.symbol);
CREATE INDEX tf_id IF NOT EXISTS FOR (g:TF) ON (g.id);
CREATE INDEX tf_symbol IF NOT EXISTS FOR (g:TF) ON (g.symbol)
