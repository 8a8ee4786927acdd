"""The public data that the benchmarks run on; docs/benchmarks.md lists the files."""

from pathlib import Path

import pandas as pd

from regulome.loaders.catalog import read_catalog
from regulome.loaders.matrix import read_expression
from regulome.loaders.report import Report
from regulome.loaders.resolver import Resolver


def real_expression(data: Path) -> tuple[pd.DataFrame, list[str]]:
    """The Arabidopsis compendium as log2(CPM + 1), genes by samples, and the TFs in it."""
    folder, report = data / "arabidopsis", Report()
    catalog = read_catalog(report, tfs=folder / "Ath_TF_list.txt")
    expression, tfs = read_expression(
        folder / "ath_rnaseq_counts.tsv.gz", Resolver(catalog), catalog.tfs or [], report
    )
    return expression.matrix, tfs
