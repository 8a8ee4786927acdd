"""The shapes of answers about whole networks. Those that analytics computes are its own classes."""

from dataclasses import dataclass

from ...analytics.evaluation import accuracy
from ...analytics.topology import summary
from .models import Dataset, Model


@dataclass(frozen=True)
class Topology(summary.Topology):
    """Only nodes with an edge count. Diameter (of the largest component), clustering and
    assortativity are those of the undirected graph without self-loops."""

    dataset: Dataset


@dataclass(frozen=True)
class Evaluation(accuracy.Evaluation):
    """On the `pairs` that both networks tested. Each metric's baseline is its mean over `nulls`
    rewirings of the gold standard that keep every degree."""

    network: str
    gold: str


class Changes(Model):
    shared: int
    gained: int
    """Edges that the reference lacks."""
    lost: int
    """Edges that only the reference has."""
    sign_flips: int
    """Shared edges with opposite signs."""
    jaccard: float | None
    by_chance: dict[str, float] | None
    """For a condition against `inferred`: what as many random samples gain, lose and flip."""


class SourceChanges(Changes):
    source: str
    symbol: str | None


class Comparison(Changes):
    network: str
    reference: str
    pairs: int
    """The pairs that both networks tested. Only those are compared."""
    untestable: int
    untestable_in_reference: int
    by_source: list[SourceChanges]
    """Most changed first."""
