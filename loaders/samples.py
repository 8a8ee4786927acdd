"""The table that describes samples: their batch, condition and tissue."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..analytics.errors import InputError
from .report import Report, examples
from .tables import Table, find_columns, read_table
from .tables.columns import plain

# Columns of these names hold what an experiment varies on purpose.
TREATMENT_NAMES = {"treatment", "condition", "genotype", "tissue", "time", "timepoint"}


@dataclass(frozen=True, eq=False)
class SampleTable:
    """`positions` has the column of each role that the study names."""

    body: Table
    header: list[str]
    positions: dict[str, int]

    @classmethod
    def read(cls, path: Path, roles: dict[str, str], report: Report) -> "SampleTable":
        """`roles` gives the name of the column for "batch", "condition" or "tissue"."""
        table = read_table(path, report)
        columns = find_columns(table, {}, lambda _: False, report, roles, has_header=True)
        return cls(columns.body, columns.header or [], columns.positions)

    def values(self, role: str) -> NDArray[np.object_]:
        """Each row's value, "" where it is missing."""
        return self._values(self.positions[role])

    def rows_of(self, samples: list[str], report: Report) -> NDArray[np.intp]:
        """The row of each of a matrix's samples, from the column that names most of them."""
        found = [
            (self._find(samples, at, key), at)
            for key in (str, _loosely)
            for at in range(self.body.width)
        ]
        rows, at = max(found, key=lambda match: (match[0] >= 0).sum())
        names = self.body.column(at).tolist()
        if absent := [sample for sample, row in zip(samples, rows, strict=True) if row < 0]:
            raise InputError(
                f"{self.body.path} does not describe {len(absent):,} of the matrix's samples, such "
                f"as {examples(absent, 3)}; its own are {examples(names, 3)}. Give each sample "
                "one row, under the name that it has in the matrix."
            )
        unused = set(names) - {names[row] for row in rows}
        report.count("described samples that are not in the matrix", sorted(unused))
        return rows

    def batches(self, rows: NDArray[np.intp]) -> NDArray[np.intp]:
        """A code for each sample's batch, once it is clear that centring would do no harm."""
        values = self.values("batch")[rows]
        if (values == "").any():
            raise self.body.error(int(rows[np.argmax(values == "")]), "no batch. Fill it in.")
        self.check_batches(rows)
        return pd.factorize(values)[0]

    def check_batches(self, rows: NDArray[np.intp]) -> None:
        """Refuse batches that are just the treatment, as far as both are known for these rows."""
        declared = {self.positions.get("condition"), self.positions.get("tissue")}
        for at, name in enumerate(self.header):
            if at not in declared and plain(name) not in TREATMENT_NAMES:
                continue
            both = pd.DataFrame({"batch": self.values("batch"), "treatment": self._values(at)})
            pairs = both.iloc[rows].replace("", None).dropna().drop_duplicates()
            if len(pairs) > 1 and (pairs.nunique() == len(pairs)).all():
                raise InputError(
                    f"{self.body.path}: the batch column {self.header[self.positions['batch']]!r} "
                    f"groups the samples just as the treatment {name!r} does, so centring batches "
                    "would erase the treatment's effect. Leave it out, or name a technical batch."
                )

    def _values(self, at: int) -> NDArray[np.object_]:
        cells = self.body.column(at).to_numpy(dtype=object)
        return np.where(np.isin(cells, ["NA", "N/A", "#N/A", "NaN"]), "", cells)

    def _find(self, samples: list[str], at: int, key: Callable[[str], str]) -> NDArray[np.intp]:
        """-1 for a sample without a row, or with several that disagree."""
        described = {role: self.values(role) for role in self.positions}
        rows = pd.DataFrame(described | {"name": self.body.column(at).map(key)}).drop_duplicates()
        rows = rows.drop_duplicates("name", keep=False)
        row_of = dict(zip(rows["name"], rows.index, strict=True))
        return np.array([row_of.get(key(sample), -1) for sample in samples])


def _loosely(name: str) -> str:
    """A name without what case, R's make.names and featureCounts' file names do to it."""
    return re.sub(r"^x(?=\d)", "", plain(re.sub(r"^.*/(?=.*\.bam$)|\.bam$", "", name)))
