"""The public data that the benchmarks run on; docs/benchmarks.md lists the files."""

import argparse
import json
from pathlib import Path

import pandas as pd

from regulome.loaders.catalog import read_catalog
from regulome.loaders.matrix import read_expression
from regulome.loaders.report import Report
from regulome.loaders.resolver import Resolver


def data_folder(description: str | None) -> Path:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds arabidopsis/")
    return parser.parse_args().data.resolve()


def write_study(
    data: Path, folder: Path, inference: str | None = None, *, samples: bool = False
) -> Path:
    """The Arabidopsis genes and ATRM; with the keys of `inference`, the compendium too."""

    def path(name: str) -> str:
        return json.dumps(str(data / "arabidopsis" / name))

    lines = [
        'name = "Benchmark"',
        f"genes.annotation = {path('Araport11.bed.gz')}",
        f"genes.aliases = {path('gene_aliases_20130130.txt')}",
        f"genes.tfs = {path('Ath_TF_list.txt')}",
        f"networks.atrm.file = {path('Regulations_in_ATRM.xlsx')}",
    ]
    if samples:
        lines += [f"expression.samples = {path('samples.tsv')}", 'expression.batch = "study"']
        lines += ['expression.condition = "condition_class"', 'expression.tissue = "tissue"']
    if inference is not None:
        lines += [
            f"expression.matrix = {path('ath_rnaseq_counts.tsv.gz')}",
            "[inference]",
            inference,
        ]
    study = folder / "regulome.toml"
    study.write_text("\n".join(lines))
    return study


def real_expression(data: Path) -> tuple[pd.DataFrame, list[str]]:
    """The Arabidopsis compendium as log2(CPM + 1), genes by samples, and the TFs in it."""
    folder, report = data / "arabidopsis", Report()
    catalog = read_catalog(report, tfs=folder / "Ath_TF_list.txt")
    expression, tfs = read_expression(
        folder / "ath_rnaseq_counts.tsv.gz", Resolver(catalog), catalog.tfs or [], report
    )
    return expression.matrix, tfs
