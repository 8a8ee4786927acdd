"""Published edge lists, in one file or hundreds, as one network."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from ..analytics.choices import EdgeKind, TestedTargets
from ..analytics.errors import InputError
from ..analytics.network import Network
from .report import Report
from .resolver import Resolver
from .signs import parse_signs
from .tables import Columns, find_columns, is_missing, is_number, read_table

ROLES = {
    "source": ("source", "tf", "regulator", "regulatory", "transcriptionfactor", "from", "mirna",
               "gene1", "node1"),
    "target": ("target", "targets", "regulated", "to", "gene", "geneid", "gene2", "node2", "mirna"),
    "sign": ("sign", "activaterepress", "effect", "mode", "mor", "modeofregulation", "direction",
             "regulation"),
    "weight": ("weight", "coefficient", "coef"),
    "score": ("score", "importance", "confidencescore"),
    "stability": ("stability",),
    "reference": ("reference", "references", "pmid", "pmids", "pubmed", "referencespmid"),
}  # fmt: skip
NUMERIC_ROLES = ("weight", "score", "stability")
NO_GENE = ["", "NA", "N/A", "#N/A", "NaN", "NULL", "-", "."]


def read_network(
    paths: Sequence[Path],
    resolver: Resolver,
    report: Report,
    *,
    kind: EdgeKind = EdgeKind.REGULATES,
    columns: Mapping[str, str | int] | None = None,
    tested: TestedTargets = TestedTargets.LISTED,
) -> Network:
    """Merge the rows of all files into at most one edge per source and target."""
    if unknown := set(columns or ()) - set(ROLES):
        raise InputError(f"No column role {min(unknown)!r}. The roles are {', '.join(ROLES)}.")
    if tested == TestedTargets.GENOME and not resolver.annotated:
        raise InputError("Genome-wide targets need an annotation. Build a study with one first.")
    parts = [_read_rows(path, resolver, report, columns) for path in paths]
    report.count(
        "files without edges", (str(p) for p, r in zip(paths, parts, strict=True) if r.empty)
    )
    if all(part.empty for part in parts):
        raise InputError(f"{paths[0]} has a header but no edges. Check that it is complete.")
    rows = pd.concat(
        [part.assign(file=np.int32(at)) for at, part in enumerate(parts) if not part.empty],
        ignore_index=True,
    )
    del parts

    def place(row: int) -> str:
        return f"{paths[rows['file'].iat[row]]}, line {rows['line'].iat[row]}"

    gaps = (rows["source"].isin(NO_GENE) | rows["target"].isin(NO_GENE)).to_numpy(dtype=bool)
    report.count(
        "rows without a source or target, left out", map(place, np.flatnonzero(gaps).tolist())
    )
    rows = rows[~gaps]
    sources = resolver.resolve(rows["source"], place, report, "sources")
    targets = resolver.resolve(rows["target"], place, report, "targets")
    usable = (sources.codes >= 0) & (targets.codes >= 0)
    if not usable.any():
        causes = "; ".join(str(note) for note in report.notes if "left out" in note.message)
        raise InputError(f"No row of {paths[0]} gives an edge: {causes}.")
    if not usable.all():
        report.say(f"rows left out for an ambiguous name: {(~usable).sum():,}")
    if resolver.annotated and resolver.annotated.isdisjoint(
        [*sources.categories, *targets.categories]
    ):
        raise resolver.no_overlap(paths[0], targets.categories.tolist())

    sources, targets = (ids[usable].remove_unused_categories() for ids in (sources, targets))
    if tested == TestedTargets.GENOME:
        targets = targets.set_categories(sorted(resolver.annotated.union(targets.categories)))
    rows = rows.drop(columns=["source", "target", "file", "line"])[usable]
    if kind == EdgeKind.TARGETS and "sign" not in rows:
        rows["sign"] = -1.0
    return _merge(sources, targets, rows.reset_index(drop=True), report)


def _read_rows(
    path: Path, resolver: Resolver, report: Report, named: Mapping[str, str | int] | None
) -> pd.DataFrame:
    columns = find_columns(read_table(path, report), ROLES, resolver.recognises, report, named)
    if not len(columns.body):
        return pd.DataFrame()
    _assign_unnamed(columns, named or {})
    if "target" not in columns:
        raise columns.body.error(
            0, "one column only. An edge list needs a source and a target on every line."
        )
    probe = columns.body.sample(100)
    numeric = is_number(probe).mean(axis=0) > 0.5
    if not named and numeric[columns.positions["source"]] != numeric[columns.positions["target"]]:
        raise columns.body.error(
            0,
            "one end of the edges is names and the other numbers. If this is an edge list and "
            "not a matrix, name its source and target columns.",
        )
    layout = ", ".join(f"{role} = {columns.label(at)}" for role, at in columns.positions.items())
    unused = ", ".join(columns.label(at) for at in columns.free())
    report.say(f"columns: {layout}" + (f"; not used: {unused}" if unused else ""))

    rows = pd.DataFrame({role: columns.text(role) for role in ("source", "target")})
    rows["line"] = columns.body.lines
    for role in (*NUMERIC_ROLES, "present"):
        if role in columns:
            numbers = columns.numbers(role)
            rows[role] = np.where(np.isfinite(numbers), numbers, np.nan)
    if "sign" in columns:
        rows["sign"], understood = parse_signs(columns.text("sign"))
        if not understood.all():
            row = int(understood.argmin())
            raise columns.body.error(
                row,
                f"{columns.text('sign')[row]!r} is no sign. Write +, -, 1, -1, A, R, activation or "
                "repression, or leave it empty; name a column of effect sizes as the weight.",
            )
    if "reference" in columns:
        rows["reference"] = columns.text("reference")
    return rows


def _assign_unnamed(columns: Columns, named: Mapping[str, str | int]) -> None:
    """Give roles by content and order to the columns whose names said nothing."""
    probe = columns.body.sample(1000)
    numbers, missing = is_number(probe).sum(axis=0), is_missing(probe).sum(axis=0)
    numeric = (numbers > 0) & (numbers + missing == len(probe))

    def holds_signs(at: int) -> bool:
        signs, understood = parse_signs(probe.column(at))
        # A column of ones, or of ones and zeros, only marks edges; dashes alone are placeholders.
        telling = (signs == -1).any() if numeric[at] else missing[at] < len(probe)
        return bool(understood.all() and telling)

    # "Direction" or "mode" may well describe something else.
    if "sign" in columns and "sign" not in named and not parse_signs(columns.text("sign"))[1].any():
        del columns.positions["sign"]
    columns.take_next("source")
    # SIF puts the sign between source and target.
    if "sign" not in columns:
        free = [at for at in columns.free() if "strand" not in columns.label(at).casefold()]
        spare = len(columns.free()) > ("target" not in columns)
        if spare and (found := [at for at in free if holds_signs(at)]):
            columns.positions["sign"] = found[0]
    columns.take_next("target")
    if (
        not columns.header
        and columns.body.width == 3
        and (free := columns.free())
        and numeric[free[0]]
    ):
        # DREAM's gold standards list every pair, with 0 for "no edge".
        binary = columns.body.column(free[0]).isin(["0", "1"]).all()
        columns.positions["present" if binary else "weight"] = free[0]


def _merge(
    sources: "pd.Categorical[str]",
    targets: "pd.Categorical[str]",
    rows: pd.DataFrame,
    report: Report,
) -> Network:
    """Repeated edges keep their best score, all references, and a sign only if all agree."""
    width = len(targets.categories)
    rows["pair"] = sources.codes.astype(np.int64) * width + targets.codes
    if "present" in rows:
        absent = rows.pop("present") == 0
        report.say(f"pairs marked 0, recorded as tested but not as edges: {absent.sum():,}")
        rows = rows[~absent].copy()
    if "weight" in rows:
        if "sign" not in rows and (rows["weight"] < 0).any():
            rows["sign"] = np.sign(rows["weight"])
        if "score" not in rows:
            rows["score"] = rows["weight"].abs()
    if "score" in rows:
        rows = rows.sort_values("score", ascending=False, kind="stable")
    edges = rows.drop_duplicates("pair").set_index("pair")
    if repeats := len(rows) - len(edges):
        report.say(f"repeated edges merged: {repeats:,}")

    if "sign" in rows:
        signs = rows.groupby("pair")["sign"].agg(["min", "max"])
        edges["sign"] = signs["min"].where(signs["min"] * signs["max"] == 1)
        conflicts = signs.index[signs["min"] < signs["max"]]
        report.count(
            "edges with conflicting signs, left unsigned",
            (
                f"{sources.categories[p // width]} > {targets.categories[p % width]}"
                for p in conflicts
            ),
        )
    if "reference" in rows:
        cited = rows.loc[
            rows["reference"].fillna("") != "", ["pair", "reference"]
        ].drop_duplicates()
        several = cited["pair"].duplicated(keep=False)
        joined = cited[several].groupby("pair")["reference"].agg(", ".join)
        single = cited[~several].set_index("pair")["reference"]
        edges["reference"] = single.astype(object).combine_first(joined.astype(object))

    source_codes, target_codes = np.divmod(edges.index.to_numpy(), width)
    properties = {role: edges[role].to_numpy() for role in ROLES if role in edges}
    return Network.from_codes(
        sources.categories, targets.categories, source_codes, target_codes, dict(properties)
    )
