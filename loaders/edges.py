"""Published edge lists, in one file or hundreds, as one network."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from ..analytics.choices import EdgeKind, TestedTargets
from ..analytics.errors import InputError
from ..analytics.genes import MIRNA_NAME
from ..analytics.network import Network
from .edge_columns import ROLES, edge_columns
from .report import Report
from .resolver import Resolver
from .signs import parse_signs
from .tables import Columns
from .tables.numbers import MISSING_WORDS

NUMERIC_ROLES = ("weight", "score", "stability")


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
    parts = [
        _read_rows(edge_columns(path, kind, columns or {}, resolver, report)) for path in paths
    ]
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

    absent = list(filter(resolver.is_absent, MISSING_WORDS))
    gaps = (rows["source"].isin(absent) | rows["target"].isin(absent)).to_numpy(dtype=bool)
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
    resolver.check_overlap(paths[0], targets.categories.union(sources.categories).tolist())

    sources, targets = (ids[usable].remove_unused_categories() for ids in (sources, targets))
    if (
        len(sources) > 3
        and (
            targets.categories.get_indexer(sources.categories)[sources.codes] == targets.codes
        ).all()
    ):
        raise InputError(f"Every row of {paths[0]} links a gene to itself. Is it an edge list?")
    if kind != EdgeKind.TARGETS and all(map(MIRNA_NAME.match, sources.categories)):
        report.say("the sources are miRNAs: with the kind `targets` their edges would repress")
    if tested == TestedTargets.GENOME:
        targets = targets.set_categories(sorted(resolver.annotated.union(targets.categories)))
    rows = rows.drop(columns=["source", "target", "file", "line"])[usable]
    if kind == EdgeKind.TARGETS and "sign" not in rows:
        rows["sign"] = -1.0
    return _merge(sources, targets, rows.reset_index(drop=True), report)


def _read_rows(columns: Columns) -> pd.DataFrame:
    if not len(columns.body):
        return pd.DataFrame()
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
        if absent.any():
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
