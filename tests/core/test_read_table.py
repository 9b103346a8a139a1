import csv
import gzip
import io
import warnings

import datacollect as dc
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = (
    "zip,city,amount,day\n00501,Zürich,1234.5,2024-01-15\n"
    "02134,Malmö,-20.25,2024-02-03\n10001,Köln,0.75,2024-03-28\n"
)
GERMAN = (
    "zip;city;amount;day\r\n00501;Zürich;1.234,50;15.01.2024\r\n"
    "02134;Malmö;-20,25;03.02.2024\r\n10001;Köln;0,75;28.03.2024\r\n"
)


@pytest.fixture
def read(tmp_path):
    def read(content, name="t.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return dc.read_table(tmp_path / name, **options)

    return read


def cells(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("list")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", "|").replace("\n", "\r"),
        CLEAN.replace(",", ", ").replace("Köln", '"Köln"'),
        CLEAN.replace("\n", ",,\n\n"),
        CLEAN.replace("00501", '="00501"'),
        GERMAN.encode("cp1252"),
        f"sep=;\n{GERMAN}",
        f"Sales, by city\n\n{GERMAN};;;\r\nQuelle: Amt, 2024;;;\r\n",
        f"Sales,,,\nExported:,2024-04-01,,\n,,,\n{CLEAN}Total,,1215,\n\n* provisional figures\n",
        f"# made by a script\n# on Monday\n{CLEAN}(3 rows)\n",
        "".join(f",{line}\n" for line in ["", *CLEAN.splitlines()]),
        'zip,city,amount,day\n00501,Zürich,"$1,234.50",1/15/2024\n'
        "02134,Malmö,($20.25),2/3/2024\n10001,Köln,$.75,3/28/2024\n",
        "zip,city,amount,day\n00501,Zürich,1 234.5,15-Jan-24\n"
        '02134,Malmö,20.25-,"February 3rd, 2024"\n10001,Köln,7.5e-1,2024/3/28\n',
        CLEAN.replace("2024-01-", "202401").replace("2024-02-", "202402").replace("4-03-", "403"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, content):
    assert cells(read(content)) == {
        "zip": ["00501", "02134", "10001"],
        "city": ["Zürich", "Malmö", "Köln"],
        "amount": [1234.5, -20.25, 0.75],
        "day": [pd.Timestamp(day) for day in ("2024-01-15", "2024-02-03", "2024-03-28")],
    }


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["9007199254740993", ""], [9007199254740993, None]),
        (["9007199254740993", "NA", "-"], [9007199254740993, None, None]),
        (["9999999999999999999", "1"], None),
        (["123456789012345678901234", "1.5"], None),
        (["NA", "FR", "null", "None"], None),
        (["+4712345678", "+4787654321"], None),
        (["12E3", "44E1"], None),
        (["1.2.10", "1.3.11"], None),
        (["10.0.0.1", "10.0.0.2"], None),
        (["$5", "€6"], None),
        (["5%", "6"], None),
        (["1,5", "2.5"], None),
        (["3", "about 4"], None),
        (["13/01/2024", "01/13/2024"], None),
        (["2024-02-30", "2024-01-01"], None),
        (["2024-01-01 10:00Z", "2024-01-01 10:00"], None),
        (["20240115", "20240116"], [20240115, 20240116]),
        (["12.5%", "100%"], [0.125, 1]),
        (["1,234", "12"], [1234, 12]),
        (["1,23,456", "1'000"], [123456, 1000]),
        (["TRUE", "false", ""], [True, False, None]),
        (["1.5", "inf"], [1.5, np.inf]),
        (["25/12/55 1:05 PM", "01/02/03"], ["1955-12-25 13:05", "2003-02-01"]),
        (
            ["2024-01-01T10:00+02:00", "2024-07-01T10:00Z"],
            ["2024-01-01 8:00Z", "2024-07-01 10:00Z"],
        ),
    ],
)
def test_a_column_changes_type_only_if_nothing_is_lost(read, written, expected):
    column = cells(read("row,x\n" + "".join(f'r,"{cell}"\n' for cell in written)))["x"]
    if expected and isinstance(expected[0], str):
        expected = [pd.Timestamp(text) for text in expected]
    assert column == (expected or written)


