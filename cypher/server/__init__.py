"""A private Neo4j, run from its own jars for as long as any command needs it."""
