"""Tables as TSV in which users' text stays text, in a spreadsheet too."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any

import orjson
import pandas as pd

from ..loaders.report import Report

FORMULA_STARTS = ("=", "+", "-", "@")


def to_tsv(columns: Sequence[str], rows: Iterable[Iterable[Any]], delimiter: str = "\t") -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def frame_to_tsv(frame: pd.DataFrame, delimiter: str = "\t") -> str:
    return to_tsv(
        list(frame.columns), frame.astype(object).where(frame.notna(), None).to_numpy(), delimiter
    )


def report_to_tsv(report: Report) -> str:
    rows = ((note.message, item) for note in report.notes for item in note.items or [""])
    return to_tsv(["note", "item"], rows)


def _cell(value: Any) -> Any:
    if isinstance(value, list | dict | bool):
        return orjson.dumps(value).decode()
    if isinstance(value, str):
        value = value.replace("\r", "\n")
        # A lone + or - is a strand, and no formula.
        if len(value) > 1 and value.lstrip().startswith(FORMULA_STARTS):
            return f"'{value}"
    return value