def test_what_is_ambiguous_stays_text_until_an_option_or_a_column_settles_it(read):
    text = "day;mass\n01/02/2024;1.234\n03/04/2024;2.500\n"
    with pytest.warns(UserWarning) as doubts:
        assert cells(read(text))["mass"] == ["1.234", "2.500"]
    assert "decimal=" in str(doubts[0].message) and "dayfirst=" in str(doubts[1].message)
    settled = {
        "day": [pd.Timestamp("2024-02-01"), pd.Timestamp("2024-04-03")],
        "mass": [1234, 2500],
    }
    assert cells(read(text, dayfirst=True, decimal=",")) == settled
    wider = text.replace("mass\n", "mass;paid;fee\n").replace("234\n", "234;25/02/2024;0,5\n")
    assert cells(read(wider)[["day", "mass"]]) == settled


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("1,2.5\n3,4.5\n", ["column_1", "column_2"], 2),
        ("Ann,1987\nBob,1990\n", ["column_1", "column_2"], 2),
        ("country,2020,2021\nPeru,5.1,4\nChad,3,2\n", ["country", "2020", "2021"], 2),
        (",0,1\n0,5,6\n1,7,9\n", ["Unnamed: 0", "0", "1"], 2),
        (",x\n0,a\n1,b\n", ["Unnamed: 0", "x"], 2),
        ('"a","b"\n"1",5,x\n"2",6,y\n', ["Unnamed: 0", "a", "b"], 2),
        ("a,a,\n1,2,3\n", ["a", "a.1", "Unnamed: 2"], 1),
        ("name,mass\n,[kg]\nAnn,5\nBob,6\n", ["name", "mass (kg)"], 2),
        ("name,mass\nAnn,n.d.\nBob,6\n", ["name", "mass"], 2),
        ("a,b\n", ["a", "b"], 0),
        ("price\n1,5\n2,25\n", ["price"], 2),
        ("review\nfine\ngood, I think\nbad\ndull\n", ["review"], 4),
        ("name,tags\nAnn,a;b\nBob,c;d\n", ["name", "tags"], 2),
        ("name,city\n\nAnn,Oslo\nBob,Lima\n", ["name", "city"], 2),
        ("text,label\ngood film,pos\n#sad day at the cinema again,\n", ["text", "label"], 2),
        ("text,label\ngood,pos\nbad,neg\nNote: it drags,neg\n", ["text", "label"], 3),
        ("text,label\ngood,pos\nbad,\nNote: it drags,\nfine,\n", ["text", "label"], 4),
        ("text,label\na very good film,pos\n\nit is all a bit long\n", ["text", "label"], 2),
        ("text,a,b,c\ngood,,,\nbad,,,\nfine,,,\n", ["text", "a", "b", "c"], 3),
        ("id,n\n1,5\n2,6\nA7,9\n", ["id", "n"], 3),
        ("id,n,m\n1,5,1\n2,6,1\nA7,,\n", ["id", "n", "m"], 3),
        ("firm,sales\nShell,5\nBP,6\nTotal,7\n", ["firm", "sales"], 3),
        ('a\tb\n"Hi" she said\t1\n"open\t2\n', ["a", "b"], 2),
        ('a,b\n"say \\"hi\\", ok",1\n', ["a", "b"], 1),
    ],
)
def test_no_row_of_data_is_taken_for_a_header_a_title_or_a_note(read, text, names, rows):
    frame = read(text)
    assert (list(frame.columns), len(frame)) == (names, rows)


def test_options_overrule_what_is_found(read):
    assert read("a,b\n1,2\n", header=None).shape == (2, 2)
    assert list(read("x,y\na,b\n1,2\n", header=2)) == ["a", "b"]
    assert len(read("a,b\nx,1\ny,2\nTotal,3\n", footer=False)) == 3
    assert list(read("a:b\n1:2\n", separator=":")) == ["a", "b"]
    assert list(read("имя,город\nx,y\n".encode("cp1251"), encoding="cp1251")) == ["имя", "город"]
    assert len(read(gzip.compress(CLEAN.encode()), "t.csv.gz")) == 3


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "empty"),
        ("a,b\n1,2\n3,4,5\n6,7\n", {}, "Line 3 has 3 cells"),
        ("a,b\n1,x,2\n3,y,5\n", {}, "Line 2 has 3 cells"),
        ('a,b\n1,x\n2,"open\n3,y\n', {}, "quote on line 3"),
        (bytes(range(256)), {}, "not text"),
        (CLEAN, {"encoding": "ascii"}, "not in 'ascii'"),
        (CLEAN, {"header": 0}, "not a count"),
        (CLEAN, {"header": 99}, "Line 99 is empty"),
        (CLEAN, {"decimal": ";"}, "Unknown decimal mark"),
        (CLEAN, {"separator": "::"}, "one character"),
        (CLEAN, {"name": "t.parquet"}, "t.parquet"),
        (CLEAN, {"name": "t.xlsx"}, "no readable workbook"),
        (CLEAN, {"name": "t.db"}, "no SQLite or DuckDB"),
        ('{"a": 1}\n[2]\n', {"name": "t.jsonl"}, "Line 2"),
    ],
)
def test_bad_input_names_its_cause(read, content, options, message):
    with pytest.raises(dc.InputError, match=message):
        read(content, **options)


def test_a_very_long_cell_in_a_short_row_is_kept(read):
    long = "word " * 40_000 + "end"
    assert read(f'a,b,c\nx,y,z\nx,"{long}"\nx,y,z\n')["b"][1] == long


WORDS = st.text('abé ,;|\t"\n', min_size=1, max_size=8).map(lambda text: f"w{text}w")
TABLES = st.lists(
    st.tuples(WORDS, st.integers(-(2**63), 2**63 - 1), st.floats(-1e9, 1e9), WORDS),
    min_size=1,
    max_size=15,
)


@given(TABLES, st.sampled_from(",;\t|"), st.sampled_from(["\n", "\r\n"]), st.booleans())
def test_any_table_comes_back_under_any_separator(tmp_path_factory, rows, separator, end, titled):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=end)
    writer.writerows([["Report"], []] * titled + [["a", "n", "x", "b"], *rows])
    path = tmp_path_factory.mktemp("any") / "t.csv"
    path.write_bytes(text.getvalue().encode())
    assert list(dc.read_table(path, decimal=".").itertuples(index=False, name=None)) == rows


@given(st.text('a1,;\t"\n\r .-/', max_size=40))
def test_any_text_is_read_or_refused_with_a_cause(tmp_path_factory, text):
    path = tmp_path_factory.mktemp("any") / "t.csv"
    path.write_bytes(text.encode())
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        try:
            assert dc.read_table(path).columns.is_unique
        except dc.InputError as error:
            assert "t.csv" in str(error)


def test_a_result_can_be_edited(read):
    frame = read(CLEAN)
    frame.iloc[0] = frame.iloc[1]
    assert frame.duplicated().sum() == 1
