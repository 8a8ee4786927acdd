import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
from hypothesis import settings

from regulome.loaders.report import Report
from regulome.service import Workspace

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

# The environment's database holds someone's study.
PASSWORD = os.environ.get("REGULOME_NEO4J_PASSWORD")
for variable in list(os.environ):
    if variable.startswith("REGULOME_") and variable not in (
        "REGULOME_CACHE_DIR",
        "REGULOME_MAVEN_URL",
    ):
        del os.environ[variable]

REGULOME = [sys.executable, "-m", "regulome.service"]


def pytest_addoption(parser):
    parser.addoption("--uri", help="an empty Neo4j to test on, instead of a private one")


@pytest.fixture(scope="session")
def data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not beside this checkout")
    return folder


@pytest.fixture
def report():
    return Report()


@pytest.fixture
def notes(report):
    return lambda: "\n".join(map(str, report.notes))


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture(scope="session")
def address(request, tmp_path_factory):
    """A Neo4j that tests may wipe."""
    folder = tmp_path_factory.mktemp("neo4j")
    (folder / "reports").mkdir()
    uri = request.config.getoption("--uri")
    with Workspace(folder, quiet=True, neo4j_uri=uri, neo4j_password=PASSWORD) as owner:
        if owner.schema()["nodes"]:
            pytest.exit("--uri must name an empty database")
        yield owner.address


@pytest.fixture
def cypher(address):
    """Runs any Cypher on that Neo4j, which is empty before and after the test."""
    with address.driver() as driver:
        yield lambda text, **parameters: [
            record.values() for record in driver.execute_query(text, parameters).records
        ]
        driver.execute_query("MATCH (n) DETACH DELETE n")


@pytest.fixture
def open_workspace(address, cypher, tmp_path):
    def open_workspace(name="workspace", **settings):
        login = {"neo4j_uri": address.uri, "neo4j_password": address.password}
        return Workspace(tmp_path / name, **(login | settings))

    return open_workspace


@pytest.fixture
def workspace(open_workspace):
    with open_workspace() as workspace:
        yield workspace


@pytest.fixture
def study(write):
    """Five genes, two of them TFs, with names as awkward as real ones."""
    genes = [f"Chr1\t{n}00\t{n}90\tXX1G0{n}000.1\t0\t+\n" for n in range(1, 6)]
    write("genes.bed", "".join(genes))
    write(
        "aliases.tsv",
        "locus_name\tsymbol\tfull_name\n"
        "XX1G01000\tCLOCK\ttime keeper\nXX1G01000\tA/B\t\nXX1G02000\tTWIN\t\nXX1G03000\tTWIN\t\n"
        "XX1G04000\t=SUM(A1)\t3',5' <script>alert(1)</script>\nXX1G05000\tSEP3\t\n"
        "XX1G09000\tMIR1\ta locus that the annotation lacks\n",
    )
    write("tfs.txt", "XX1G01000\tMYB\nXX1G02000\tNAC\n")
    write(
        "curated.csv",
        "TF,Target,Effect,score\nCLOCK,XX1G03000,A,1\nCLOCK,XX1G04000,R,3\nCLOCK,CLOCK,,2\n"
        "XX1G02000,XX1G04000,A,5\n",
    )
    return write(
        "study.toml",
        'name = "Tiny"\n[genes]\nannotation = "genes.bed"\naliases = "aliases.tsv"\n'
        'tfs = "tfs.txt"\n[networks.curated]\nfile = "curated.csv"\n',
    )


@pytest.fixture(scope="session")
def regulome():
    """Runs a command as a user would."""

    def run(*arguments, succeeds=True, **environment):
        done = subprocess.run(
            [*REGULOME, *map(str, arguments)],
            env=os.environ | environment,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert (done.returncode == 0) == succeeds, done.stderr
        return done

    return run


@dataclass
class Service:
    process: subprocess.Popen
    url: str
    log: Path
    api: httpx.Client
    workspace: Path


@pytest.fixture(scope="session")
def start_service(tmp_path_factory):
    """Runs `regulome serve` or `regulome demo` on a free port."""

    @contextmanager
    def start(command, workspace, *arguments, **environment):
        log = tmp_path_factory.mktemp("service") / "log"
        with log.open("w") as stream:
            process = subprocess.Popen(
                [*REGULOME, command, "--workspace", str(workspace), "--port", "0", *arguments],
                env=os.environ | environment,
                stderr=stream,
            )
        try:
            while not (url := re.search(r"Serving (\S+)/api/v1.*\n.*\n", log.read_text())):
                assert process.poll() is None, log.read_text()
                time.sleep(0.1)
            with httpx.Client(base_url=f"{url[1]}/api/v1", timeout=60, trust_env=False) as api:
                yield Service(process, url[1], log, api, workspace)
        finally:
            process.terminate()
            process.wait(60)
        assert "Traceback" not in log.read_text(), log.read_text()

    return start


@pytest.fixture(scope="session")
def demo(start_service, tmp_path_factory):
    workspace = tmp_path_factory.mktemp("demo") / "a folder, with spaces"
    # The demo must ignore this address, which is not even one.
    with start_service("demo", workspace, REGULOME_NEO4J_URI="nonsense") as service:
        yield service
