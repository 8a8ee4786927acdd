"""Commands that analyse plain files, with no database and no Java."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ...analytics.choices import Method, Values
from ...analytics.errors import InputError
from .options import Mapping, Threads

if TYPE_CHECKING:
    import pandas as pd

Output = Annotated[
    Path | None,
    Option(
        "--output", "-o", metavar="FILE", help="Where the TSV goes.  [default: standard output]"
    ),
]
ReportFile = Annotated[
    Path | None, Option(metavar="FILE", help="Write every note with its whole list here.")
]


def infer(
    matrix: Annotated[Path, Argument(help="Expression: text, xlsx, Parquet or h5ad.")],
    tfs: Annotated[Path, Option(metavar="FILE", help="The transcription factors.")],
    method: Annotated[Method, Option(help="How to infer.")] = Method.PAPER,
    penalty: Annotated[float | None, Option(help="[default: chosen by cross-validation]")] = None,
    folds: Annotated[int, Option(help="0 skips cross-validation and the R2 filter.")] = 10,
    cutoff: Annotated[float, Option(help="The smallest |coefficient| that is an edge.")] = 0.075,
    values: Annotated[
        Values | None, Option(help="What the numbers are.  [default: detected]")
    ] = None,
    annotation: Annotated[Path | None, Option(metavar="FILE", help="GFF3, GTF or BED.")] = None,
    aliases: Annotated[Path | None, Option(metavar="FILE", help="Symbols by gene id.")] = None,
    mapping: Mapping = None,
    seed: Annotated[int, Option(help="Decides the folds.")] = 0,
    threads: Threads = None,
    output: Output = None,
    report: ReportFile = None,
) -> None:
    """Infer a signed network from an expression matrix, with no database."""
    from ...loaders.catalog import read_catalog
    from ...loaders.report import Report
    from ...loaders.resolver import Resolver
    from ...loaders.study import ExpressionSection, GenesSection, InferenceSection, validated
    from ..exports import report_to_tsv
    from ..feedback import Feedback
    from ..inference import Inference

    options = validated(
        InferenceSection,
        {"method": method, "penalty": penalty, "folds": folds, "cutoff": cutoff, "seed": seed},
    )
    inputs = validated(ExpressionSection, {"matrix": matrix, "values": values})
    genes = validated(
        GenesSection, {"tfs": tfs, "annotation": annotation, "aliases": aliases, "mapping": mapping}
    )
    _check_outputs([output, report], inputs.files() + genes.files())

    feedback = Feedback()
    notes = Report(listener=feedback.note)
    catalog = read_catalog(notes, **dict(genes))
    inference = Inference.read(inputs, options, catalog, Resolver(catalog), notes)
    network, _ = inference.run(threads, notes, feedback)
    _write(network.edges.sort_values("score", ascending=False, kind="stable"), output)
    if report:
        report.write_text(report_to_tsv(notes), encoding="utf-8")
    feedback.say(f"{len(network.edges):,} edges", "bold green")


def _check_outputs(outputs: list[Path | None], inputs: list[Path]) -> None:
    """Before the long work, not after it."""
    for path in filter(None, outputs):
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"Cannot write {path}. Name a file in a folder that exists.")
        if path.exists() and any(map(path.samefile, inputs)):
            raise InputError(f"{path} is an input, and would be overwritten. Name another file.")


def _write(table: "pd.DataFrame", output: Path | None) -> None:
    from xopen import xopen

    from ..exports import frame_to_tsv

    if output:
        with xopen(output, "wt", encoding="utf-8") as file:
            file.write(frame_to_tsv(table))
    else:
        sys.stdout.write(frame_to_tsv(table))
