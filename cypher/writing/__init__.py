"""All-or-nothing changes to the graph."""

from .writer import Writer

__all__ = ["Writer"]
