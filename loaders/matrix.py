"""Expression matrices, either way round, with whatever headers and extra columns they came with."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from ..analytics.choices import Values
from ..analytics.errors import InputError
from ..analytics.expression import LARGEST_SCALED_VALUE, TRANSFORMS, Expression, prepare_expression
from .report import Report, examples
from .resolver import Resolver
from .tables import Table, is_missing, is_number, parse_numbers, read_table
from .tables.binary import read_h5ad, read_parquet
from .tables.columns import plain

HEADER_SEARCH_ROWS = 50
PROBE_NAMES = 3000
# Numbers that counting tools, BioMart, DESeq2, edgeR and people put beside the samples.
NOT_SAMPLES = re.compile(
    r"(gene|transcript|effective|exonic)?(chr|chrom|chromosome|start|end|stop|strand|width|length)"
    r"(position|pos|bp|name|scaffoldname)?|(percentage)?(gene)?gc(content)?|(ncbi|entrez)?(gene)?id"
    r"|entrez(gene)?|total|sum|mean|average|gweight|basemean|log2?(fc|foldchange|cpm)|foldchange"
    r"|lfcse|stat|aveexpr|pval(ue)?|padj|adjpval|qval(ue)?|fdr"
)
# What HTSeq, STAR and people put among the genes.
NOT_GENES = re.compile(
    r"(?i)(__\w+|N_(unmapped|multimapping|noFeature|ambiguous)|no_feature|ambiguous|too_low_aQual"
    r"|not_aligned|alignment_not_unique|(grand )?total:?|sum|eweight|batch|replicate|time)"
)
UNITS = re.compile(r"(?<![a-z])(count|[fr]pkm|tpm|cpm)(?=s?(?![a-z]))")


@dataclass(frozen=True, eq=False)
class Grid:
    """Numbers, and every run of labels along each side that could name them."""

    numbers: np.ndarray
    row_labels: list[list[str]]
    column_labels: list[list[str]]
    place: Callable[[int], str]


def read_expression(
    path: Path, resolver: Resolver, tfs: list[str], report: Report, values: Values | None = None
) -> tuple[Expression, list[str]]:
    """The prepared matrix, and those of `tfs` that it can use."""
    matrix = read_matrix(path, resolver, report)
    if not matrix.index.isin(tfs).any():
        raise InputError(
            f"No TF is in {path}. Its rows are {examples(matrix.index.tolist(), 3)}; its columns "
            f"are {examples(matrix.columns.tolist(), 3)}; the TFs are {examples(tfs, 3)}. "
            "Use the same ids in both, or give aliases or a mapping table."
        )
    try:
        expression = prepare_expression(matrix, values)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    how = "as given" if values else "detected"
    report.say(f"values: {expression.values} ({how}), so {TRANSFORMS[expression.values]}")
    if values == Values.LOG and expression.matrix.to_numpy().max(initial=0) > LARGEST_SCALED_VALUE:
        report.say("these values are far too large to be logged; check that you mean it")
    for change, names in expression.changes.items():
        report.count(change, names)
    report.count("TFs not in the matrix", (tf for tf in tfs if tf not in matrix.index))
    usable = [tf for tf in tfs if tf in expression.matrix.index]
    genes, samples = expression.matrix.shape
    report.say(f"using {genes:,} genes, {len(usable):,} TFs and {samples:,} samples")
    return expression, usable


def read_matrix(path: Path, resolver: Resolver, report: Report) -> pd.DataFrame:
    """Genes by samples, as the file has them but under resolved ids. Ids may repeat."""
    if reader := {".parquet": read_parquet, ".h5ad": read_h5ad}.get(path.suffix.lower()):
        grid = _frame_grid(path, reader(path))
    else:
        grid = _table_grid(read_table(path, report), resolver, report)
    pa.default_memory_pool().release_unused()  # Or the text of every cell would stay resident.

    def known(labels: list[str]) -> int:
        return sum(map(resolver.recognises, labels[:: max(1, len(labels) // PROBE_NAMES)]))

    def best(runs: list[list[str]], length: int) -> list[str]:
        numbered = [str(number + 1) for number in range(length)]
        return max(runs, key=lambda run: (known(run), len(set(run))), default=numbered)

    numbers, place = grid.numbers, grid.place
    genes = best(grid.row_labels, numbers.shape[0])
    samples = best(grid.column_labels, numbers.shape[1])
    if known(samples) > (known(genes) if grid.row_labels else 0):
        report.say("genes are in columns")
        numbers, genes, samples = numbers.T, samples, genes
        place = lambda _: f"{path}, header"  # noqa: E731

    names, columns = pd.Series(genes, dtype=object), pd.Index(samples)
    is_sample = np.array([not NOT_SAMPLES.fullmatch(plain(name)) for name in samples])
    report.count("columns that are no samples, left out", columns[~is_sample])
    if len(units := set(UNITS.findall(" ".join(columns[is_sample]).lower()))) > 1:
        raise InputError(f"{path} mixes columns of {' and '.join(sorted(units))}. Keep one kind.")
    report.count("sample names used twice, kept apart", columns[columns.duplicated()].unique())
    is_gene = np.array(
        [
            not resolver.is_absent(name)
            and (not NOT_GENES.fullmatch(name) or resolver.recognises(name))
            for name in genes
        ]
    )
    report.count(
        "rows that are no genes, left out",
        (names[row] or place(int(row)) for row in np.flatnonzero(~is_gene)),
    )
    rows = np.flatnonzero(is_gene)
    ids = resolver.resolve(names[is_gene], lambda at: place(rows[at]), report, "genes")
    resolved = ids.codes >= 0
    return pd.DataFrame(
        numbers[np.ix_(rows[resolved], is_sample)],
        index=pd.Index(ids[resolved], dtype=object),
        columns=columns[is_sample],
    )


def _frame_grid(path: Path, frame: pd.DataFrame) -> Grid:
    numeric = frame.select_dtypes("number")
    if numeric.empty:
        raise _no_numbers(path)
    labels = [
        column.fillna("")
        for _, column in frame.select_dtypes(exclude="number").astype(object).items()
    ]
    return Grid(
        numeric.to_numpy(dtype=np.float64, na_value=np.nan),
        [[str(cell).strip() for cell in column] for column in labels],
        [[str(name).strip() for name in numeric.columns]],
        lambda row: f"{path}, row {row + 1}",
    )


def _table_grid(table: Table, resolver: Resolver, report: Report) -> Grid:
    headers = [table.row(row) for row in range(_count_header_rows(table, resolver))]
    body = table.below(len(headers))
    if not len(body):
        raise _no_numbers(table.path)
    # R's short header, after a spreadsheet has padded it.
    headers = [["", *row[:-1]] if row[0] and not row[-1] else row for row in headers]

    probe = body.sample(200)
    numeric = is_number(probe)
    is_label = (~numeric & ~is_missing(probe)).sum(axis=0) > numeric.sum(axis=0)
    is_label[0] |= _first_column_labels(body, headers, resolver)
    if is_label.all():
        raise _no_numbers(table.path)
    if is_label.sum() > 1 and headers:
        names = np.array(headers[0], dtype=object)[is_label]
        report.count(
            "columns read as labels, not as values", (name or "(unnamed)" for name in names)
        )

    if len(headers) > 1:
        report.say(f"{len(headers)} header rows; the first with the most distinct names is used")
    values = body.select_columns(~is_label)
    _refuse_short_rows(body, values)
    return Grid(
        parse_numbers(values),
        [body.column(int(at)).tolist() for at in np.flatnonzero(is_label)],
        [np.array(row, dtype=object)[~is_label].tolist() for row in headers],
        body.place,
    )


def _count_header_rows(table: Table, resolver: Resolver) -> int:
    top = table.select_rows(np.arange(len(table)) < HEADER_SEARCH_ROWS)
    numeric = is_number(top)
    value_columns = numeric.mean(axis=0) >= 0.5
    if not value_columns.any():
        raise _no_numbers(table.path)
    for row in range(len(top)):
        if resolver.recognises(top.row(row)[0]) and numeric[row].any():
            return row
        if numeric[row, value_columns].mean() > 0.5:
            # Time points make a header of numbers; a first row named like the others is data.
            names = [re.sub(r"\d+", "9", name) for name in top.column(0)]
            return row or int(names.count(names[0]) < 2 or top.row(0)[0] in ("", "0"))
    raise _no_numbers(table.path)


def _first_column_labels(body: Table, headers: list[list[str]], resolver: Resolver) -> bool:
    """Whether a first column of numbers names the rows, as Entrez ids and row numbers do."""
    if any(resolver.recognises(row[0]) for row in headers):
        return False
    column = body.column(0)
    unnamed = any(plain(row[0]) in ("", "sample", "time") for row in headers)
    return unnamed or bool(column.str.isdigit().all() and column.nunique() > 0.9 * len(column))


def _refuse_short_rows(body: Table, values: Table) -> None:
    """A cell too few or too many would put values into the wrong samples."""
    last = (values.column(values.width - 1) != "").to_numpy(dtype=bool)
    if len(last) > 10 and last.sum() == 1:
        raise body.error(int(last.argmax()), "more cells than on other lines. Correct the line.")
    if (short := np.isin(body.lines, body.short_lines)).any():
        raise body.error(
            int(short.argmax()),
            "fewer cells than on other lines. Check that the file is whole, and write NA for gaps.",
        )


def _no_numbers(path: Path) -> InputError:
    return InputError(
        f"{path} has no columns of numbers. Give a matrix with a row or column for each gene."
    )
