"""Cypher that users write: checked by the planner, read-only, and capped."""
