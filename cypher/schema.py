"""Whose graph a database holds, in which format, and the constraints that it needs."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import neo4j

from .errors import ForeignGraph
from .queries import query

FORMAT_VERSION = 1


class State(StrEnum):
    READY = "ready"
    # One transaction is being applied. Neo4j shows readers a commit piece by piece.
    COMMITTING = "committing"
    # A change of several transactions is under way, or was cut off.
    LOADING = "loading"


@dataclass(frozen=True)
class StudyMark:
    """The graph's `Study` node. `revision` changes whenever a write begins or ends."""

    name: str | None = None
    format_version: int = FORMAT_VERSION
    state: str = State.READY
    revision: str | None = None
    pending: str | None = None
    changing: tuple[str, ...] = ()


def read_mark(session: neo4j.Session) -> StudyMark:
    """An empty database has a mark without a revision. One that is not ours is refused."""
    study, occupied = session.run(query("schema/whose_graph")).single(strict=True)
    if study is None:
        if occupied:
            raise ForeignGraph(
                "This Neo4j database holds data that Regulome did not write. Point "
                "REGULOME_NEO4J_URI at an empty one, or unset it to use the workspace's own."
            )
        return StudyMark()
    if study["format_version"] != FORMAT_VERSION:
        raise ForeignGraph(
            f"This graph has format version {study['format_version']}, and this Regulome reads "
            f"version {FORMAT_VERSION}. Upgrade Regulome."
        )
    return StudyMark(
        study.get("name"),
        study["format_version"],
        study["state"],
        study["revision"],
        study.get("pending"),
        tuple(study.get("changing", ())),
    )


def install(session: neo4j.Session) -> None:
    """Make an empty database ours. Safe to repeat, and to run from two commands at once."""
    for statement in query("schema/constraints").split(";"):
        session.execute_write(lambda tx, text=statement: tx.run(text).consume())
    session.run(query("schema/claim"), format_version=FORMAT_VERSION).consume()


def read_indexes(session: neo4j.Session) -> list[dict[str, Any]]:
    return session.run(query("schema/indexes")).data()


def check_study(mark: StudyMark, study: str | None) -> None:
    """A graph without a name yet is anyone's; a named one takes writes from that study alone."""
    if mark.name not in (None, study):
        ours = f"not {study!r}" if study else "which this workspace did not build"
        raise ForeignGraph(
            f"This graph holds the study {mark.name!r}, {ours}. "
            "Use another workspace or database for each study."
        )
