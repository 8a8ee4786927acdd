"""From a file to a grid of cells: compressed or not, delimited text, a workbook or Parquet."""

import csv
import io
import lzma
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import charset_normalizer
import numpy as np
import pyarrow as pa
import python_calamine
from numpy.typing import NDArray
from xopen import xopen

from ...analytics.errors import InputError
from ..report import Report, examples
from .arrow import compute as pc
from .binary import read_parquet
from .layout import lay_out
from .table import Table

MAX_BYTES = 4 * 2**30
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
DELIMITERS = "\t;,| "
SAMPLE_LINES, SAMPLE_CHARACTERS = 200, 2**21
QUOTED_CHUNK_ROWS = 2000
ROWS = pa.list_(pa.large_string())
# A workbook's data sheet dwarfs its notes.
DATA_SHEET_SHARE = 0.8

Rows = tuple[pa.Array, NDArray[np.int64]]


def read_text(path: Path) -> str:
    """The file's text, with "\\n" for every line end."""
    try:
        with xopen(path, "rb", threads=0) as stream:
            data = b"".join(islice(iter(lambda: stream.read(2**24), b""), MAX_BYTES // 2**24 + 1))
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
        raise InputError(f"Cannot read {path}: {cause}. Check the path and the file.") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} holds over 4 GB of text. Split it, or save it as Parquet.")
    decoded = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1, preemptive_behaviour=False
    ).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise InputError(f"{path} is not text. Unpack it if it is an archive, or save it as TSV.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_table(path: Path, report: Report) -> Table:
    """Read every row and column that holds anything, below any title or comments."""
    delimiter = ""
    if path.suffix.lower() in WORKBOOKS:
        rows, lines = _workbook_rows(path, report)
    elif path.suffix.lower() == ".parquet":
        rows, lines = _parquet_rows(path)
    else:
        text = unicodedata.normalize("NFC", read_text(path))
        delimiter = _find_delimiter(text)
        rows, lines = _text_rows(path, text, delimiter)
    return lay_out(path, rows, lines, delimiter, report)


def _find_delimiter(text: str) -> str:
    """The delimiter that splits the most lines into the same number of cells."""
    head = text[:SAMPLE_CHARACTERS]
    if '"' in head:  # Quoted text may hold anything, line ends included.
        head = re.sub(r'(?<![^\t\n;,| ])"(?:[^"]|"")*"(?![^\t\n;,| ])', "x", head)
    lines = (match[0].strip(" ") for match in re.finditer(r"(?m)^(?![#!]|sep=).*\w.*", head))
    sample = list(islice(lines, SAMPLE_LINES))
    # Tabs are hardly ever part of a value, so they win even where rows are ragged.
    if 2 * sum("\t" in line for line in sample) >= len(sample):
        return "\t"

    def agreement(delimiter: str) -> float:
        pattern = " +" if delimiter == " " else re.escape(delimiter)
        counts = Counter(len(re.findall(pattern, line)) for line in sample)
        if 2 * counts.pop(0, 0) > len(sample):
            return 0
        # Values hold spaces so often that any other delimiter comes first.
        return 0.5 if delimiter == " " else max(counts.values())

    return max(DELIMITERS, key=agreement)


def _text_rows(path: Path, text: str, delimiter: str) -> Rows:
    if '"' in text:
        reader = csv.reader(
            io.StringIO(text),
            delimiter=delimiter,
            skipinitialspace=True,
            strict=True,
        )
        ends = [0]

        def swallows_rows(cell: str) -> bool:
            """Two stray quotes, lines apart, would make one cell of all that lies between."""
            return delimiter == "\t" and "\n" in cell and "\t" in cell and text[0] != '"'

        def records() -> Iterator[list[str]]:
            for record in reader:
                if reader.line_num > ends[-1] + 1 and any(map(swallows_rows, record)):
                    raise csv.Error
                ends.append(reader.line_num)
                yield record

        try:
            return _pack(records()), np.array(ends[:-1]) + 1
        except csv.Error as error:
            # Tab-separated files often use quotes as plain characters.
            if delimiter != "\t":
                raise InputError(
                    f"{path}, line {ends[-1] + 1}: a quote is opened and not properly closed. "
                    "Close it, or double it if it is part of the text."
                ) from error
    lines = pa.array(text.rstrip("\n").split("\n"), pa.large_string())
    if delimiter == " ":
        rows = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(lines))
    else:
        rows = pc.split_pattern(lines, delimiter)
    if '"' in text:
        cells = pc.replace_substring_regex(rows.flatten(), r'^"(.*)"$', r"\1")
        rows = pa.ListArray.from_arrays(rows.offsets, cells)
    return rows, np.arange(len(rows)) + 1


def _pack(records: Iterable[list[str]]) -> pa.Array:
    # In chunks, because Python strings take ten times the memory.
    records = iter(records)
    chunks = iter(lambda: list(islice(records, QUOTED_CHUNK_ROWS)), [])
    return pa.concat_arrays([pa.array([], ROWS), *(pa.array(chunk, ROWS) for chunk in chunks)])


def _workbook_rows(path: Path, report: Report) -> Rows:
    try:
        with python_calamine.CalamineWorkbook.from_path(path) as book:
            sheets = {
                name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                    skip_empty_area=False
                )
                for name in book.sheet_names
            }
    except (OSError, python_calamine.CalamineError) as error:
        raise InputError(
            f"Cannot read {path} as a workbook: {error}. Check the path, or save it again."
        ) from error
    sizes = {name: sum(c != "" for row in rows for c in row) for name, rows in sheets.items()}
    name = max(sizes, key=sizes.__getitem__)
    others = [other for other, size in sizes.items() if size and other != name]
    if sizes[name] < DATA_SHEET_SHARE * sum(sizes.values()):
        raise InputError(
            f"{path} has data on several sheets ({examples([name, *others])}). "
            "Save the one you mean as a file of its own."
        )
    report.count(f"read the sheet {name!r} of {path.name}; smaller sheets not read", others)
    rows = _pack([_cell_text(cell) for cell in row] for row in sheets[name])
    return rows, np.arange(len(rows)) + 1


def _cell_text(cell: object) -> str:
    # A workbook keeps the id 7157 as the float 7157.0.
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _parquet_rows(path: Path) -> Rows:
    frame = read_parquet(path)
    body = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
    rows = _pack([_cell_text(cell) for cell in row] for row in [list(frame.columns), *body])
    return rows, np.arange(len(rows)) + 1
