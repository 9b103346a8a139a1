"""Files that a reader may get wrong without noticing."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import datacollect as dc
import duckdb
import openpyxl
import pandas as pd
import pytest


@pytest.fixture
def read(tmp_path):
    def read(content, name="t.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return dc.read_table(tmp_path / name).to_dict("list")

    return read


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", "München Köln Düsseldorf Gießen Nürnberg"),
        ("cp1252", "Málaga Córdoba León Logroño Cádiz"),
        ("mac_roman", "Orléans Nîmes Besançon Créteil Sète"),
        ("cp1250", "Łódź Kraków Gdańsk Poznań Wrocław Białystok"),
        ("iso8859_2", "Plzeň Třebíč Děčín Přerov Šumperk Žatec"),
        ("cp1254", "İzmir Muğla Eskişehir Diyarbakır Çorum"),  # noqa: RUF001
        ("cp1251", "Москва Казань Пермь Омск Самара"),
        ("cp932", "東京 大阪 さいたま 札幌 福岡"),
        ("gbk", "北京 上海 广州 深圳 成都"),
        ("cp949", "서울 부산 대구 인천 광주"),
    ],
)
@pytest.mark.parametrize("plain", [0, 30_000])
def test_a_code_page_is_recognized_wherever_it_first_shows(read, encoding, words, plain):
    cities = ["Rome"] * plain + words.split() * (40 if plain else 3)
    text = "city;n\n" + "".join(f"{city};{n}\n" for n, city in enumerate(cities))
    assert read(text.encode(encoding))["city"][plain:] == cities[plain:]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("n;ip\n1;192.168.100.200\n2;10.116.254.101\n", ["192.168.100.200", "10.116.254.101"]),
        ("n,app_version\n1,1.10\n2,1.1\n", ["1.10", "1.1"]),
        ("n,version\n1,10.11.12\n2,11.10.13\n", ["10.11.12", "11.10.13"]),
        ("n,id\n1,9007199254740993.0\n2,7.0\n", [9007199254740993, 7]),
        ('x,tags\n0.5,"1,2"\n1.5,"3,10"\n', ["1,2", "3,10"]),
        ("name,2023,2024\na,2001,5\nb,2,7\n", [5, 7]),
        ("k,n\na,1\nb,2\nTotal N,3\nc,4\nd,5\nTotal S,9\nGrand Total,12\n", [1, 2, 4, 5]),
        ("k,n\na,1\nb,2\nc,6\nTotal,9\nAverage,3\n", [1, 2, 6]),
        ("sex,n\nF,1\nM,2\nTotal,3\nF,4\nM,5\nTotal,9\n", [1, 2, 3, 4, 5, 9]),
        ("k,n\na,1\nb,2\nmean,3\n", [1, 2, 3]),
    ],
)
def test_the_last_column_holds_what_was_meant(read, text, expected):
    assert [*read(text).values()][-1] == expected


def test_the_word_total_is_data_among_unlabeled_rows(read):
    words = read("word,label\ncat,noun\nrun,\ntotal,\nblue,\n")["word"]
    assert words == ["cat", "run", "total", "blue"]


def test_repeated_names_take_their_groups_from_the_row_above(read):
    names = list(read("region,2023,,2024,\n,sales,cost,sales,cost\nN,1,2,3,4\nS,5,6,7,8\n"))
    assert names == ["region", "2023 sales", "2023 cost", "2024 sales", "2024 cost"]


def test_rows_wrapped_in_one_json_object_are_found(read):
    assert read('{"count": 2,\n "data": [{"a": 1}, {"a": 2}]}', "t.json") == {"a": [1, 2]}


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("a\nZürich\nKöln\nMalmö\n".encode() + b"Caf\xe9\n", "t.csv", "line 5"),
        ("<!DOCTYPE html>\n<html>Sign in</html>", "t.csv", "web page"),
        ("version https://git-lfs.github.com/spec/v1\nsize 1\n", "t.csv", "Git LFS"),
        (pd.DataFrame({"a": [1, 2]}).to_json(), "t.json", "orient"),
    ],
)
def test_what_would_read_as_nonsense_is_refused(read, content, name, message):
    with pytest.raises(dc.InputError, match=message):
        read(content, name)


def test_an_address_is_no_path():
    with pytest.raises(dc.InputError, match="Download"):
        dc.read_table("http://127.0.0.1/a.csv")


def test_a_hidden_sheet_is_not_the_first_and_sheets_go_by_number(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["stale"])
    book.create_sheet("2024").append(["fresh"])
    book.active.sheet_state = "hidden"
    book.save(path := tmp_path / "t.xlsx")
    with pytest.warns(UserWarning, match="first of the sheets"):
        assert list(dc.read_table(path)) == ["fresh"]
    assert list(dc.read_table(path, 0)) == list(dc.read_table(path, 2024)) == ["fresh"]


def test_parquet_in_parts_is_one_table(tmp_path):
    pd.DataFrame({"n": [1, 2], "k": ["a", "b"]}).to_parquet(
        path := tmp_path / "t.parquet", partition_cols=["k"]
    )
    assert dc.read_table(path).to_dict("list") == {"n": [1, 2], "k": ["a", "b"]}


def fails_elsewhere(script, path):
    return b"lock" in subprocess.run([sys.executable, "-c", script, path], stderr=-1).stderr


def test_reading_leaves_the_users_own_connections_their_locks(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "a.db", isolation_level=None)) as db:
        db.execute("CREATE TABLE t (a)")
        db.execute("BEGIN IMMEDIATE")
        dc.read_table(path)
        write = "import sqlite3, sys; sqlite3.connect(sys.argv[1], 0).execute('BEGIN IMMEDIATE')"
        assert fails_elsewhere(write, path)
    with duckdb.connect(path := tmp_path / "b.db"):
        with pytest.raises(dc.InputError, match="Close that connection"):
            dc.read_table(path)
        assert fails_elsewhere("import duckdb, sys; duckdb.connect(sys.argv[1])", path)


def test_a_code_fence_around_a_table_is_no_row(read):
    assert read("```csv\nname,n\nAda,1\nBo,2\n```\n") == {"name": ["Ada", "Bo"], "n": [1, 2]}
