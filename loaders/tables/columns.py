"""Find a table's header, and which column plays which role."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...analytics.errors import InputError
from ..report import Report, examples
from .layout import NAME
from .numbers import is_missing, is_number, parse_numbers
from .table import Table

HEADER_SEARCH_ROWS = 10
# Words that qualify a column name without changing its role: "TF ID" and "tf.at_id" are "tf".
ID_WORDS = {"id", "ids", "locus", "agi", "at", "ensembl", "accession"}
QUALIFIERS = ID_WORDS | {"gene", "genes", "name", "symbol", "alias", "node"}

# For each role, the column names that mean it, best first, in lower case without punctuation.
Roles = Mapping[str, Sequence[str]]


@dataclass(frozen=True, eq=False)
class Columns:
    """The rows below the header, and the position of each role found so far."""

    body: Table
    header: list[str] | None
    positions: dict[str, int]

    def __contains__(self, role: str) -> bool:
        return role in self.positions

    def text(self, role: str) -> pd.Series:
        return self.body.column(self.positions[role])

    def numbers(self, role: str) -> NDArray[np.float64]:
        only = np.arange(self.body.width) == self.positions[role]
        return parse_numbers(self.body.select_columns(only))[:, 0]

    def free(self) -> list[int]:
        return [at for at in range(self.body.width) if at not in self.positions.values()]

    def take_next(self, role: str) -> None:
        """Give a role that no name matched the first free column, if there is one."""
        if role not in self and (free := self.free()):
            self.positions[role] = free[0]

    def describe(self) -> str:
        taken = ", ".join(f"{role} = {self.label(at)}" for role, at in self.positions.items())
        unused = ", ".join(self.label(at) for at in self.free())
        return taken + (f"; not used: {unused}" if unused else "")

    def label(self, position: int) -> str:
        return repr(self.header[position]) if self.header else f"column {position + 1}"


def find_columns(
    table: Table,
    roles: Roles,
    is_gene: Callable[[str], bool],
    report: Report,
    named: Mapping[str, str | int] | None = None,
    *,
    has_header: bool = False,
) -> Columns:
    """Match roles to columns: as `named` by the user (a name, or a number from 1), else by name."""
    named = named or {}
    names = {role: [plain(str(name))] for role, name in named.items() if not str(name).isdigit()}
    wanted = dict(roles) | names
    row = _header_row(table, wanted, is_gene)
    row = 0 if has_header and row is None else row
    header, body = None, table
    if row is not None:
        header, body = table.row(row), table.below(row + 1)
        report.count(f"lines above the header of {table.path.name}", map(str, table.lines[:row]))
        # Files joined with `cat` repeat their header.
        repeats = np.logical_and.reduce(
            [(body.column(at) == cell).to_numpy(dtype=bool) for at, cell in enumerate(header[:2])]
        )
        body = body.select_rows(~repeats)
        if not len(body):
            return Columns(body, header, _match(header, wanted))
        # R and pandas write row numbers, under an empty name or under none at all.
        if not has_header and "" in (header[0], header[-1]) and is_row_numbers(body.column(0)):
            header = header[1:] if header[0] == "" else header[:-1]
            body = body.select_columns(np.arange(body.width) > 0)

    positions = {role: _position(body, header, role, name) for role, name in named.items()}
    unnamed = {role: names for role, names in roles.items() if role not in named}
    return Columns(body, header, _match(header or [], unnamed, positions))


def plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def is_row_numbers(column: pd.Series) -> bool:
    return bool(column.str.isdigit().all()) and column.is_unique


def _match(header: list[str], roles: Roles, taken: dict[str, int] | None = None) -> dict[str, int]:
    positions = dict(taken or {})
    words = [
        re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z]{3})(?=[A-Z])", " ", name).casefold())
        for name in header
    ]
    for role, names in roles.items():
        # An id column beats a symbol column, and the left one beats the right one.
        matches = [
            (rank, not ID_WORDS.intersection(parts), at)
            for rank, name in enumerate(names)
            for at, parts in enumerate(words)
            if at not in positions.values()
            and name in ("".join(parts), "".join(part for part in parts if part not in QUALIFIERS))
        ]
        if matches:
            positions[role] = min(matches)[-1]
    return positions


def _position(body: Table, header: list[str] | None, role: str, name: str | int) -> int:
    for same in (str, plain):
        if same(str(name)) in (names := [same(cell) for cell in header or []]):
            return names.index(same(str(name)))
    if str(name).isdigit() and 1 <= int(name) <= body.width:
        return int(name) - 1
    known = f"one of {examples(header, 20)}, or " if header else ""
    raise InputError(
        f"{body.path} has no column {name!r} for the {role}. "
        f"Give {known}a number from 1 to {body.width}."
    )


def _header_row(table: Table, roles: Roles, is_gene: Callable[[str], bool]) -> int | None:
    top = [table.row(row) for row in range(min(len(table), HEADER_SEARCH_ROWS))]
    # A header comes before the first known gene.
    before = next((at for at, cells in enumerate(top) if any(map(is_gene, cells))), len(top))
    matched = [len(_match(cells, roles)) for cells in top[: before + 1]]
    # Further down, one match could be a gene that happens to be called TF.
    for at, count in enumerate(matched):
        if count >= 2 and count == max(matched):
            return at
    if 0 < before < len(top) and matched[before - 1]:
        return before - 1
    return 0 if before and (matched[0] or _stands_out(table, is_gene)) else None


def _stands_out(table: Table, is_gene: Callable[[str], bool]) -> bool:
    """Whether a first row of unknown words differs from the rest as a header does."""
    if len(table) < 2:
        return False
    first, rest = table.row(0), table.below(1).sample(100)
    top = table.select_rows(np.arange(len(table)) == 0)
    worded = ~(is_number(top) | is_missing(top))[0]
    if (worded & is_number(rest).all(axis=0)).any():
        return True
    if all(NAME.fullmatch(cell) for cell in first[:2] if cell):
        return False
    rows = [rest.row(row) for row in range(len(rest))]

    def has_digit(cells: list[str]) -> bool:
        return any(map(str.isdigit, "".join(cells)))

    known_share = np.mean([any(map(is_gene, cells)) for cells in rows])
    return bool(known_share > 0.9 or (not has_digit(first) and all(map(has_digit, rows))))
