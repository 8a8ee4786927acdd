"""The public Python API, which the commands and routes also call."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import ExitStack
from copy import deepcopy
from functools import cached_property, partial
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

import orjson
import pandas as pd
from anyio.from_thread import BlockingPortal, start_blocking_portal

from ..analytics.choices import Plot, image_format
from ..analytics.errors import InputError
from ..analytics.network import Network
from ..cypher.connection import Address, Graph
from ..cypher.free.pool import Limits
from ..cypher.writing import Writer
from ..loaders.study import NetworkSection, check_network_name, read_study, validated
from .answers.reader import Reader
from .answers.view import Answer, View
from .build.runner import Runner
from .build.stages import network_stage, stages_of
from .feedback import Feedback
from .folder import Folder
from .server import neo4j_address
from .settings import read_settings

if TYPE_CHECKING:
    from .answers.networks import Networks

AnyPath = str | PathLike[str]
T = TypeVar("T")


class Workspace:
    """The folder in which a study is built, and its graph.

    Neo4j starts on first use and stops on `close`, unless another command still needs it.
    Keyword arguments override the REGULOME_* settings, as in `neo4j_uri="bolt://..."`.
    """

    def __init__(
        self, path: AnyPath = ".regulome", *, quiet: bool = False, **settings: Any
    ) -> None:
        self.path = Path(path).expanduser().absolute()
        self.settings = read_settings(**settings)
        self.feedback = Feedback(quiet=quiet)
        self._folder = Folder(self.path, self.feedback)
        self._resources = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._resources.close()
        for opened in ("_graph", "_blocking_reader"):
            vars(self).pop(opened, None)

    def build(
        self, study: AnyPath = "regulome.toml", *, threads: int | None = None
    ) -> dict[str, str]:
        """Build every stage that changed. Says of each dataset: built, unchanged or removed."""
        plan = read_study(Path(study))
        self._folder.create()
        with self._folder.sole_build():
            return self._runner(plan.name, threads).build(stages_of(plan))

    def load(
        self,
        name: str,
        files: AnyPath | Sequence[AnyPath],
        *,
        kind: str = "regulates",
        columns: Mapping[str, str | int] | None = None,
        tested_targets: str = "listed",
        mapping: AnyPath | None = None,
    ) -> None:
        """Add edge lists (paths or globs) as one network, replacing any of that name."""
        keys = {
            "file": [
                fspath(f)
                for f in (
                    files if isinstance(files, Sequence) and not isinstance(files, str) else [files]
                )
            ],
            "kind": kind,
            "columns": columns or {},
            "tested_targets": tested_targets,
            "mapping": mapping and str(mapping),
        }
        stage = network_stage(check_network_name(name), validated(NetworkSection, keys), [])
        self._folder.create()
        self._runner(self._folder.study).load(stage)

    def remove(self, name: str) -> None:
        """Take a network away, with the genes that only it brought."""
        self._runner(self._folder.study).remove(name)

    def status(self) -> Answer:
        """The study's name, and its numbers of genes, TFs and edges."""
        return self._ask(View.health)

    def datasets(self) -> list[Answer]:
        """Every dataset with its provenance."""
        return self._ask(View.datasets)["items"]

    def schema(self) -> Answer:
        """Labels, relationship types, properties and indexes."""
        return self._ask(View.schema)

    def search(self, text: str, *, limit: int = 20, offset: int = 0) -> Answer:
        """Genes by name, start of a name, or words of the description."""
        return self._ask(lambda view: view.search(text, limit, offset))

    def gene(self, name: str) -> Answer:
        """One gene by id or alias, and its place in each network."""
        return self._ask(lambda view: view.gene(name))

    def regulators(self, name: str, **filters: Any) -> Answer:
        """Edges into a gene. Filters: `network`, `sign`, `min_score`, `limit`, `offset`."""
        return self._ask(lambda view: view.edges(name, "target", **filters))

    def targets(self, name: str, **filters: Any) -> Answer:
        """Edges out of a gene, with the filters of `regulators`."""
        return self._ask(lambda view: view.edges(name, "source", **filters))

    def query(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> Answer:
        """Run read-only Cypher. Gives `columns`, `rows` and whether they were `truncated`."""
        portal, reader = self._blocking_reader
        return orjson.loads(portal.call(reader.query, cypher, dict(parameters or {})))

    def network(self, name: str) -> Network:
        """A whole network, as an edge table and as sparse arrays."""
        return deepcopy(self._analyse(lambda graph: graph.snapshot(name)))

    def topology(self, name: str) -> Answer:
        """A network's size, degrees, diameter and clustering, and what in-degree goes with."""
        return self._analyse(lambda graph: graph.topology(name))

    def evaluate(self, name: str, gold: str, *, all_gold: bool = False, seed: int = 0) -> Answer:
        """How well a network recovers another, beside a degree-preserving random baseline."""
        return self._analyse(lambda graph: graph.evaluation(name, gold, seed, all_gold))

    def compare(self, name: str, reference: str) -> Answer:
        """Edges shared, gained, lost and flipped in sign, in all and for each source."""
        return self._analyse(lambda graph: graph.comparison(name, reference))

    def changed_edges(self, name: str, reference: str) -> pd.DataFrame:
        """The edges behind `compare`."""
        return self._analyse(lambda graph: graph.changed_edges(name, reference))

    def plot(self, kind: str, name: str, path: AnyPath, *, against: str | None = None) -> None:
        """Draw a figure into an .svg or .png file."""
        if kind not in list(Plot):
            raise InputError(f"There is no plot {kind!r}. Choose from {', '.join(Plot)}.")
        plot, format = Plot(kind), image_format(Path(path))
        Path(path).write_bytes(self._analyse(lambda graph: graph.plot(plot, name, against, format)))

    @property
    def address(self) -> Address:
        """The Bolt address and login, good for as long as this workspace is open."""
        return self._graph.address

    def open_reader(self) -> Reader:
        """Answers for code with an event loop of its own, which must close it."""
        settings = self.settings
        limits = Limits(
            settings.query_seconds,
            settings.query_rows,
            settings.query_mb * 2**20,
            settings.query_slots,
        )
        return Reader(self._graph, limits, self._writer(self._graph).recover)

    def _ask(self, question: Callable[[View], Awaitable[T]]) -> T:
        portal, reader = self._blocking_reader
        return portal.call(reader.answer, question)

    def _analyse(self, work: Callable[["Networks"], T]) -> T:
        portal, reader = self._blocking_reader
        return portal.call(reader.analyse, work)

    @cached_property
    def _blocking_reader(self) -> tuple[BlockingPortal, Reader]:
        # On a loop in its own thread, so that it also works inside a notebook's loop.
        reader = self.open_reader()
        portal = self._resources.enter_context(start_blocking_portal())
        self._resources.callback(portal.call, reader.close)
        return portal, reader

    @cached_property
    def _graph(self) -> Graph:
        graph = Graph(self._resources.enter_context(neo4j_address(self._folder, self.settings)))
        self._resources.callback(graph.close)
        self._writer(graph).recover()
        return graph

    def _writer(self, graph: Graph) -> Writer:
        track = partial(self.feedback.track, "write")
        return Writer(graph, self._folder.pending, say=self.feedback.say, track=track)

    def _runner(self, study: str | None, threads: int | None = None) -> Runner:
        return Runner(self._writer(self._graph), self._folder, study, threads)
