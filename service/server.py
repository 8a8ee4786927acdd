"""Which Neo4j a workspace uses: the one given by URI, or else its own."""

from collections.abc import Generator
from contextlib import contextmanager
from functools import partial

from ..analytics.errors import InputError
from ..cypher.connection import Address
from ..cypher.server.java import JAR_PINS, Launch
from ..cypher.server.lease import ServerLease
from ..loaders.jars import fetch_jars
from .folder import Folder
from .settings import Settings


@contextmanager
def neo4j_address(folder: Folder, settings: Settings) -> Generator[Address]:
    if settings.neo4j_uri:
        if "@" in settings.neo4j_uri:
            raise InputError(
                "The Neo4j URI cannot hold a login. "
                "Set REGULOME_NEO4J_USER and REGULOME_NEO4J_PASSWORD instead."
            )
        password = settings.neo4j_password.get_secret_value() if settings.neo4j_password else None
        yield Address(settings.neo4j_uri, settings.neo4j_user, password, settings.neo4j_database)
        return
    if not folder.exists():
        raise InputError(
            f"There is no workspace at {folder.path}. "
            "Give --workspace (the demo's is .regulome-demo), or make one with `regulome build`."
        )
    track = partial(folder.feedback.track, "download Neo4j (140 MB, once)")
    jars = fetch_jars(JAR_PINS, settings.cache_dir.absolute(), settings.maven_url, track)
    launch = Launch([str(jar) for jar in jars], settings.heap_mb, settings.page_cache_mb)
    lease = ServerLease(folder.server)
    with folder.feedback.waiting("Starting Neo4j"):
        address = lease.acquire(launch)
    try:
        yield address
    finally:
        lease.release()
