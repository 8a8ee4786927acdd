import csv
import gzip
import io
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regulome.analytics.errors import InputError
from regulome.loaders.report import Report
from regulome.loaders.tables import parse_numbers, read_table
from regulome.service.exports import to_tsv

ROWS = [["gene", "name", "level"], ["G1", "µ 3'", "1.5"], ["G2", "béta", "-2"], ["G3", "x", "7"]]
CLEAN = "".join("\t".join(row) + "\n" for row in ROWS)


def cells(table):
    return [table.row(row) for row in range(len(table))]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        gzip.compress(CLEAN.encode()),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("é", "e\u0301"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n\t\t\n"),
        CLEAN.replace("\n", "\t\n"),
        CLEAN.rstrip(),
        CLEAN.replace("\t", ","),
        CLEAN.replace("\t", " ; "),
        "sep=;\n" + CLEAN.replace("\t", ";"),
        "Table S1, all genes\n\n" + CLEAN,
        "Table S1,,\n" + CLEAN.replace("\t", ","),
        "# made by a tool\n" + CLEAN,
        "".join(" ".join(f'"{cell}"' for cell in row) + "\n" for row in ROWS),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(content, write, report):
    assert cells(read_table(write("table.txt", content), report)) == ROWS


def test_workbooks_and_parquet_read_as_the_clean_file(tmp_path, report):
    frame = pd.DataFrame(ROWS[1:], columns=ROWS[0]).astype({"level": float})
    frame.to_parquet(tmp_path / "t.parquet")
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        pd.DataFrame({"Read me": []}).to_excel(book, sheet_name="notes", index=False)
        frame.to_excel(book, index=False, startrow=2, startcol=1)
    for name in ("t.parquet", "t.xlsx"):
        assert cells(read_table(tmp_path / name, report)) == ROWS


def test_a_workbook_with_two_tables_is_not_guessed_at(tmp_path, report):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        for sheet in ("root", "shoot"):
            pd.DataFrame(ROWS).to_excel(book, sheet_name=sheet)
    with pytest.raises(InputError, match="root, shoot"):
        read_table(tmp_path / "t.xlsx", report)


TEXT = st.text("ab1 ,;\"'=+<\té\n", min_size=1).map(lambda text: f"x{text}y")


@given(st.lists(st.tuples(TEXT, TEXT, TEXT), min_size=1, max_size=8), st.sampled_from("\t,;"))
def test_any_quoted_text_survives(rows, delimiter):
    rows = [["a", "b", "c"], *map(list, rows)]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_ALL).writerows(rows)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "t.csv"
        path.write_text(text.getvalue())
        assert cells(read_table(path, Report())) == rows


def test_a_would_be_formula_is_shielded_on_export_and_read_back(write, report):
    text = to_tsv(["name", "n"], [["=SUM(A1)", -1], ["-", 2]])
    assert text == "name\tn\n'=SUM(A1)\t-1\n-\t2\n"
    assert read_table(write("t.tsv", text), report).row(1) == ["=SUM(A1)", "-1"]


def test_a_stray_quote_in_tsv_swallows_no_rows(write, report):
    table = read_table(write("t.tsv", 'a\t"open\nb\t"shut"\nc\tplain\n'), report)
    assert cells(table) == [["a", '"open'], ["b", "shut"], ["c", "plain"]]
    assert len(read_table(write("t.tsv", 'a\t"5 prime\nb\tx\nc\tend"\n'), report)) == 3


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,5;-0,25\n3;NA\n", [1.5, -0.25, 3, np.nan]),
        ("1.234,5;2\n3;4\n", [1234.5, 2, 3, 4]),
        ("1,234\t2.5\n3\t1e3\n", [1234, 2.5, 3, 1000]),
        ("1,234,567\t2,000\n3\t\n", [1234567, 2000, 3, np.nan]),
        ("1 234\t\u22122\n3\t#N/A\n", [1234, -2, 3, np.nan]),
        ("1.234;0.567\n3.5;4\n", [1.234, 0.567, 3.5, 4]),
    ],
)
def test_numbers_in_any_notation(text, expected, write, report):
    numbers = parse_numbers(read_table(write("t.txt", text), report))
    np.testing.assert_array_equal(numbers.ravel(), expected)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("1\t2\n\n3\t1,234\n", "line 3: 1,234 could be a decimal"),
        ("1\t957\n3\t1.234\n", "line 2: 1.234 could be a decimal"),
        ("1\t2\n3\tlow\n", "line 2: 'low' is not a number"),
        ('1,2\n3,"4\n5,6\n', "line 2: a quote"),
        ("\n \n", "is empty"),
        (bytes(range(256)), "not text"),
        (gzip.compress(CLEAN.encode())[:-9], "cut short"),
    ],
)
def test_what_cannot_be_read_names_the_file_and_cause(content, cause, write, report):
    with pytest.raises(InputError, match=cause) as raised:
        parse_numbers(read_table(write("t.txt", content), report))
    assert "t.txt" in str(raised.value)
