"""Files that are parsed in several blocks, and columns whose first cells do not tell all."""

import csv
import random

import datacollect as dc
import pandas as pd
import pytest
from datacollect.core.reading import grid


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "t.csv").write_bytes(text.encode())
        return dc.read_table(tmp_path / "t.csv")

    return read


@pytest.mark.parametrize("size", range(20, 34))
def test_blocks_change_no_cell_and_no_line_number(read, monkeypatch, size):
    monkeypatch.setattr(grid, "_BLOCK", size)
    text = "n,note\r\n" + '1,"a\r\nb"\r\n2\r\n' * 10
    assert read(text)["note"].fillna("").tolist() == ["a\r\nb", ""] * 10
    with pytest.raises(dc.InputError, match="Line 22 has 3 cells"):
        read(text + "3,c,d\r\n4,e\r\n")


def test_a_row_may_be_longer_than_a_block(read):
    long = "word\n" * (grid._BLOCK // 2) + "end"
    assert read(f'n,text\n1,a\n2,"{long}"\n3,c\n')["text"].tolist() == ["a", long, "c"]


def test_quotes_in_place_are_those_that_a_strict_reader_takes(monkeypatch):
    monkeypatch.setattr(grid, "_BLOCK", 3)
    draw, placed = random.Random(0), 0
    for _ in range(3000):
        text = "".join(draw.choices('""",,a \n', k=draw.randint(1, 9)))
        if '"' in text and grid._quotes_in_place(text.encode(), ","):
            placed += 1
            assert list(csv.reader(text.splitlines(keepends=True), strict=True))
            assert grid._unpadded(text, ",") == text
            assert grid._quoting(text, ",") == grid.Quoting('"')
    assert placed > 100


@pytest.mark.parametrize("distinct", [7, 3000])
@pytest.mark.parametrize(
    ("form", "last", "value"),
    [
        ("{}", " 12\u2003", 12),
        ("{}", "n/a", None),
        ("{}", "1,200", 1200),
        ("{}", "007", "007"),
        ("{}", "0x1F", "0x1F"),
        ("{}", "+4712345678", "+4712345678"),
        ("{}.5", "1e-05", 1e-5),
        ("{}.5", "-01.5", "-01.5"),
        ("{}.5", "12E3", "12E3"),
        ("{}.5", "12e345", "12e345"),
        ("{}.5", "-inf", float("-inf")),
        ("{}", "9007199254740993.0", 9007199254740993),
        ("{}.5", "9" * 20, "9" * 20),
        ("2024-01-31 10:00:00.{}", "2024-02-01", pd.Timestamp("2024-02-01")),
        ("2024-01-31 10:00:00.{}", "2024-02-30", "2024-02-30"),
        ("2024-01-31 10:00:00.{}", "2024-02-01T10", "2024-02-01T10"),
        ("2024-01-31 10:00:00.{}", "9999-12-31 23:59:59.9999999", "9999-12-31 23:59:59.9999999"),
    ],
)
def test_the_last_cell_has_its_say(read, distinct, form, last, value):
    cells = [*(form.format(n % distinct) for n in range(3000)), last]
    column = read("k,v\n" + "".join(f'a,"{cell}"\n' for cell in cells))["v"]
    assert pd.isna(column.iloc[-1]) if value is None else column.tolist()[-1] == value
    assert (column.iloc[:-1].tolist() == cells[:-1]) == isinstance(value, str)


def test_minus_zero_is_a_whole_number(read):
    assert read("a;b\n-0;x\n2;y\n")["a"].tolist() == [0, 2]


def test_a_declared_separator_must_be_ascii(read):
    with pytest.raises(dc.InputError, match="separator '§'"):
        read("sep=§\na§b\n1§2\n")
