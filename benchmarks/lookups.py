"""Requests per second beside a plain handler: python -m benchmarks.lookups DATA_DIR

Both services run as one uvicorn process on the same Neo4j, which holds the inferred Arabidopsis
network. The connections cycle through the genes, and no answer is cached. Client, service and Neo4j
share the machine. Rounds alternate between the two, after a warm-up of both.
"""

import asyncio
import itertools
import json
import os
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

import uvloop

from regulome.service import Workspace

from .data import data_folder, write_study

CONNECTIONS = (1, 4, 16)
WARM_UP_SECONDS, ROUND_SECONDS, ROUNDS = 20, 2, 3
LARGE = 2000


async def requests_per_second(
    port: int, paths: list[str], seconds: float, connections: int
) -> float:
    """A bare HTTP client, so that it takes little of the processor from what it measures."""
    following, began = itertools.cycle(paths), time.perf_counter()

    async def connection() -> int:
        reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=2**22)
        done = 0
        while time.perf_counter() - began < seconds:
            writer.write(f"GET {next(following)} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
            head = await reader.readuntil(b"\r\n\r\n")
            if not head.startswith(b"HTTP/1.1 200"):
                raise SystemExit(head.decode())
            await reader.readexactly(int(re.findall(rb"content-length: (\d+)", head)[0]))
            done += 1
        writer.close()
        return done

    counts = await asyncio.gather(*(connection() for _ in range(connections)))
    return sum(counts) / (time.perf_counter() - began)


@contextmanager
def service(*arguments: str, **environment: str) -> Generator[int]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", *arguments, "--port", str(port)]
    with subprocess.Popen(
        command, env=os.environ | environment, stderr=subprocess.DEVNULL
    ) as child:
        try:
            time.sleep(8)
            yield port
        finally:
            child.terminate()


def edge_count(port: int, path: str) -> int:
    with urllib.request.urlopen(f"http://127.0.0.1:{port}{path}") as response:
        return len(json.load(response)["items"])


def cases(workspace: Workspace, scratch: Path) -> dict[str, list[str]]:
    edges = workspace.network("inferred").edges
    genes = edges["target"].drop_duplicates().sample(5000, random_state=0).tolist()
    # No inferred TF has so many targets, so ten other genes get them, with the same properties.
    hubs = [gene for gene in genes if gene not in edges["source"].cat.categories][:10]
    large = edges.drop_duplicates("target").iloc[:LARGE]
    rows = [large.assign(source=hub).to_csv(index=False, header=hub == hubs[0]) for hub in hubs]
    (scratch / "hubs.csv").write_text("".join(rows))
    workspace.load("hubs", scratch / "hubs.csv")
    return {
        "a gene's regulators": [f"/api/v1/genes/{gene}/regulators" for gene in genes],
        f"{LARGE:,} targets": [f"/api/v1/genes/{hub}/targets?limit={LARGE}" for hub in hubs],
    }


def compare(workspace: Workspace, paths_by_case: dict[str, list[str]]) -> None:
    address = workspace.address
    login = {"BOLT_URI": address.uri, "BOLT_PASSWORD": address.password or ""}
    with (
        service(
            "regulome.service", "serve", "-w", str(workspace.path), REGULOME_NEO4J_URI=""
        ) as us,
        service("uvicorn", "benchmarks.plain_api:app", "--no-access-log", **login) as plain,
    ):
        print("| answer | edges | connections | Regulome, req/s | plain, req/s | ratio |")
        print("|---|---|---|---|---|---|")
        for case, paths in paths_by_case.items():
            sizes = [[edge_count(port, path) for path in paths[:20]] for port in (us, plain)]
            if sizes[0] != sizes[1]:
                raise SystemExit("the two services give different answers")
            for port in (us, plain):
                uvloop.run(requests_per_second(port, paths, WARM_UP_SECONDS, 4))
            for connections in CONNECTIONS:
                rates = [
                    uvloop.run(requests_per_second(port, paths, ROUND_SECONDS, connections))
                    for port in (us, plain) * ROUNDS
                ]
                ours, theirs = statistics.median(rates[::2]), statistics.median(rates[1::2])
                print(
                    f"| {case} | {statistics.mean(sizes[0]):,.0f} | {connections} | {ours:,.0f} "
                    f"| {theirs:,.1f} | {ours / theirs:.1f}x |",
                    flush=True,
                )


def main() -> None:
    data = data_folder(__doc__)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        with Workspace(scratch / "workspace", quiet=True, neo4j_uri=None) as workspace:
            workspace.build(
                write_study(data, scratch, 'method = "paper"\npenalty = 0.008\nfolds = 0')
            )
            compare(workspace, cases(workspace, scratch))


if __name__ == "__main__":
    main()
