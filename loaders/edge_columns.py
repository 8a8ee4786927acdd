"""Which column of an edge list is which: by name, else by content, else by asking."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ..analytics.choices import EdgeKind
from ..analytics.errors import InputError
from .report import Report
from .resolver import Resolver
from .signs import parse_signs
from .tables import Columns, Table, find_columns, is_missing, is_number, read_table

ROLES = {
    # Beside a TF column, "source" is where the evidence came from.
    "source": ("tf", "regulator", "regulatory", "transcriptionfactor", "source", "from", "mirna",
               "gene1", "node1"),
    "target": ("target", "targets", "regulated", "to", "gene", "geneid", "gene2", "node2", "mirna",
               "tf"),
    "sign": ("sign", "activaterepress", "effect", "mode", "mor", "modeofregulation", "direction",
             "regulation"),
    "weight": ("weight", "coefficient", "coef"),
    "score": ("score", "importance", "confidencescore"),
    "stability": ("stability",),
    "reference": ("reference", "references", "pmid", "pmids", "pubmed", "referencespmid"),
}  # fmt: skip
ENDS = ("source", "target")
CHROMOSOME = r"(?i)chr(omosome)?_?(\d+|[ivxymc]+)"
INTERACTION = r"p[pd]|gi|binds?|interacts?( with)?|regulates?|targets?"
# Numbers below this are p-values, which rank the other way round.
SMALLEST_WEIGHT = 1e-6


def edge_columns(
    path: Path, kind: EdgeKind, named: Mapping[str, str | int], resolver: Resolver, report: Report
) -> Columns:
    roles = dict(ROLES)
    if kind == EdgeKind.TARGETS:
        roles["source"] = ("mirna", *roles["source"])
    columns = find_columns(read_table(path, report), roles, resolver.recognises, report, named)
    if not len(columns.body):
        return columns
    probe = columns.body.sample(1000)
    numbers = is_number(probe).sum(axis=0)
    numeric = (numbers > 0) & (numbers + is_missing(probe).sum(axis=0) == len(probe))

    # "Direction" or "mode" may well describe something else.
    if "sign" in columns and "sign" not in named and not parse_signs(columns.text("sign"))[1].any():
        del columns.positions["sign"]
    _find_ends(columns, probe, numeric, resolver)
    if not named and numeric[columns.positions["source"]] != numeric[columns.positions["target"]]:
        raise _name_them(columns, "one end of the edges would be names and the other numbers")
    if probe.column(columns.positions["target"]).str.fullmatch(r"-?\d+[.,]\d+").mean() > 0.5:
        raise _name_them(columns, "the targets would be measurements")
    signs = [at for at in columns.free() if _holds_signs(columns, probe, at)]
    if signs and "sign" not in columns:
        columns.positions["sign"] = signs[0]
    if not columns.header and columns.body.width == 3 and columns.free() == [2] and numeric[2]:
        _take_third_column(columns)
    report.say(f"columns: {columns.describe()}")
    return columns


def _find_ends(columns: Columns, probe: Table, numeric: np.ndarray, resolver: Resolver) -> None:
    needed = [end for end in ENDS if end not in columns]
    if not needed:
        return
    if columns.body.width < 2:
        raise columns.body.error(0, "one column only. An edge list needs a source and a target.")

    def is_something_else(at: int) -> bool:
        cells = probe.column(at)
        worded_signs = at > 0 and not numeric[at] and parse_signs(cells)[1].all()
        return bool(worded_signs or cells.str.fullmatch(f"{CHROMOSOME}|{INTERACTION}").all())

    def holds_genes(at: int) -> bool:
        return bool(np.mean([resolver.recognises(cell) for cell in probe.column(at)]) > 0.5)

    free = columns.free()
    tests = [lambda at: not is_something_else(at)]
    if header := columns.header:
        tests += [lambda at: not numeric[at], holds_genes, lambda at: bool(header[at])]
    for fits in tests:
        if len(fitting := list(filter(fits, free))) >= len(needed):
            free = fitting
    # Without a header, convention decides: the source, then the target.
    if len(free) < len(needed) or (header and len(free) > len(needed)):
        raise _name_them(columns, f"it is not clear which column is the {' or the '.join(needed)}")
    columns.positions.update(zip(needed, free, strict=False))


def _holds_signs(columns: Columns, probe: Table, at: int) -> bool:
    """Without a name to go by, A may be a grade, + a strand, and 1 only mark an edge."""
    cells = probe.column(at)
    signs, understood = parse_signs(cells)
    stated = set(cells[np.abs(signs) == 1].str.lower())
    if not understood.all() or not stated:
        return False
    if "r" in stated or any(len(word) > 1 and word.isalpha() for word in stated):
        return True
    in_place = not columns.header and columns.body.width == 3
    return in_place and bool(stated - {"1", "1.0"})


def _take_third_column(columns: Columns) -> None:
    # DREAM's gold standards list every pair, with 0 for "no edge".
    role = "present" if columns.body.column(2).isin(["0", "1"]).all() else "weight"
    columns.positions[role] = 2
    numbers = columns.numbers(role)
    if np.nanmax(numbers) <= 1 and 0 < np.nanmin(numbers) < SMALLEST_WEIGHT:
        del columns.positions[role]


def _name_them(columns: Columns, cause: str) -> InputError:
    labels = ", ".join(columns.label(at) for at in range(min(columns.body.width, 12)))
    return InputError(
        f"{columns.body.path}: {cause}. If it is an edge list, name its source and target columns "
        f"(--source and --target, or `columns` in the study) from: {labels}."
    )
