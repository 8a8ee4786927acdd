"""The one reader behind every table, however it was saved."""

from .columns import Columns, find_columns
from .numbers import is_missing, is_number, parse_numbers
from .reader import read_table, read_text
from .table import Table

__all__ = [
    "Columns",
    "Table",
    "find_columns",
    "is_missing",
    "is_number",
    "parse_numbers",
    "read_table",
    "read_text",
]
