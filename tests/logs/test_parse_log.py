import gzip
import io

import datacollect as dc
import numpy as np
import pandas as pd
import pytest
from datacollect.acquisition.extract.logs import layout, shapes, source
from datacollect.acquisition.extract.logs.parse import located
from datacollect.acquisition.lake.files import read_origin
from hypothesis import given
from hypothesis import strategies as st

NAMES = ["ana", "bo", "chen", "dev", "émile"]
TRACE = ["Traceback (most recent call last):", '  File "a.py", line 3', "KeyError: 'x'"]


def messages(n=60):
    kinds = np.random.default_rng(0).integers(3, size=n)
    forms = ["user {} logged in from 10.0.0.{}", "sent {1} bytes in {1}.5 ms", "cache is full"]
    return kinds, [forms[kind].format(NAMES[at % 5], at) for at, kind in enumerate(kinds)]


def log(n=60):
    levels = ["INFO", "WARN"] * n
    return [
        f"2024-05-01 12:00:{at % 60:02},250 {levels[at]} web.app: {message}"
        for at, message in enumerate(messages(n)[1])
    ]


def blocks(n=12):
    lines = []
    for at in range(n):
        lines += [f"Job: {NAMES[at % 5]} build", *["Retried: yes"] * (at % 4 == 1)]
        lines += [f"Took: {at}.5", f"exit with {at % 2}", ""]
    return lines


def test_templates_and_typed_fields():
    df, kinds = dc.parse_log(log()), messages()[0]
    forms = ["user <user> logged in from <from>", "sent <sent> bytes in <in> ms", "cache is full"]
    assert df["template"].tolist() == [forms[kind] for kind in kinds]
    assert df["time"][59] == pd.Timestamp("2024-05-01 12:00:59.25")
    assert set(df["level"]) == {"INFO", "WARN"}
    assert set(df["user"].dropna()) == set(NAMES)
    assert df["sent"].dropna().tolist() == np.flatnonzero(kinds == 1).tolist()
    assert (df["sent"].dtype, df["in"].dtype) == ("Int64", float)
    df.loc[0] = df.loc[1]


@pytest.mark.parametrize(
    ("header", "fields"),
    [
        ("Mar  3 04:05:06 box cron[{}]: ", {"host": "box", "source": "cron", "pid": 7}),
        ("[Tue Mar 05 04:05:06 2024] [warn] ", {"time": pd.Timestamp("2024-03-05 04:05:06")}),
        ("2024-03-05T04:05:06+01:00 ERROR ", {"time": pd.Timestamp("2024-03-05 03:05:06Z")}),
        ("2024-03-05 04:05:06,000 - db - INFO - ", {"field": "db", "level": "INFO"}),
        ("2024-03-05 04:05:06 INFO [pool [{}] x] a.B: ", {"tag": "pool [7] x", "source": "a.B"}),
        ("17/06/09 04:05:06 INFO a.B: ", {"time": "17/06/09 04:05:06"}),
        ("03-17 04:05:06.811  {} D Window: ", {"level": "D", "source": "Window"}),
        ("20240305-04:05:06:606|INFO|", {"level": "INFO"}),
        ("[  {}.000100] usb: ", {"tag": 7.0001}),
        ("WARNING:root:", {"level": "WARNING", "source": "root"}),
        ("", {}),
    ],
)
def test_a_header_is_found_and_kept_out_of_templates(header, fields):
    df = dc.parse_log([header.format(at) + text for at, text in enumerate(messages()[1])])
    assert df["template"].tolist() == dc.parse_log(log())["template"].tolist()
    assert df.loc[7, list(fields)].to_dict() == fields


def test_access_logs_and_keyed_logs():
    line = '10.1.1.{0} - - [05/Mar/2024:04:05:06 -0700] "GET /a/{0} HTTP/1.1" 200 {1} "-"'
    df = dc.parse_log([line.format(at, at or "-") for at in range(9)])
    assert df["template"].nunique() == 1
    assert df["time"][0] == pd.Timestamp("2024-03-05 11:05:06Z")
    assert any(df[name].tolist()[1:] == list(range(1, 9)) for name in df)
    for form in ('level={} msg="done" n={}', '{{"level": "{}", "msg": "done", "n": {}}}'):
        df = dc.parse_log([form.format(["info", "warn"][at > 6], at) for at in range(9)])
        assert df.loc[8, ["level", "msg", "n"]].tolist() == ["warn", "done", 8]


