"""From a study's files to datasets in the graph."""
