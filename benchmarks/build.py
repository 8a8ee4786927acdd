"""Time whole builds of the Arabidopsis study on all cores: python -m benchmarks.build DATA_DIR

Each starts from an empty workspace, and includes starting Neo4j and reading the files. The last
adds four condition networks, each with its control set, to the workspace before it.
"""

import json
import tempfile
from pathlib import Path
from time import perf_counter, process_time

from regulome.service import Workspace

from .data import data_folder, write_study
from .memory import PeakMemory

CONDITIONS = ["abiotic_stress", "biotic_stress", "development", "hormone"]


def build(label: str, workspace: Workspace, study: Path) -> None:
    wall, cpu = perf_counter(), process_time()
    with PeakMemory() as memory:
        workspace.build(study)
    print(
        f"{label}: {perf_counter() - wall:.0f} s, {process_time() - cpu:.0f} CPU s in Python, "
        f"{memory.gigabytes:.1f} GB with Neo4j",
        flush=True,
    )


def describe(workspace: Workspace) -> None:
    print(
        "\n| network | edges | ATRM in the top five | by chance | AUPR | by chance | signs agree |"
    )
    print("|---|---|---|---|---|---|---|")
    for name, edges in workspace.status()["networks"].items():
        if name != "atrm":
            result = workspace.evaluate(name, "atrm")
            top, aupr, signs = (
                result["metrics"][m] for m in ("top_5_hits", "aupr", "sign_agreement")
            )
            print(
                f"| {name} | {edges:,} | {top['value']:.0f} of {result['gold_edges']:,} "
                f"| {top['baseline']:.0f} | {aupr['value']:.3f} | {aupr['baseline']:.3f} "
                f"| {signs['value']:.0%} |"
            )
    for dataset in workspace.datasets():
        for note in dataset["notes"]:
            if "R2" in note or "random samples" in note:
                print(f"{dataset['name']}: {note}", flush=True)


def main() -> None:
    data = data_folder(__doc__)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        with Workspace(scratch / "paper", quiet=True, neo4j_uri=None) as workspace:
            build(
                "paper", workspace, write_study(data, scratch, 'method = "paper"\npenalty = 0.008')
            )
            describe(workspace)
        with Workspace(scratch / "stable", quiet=True, neo4j_uri=None) as workspace:
            for label, conditions in (("stable", []), ("its conditions", CONDITIONS)):
                study = write_study(
                    data, scratch, f"conditions = {json.dumps(conditions)}", samples=True
                )
                build(label, workspace, study)
            build("unchanged", workspace, study)
            describe(workspace)


if __name__ == "__main__":
    main()