def test_records_of_several_lines_are_found_without_being_told_where_they_start():
    lines = ["exit with 1", "", *blocks()]  # it was cut inside a record
    lines.insert(7, "** disk warning **")
    df = dc.parse_log(lines)
    assert df["detail"].dropna().tolist() == ["exit with 1", "** disk warning **"]
    records = df.dropna(subset="template")
    assert records["took"].tolist() == [at + 0.5 for at in range(12)]
    assert records["job"].tolist() == [f"{NAMES[at % 5]} build" for at in range(12)]
    assert records["retried"].count() == 3
    assert records["template"].iloc[0] == "Job: <job>\nTook: <took>\nexit with <with>"


def test_a_key_is_never_taken_for_a_value():
    for form in ("a=1 b=2 {}=3", '{{"a": 1, "b": 2, "{}": 3}}', "A: 1\nB: 2\n{}: 3\n"):
        df = dc.parse_log("\n".join(form.format(name) for name in NAMES[:4]))
        assert [df[name].count() for name in NAMES[:4]] == [1] * 4


def test_a_block_starts_after_the_lines_that_lie_between_blocks():
    lines = ["check 0"]
    for at in range(1, 20):
        lines += [f"fetch {at}", f"check {at}", *[f"idle {at}"] * (at % 3)]
    df = dc.parse_log(lines)
    assert df["fetch"].count() == df["idle"].count() == 19
    assert df["fetch"].equals(df["check"])


def test_a_stack_trace_stays_with_its_record_and_noise_stands_apart():
    lines = ["=== my app ===", *log()[:5], *TRACE, *log()[5:20], "", "core dumped", *log()[20:]]
    df = dc.parse_log(lines).set_index("line")
    assert df["detail"].dropna().to_dict() == {
        1: "=== my app ===",
        6: "\n".join(TRACE),
        26: "core dumped",
    }
    assert df["template"].dropna().tolist() == dc.parse_log(log())["template"].tolist()


def test_a_list_of_any_length_is_one_field():
    df = dc.parse_log([f"drop ids {', '.join(['b12'] * n)} now" for n in range(1, 6)])
    assert set(df["template"]) == {"drop ids <ids> now"}
    assert df["ids"][1] == "b12, b12"


def test_names_that_vary_together_are_fields():
    letters = np.random.default_rng(0).choice(list("abcdefgh"), (50, 2, 6))
    df = dc.parse_log([f"{''.join(a)} wrote to {''.join(b)}" for a, b in letters])
    assert set(df["template"]) == {"<value> wrote to <to>"}


def users(n=300):
    return list(map("".join, np.random.default_rng(0).choice(list("abcdefghé"), (n, 6))))


@pytest.mark.parametrize(
    "forms",
    [
        ["user {} logged in", "user {} logged out", "denied {} after 3 tries"],
        ["{} started", "{} stopped"],
        ['{{"user": "{}", "msg": "done"}}', "user={} action=get", "user={} action=put"],
        ["用户{}登录", "用户{}退出"],
    ],
)
def test_many_names_make_few_shapes_and_the_same_table(forms, monkeypatch):
    lines = [f"01:02:03 INFO a: {form.format(name)}" for name in users() for form in forms]
    piece = shapes.shaped("\n".join([*lines, ""]).encode(), leading=True)
    assert len(piece.coded.dictionary) == len(forms)
    found = dc.parse_log(lines)
    monkeypatch.setattr(shapes, "_MANY_SHAPES", len(lines))
    pd.testing.assert_frame_equal(found, dc.parse_log(lines))


@pytest.mark.parametrize(
    "form",
    [
        "{name} logged in\n  Bytes: {at}\n  Port: 22",
        "BEGIN {at}\n{name} logged in\nEND {at}",
        "01:02:03 INFO took {at} ms\n01:02:03 INFO done\n{name} logged in",
    ],
)
def test_a_last_piece_with_few_names_is_read_as_the_others_are(form, monkeypatch):
    text = "".join(form.format(name=name, at=at) + "\n" for at, name in enumerate(users()))
    whole = dc.parse_log(io.StringIO(text))
    monkeypatch.setattr(source, "PIECE", len(text) - 300)
    pd.testing.assert_frame_equal(dc.parse_log(io.StringIO(text)), whole)


