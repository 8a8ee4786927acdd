import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from regulome.loaders.jars import DownloadError, fetch_jars


@pytest.fixture
def repository(write, tmp_path):
    write("repository/a/one.jar", "jar")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "repository")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_jar_is_downloaded_once(repository, write, tmp_path):
    pins = write("pins", f"a/one.jar {hashlib.sha256(b'jar').hexdigest()}\n")
    (jar,) = fetch_jars(pins, tmp_path / "cache", repository)
    (tmp_path / "repository/a/one.jar").unlink()
    assert fetch_jars(pins, tmp_path / "cache", repository) == [jar]
    assert jar.read_text() == "jar"


@pytest.mark.parametrize(("path", "cause"), [("a/one.jar", "checksum"), ("a/two.jar", "HTTP")])
def test_a_failed_download_is_said_and_leaves_nothing(path, cause, repository, write, tmp_path):
    with pytest.raises(DownloadError, match=cause):
        fetch_jars(write("pins", f"{path} {'0' * 64}\n"), tmp_path / "cache", repository)
    assert not [file for file in (tmp_path / "cache").rglob("*") if file.is_file()]
