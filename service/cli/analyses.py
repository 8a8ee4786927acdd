"""Commands that analyse plain files, with no database and no Java."""

import shutil
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ...analytics.choices import Method, Values
from .options import Mapping, PlotFile, Threads
from .outputs import check_outputs, write_table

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
    samples: Annotated[Path | None, Option(metavar="FILE", help="A row for each sample.")] = None,
    batch: Annotated[str | None, Option(metavar="COLUMN", help="Its column of batches.")] = None,
    method: Annotated[Method, Option(help="How to infer.")] = Method.STABLE,
    penalty: Annotated[float | None, Option(help="paper: the penalty.  [default: chosen]")] = None,
    folds: Annotated[
        int | None, Option(help="paper: 0 skips cross-validation and the R2 filter.  [default: 10]")
    ] = None,
    cutoff: Annotated[
        float | None, Option(help="paper: the smallest |coefficient| to keep.  [default: 0.075]")
    ] = None,
    values: Annotated[
        Values | None, Option(help="What the numbers are.  [default: detected]")
    ] = None,
    annotation: Annotated[Path | None, Option(metavar="FILE", help="GFF3, GTF or BED.")] = None,
    aliases: Annotated[Path | None, Option(metavar="FILE", help="Symbols by gene id.")] = None,
    mapping: Mapping = None,
    seed: Annotated[int, Option(help="Decides the resamples.")] = 0,
    threads: Threads = None,
    output: Output = None,
    report: ReportFile = None,
    fit: Annotated[
        Path | None, Option(metavar="FILE", help="Write each gene's held-out R2 here.")
    ] = None,
    plot: PlotFile = None,
) -> None:
    """Infer a signed network from an expression matrix, with no database."""
    import pandas as pd

    from ...loaders.catalog import read_catalog
    from ...loaders.report import Report
    from ...loaders.resolver import Resolver
    from ...loaders.study import ExpressionSection, GenesSection, InferenceSection, validated
    from ..exports import report_to_tsv
    from ..feedback import Feedback
    from ..inference.inputs import Inputs
    from ..inference.run import checkpoint_name, run_job
    from ..settings import read_settings

    options = validated(
        InferenceSection,
        _given(method=method, penalty=penalty, folds=folds, cutoff=cutoff, seed=seed),
    )
    expression = validated(
        ExpressionSection, _given(matrix=matrix, values=values, samples=samples, batch=batch)
    )
    genes = validated(
        GenesSection, _given(tfs=tfs, annotation=annotation, aliases=aliases, mapping=mapping)
    )
    check_outputs(output, report, fit, plot=plot, inputs=expression.files() + genes.files())

    feedback = Feedback()
    notes = Report(listener=feedback.note)
    catalog = read_catalog(notes, **dict(genes))
    job = Inputs.read(expression, catalog.tfs or [], Resolver(catalog), notes).job(options, notes)
    checkpoints = read_settings().cache_dir / "checkpoints"
    network, findings = run_job(job, checkpoints, threads, notes, feedback)

    write_table(network.edges.sort_values("score", ascending=False, kind="stable"), output)
    shutil.rmtree(checkpoints / checkpoint_name(job), ignore_errors=True)
    feedback.say(f"{len(network.edges):,} edges", "bold green")
    if report:
        report.write_text(report_to_tsv(notes), encoding="utf-8")
    if fit:
        write_table(pd.DataFrame({"gene": findings.genes, "r2": findings.r2 or None}), fit)
    if plot:
        from .. import plots

        plots.save(plots.cross_validation(matrix.name, findings), plot)


def _given(**options: Any) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value is not None}
