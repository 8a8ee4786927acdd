"""Find the table among a file's rows: below any title, and without blanks and comments."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ...analytics.errors import InputError
from ..report import Report
from .arrow import compute as pc
from .table import Table

# A spreadsheet's #N/A and #NAME? are values.
COMMENT = r"!|#(?!(N/A|[A-Z/0]+[?!])$)"
# What an id or a symbol looks like, and a title does not.
NAME = re.compile(r"[A-Z][A-Z0-9.-]*|[A-Za-z]+\d\w*\d{3}[\w.]*")


def lay_out(
    path: Path, rows: pa.Array, lines: NDArray[np.int64], delimiter: str, report: Report
) -> Table:
    lengths = np.asarray(pc.list_value_length(rows), dtype=np.int64)
    table = replace(_pad(path, rows, lines, lengths), delimiter=delimiter)
    filled = table.grid(pc.not_equal(table.cells, ""))
    keep = _table_rows(table, filled, report)
    used = filled[keep].sum(axis=0) > 0
    short = lengths[keep] <= np.flatnonzero(used)[-1]
    table = table.select_rows(keep).select_columns(used)

    # R leaves the column of row names out of its header.
    if len(table) > 2 and short[0] and not short[1:].any() and table.below(1).column(0).is_unique:
        header = pa.array(["", *table.row(0)[:-1]], table.cells.type)
        return replace(table, cells=pa.concat_arrays([header, table.below(1).cells]))
    return replace(table, short_lines=table.lines[short])


def _pad(path: Path, rows: pa.Array, lines: NDArray[np.int64], lengths: NDArray[np.int64]) -> Table:
    width = max(1, int(lengths.max(initial=0)))
    if width * len(rows) > 20 * lengths.sum() + 2**24:
        raise InputError(
            f"{path}, line {lines[lengths.argmax()]}: {width:,} cells, far more than on other "
            "lines. Give one record per line."
        )
    if (lengths < width).any():
        cells = pc.list_slice(rows, 0, width, return_fixed_size_list=True).flatten().fill_null("")
    else:
        cells = rows.flatten()
    cells = pc.utf8_trim(cells, " \t\n\xa0\u200b\ufeff")
    # Our own exports shield a would-be formula with an apostrophe.
    if pc.any(pc.starts_with(cells, "'")).as_py():
        cells = pc.replace_substring_regex(cells, r"^'([=+@-])", r"\1")
    return Table(path, cells, width, lines)


def _table_rows(table: Table, filled: NDArray[np.bool_], report: Report) -> NDArray[np.bool_]:
    counts, starts = filled.sum(axis=1), table.column(0)
    if not counts.any():
        raise InputError(f"{table.path} is empty. Check that it was saved or downloaded in full.")
    comment = starts.str.startswith(("#", "!")).to_numpy(dtype=bool, copy=True)
    comment[comment] = [bool(re.match(COMMENT, cell)) for cell in starts[comment]]
    keep = (counts > 0) & ~comment
    if not keep.any():
        raise InputError(f"{table.path} holds only comments. Check that it is complete.")

    usual = np.median(counts[keep])
    first = int(np.argmax(keep & (counts > 1) if usual >= 2 else keep))
    # Rows of one cell are titles, unless they name a gene, or head a column beside row numbers.
    while first and keep[first - 1]:
        heads_a_column = table.width == 2 and filled[first - 1, 1]
        if not (heads_a_column or (table.width <= 3 and NAME.fullmatch(starts[first - 1]))):
            break
        first -= 1
    keep[:first] = False
    # "#source<TAB>target" is a header, not a comment.
    above = int(np.argmax(keep & (counts >= usual))) - 1
    if above >= 0 and comment[above] and counts[above] >= usual >= 2:
        keep[above] = True
    report.count(
        f"titles and comments in {table.path.name}, skipped",
        (f"line {line}" for line in table.lines[(counts > 0) & ~keep]),
    )
    return keep