def test_a_line_that_opens_with_a_name_does_not_part_its_block():
    found = dc.parse_log([f"BEGIN {at}\n{name} in\nEND {at}" for at, name in enumerate(users())])
    assert found["begin"].tolist() == found["end"].tolist() == list(range(300))
    assert found["detail"].tolist() == [f"{name} in" for name in users()]


def test_many_messages_of_one_length_are_no_names():
    words = users(180)
    texts = [" ".join(words[at : at + 3]) for at in range(0, 180, 3)]
    lines = [f"01:02:03 INFO a: {text}" for text in [*texts, "too late!"]]
    assert dc.parse_log(lines)["template"].tolist() == [*texts, "too late!"]


def test_many_keys_are_no_names():
    for form in ("a=1 {}=3", '{{"a": 1, "{}": 3}}'):
        assert dc.parse_log([form.format(name) for name in users(60)])["template"].nunique() == 60


def test_a_name_that_reads_as_a_level_does_not_break_its_header():
    lines = [f"Mar  3 04:05:06 {host} cron[7]: cache is full" for host in [*users(), "fine"]]
    assert dc.parse_log(lines)["host"].tolist() == [*users(), "fine"]


@pytest.mark.parametrize("odd", ["+5", "007", "0x1f", "99999999999999999999", "2024-02-30"])
def test_a_value_that_a_number_would_change_keeps_its_column_text(odd):
    assert dc.parse_log(["got 12", f"got {odd}"])["got"].tolist() == ["12", odd]


def test_every_kind_of_source_gives_the_same_table(tmp_path):
    text, expected = "\n".join(log()), dc.parse_log(log())
    plain, packed = tmp_path / "my app.txt", tmp_path / "app.log.gz"
    plain.write_bytes(("\ufeff" + text).replace("\n", "\r\n").encode())
    packed.write_bytes(gzip.compress(text.encode()))
    colored = text.replace("INFO", "\x1b[32mINFO\x1b[0m").replace("\n", "\n\0\0\0", 1)
    files = [plain, str(plain), packed, io.StringIO(text), io.BytesIO(text.encode())]
    for lines in [*files, text, colored, iter(text.splitlines(True)), pd.Series(log())]:
        pd.testing.assert_frame_equal(dc.parse_log(lines), expected)
    pd.testing.assert_frame_equal(dc.parse_log(text.encode("utf-16"), encoding="utf-16"), expected)
    assert dc.parse_log(b"open caf\xe9\n")["open"][0] == "caf\\xe9"


@pytest.mark.parametrize("empty", ["", [], "\n \n", [None]])
def test_an_empty_log(empty, tmp_path):
    assert dc.parse_log(empty).shape == (0, 2)
    assert dc.convert_log(empty, tmp_path / "a.parquet").empty


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (b"\x89PNG\0\0", "binary"),
        ("missing.log", "Check the path"),
        ("https://example.org/a.log", "Download"),
        (pd.DataFrame({"a": ["b"]}), "no log"),
        ([1, 2], "lines of text"),
        (io.StringIO("x" * (source.LONGEST_LINE + 1)), "longer than"),
    ],
)
def test_bad_input(lines, message):
    with pytest.raises(dc.InputError, match=message):
        dc.parse_log(lines)


@pytest.mark.parametrize("unit", ["a ", "1 ", '"', "[", "a:", " ", "\\", "é", 'x" \\"'])
def test_a_very_long_line(unit):
    assert len(dc.parse_log([*log(20), f"{log()[0]} {unit * 200_000} end"])) == 21


@pytest.mark.parametrize("lines", [blocks(60), [*log(50), *TRACE, *log(50), "INFO sent 07 x"]])
def test_streaming_in_small_pieces_changes_nothing(lines, tmp_path, monkeypatch):
    expected = dc.parse_log(lines)
    monkeypatch.setattr(source, "PIECE", 700)
    counts = dc.convert_log("\n".join(lines), tmp_path / "a.parquet")
    for found in (dc.read_table(tmp_path / "a.parquet"), dc.parse_log("\n".join(lines))):
        assert found.to_csv() == expected.to_csv()
    assert counts["records"].sum() == len(expected)
    assert [path.name for path in tmp_path.iterdir()] == ["a.parquet"]


def test_a_failed_conversion_leaves_the_old_file(tmp_path):
    (old := tmp_path / "a.parquet").write_text("old")
    with pytest.raises(dc.InputError):
        dc.convert_log(b"\0\0", old)
    assert old.read_text() == "old"


