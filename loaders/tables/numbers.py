"""Numbers as people write them: decimal commas, thousands marks and many words for "missing"."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .arrow import compute as pc
from .table import Table

MISSING_WORDS = (
    ["", ".", "-", "--", "\u2013", "\u2014", "?", "#N/A", "<NA>", "None"]
    + [case(word) for word in ("NA", "N/A", "NaN", "Null", "ND") for case in (str, str.lower)]
    + ["NULL", "n.a.", "n.d.", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!"]
)
MISSING = pa.array(MISSING_WORDS, pa.large_string())
NUMBER = r"(?i)^[+\x{2212}-]?(inf|[.,]?\d[\d.,' \x{a0}\x{202f}\x{2019}]*(e[+-]?\d+)?)$"
PROBE_CELLS = 50_000
SPACED_THOUSANDS = r"(\d)[' \x{a0}\x{202f}\x{2019}](\d{3})"


def is_missing(table: Table) -> NDArray[np.bool_]:
    return table.grid(pc.is_in(table.cells, MISSING))


def is_number(table: Table) -> NDArray[np.bool_]:
    return table.grid(pc.match_substring_regex(table.cells, NUMBER))


def parse_numbers(table: Table) -> NDArray[np.float64]:
    """Every cell as a number, NaN where it is missing."""
    cells = pc.if_else(pc.is_in(table.cells, MISSING), None, table.cells)
    # Even a valid 1.234 may mean a thousand and more.
    head = cells.slice(0, PROBE_CELLS)
    dotted = head.filter(pc.match_substring(head, "."))
    if _could_group(dotted, ".", ",") or (numbers := _cast(cells)) is None:
        cells = _standard_notation(table, cells)
        numbers = _cast(cells)
    if numbers is None:
        raise _not_a_number(table, cells)
    return table.grid(numbers.to_numpy(zero_copy_only=False))


def _cast(cells: pa.Array) -> pa.Array | None:
    try:
        return cells.cast(pa.float64())
    except pa.ArrowInvalid:
        return None


def _standard_notation(table: Table, cells: pa.Array) -> pa.Array:
    """Decide for the whole table which of "." and "," is the decimal mark."""
    cells = pc.replace_substring(cells, "\u2212", "-")
    while pc.any(pc.match_substring_regex(cells, SPACED_THOUSANDS)).as_py():
        cells = pc.replace_substring_regex(cells, SPACED_THOUSANDS, r"\1\2")
    commas, dots = (cells.filter(pc.match_substring(cells, mark)) for mark in ",.")
    comma_groups, dot_groups = _could_group(commas, ",", "."), _could_group(dots, ".", ",")

    if len(commas) and not comma_groups:
        # Dots that cannot mark thousands contradict the commas: both then fail as they are.
        return _rewrite(cells, ".", ",") if dot_groups or not len(dots) else cells
    if comma_groups and ((len(dots) and not dot_groups) or _repeats(commas, ",")):
        return _rewrite(cells, ",", ".")
    if dot_groups and _repeats(dots, "."):
        return _rewrite(cells, ".", ",")

    # What is left reads either way. Among thousands, the hundreds stand out as whole numbers.
    marked = commas if comma_groups else dots
    has_hundreds = pc.any(pc.match_substring_regex(cells, r"^-?\d{3}$")).as_py()
    if comma_groups and table.delimiter == ";":
        return _rewrite(cells, ".", ",")
    if comma_groups or (dot_groups and has_hundreds):
        value = marked[0].as_py()
        raise table.error(
            pc.index(cells, value).as_py() // table.width,
            f"{value} could be a decimal or a thousand and more. "
            "Save the numbers with a decimal point and no thousands marks.",
        )
    return cells


def _could_group(marked: pa.Array, thousands: str, decimal: str) -> bool:
    pattern = rf"^[+-]?[1-9]\d{{0,2}}([{thousands}]\d{{3}})+([{decimal}]\d+)?$"
    return len(marked) > 0 and pc.all(pc.match_substring_regex(marked, pattern)).as_py()


def _repeats(marked: pa.Array, mark: str) -> bool:
    return pc.max(pc.count_substring(marked, mark)).as_py() > 1


def _rewrite(cells: pa.Array, thousands: str, decimal: str) -> pa.Array:
    return pc.replace_substring(pc.replace_substring(cells, thousands, ""), decimal, ".")


def _not_a_number(table: Table, cells: pa.Array) -> Exception:
    # Arrow does not say which cell failed, so halve the range until one is left.
    start, length = 0, len(cells)
    while length > 1:
        half = length // 2
        fine = _cast(cells.slice(start, half)) is not None
        start, length = (start + half, length - half) if fine else (start, half)
    return table.error(
        start // table.width,
        f"{table.cells[start].as_py()!r} is not a number, or not written like the others. "
        "Correct it, or write NA for a missing value.",
    )
