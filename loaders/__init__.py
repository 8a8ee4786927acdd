"""From users' files to validated tables and datasets."""
