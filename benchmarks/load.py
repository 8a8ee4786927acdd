"""Time `regulome load` on DAP-seq against row-wise MERGE: python -m benchmarks.load DATA_DIR

Each side writes all edges into its own fresh Neo4j that holds the annotation. Our time covers
everything: checksums, reading 568 files, resolving ids, saving the change and writing. MERGE gets
its rows ready-made and its nodes in place, in transactions of 10,000 rows.
"""

import tarfile
import tempfile
from pathlib import Path
from time import perf_counter

from regulome.analytics.network import Network
from regulome.service import Workspace

from .data import data_folder, write_study
from .memory import PeakMemory

MERGE = """
UNWIND $rows AS row
MATCH (source:Gene {id: row.source}) MATCH (target:Gene {id: row.target})
MERGE (source)-[:BINDS {network: 'dapseq'}]->(target)
"""
MERGE_ROWS = 10_000


def ours(workspace: Workspace, files: str) -> tuple[Network, dict[str, float]]:
    marks = [perf_counter()]
    with PeakMemory() as memory:
        workspace.load("dapseq", files, kind="binds")
    marks.append(perf_counter())
    network = workspace.network("dapseq")
    marks.append(perf_counter())
    workspace.remove("dapseq")
    marks.append(perf_counter())
    print(f"Peak memory of the load, with Neo4j: {memory.gigabytes:.1f} GB\n")
    steps = ["Regulome: load", "Regulome: snapshot", "Regulome: remove"]
    return network, {step: marks[at + 1] - marks[at] for at, step in enumerate(steps)}


def row_wise(workspace: Workspace, network: Network) -> float:
    with workspace.address.driver() as driver:
        ids = network.sources.union(network.targets).tolist()
        driver.execute_query("UNWIND $ids AS id MERGE (:Gene {id: id})", ids=ids)
        seconds = 0.0
        for start in range(0, len(network.edges), MERGE_ROWS):
            rows = network.edges.iloc[start : start + MERGE_ROWS].to_dict("records")
            began = perf_counter()
            driver.execute_query(MERGE, rows=rows)
            seconds += perf_counter() - began
    return seconds


def main() -> None:
    data = data_folder(__doc__)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        with tarfile.open(data / "arabidopsis/dapseq_omalley2016_targets.tar.gz") as archive:
            archive.extractall(scratch / "dapseq", filter="data")
        study = write_study(data, scratch)
        with Workspace(scratch / "ours", quiet=True, neo4j_uri=None) as workspace:
            workspace.build(study)
            network, times = ours(workspace, f"{scratch}/dapseq/**/*.txt")
        with Workspace(scratch / "merge", quiet=True, neo4j_uri=None) as workspace:
            workspace.build(study)
            plain = times["row-wise MERGE"] = row_wise(workspace, network)

    edges = len(network.edges)
    print(f"| {edges:,} edges | seconds | edges/s |\n|---|---|---|")
    for step, seconds in times.items():
        print(f"| {step} | {seconds:.1f} | {edges / seconds:,.0f} |")
    print(f"\nThe load is {plain / times['Regulome: load']:.1f}x as fast as MERGE.")


if __name__ == "__main__":
    main()
