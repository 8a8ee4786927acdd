"""The files that commands write."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ...analytics.choices import image_format
from ...analytics.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


def check_outputs(
    *tables: Path | None, plot: Path | None = None, inputs: Sequence[Path] = ()
) -> None:
    """Before the long work, not after it."""
    if plot:
        image_format(plot)
    for path in filter(None, [*tables, plot]):
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"Cannot write {path}. Name a file in a folder that exists.")
        if path.exists() and any(map(path.samefile, inputs)):
            raise InputError(f"{path} is an input, and would be overwritten. Name another file.")


def write_table(table: "pd.DataFrame", output: Path | None) -> None:
    from xopen import xopen

    from ..exports import frame_to_tsv

    if output:
        with xopen(output, "wt", encoding="utf-8") as file:
            file.write(frame_to_tsv(table, "," if ".csv" in output.suffixes else "\t"))
    else:
        sys.stdout.write(frame_to_tsv(table))
