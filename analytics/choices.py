"""The named options that users choose among. Light, so that the command line can import it."""

from enum import StrEnum
from pathlib import PurePath

from .errors import InputError


class Values(StrEnum):
    """What the numbers in an expression matrix are."""

    COUNTS = "counts"
    LINEAR = "linear"
    LOG = "log"


class Method(StrEnum):
    """How a network is inferred."""

    STABLE = "stable"
    PAPER = "paper"


class EdgeKind(StrEnum):
    """What a network's edges claim. The name is the relationship type in the graph."""

    REGULATES = "regulates"
    BINDS = "binds"
    TARGETS = "targets"


class Plot(StrEnum):
    """What can be drawn of a network. The last two need a second one."""

    DEGREES = "degrees"
    RELATIONS = "relations"
    CROSS_VALIDATION = "cross-validation"
    PRECISION_RECALL = "precision-recall"
    COMPARISON = "comparison"


class TestedTargets(StrEnum):
    """Which genes an edge list could have named as targets."""

    LISTED = "listed"
    GENOME = "genome"


def image_format(path: PurePath) -> str:
    if (format := path.suffix[1:].lower()) not in ("svg", "png"):
        raise InputError(f"Cannot draw into {path.name}. End the name in .svg or .png.")
    return format
