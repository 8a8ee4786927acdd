"""Answers about whole networks, from their snapshots. Shapes are in api/models.py."""

from collections.abc import Iterable
from dataclasses import asdict
from functools import lru_cache

import neo4j
import pandas as pd

from ...analytics.choices import Plot
from ...analytics.errors import InputError
from ...analytics.evaluation.accuracy import Evaluation, evaluate
from ...analytics.evaluation.comparison import DIFFERENCES, Comparison, compare
from ...analytics.network import Network
from ...analytics.topology.summary import Topology, topology, with_in_degree
from ...cypher.connection import Graph
from ...cypher.questions import Outdated
from ...cypher.schema import StudyMark
from ...cypher.snapshots import Contents, read_network, read_settled
from ..inference.findings import INFERRED, Findings
from .view import Answer

CACHED_SNAPSHOTS, CACHED_RESULTS = 4, 32


class Networks:
    """Blocking, and for one revision of the graph, which is what makes its caches safe."""

    def __init__(self, graph: Graph, contents: Contents) -> None:
        self._graph, self.contents = graph, contents
        self.snapshot = lru_cache(CACHED_SNAPSHOTS)(self._read_snapshot)
        self._topology = lru_cache(CACHED_RESULTS)(self._compute_topology)
        self._evaluation = lru_cache(CACHED_RESULTS)(self._compute_evaluation)
        self._comparison = lru_cache(CACHED_SNAPSHOTS)(self._compute_comparison)

    def topology(self, name: str) -> Answer:
        return {"dataset": self.contents.network(name).describe()} | asdict(self._topology(name))

    def evaluation(self, name: str, gold: str, seed: int = 0, all_gold: bool = False) -> Answer:
        return {"network": name, "gold": gold} | asdict(
            self._evaluation(name, gold, seed, all_gold)
        )

    def comparison(self, name: str, reference: str) -> Answer:
        comparison = self._comparison(name, reference)
        counts = comparison.by_source()
        totals = {key: int(counts[key].sum()) for key in ("shared", *DIFFERENCES)}
        chance = self._findings(name).by_chance if reference == INFERRED else None

        def by_chance(sources: Iterable[str]) -> dict[str, float] | None:
            if chance is None:
                return None
            rows = [chance[source] for source in sources if source in chance]
            return {change: sum(row[change] for row in rows) for change in DIFFERENCES}

        return {
            "network": name,
            "reference": reference,
            "pairs": comparison.pairs,
            **totals,
            "jaccard": totals["shared"] / len(comparison.edges) if len(counts) else None,
            "by_chance": by_chance(chance or ()),
            "untestable": comparison.untestable[0],
            "untestable_in_reference": comparison.untestable[1],
            "by_source": [
                {"source": id, "symbol": self.contents.genes[str(id)].symbol}
                | row
                | {"by_chance": by_chance([str(id)])}
                for id, row in counts.to_dict("index").items()
            ],
        }

    def changed_edges(self, name: str, reference: str) -> pd.DataFrame:
        return self._comparison(name, reference).edges.copy()

    def plot(self, kind: Plot, name: str, other: str | None, format: str) -> bytes:
        from .. import plots  # matplotlib takes half a second to import.

        if (kind in (Plot.PRECISION_RECALL, Plot.COMPARISON)) != bool(other):
            raise InputError(
                f"The {kind} plot takes {'one network' if other else 'a second network'}."
            )
        match kind:
            case Plot.DEGREES:
                figure = plots.degrees(name, self._topology(name))
            case Plot.RELATIONS:
                traits = with_in_degree(self.snapshot(name), self._traits(name))
                figure = plots.relations(name, traits, self._topology(name).relations)
            case Plot.CROSS_VALIDATION:
                figure = plots.cross_validation(name, self._findings(name))
            case Plot.PRECISION_RECALL:
                figure = plots.precision_recall(self.evaluation(name, other or ""))
            case Plot.COMPARISON:
                figure = plots.comparison(self.comparison(name, other or ""))
        return plots.render(figure, format)

    def _read_snapshot(self, name: str) -> Network:
        stored = self.contents.network(name)

        def read(session: neo4j.Session, mark: StudyMark) -> Network:
            if mark != self.contents.mark:
                raise Outdated
            return read_network(session, stored)

        return read_settled(self._graph, read)

    def _findings(self, name: str) -> Findings:
        return Findings.from_json(self.contents.network(name).findings)

    def _traits(self, name: str) -> pd.DataFrame:
        """Gene length, and expression in the network's own samples, or else in all."""
        genes = self.contents.genes.items()
        lengths = {id: gene.end - gene.start + 1 for id, gene in genes if gene.start and gene.end}
        findings = self._findings(name)
        if not findings.genes and INFERRED in self.contents.datasets:
            findings = self._findings(INFERRED)
        return pd.concat(
            [pd.Series(lengths, name="length", dtype=float), findings.expression()], axis=1
        )

    def _compute_topology(self, name: str) -> Topology:
        return topology(self.snapshot(name), self._traits(name))

    def _compute_evaluation(self, name: str, gold: str, seed: int, all_gold: bool) -> Evaluation:
        return evaluate(*self._both(name, gold), all_gold=all_gold, seed=seed)

    def _compute_comparison(self, name: str, reference: str) -> Comparison:
        return compare(*self._both(name, reference))

    def _both(self, name: str, other: str) -> tuple[Network, Network]:
        self.contents.network(other)  # A typo is said before the first, perhaps long, read.
        return self.snapshot(name), self.snapshot(other)
