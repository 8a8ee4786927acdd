"""Neo4j's jars: downloaded once per user, each checked against its pinned SHA-256."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from importlib.resources import files
from pathlib import Path
from typing import Any

from ..errors import GraphUnavailable

NEO4J_VERSION = "5.26.30"
PARALLEL_DOWNLOADS = 8

# Wraps the downloads as they finish, given their number, to show progress.
Tracker = Callable[[Iterable[Any], int], Iterable[Any]]


def pinned_jars() -> dict[str, str]:
    """SHA-256 by path in a Maven repository."""
    lines = (files(__package__) / "neo4j.sha256").read_text().splitlines()
    return {path: digest for path, digest in map(str.split, lines)}


def fetch_jars(
    cache: Path, repository: str | None = None, track: Tracker = lambda jobs, _: jobs
) -> list[Path]:
    """Return the class path, downloading what `cache` lacks from a Maven repository."""
    pins = pinned_jars()
    folder = cache / f"neo4j-{NEO4J_VERSION}"
    # A jar gets its name only after its checksum passed, so presence is enough.
    missing = {path: digest for path, digest in pins.items() if not (folder / path).exists()}
    if missing:
        _download(missing, folder, repository, track)
    return [folder / path for path in pins]


def _download(pins: dict[str, str], folder: Path, repository: str | None, track: Tracker) -> None:
    # Half a second of imports that only the first start needs.
    import pooch
    from jgo.constants import MAVEN_CENTRAL_URL

    pooch.get_logger().setLevel("ERROR")
    base_url = (repository or MAVEN_CENTRAL_URL).rstrip("/") + "/"
    store = pooch.Pooch(folder, base_url, registry=pins, retry_if_failed=2)
    pool = ThreadPoolExecutor(PARALLEL_DOWNLOADS)
    try:
        jobs = {pool.submit(store.fetch, path): path for path in pins}
        for job in track(as_completed(jobs), len(jobs)):
            if error := job.exception():
                cause = "its checksum is wrong" if "SHA256" in str(error) else type(error).__name__
                raise GraphUnavailable(
                    f"Could not download Neo4j's {Path(jobs[job]).name} into {folder} ({cause}). "
                    "Check the connection and run the command again, set REGULOME_MAVEN_URL to a "
                    "mirror, or set REGULOME_NEO4J_URI to use a running Neo4j."
                ) from error
    finally:
        pool.shutdown(cancel_futures=True)
