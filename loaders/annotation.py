"""Genes and their coordinates from GFF3, GTF or BED."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

import numpy as np
from gffutils.feature import feature_from_line

from ..analytics.errors import InputError
from ..analytics.genes import LONGEST_NAME, Gene
from .report import Report
from .resolver import gene_ids
from .tables import is_number, parse_numbers, read_table, read_text

FEATURE = r"(?m)^[^#\t\n]+\t[^\t\n]*\t(?:{})\t.*"
GFF_LINE = re.compile(r"(?m)^[^#\t\n]+\t[^\t\n]*\t[^\t\n]*\t\d+\t\d+\t[^\t\n]*\t[-+.?]\t[.012]\t")
# Where a file lists no genes, each gene is the span of its transcripts, or else of its exons.
FEATURE_TYPES = (r"\w*gene", r"transcript|\w*RNA|miRNA_primary_transcript", "exon|CDS")
SYMBOL_KEYS = ("gene_name", "symbol", "gene", "Name", "Alias", "gene_synonym")
DESCRIPTION_KEYS = ("description", "full_name", "product", "Note")
BED_STRAND, BED_SYMBOLS, BED_DESCRIPTION = 5, 12, 13


def read_annotation(path: Path, report: Report) -> dict[str, Gene]:
    """One gene per id, spanning all its records. The format is told from the content."""
    text = "" if path.suffix.lower() == ".xlsx" else read_text(path)
    is_gff = GFF_LINE.search(text, endpos=2**22)
    records = list(_gff_records(path, text) if is_gff else _bed_records(path, report))
    genes: dict[str, Gene] = {}
    elsewhere = []
    for record, id in zip(records, _gene_ids(records), strict=True):
        names, record.id, record.aliases = record.aliases, id, []
        gene = genes.setdefault(id, record)
        gene.add_names(names)
        gene.description = gene.description or record.description
        if record.chromosome == gene.chromosome:
            gene.start = min(gene.start or 0, record.start or 0)
            gene.end = max(gene.end or 0, record.end or 0)
        else:
            elsewhere.append(id)
    if not genes:
        raise InputError(f"{path} has no gene, transcript or exon. Give a gene annotation.")
    report.count("genes on several chromosomes, placed on the first", dict.fromkeys(elsewhere))
    return genes


def _gene_ids(records: list[Gene]) -> list[str]:
    """Isoforms overlap. Where records that share a stem lie apart, the suffix numbers the genes."""
    names = [record.id for record in records]
    ids = gene_ids(names)
    first: dict[str, Gene] = {}
    pairs = [
        (first.setdefault(id, record), record) for id, record in zip(ids, records, strict=True)
    ]
    overlap = [
        a.chromosome == b.chromosome
        and (a.start or 0) <= (b.end or 0)
        and (b.start or 0) <= (a.end or 0)
        for a, b in pairs
        if a.id != b.id
    ]
    return ids if 2 * sum(overlap) >= len(overlap) else names


def _gff_records(path: Path, text: str) -> Iterator[Gene]:
    patterns = (re.compile(FEATURE.format(types)) for types in FEATURE_TYPES)
    pattern = next((pattern for pattern in patterns if pattern.search(text)), None)
    for match in pattern.finditer(text) if pattern else ():
        try:
            yield _gff_record(match[0])
        except (ValueError, IndexError, AssertionError) as error:
            line = text.count("\n", 0, match.start()) + 1
            raise InputError(
                f"{path}, line {line}: a record needs nine tab-separated columns, a start and an "
                "end, and an ID or gene_id. Correct or remove the line."
            ) from error


def _gff_record(line: str) -> Gene:
    feature = feature_from_line(line.strip())
    attributes: dict[str, list[str]] = dict(feature.attributes.items())
    is_gene = feature.featuretype.endswith("gene")
    id_keys = ("gene_id", "locus_tag", "ID") if is_gene else ("gene_id", "Parent", "ID")
    ids = [value for key in id_keys for value in attributes.get(key, [])]
    id = re.sub("^gene[:-]", "", ids[0])
    # Phytozome appends the assembly to the ID, and keeps the id that people use in Name.
    if is_gene and (name := attributes.get("Name")) and id.startswith(f"{name[0]}."):
        id = name[0]
    if feature.start is None or feature.end is None or not 0 < len(id) <= LONGEST_NAME:
        raise ValueError("no coordinates, or no id")
    symbol_keys = SYMBOL_KEYS if is_gene else SYMBOL_KEYS[:3]
    descriptions = [",".join(attributes[key]) for key in DESCRIPTION_KEYS if key in attributes]
    return Gene(
        id,
        aliases=[name.strip() for key in symbol_keys for name in attributes.get(key, [])],
        description=descriptions[0] if descriptions else None,
        chromosome=feature.seqid,
        start=feature.start,
        end=feature.end,
        strand=feature.strand if feature.strand in ("+", "-") else None,
        annotated=True,
    )


def _bed_records(path: Path, report: Report) -> Iterator[Gene]:
    table = read_table(path, report)
    is_span = np.isin(np.arange(table.width), (1, 2))
    spanned = is_number(table.select_columns(is_span)).all(axis=1) & (table.width >= 4)
    if spanned.mean() < 0.5:
        raise InputError(
            f"{path} is not GFF3, GTF, or BED with a name in column 4. Give a gene annotation."
        )
    # Track lines, or a header.
    above = int(spanned.argmax())
    report.count(f"lines above the first record of {path.name}", map(str, table.lines[:above]))
    table = table.below(above)
    spans = parse_numbers(table.select_columns(is_span))
    # Other tools put a biotype or a status in that column.
    has_symbols = table.width > BED_SYMBOLS and 20 * table.column(BED_SYMBOLS).nunique() > len(
        table
    )
    for row, (start, end) in enumerate(spans):
        cells = table.row(row) + [""] * BED_DESCRIPTION
        if cells[3] in ("", ".") or len(cells[3]) > LONGEST_NAME or not 0 <= start <= end < 2**53:
            raise table.error(row, "a record needs a start, a later end and a name. Correct it.")
        # Araport11's BED adds symbols and a description to the twelve standard columns.
        yield Gene(
            cells[3],
            aliases=_plainest_first(cells[BED_SYMBOLS].split("|")) if has_symbols else [],
            description=unquote(cells[BED_DESCRIPTION]) or None,
            chromosome=cells[0],
            start=int(start) + 1,
            end=int(end),
            strand=cells[BED_STRAND] if cells[BED_STRAND] in ("+", "-") else None,
            annotated=True,
        )


def _plainest_first(symbols: list[str]) -> list[str]:
    """They come in no order. The usual one is inside its variants: MYC2 in ATMYC2, LHY in LHY1."""
    joined = "|".join(symbols).casefold()
    return sorted(symbols, key=lambda symbol: -joined.count(symbol.casefold()))
