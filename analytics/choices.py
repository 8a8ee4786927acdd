"""The named options that users choose among. Light, so that the command line can import it."""

from enum import StrEnum


class Values(StrEnum):
    """What the numbers in an expression matrix are."""

    COUNTS = "counts"
    LINEAR = "linear"
    LOG = "log"


class Method(StrEnum):
    """How a network is inferred."""

    PAPER = "paper"


class EdgeKind(StrEnum):
    """What a network's edges claim. The name is the relationship type in the graph."""

    REGULATES = "regulates"
    BINDS = "binds"
    TARGETS = "targets"


class TestedTargets(StrEnum):
    """Which genes an edge list could have named as targets."""

    LISTED = "listed"
    GENOME = "genome"
