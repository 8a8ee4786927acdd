"""Write the input files of a small simulated study."""

from pathlib import Path

import pandas as pd

from ..analytics.simulation import Simulation, simulate_study

FAMILIES = ("MYB", "bZIP", "WRKY", "NAC", "bHLH")
GENE_LENGTH, GENE_SPACING = 1500, 4000
# The "literature" knows every fifth planted edge.
CURATED_STEP = 5

STUDY = """\
name = "Demo (simulated data)"

[genes]
annotation = "genes.gff3"
aliases = "aliases.tsv"
tfs = "tfs.tsv"

[expression]
matrix = "counts.tsv"
samples = "samples.tsv"
batch = "batch"
condition = "condition"

[networks.curated]
file = "curated.tsv"

[networks.planted]
file = "planted.tsv"
tested_targets = "genome"
"""


def write_demo_study(folder: Path) -> Path:
    """Returns the study file. The files are the same every time, so a second build is skipped."""
    simulation = simulate_study(batches=10, stress_edges=30)
    genes = _genes(simulation)
    tfs = genes.loc[simulation.tfs]
    planted = simulation.planted.round(3)
    curated = planted.iloc[::CURATED_STEP]
    tables = {
        "aliases": genes[["symbol"]].rename_axis("locus").reset_index(),
        "tfs": pd.DataFrame({"gene": tfs.index, "family": tfs["family"]}),
        "counts": simulation.counts.rename_axis("gene").reset_index(),
        "samples": simulation.samples,
        "planted": planted,
        "curated": pd.DataFrame(
            {
                "TF": curated["source"].map(genes["symbol"]),
                "Target": curated["target"].map(genes["symbol"]),
                "Effect": curated["sign"].map({1: "activation", -1: "repression"}),
            }
        ),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.tsv", sep="\t", index=False)
    (folder / "genes.gff3").write_text(_gff3(genes))
    (folder / "regulome.toml").write_text(STUDY)
    return folder / "regulome.toml"


def _genes(simulation: Simulation) -> pd.DataFrame:
    tfs, others = len(simulation.tfs), len(simulation.counts) - len(simulation.tfs)
    families = [FAMILIES[number % len(FAMILIES)] for number in range(tfs)]
    return pd.DataFrame(
        {
            "symbol": [f"TF{n + 1}" for n in range(tfs)] + [f"GENE{n + 1}" for n in range(others)],
            "family": families + [None] * others,
            "description": [f"simulated {family} transcription factor" for family in families]
            + ["simulated gene"] * others,
        },
        index=simulation.counts.index,
    )


def _gff3(genes: pd.DataFrame) -> str:
    lines = ["##gff-version 3"]
    for number, (id, description) in enumerate(genes["description"].items()):
        start, strand = (number + 1) * GENE_SPACING, "+-"[number % 2]
        place = f"Chr1\tsimulated\tgene\t{start}\t{start + GENE_LENGTH - 1}\t.\t{strand}\t."
        lines.append(f"{place}\tID={id};description={description}")
    return "\n".join(lines) + "\n"
