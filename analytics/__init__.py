"""Science on arrays and DataFrames: no files, no database, no printing."""
