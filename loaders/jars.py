"""Third-party jars: downloaded once per user, each checked against its pinned SHA-256."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any

from ..analytics.errors import RegulomeError

PARALLEL_DOWNLOADS = 8


class DownloadError(RegulomeError):
    """A file could not be fetched, or was not the file expected."""


def fetch_jars(
    pin_file: Path,
    cache: Path,
    repository: str | None = None,
    track: Callable[[Iterable[Any], int], Iterable[Any]] = lambda downloads, _: downloads,
) -> list[Path]:
    """The jars of `pin_file`, whose lines hold a path in a Maven repository and a checksum."""
    pins = dict(map(str.split, pin_file.read_text().splitlines()))
    folder = cache / "jars"
    # A jar gets its name only after its checksum passed, so presence is enough.
    missing = {path: digest for path, digest in pins.items() if not (folder / path).exists()}
    if not missing:
        return [folder / path for path in pins]

    # Half a second of imports that only the first start needs.
    import pooch
    from jgo.constants import MAVEN_CENTRAL_URL

    pooch.get_logger().setLevel("ERROR")
    base_url = (repository or MAVEN_CENTRAL_URL).rstrip("/") + "/"
    store = pooch.Pooch(folder, base_url, registry=missing, retry_if_failed=2)
    pool = ThreadPoolExecutor(PARALLEL_DOWNLOADS)
    try:
        for path in missing:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
        downloads = {pool.submit(store.fetch, path): path for path in missing}
        for download in track(as_completed(downloads), len(downloads)):
            if error := download.exception():
                cause = "wrong checksum" if "SHA256" in str(error) else type(error).__name__
                raise DownloadError(
                    f"Could not download {Path(downloads[download]).name} ({cause}). Check the "
                    "connection and try again, or set REGULOME_MAVEN_URL to a Maven mirror."
                ) from error
    finally:
        pool.shutdown(cancel_futures=True)
    return [folder / path for path in pins]