def test_shapes_past_those_studied_get_the_same_templates(monkeypatch):
    lines = [*log(), *(line.replace("ana", "zed") for line in log())]
    expected = dc.parse_log(lines)
    monkeypatch.setattr(layout, "_STUDIED_AT_ONCE", 12)
    assert dc.parse_log(lines)["template"].tolist() == expected["template"].tolist()


PARTS = [*' \t\n\n"[]():=,.-/|\\é日\x11', "a", "Job: ", "12", "INFO ", "01:02:03", "1.5", "Mar "]


@given(st.lists(st.lists(st.sampled_from(PARTS), max_size=25).map("".join), max_size=12))
def test_any_text_is_parsed_and_no_number_is_lost(extra):
    found = located([*extra, *log(4), *extra, *TRACE], rows=1000)
    left = [list(line) for line in found.lines]
    for (row, column), spans in found.spans.groupby(["row", "column"]):
        text = "\n".join(found.lines[s.line - 1][s.start : s.stop] for s in spans.itertuples())
        assert found.data[column][row] == text if isinstance(found.data[column][row], str) else text
        for span in spans.itertuples():
            left[span.line - 1][span.start : span.stop] = " " * (span.stop - span.start)
    assert not any("12" in "".join(line) for line in left)


def test_a_preview_has_the_first_rows_only():
    found = located(blocks(), rows=1)
    assert found.lines == blocks()[:4]
    assert found.spans.to_numpy().tolist()[:2] == [[0, "job", 1, 5, 14], [0, "took", 2, 6, 9]]


def test_a_lake_indexes_logs_and_pages(here):
    (here / "app.log.1").write_text("\n".join(log()), encoding="utf-8")
    rows = "".join(f"<tr><td>{name}<td>{len(name)}" for name in NAMES[:4])
    (here / "staff.html").write_text(f"<table><tr><th>name<th>grade{rows}</table>")
    (here / "about.html").write_text("<p>No table</p>")
    (here / "empty.log").touch()
    lake = dc.Lake(here)
    hits = lake.joinable(pd.DataFrame({"user": NAMES}), on="user")
    assert hits[["table", "column"]].to_numpy().tolist() == [
        ["app.log.1", "user"],
        ["staff.html", "name"],
    ]
    assert len(lake.tables) == 2
    for table in hits["table"]:
        assert eval(lake.code(table)).equals(lake.load(table))
        assert read_origin(*lake.origin(table)).equals(lake.load(table))


@pytest.mark.parametrize("rest", [",ana,{}", ";INFO;sent {}", ":INFO:root:sent {}", "[INFO] at {}"])
def test_a_time_is_whole_though_no_space_follows_it(rest):
    df = dc.parse_log([f"2024-05-01 12:00:0{at}{rest.format(at)}" for at in range(9)])
    assert df["time"][8] == pd.Timestamp("2024-05-01 12:00:08")
    assert df.iloc[:, -1].tolist() == list(range(9))


def test_a_decimal_after_a_time_and_a_comma_is_no_fraction_of_its_second():
    df = dc.parse_log([f"2024-05-01 12:00:0{at},{10**at}.5,7" for at in range(6)])
    assert df["time"][5] == pd.Timestamp("2024-05-01 12:00:05")
    assert df["value"].tolist() == [10**at + 0.5 for at in range(6)]


def test_a_hardware_address_is_one_value_and_holds_no_time():
    macs = ["00:15:5d:01:ca:05", "23:40:15:75:2c:b5", "26:ff:5e:9e:f2:f9", "ab:cd:ef:ab:cd:ef"]
    macs += ["12:30:00:11:22:33:00:15:5D:01:CA:05:08:00"]
    df = dc.parse_log([f"2024-05-01 12:00:00 INFO lease for {mac}" for mac in macs])
    assert df["for"].tolist() == macs


@pytest.mark.parametrize("users", [5, 300])
def test_chinese_punctuation_parts_values(users):
    names = ["".join("abcdefghij"[int(d)] for d in f"{at:04}") for at in range(users)]
    df = dc.parse_log([f"INFO 用户\uff1a{name}\uff0ccost={at}" for at, name in enumerate(names)])
    assert df["用户"].tolist() == names
    assert df["cost"].tolist() == list(range(users))
