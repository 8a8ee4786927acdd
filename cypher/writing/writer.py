"""The one routine through which the graph changes."""

import uuid
from collections.abc import Callable, Generator, Iterable
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import neo4j
from neo4j.exceptions import DriverError, Neo4jError

from ..connection import Graph
from ..datasets import Dataset
from ..errors import GraphLoading, GraphUnavailable
from ..queries import query
from ..schema import State, StudyMark, check_study, install, read_mark
from ..snapshots import Contents, read_contents, read_settled
from .pending import read_change, save_change
from .plan import Change, Step, plan

# Neo4j needs about 1.5 KB of heap for each change that it commits.
TRANSACTION_CHANGES = 240_000
# A change that needs several transactions anyway is faster in smaller ones.
STAGED_DIVISOR = 4

# Wraps the transactions of a large change, given their number, to show progress.
Tracker = Callable[[Iterable[Any], int], Iterable[Any]]


class Writer:
    """Replaces and removes datasets, each all or nothing.

    A change that fits one transaction is one. A larger one is first saved in `folder`, and the
    graph is marked as loading until it is done. Writers take turns, across hosts too.
    """

    def __init__(
        self,
        graph: Graph,
        folder: Path,
        *,
        say: Callable[[str], None] = lambda _: None,
        track: Tracker = lambda transactions, _: transactions,
    ) -> None:
        self.graph, self._folder, self._say, self._track = graph, folder, say, track

    @contextmanager
    def turn(self, study: str | None) -> Generator[Contents]:
        """Wait for other writers and finish what a crash left. Gives the graph's contents."""
        with self.graph.session() as session:
            check_study(mark := read_mark(session), study)
            if mark.revision is None:
                install(session)
            if self._is_taken():
                self._say("Waiting for another command to finish writing.")
            with self._lock("turn"):
                check_study(mark := read_mark(session), study)
                if mark.name != study:
                    self._mark(name=study)
                if not self._recover(session, mark):
                    self._say(
                        f"Removing {', '.join(mark.changing)}: the load was cut off, and its saved "
                        "copy is not in this workspace. Load it again."
                    )
                    self._apply(session, Change(list(mark.changing)))
                yield read_contents(session, read_mark(session))

    def look(self, study: str | None) -> Contents:
        """The contents to prepare a change from, if `study` may write here. Claims nothing."""
        with self.graph.session() as session:
            check_study(mark := read_mark(session), study)
        if mark.state == State.READY:
            with suppress(GraphLoading):
                return read_settled(self.graph, read_contents)
        with self.turn(mark.name) as contents:
            return contents

    def recover(self) -> None:
        """Finish what a crash left, unless a writer is still at work."""
        with self.graph.session() as session:
            if read_mark(session).state != State.READY and not self._is_taken():
                with self._lock("turn"):
                    self._recover(session, read_mark(session))

    def replace(self, contents: Contents, dataset: Dataset) -> list[str]:
        """Within a turn, store a dataset. Returns the names of those that went for it."""
        return self._change(contents, dataset.provenance.name, dataset)

    def remove(self, contents: Contents, name: str) -> list[str]:
        """Within a turn, remove a dataset. Returns its name and those derived from it."""
        return self._change(contents, name, None)

    def _change(self, contents: Contents, name: str, dataset: Dataset | None) -> list[str]:
        change = Change(contents.with_descendants([name]), dataset)
        with self.graph.session() as session:
            self._apply(session, change, contents)
        return change.drop

    def _recover(self, session: neo4j.Session, mark: StudyMark) -> bool:
        """False if a change was cut off and its saved copy is not here."""
        if mark.state == State.READY:
            return True
        # A dead writer's last commit may still be running in the server.
        with self._lock("commit"):
            pass
        if mark.state == State.COMMITTING:
            self._settle()
            return True
        saved = self._folder / f"{mark.pending}.parquet"
        if not saved.exists():
            return False
        self._say(
            f"Finishing the interrupted change to {', '.join(mark.changing)}. "
            f"To give it up instead, delete {saved}."
        )
        self._apply(session, read_change(saved))
        return True

    def _apply(
        self, session: neo4j.Session, change: Change, contents: Contents | None = None
    ) -> None:
        mark = read_mark(session)
        steps = plan(session, contents or read_contents(session, mark), change)
        staged = (
            sum(step.changes for step in steps) > TRANSACTION_CHANGES or mark.state == State.LOADING
        )
        batches = _transactions(steps) if staged else [steps]
        if staged and not (self._folder / f"{mark.pending}.parquet").exists():
            token = uuid.uuid4().hex
            save_change(change, self._folder / f"{token}.parquet")
            self._mark(state=State.LOADING.value, pending=token, changing=change.names)
        for batch in self._track(batches, len(batches)) if staged else batches:
            with session.begin_transaction() as transaction:
                transaction.run(query("write/lock"), name="commit").consume()
                for step in batch:
                    transaction.run(step.statement, step.parameters()).consume()
                if not staged:
                    self._mark(state=State.COMMITTING.value, changing=change.names)
        self._settle()

    def _settle(self) -> None:
        self._mark(state=State.READY.value, pending=None, changing=None)
        for saved in self._folder.glob("*.parquet"):
            saved.unlink()

    def _mark(self, **properties: object) -> None:
        with self.graph.session() as session:
            session.run(query("write/mark_study"), properties=properties).consume()

    def _is_taken(self) -> bool:
        try:
            with self._lock("turn", seconds=0.5):
                return False
        except GraphUnavailable:
            return True

    @contextmanager
    def _lock(self, name: str, seconds: float = 0) -> Generator[None]:
        with self.graph.session() as session:
            transaction = session.begin_transaction(timeout=seconds)  # 0 is no limit.
            try:
                transaction.run(query("write/lock"), name=name).consume()
                yield
            finally:
                # If the server is gone, so is the lock.
                with suppress(DriverError, Neo4jError):
                    transaction.close()


def _transactions(steps: list[Step]) -> list[list[Step]]:
    batches: list[list[Step]] = [[]]
    for step in steps:
        if sum(earlier.changes for earlier in batches[-1]) >= TRANSACTION_CHANGES // STAGED_DIVISOR:
            batches.append([])
        batches[-1].append(step)
    return batches
