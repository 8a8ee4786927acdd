"""A grid of text cells that remembers where each row came from."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from ...analytics.errors import InputError


@dataclass(frozen=True, eq=False)
class Table:
    """`cells` holds the rows end to end, trimmed, with "" for an empty cell.

    One flat array keeps a matrix of 30,000 columns as cheap as one of 30,000 rows.
    """

    path: Path
    cells: pa.Array
    width: int
    lines: NDArray[np.int64]
    delimiter: str = ""
    # The lines that ended before the last column, and were filled up with empty cells.
    short_lines: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, row: int) -> list[str]:
        return self.cells.slice(row * self.width, self.width).to_pylist()

    def column(self, column: int) -> pd.Series:
        cells = self.cells.take(np.arange(column, len(self.cells), self.width))
        return pd.Series(pd.arrays.ArrowStringArray(cells))

    def below(self, rows: int) -> "Table":
        return replace(self, cells=self.cells.slice(rows * self.width), lines=self.lines[rows:])

    def select_rows(self, keep: NDArray[np.bool_]) -> "Table":
        if keep.all():
            return self
        cells = self.cells.filter(pa.array(np.repeat(keep, self.width)))
        return replace(self, cells=cells, lines=self.lines[keep])

    def select_columns(self, keep: NDArray[np.bool_]) -> "Table":
        if keep.all():
            return self
        cells = self.cells.filter(pa.array(np.tile(keep, len(self))))
        return replace(self, cells=cells, width=int(keep.sum()))

    def sample(self, rows: int) -> "Table":
        """About so many rows, evenly spread."""
        return self.select_rows(np.arange(len(self)) % max(1, len(self) // rows) == 0)

    def grid(self, per_cell: ArrayLike) -> NDArray:
        return np.asarray(per_cell).reshape(len(self), self.width)

    def place(self, row: int) -> str:
        return f"{self.path}, line {self.lines[row]}"

    def error(self, row: int, message: str) -> InputError:
        return InputError(f"{self.place(row)}: {message}")
