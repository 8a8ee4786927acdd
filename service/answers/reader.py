"""Keep a view of the graph current, so that no answer mixes two revisions."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

import neo4j
from neo4j.exceptions import ClientError, DriverError

from ...analytics.errors import InputError, RegulomeError
from ...cypher.connection import Graph
from ...cypher.errors import GraphLoading, GraphUnavailable
from ...cypher.free.pool import Limits, QueryPool
from ...cypher.questions import Asker, Outdated
from ...cypher.schema import StudyMark, read_indexes
from ...cypher.snapshots import read_contents, read_settled
from .names import Names
from .view import View

if TYPE_CHECKING:
    from .networks import Networks

# A write can outdate a view twice: when it begins and when it ends.
ATTEMPTS = 5

T = TypeVar("T")


class Reader:
    """Belongs to one event loop. `recover` finishes a load that a crash left."""

    def __init__(self, graph: Graph, limits: Limits, recover: Callable[[], None]) -> None:
        self._graph, self._recover = graph, recover
        self._asker = Asker(graph.address)
        self._pool = QueryPool(graph.address, limits)
        self._view: View | None = None
        self._refreshing: asyncio.Future[View] | None = None
        self._recovery = threading.Thread()
        self._analyst = ThreadPoolExecutor(1)
        self._networks: Networks | None = None

    async def answer(self, question: Callable[[View], Awaitable[T]]) -> T:
        for attempt in range(ATTEMPTS):
            view = self._view or await self._refresh()
            try:
                try:
                    return await question(view)
                except (InputError, ClientError):
                    # The gene or network may have been loaded, or deleted, since the view was made.
                    await view.confirm()
                    raise
            except Outdated:
                if self._view is view:
                    self._view = None
            except GraphUnavailable as error:
                # After a restart the pool's connections are dead, and the driver drops them.
                if not isinstance(error.__cause__, DriverError) or attempt:
                    raise
        raise GraphLoading("The graph keeps changing. Try again shortly.")

    async def query(self, text: str, parameters: dict[str, Any]) -> bytes:
        """Run a user's Cypher. Gives JSON, which the API passes on without parsing."""

        async def run(view: View) -> bytes:
            await view.confirm()
            reply = await self._pool.run(text, parameters)
            await view.confirm()
            return reply

        return await self.answer(run)

    async def analyse(self, work: Callable[["Networks"], T]) -> T:
        """Work on whole networks, one at a time and off the loop, so that lookups go on."""

        def analyse(view: View) -> T:
            from .networks import Networks  # numba takes a while to import.

            if self._networks is None or self._networks.contents is not view.contents:
                self._networks = Networks(self._graph, view.contents)
            return work(self._networks)

        async def run(view: View) -> T:
            await view.confirm()
            return await asyncio.wrap_future(self._analyst.submit(analyse, view))

        return await self.answer(run)

    async def close(self) -> None:
        self._analyst.shutdown(wait=False, cancel_futures=True)
        await self._pool.close()
        await self._asker.close()

    async def _refresh(self) -> View:
        # All waiting requests share one read, and its failure too.
        if self._refreshing is None or self._refreshing.done():
            self._refreshing = asyncio.ensure_future(
                asyncio.to_thread(read_settled, self._graph, self._read_view)
            )
        try:
            view = await asyncio.shield(self._refreshing)
        except GraphLoading:
            if not self._recovery.is_alive():
                self._recovery = threading.Thread(target=self._try_recovery, daemon=True)
                self._recovery.start()
            raise
        self._view = view
        return view

    def _read_view(self, session: neo4j.Session, mark: StudyMark) -> View:
        contents = read_contents(session, mark)
        return View(self._asker, contents, Names(contents), read_indexes(session))

    def _try_recovery(self) -> None:
        with suppress(RegulomeError):  # The next request tries again.
            self._recover()
