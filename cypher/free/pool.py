"""A few worker processes for users' Cypher, and our own deadline on each query."""

import asyncio
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

import orjson
import psutil

from .. import errors
from ..connection import Address

QUEUE_SECONDS = 3
# For planning, and for Neo4j's own timeout to come first.
GRACE_SECONDS = 1.5
WATCH_SECONDS = 0.05
# A worker may hold its libraries, and this many times the bytes that it may return.
WORKER_BYTES, DECODED_FACTOR = 128 * 2**20, 16
# The driver imports these three if it can, which would take most of a worker's start and memory.
START_WORKER = f"""
import sys
sys.modules.update(numpy=None, pandas=None, pyarrow=None)
from {__package__}.worker import main
main()
"""


@dataclass(frozen=True)
class Limits:
    seconds: float
    rows: int
    size: int
    slots: int


class QueryPool:
    """Neo4j cannot interrupt one long expression. So the caller gets its answer at the deadline,
    but the query keeps its slot until Neo4j has really finished, and lookups stay alive."""

    def __init__(self, address: Address, limits: Limits) -> None:
        self._address, self._limits = address, limits
        self._slots = asyncio.Semaphore(limits.slots)
        self._idle: list[Process] = []
        self._running: set[asyncio.Task[bytes]] = set()

    async def run(self, query: str, parameters: dict[str, Any]) -> bytes:
        """The JSON of `{columns, rows, truncated}`."""
        limits = self._limits
        caps = {"seconds": limits.seconds, "rows": limits.rows, "size": limits.size}
        try:
            request = _line({"query": query, "parameters": parameters} | caps)
        except orjson.JSONEncodeError as error:
            raise errors.QueryInvalid(
                f"Cannot send this query or its parameters: {error}."
            ) from None
        try:
            await asyncio.wait_for(self._slots.acquire(), QUEUE_SECONDS)
        except TimeoutError:
            raise errors.QueriesBusy(
                f"All {limits.slots} slots for Cypher hold slow queries. Try again shortly."
            ) from None
        started = asyncio.Event()
        task = asyncio.create_task(self._exchange(request, started))
        task.add_done_callback(lambda _: started.set())
        self._running.add(task)
        task.add_done_callback(self._finished)
        await started.wait()
        await asyncio.wait([task], timeout=limits.seconds + GRACE_SECONDS)
        if not task.done():
            raise errors.QueryTooCostly.slow(limits.seconds)
        reply = task.result()
        if reply.startswith(b'{"error"'):
            failure = orjson.loads(reply)
            raise getattr(errors, failure["error"])(failure["message"])
        return reply

    async def close(self) -> None:
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, *map(_stop, self._idle), return_exceptions=True)

    def _finished(self, task: asyncio.Task[bytes]) -> None:
        self._running.discard(task)
        self._slots.release()
        if not task.cancelled():
            task.exception()  # Past the deadline, nobody else collects it.

    async def _exchange(self, request: bytes, started: asyncio.Event) -> bytes:
        self._idle = [worker for worker in self._idle if worker.returncode is None]
        worker = self._idle.pop() if self._idle else await self._start()
        assert worker.stdin and worker.stdout
        started.set()
        reading = asyncio.create_task(worker.stdout.readline())
        try:
            worker.stdin.write(request)
            while not (await asyncio.wait([reading], timeout=WATCH_SECONDS))[0]:
                if _memory(worker) > WORKER_BYTES + DECODED_FACTOR * self._limits.size:
                    raise errors.QueryTooCostly.large()
            if not (reply := reading.result()):
                raise errors.GraphUnavailable("The process that ran the query ended. Try again.")
        except BaseException:
            reading.cancel()
            await _stop(worker)
            raise
        self._idle.append(worker)
        return reply

    async def _start(self) -> Process:
        worker = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-c", START_WORKER),
            stdin=PIPE,
            stdout=PIPE,
            limit=2 * self._limits.size + 2**20,
            start_new_session=True,
        )
        assert worker.stdin and worker.stdout
        worker.stdin.write(_line(asdict(self._address)))
        await worker.stdout.readline()
        return worker


def _line(message: dict[str, Any]) -> bytes:
    return orjson.dumps(message, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY)


def _memory(worker: Process) -> int:
    with suppress(psutil.Error):
        return psutil.Process(worker.pid).memory_info().rss
    return 0


async def _stop(worker: Process) -> None:
    with suppress(ProcessLookupError):
        worker.kill()
    await worker.wait()
