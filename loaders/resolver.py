"""The one way from a name, as someone wrote it, to a gene id."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from ..analytics.errors import InputError
from ..analytics.genes import LONGEST_NAME, MIRNA_NAME, Catalog
from .report import Report, examples
from .tables.numbers import MISSING_WORDS

# TAIR isoforms and Ensembl versions (.1), maize transcripts (_T001). The run of digits in the stem
# keeps symbols such as DOF2.1 whole.
SUFFIXED = re.compile(r"(.*\d{3}.*?)(?:(?:\.[1-9]\d*)+|_[TPtp]\d+)")
LOCUS_LIKE = re.compile(r"[^\W\d].*\d{3}")
DIGITS_AS_NINES = str.maketrans("012345678", "9" * 9)
# A shape that this many ids share is a naming scheme, not a coincidence of symbols.
SCHEME_SHARE = 0.002
FOREIGN_SHARE = 0.8

# The gene symbols that a spreadsheet takes for each month.
MONTHS = {
    "jan": ["JAN"], "feb": ["FEB"], "mar": ["MAR", "MARC", "MARCH"], "apr": ["APR"],
    "may": ["MAY"], "jun": ["JUN"], "jul": ["JUL"], "aug": ["AUG"],
    "sep": ["SEP", "SEPT"], "oct": ["OCT"], "nov": ["NOV"], "dec": ["DEC"],
}  # fmt: skip
MONTH = "|".join(MONTHS)
NAMED_DATE = re.compile(rf"(\d\d?)[-. ]+({MONTH})t?(?:-\d+)?|({MONTH})t?[- ](\d\d)", re.IGNORECASE)
NUMERIC_DATE = re.compile(r"\d{4}-(\d\d)-(\d\d)(?:[ T].*)?|(\d\d?)[/.](\d\d?)[/.]\d{2,4}")


def stem(name: str) -> str:
    match = SUFFIXED.fullmatch(name)
    return match[1] if match else name


def gene_ids(names: Sequence[str]) -> list[str]:
    """Drop isoform or version suffixes from a list of ids, if that is how the list is written."""
    stems = [stem(name) for name in names]
    suffixed = sum(short != name for short, name in zip(stems, names, strict=True))
    return stems if 2 * suffixed > len(names) else list(names)


def symbols_behind_date(name: str) -> list[str]:
    """The symbols that a spreadsheet would turn into this date. Empty if it is no date."""
    if match := NAMED_DATE.fullmatch(name):
        readings = [((match[2] or match[3]).lower(), int(match[1] or match[4]))]
    elif match := NUMERIC_DATE.fullmatch(name):
        first, second = (int(part) for part in match.groups() if part)
        orders = [(first, second)] if match[1] else [(first, second), (second, first)]
        readings = [(list(MONTHS)[month - 1], day) for month, day in orders if 1 <= month <= 12]
    else:
        return []
    return [f"{prefix}{day}" for month, day in readings for prefix in MONTHS[month]]


def _shape(name: str) -> str:
    return name.casefold().translate(DIGITS_AS_NINES)


class Resolver:
    """Looks a name up in the user's mapping, then as an id, an alias and an id with a suffix.

    Case matters only between two ids that differ in nothing else. `others` are ids that networks
    brought in; they come last, so that a stray `PHO2` never hides the gene of that name.
    """

    def __init__(self, catalog: Catalog, others: Iterable[str] = ()) -> None:
        self.annotated = {id for id, gene in catalog.genes.items() if gene.annotated}
        self._mapping = {old.casefold(): new for old, new in catalog.mapping.items()}
        self._ids: dict[str, list[str]] = defaultdict(list)
        self._aliases: dict[str, list[str]] = defaultdict(list)
        self._others = {id.casefold(): id for id in others}
        for id, gene in catalog.genes.items():
            self._ids[id.casefold()].append(id)
            for alias in gene.aliases:
                self._aliases[alias.casefold()].append(id)
        loci = [id for id in self.annotated or catalog.genes if LOCUS_LIKE.match(id)]
        spellings = Counter(id.translate(DIGITS_AS_NINES) for id in sorted(loci))
        self._schemes = {
            spelling.casefold(): spelling
            for spelling, count in reversed(spellings.most_common())
            if count >= SCHEME_SHARE * len(loci)
        }

    def candidates(self, name: str) -> list[str]:
        """The ids that `name` may mean: none, one, or several if it is ambiguous."""
        name = name.strip()
        if mapped := self._mapping.get(name.casefold()):
            return self._look_up(mapped) or [mapped]
        return self._look_up(name)

    def _look_up(self, name: str) -> list[str]:
        key, short = name.casefold(), stem(name).casefold()
        ids = self._ids.get(key, [])
        if name in ids:
            ids = [name]
        if self.annotated.intersection(ids):
            return ids
        other = self._others.get(key) or self._others.get(short)
        aliases = sorted(self._aliases.get(key, []))
        # A mutant's row in an alias table has its symbol for a key: the real locus comes first.
        found = (aliases or ids) if not self.is_locus(name) else (ids or aliases)
        return found or self._ids.get(short) or ([other] if other else [])

    def is_locus(self, name: str) -> bool:
        """Whether `name` follows the naming scheme of the known ids, known or not."""
        return _shape(stem(name)) in self._schemes

    def recognises(self, name: str) -> bool:
        return bool(self.candidates(name)) or self.is_locus(name)

    def resolve(
        self, names: pd.Series, place: Callable[[int], str], report: Report, what: str
    ) -> "pd.Categorical[str]":
        """Each name's id. An unknown name is its own id; an ambiguous one gets none.

        `place` says where the name at a position came from, and `what` names them in the report.
        """
        codes, distinct = pd.factorize(names)
        ids: list[str | None] = []
        unsure: dict[int, str] = {}
        for code, name in enumerate(distinct.tolist()):
            found = self.candidates(name)
            if not found and self._is_several(name):
                raise InputError(
                    f"{place(int(np.argmax(codes == code)))}: {name[:60]!r} is not the name of one "
                    "gene. Give each gene a row of its own."
                )
            if len(found) > 1:
                unsure[code] = f"{name} may be {' or '.join(found)}"
            elif not found and (symbols := symbols_behind_date(name)):
                known = [f"{s} = {id}" for s in symbols for id in self.candidates(s)]
                unsure[code] = f"the date {name} may have been {' or '.join(known or symbols)}"
            ids.append(None if code in unsure else found[0] if found else self._adopt(name))

        if unsure:
            first_rows = np.unique(codes, return_index=True)[1]
            report.count(
                f"ambiguous {what}, left out; write the id instead, or give a mapping table",
                (f"{cause} ({place(first_rows[code])})" for code, cause in unsure.items()),
            )
        resolved = pd.Categorical(pd.Series(ids, dtype=object))
        if self.annotated:
            lacking = (id for id in resolved.categories if id not in self.annotated)
            report.count(f"{what} that the annotation lacks, kept as unannotated", lacking)
        return resolved.take(codes)

    def check_overlap(self, path: Path, ids: Sequence[str]) -> None:
        """Refuse a file of another species. A few of its symbols always match by chance."""
        foreign = [
            id
            for id in ids
            if not (id in self.annotated or self.is_locus(id) or MIRNA_NAME.match(id))
        ]
        known = sum(map(self.annotated.__contains__, ids))
        if (
            self.annotated
            and foreign
            and (not known or len(foreign) > max(20, FOREIGN_SHARE * len(ids)))
        ):
            raise InputError(
                f"Only {known:,} of {len(ids):,} genes in {path} are in the annotation. It has "
                f"{examples(foreign, 3)}; the annotation has {examples(sorted(self.annotated), 3)}."
                " Check the species, or give aliases or a mapping table."
            )

    def is_absent(self, name: str) -> bool:
        """Whether a cell stands for no gene at all. The fly does have one called nan."""
        return name in MISSING_WORDS and not self.candidates(name)

    def _is_several(self, name: str) -> bool:
        parts = re.split(r"[,;|\s]+", name)
        return len(name) > LONGEST_NAME or (len(parts) > 1 and sum(map(self.recognises, parts)) > 1)

    def _adopt(self, name: str) -> str:
        """Remember an unknown name as an id, spelled like the known ids if it is shaped so."""
        if self.is_locus(name):
            scheme = self._schemes[_shape(stem(name))]
            name = "".join(
                own if own.isdigit() else usual
                for own, usual in zip(stem(name), scheme, strict=False)
            )
        return self._others.setdefault(name.casefold(), name)
