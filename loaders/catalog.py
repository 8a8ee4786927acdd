"""Join a study's annotation, aliases, id mapping and TF list into one catalog of genes."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..analytics.errors import InputError
from ..analytics.genes import LONGEST_NAME, Catalog, Gene
from .annotation import read_annotation
from .report import Report
from .resolver import LOCUS_LIKE, Resolver, gene_ids, stem, symbols_behind_date
from .tables import Columns, find_columns, read_table
from .tables.columns import Roles
from .tables.numbers import MISSING_WORDS

ID_NAMES = (
    "ensemblgeneid",
    "geneid",
    "locusname",
    "locusid",
    "locus",
    "agi",
    "genestableid",
    "ensemblid",
    "gene",
)
ALIAS_ROLES = {
    "id": (*ID_NAMES, "id"),
    "symbol": (
        "symbol",
        "genesymbol",
        "hgncsymbol",
        "mgisymbol",
        "approvedsymbol",
        "genename",
        "alias",
    ),
    "synonyms": (
        "aliases",
        "aliassymbol",
        "aliassymbols",
        "synonyms",
        "synonym",
        "genesynonym",
        "alias",
    ),
    "description": ("fullname", "description", "genedescription"),
}
TF_ROLES = {
    "id": (*ID_NAMES, "tf", "tfs", "transcriptionfactor", "regulator", "id", "genes", "symbol"),
    "family": ("family", "tffamily", "dbd"),
    "verdict": ("istf",),
}
MAPPING_ROLES = {"old": ("old", "from", "previous"), "new": ("new", "to", "current")}


def read_catalog(
    report: Report,
    *,
    annotation: Path | None = None,
    aliases: Path | None = None,
    mapping: Path | None = None,
    tfs: Path | None = None,
) -> Catalog:
    catalog = Catalog(read_annotation(annotation, report) if annotation else {})
    if aliases:
        _add_aliases(catalog, aliases, report)
    if mapping:
        catalog.mapping = read_mapping(mapping, Resolver(catalog), report)
    if tfs:
        _add_tfs(catalog, tfs, report)
    return catalog


def read_mapping(path: Path, resolver: Resolver, report: Report) -> dict[str, str]:
    """Two columns: a name as the user's files have it, and the id that it means."""
    columns = _read(path, MAPPING_ROLES, ("old", "new"), resolver, report)
    mapping: dict[str, str] = {}
    for row, (old, new) in enumerate(zip(columns.text("old"), columns.text("new"), strict=True)):
        if (
            not old
            or resolver.is_absent(new)
            or len(new) > LONGEST_NAME
            or len(resolver.candidates(new)) > 1
        ):
            raise columns.body.error(
                row, "a mapping needs an old name and one gene id. Complete it."
            )
        if mapping.setdefault(old.casefold(), new) != new:
            raise columns.body.error(row, f"{old} is mapped to two ids. Keep one of them.")
    return mapping


def _read(
    path: Path, roles: Roles, required: tuple[str, ...], resolver: Resolver, report: Report
) -> Columns:
    table = read_table(path, report)
    if len(required) == len(table) == 1 and table.width > 2:
        # A list on one line.
        table = replace(table, width=1, lines=table.lines.repeat(table.width))
    columns = find_columns(table, roles, resolver.recognises, report)
    for role in required:
        columns.take_next(role)
    if not len(columns.body) or any(role not in columns for role in required):
        raise InputError(f"{path} needs rows with these columns: {', '.join(required)}.")
    if columns.header:
        report.say(f"columns of {path.name}: {columns.describe()}")
    return columns


def _add_aliases(catalog: Catalog, path: Path, report: Report) -> None:
    resolver = Resolver(catalog)
    columns = _read(path, ALIAS_ROLES, ("id", "symbol"), resolver, report)
    if not columns.header:
        columns.take_next("description")
    keys = columns.text("id").tolist()
    blank = [""] * len(keys)
    texts = [columns.text(role) if role in columns else blank for role in list(ALIAS_ROLES)[1:]]
    ids = {id.casefold(): id for id in catalog.genes}
    strays, dates = [], []
    full_names: dict[str, dict[str, str]] = defaultdict(dict)
    for full, key, symbol, synonyms, description in zip(keys, gene_ids(keys), *texts, strict=True):
        id = ids.get(full.casefold()) or ids.get(stem(full).casefold())
        if not id and (not key or (resolver.annotated and not resolver.is_locus(key))):
            strays.append(key or symbol)
            continue
        id = id or ids.setdefault(key.casefold(), key)
        gene = catalog.genes.setdefault(id, Gene(id))
        # Not at ";", which is part of symbols such as CYCD3;1.
        names = [name.strip() for name in symbol.split("|") + re.split(r"\||, ", synonyms)]
        dates += filter(symbols_behind_date, names)
        gene.add_names(
            [name for name in names if name not in MISSING_WORDS and not symbols_behind_date(name)]
        )
        gene.description = gene.description or description or None
        full_names[id][symbol] = description
    if len(strays) == len(keys):
        resolver.check_overlap(path, keys)
    for id, by_symbol in full_names.items():
        _prefer_described_symbol(catalog.genes[id], by_symbol)
    report.count("alias rows that name no locus, left out", strays)
    report.count("aliases that a spreadsheet made dates, left out", dates)


def _prefer_described_symbol(gene: Gene, full_names: dict[str, str]) -> None:
    """TAIR lists symbols in no order. The description tells that PHH1 is known as CRY2."""
    description = (gene.description or "").casefold()
    described = [
        name
        for name in gene.aliases
        if description
        and (
            full_names.get(name, "").casefold() == description
            or f"({name.casefold()})" in description
        )
    ]
    if described and gene.symbol in full_names and gene.symbol not in described:
        gene.symbol = min(described, key=len)


def _add_tfs(catalog: Catalog, path: Path, report: Report) -> None:
    resolver = Resolver(catalog)
    columns = _read(path, TF_ROLES, ("id",), resolver, report)
    if not columns.header and columns.body.width == 2:
        columns.take_next("family")
    named = np.array([not resolver.is_absent(name) for name in columns.text("id")])
    report.count("TF rows without an id, left out", map(str, columns.body.lines[~named]))
    if "verdict" in columns:
        denied = (
            columns.text("verdict").str.lower().isin(["no", "n", "false", "0"]).to_numpy(dtype=bool)
        )
        report.count("rows marked as no TF, left out", columns.text("id")[denied])
        named &= ~denied
    if not named.any():
        raise InputError(f"{path} names no TF. Give one id or symbol a row.")
    columns = replace(columns, body=columns.body.select_rows(named))
    names = columns.text("id")
    if not resolver.annotated:
        # These ids will set the spelling, and loci are not written all in lower case.
        stems = gene_ids(names.tolist())
        names[:] = [id.upper() if id.islower() and LOCUS_LIKE.match(id) else id for id in stems]
    ids = resolver.resolve(names, columns.body.place, report, "TFs")
    if not len(ids.categories):
        raise InputError(f"Every name in {path} is ambiguous. Give ids instead.")
    resolver.check_overlap(path, ids.categories.tolist())
    families: dict[str, set[str]] = defaultdict(set)
    if "family" in columns:
        for id, family in zip(ids, columns.text("family"), strict=True):
            families[id].add(family)
    catalog.tfs = ids.categories.tolist()
    for id in ids.categories:
        gene = catalog.genes.setdefault(id, Gene(id))
        gene.family = ", ".join(sorted(families[id] - {""})) or None
