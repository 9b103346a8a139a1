from pathlib import Path
from threading import Event, Thread

import datacollect as dc
import pandas as pd
import pytest
from datacollect.core.progress import chunks
from datacollect.notebook.search.service import Query, Search

SHOPS = pd.DataFrame({"shop": ["north", "south", "east"], "staff": [3, 4, 9]})


@pytest.fixture
def cell(run, shell):
    Path("data/x").mkdir(parents=True)
    Path("data/x/df.csv").write_text("a\nzebra\n")
    SHOPS.assign(town=["Oslo", "Lima", "Pune"]).to_csv("data/class.csv", index=False)
    shell.user_ns["df"] = SHOPS
    return run


@pytest.mark.parametrize(
    ("line", "first"),
    [
        ("Lima", "data/class.csv"),
        ("df", "data/class.csv"),
        ("df --for join --on shop --lake data", "class.csv"),
        ("df zebra --lake data/x", "df.csv"),
        ("staff --for words --lake data/x", "df"),
        ("", "data/class.csv"),
    ],
)
def test_the_magic_returns_its_hits_and_shows_them(cell, line, first):
    outcome = cell(f"hits = %dc search {line}\nhits['table'][0]")
    assert outcome.result == first
    assert first in outcome.outputs[1].data["text/html"]


def test_the_tasks_lake_is_the_default(cell):
    cell("import datacollect as dc\ntask = dc.Task(df, 'staff', lake='data/x')")
    assert cell("hits = %dc search\nhits['table'].tolist()").result == ["df.csv", "df"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--for rows", "needs a table"),
        ("dff --for rows", "Unknown table 'dff'"),
        ("df --on shops", "Unknown column 'shops'"),
        ("df --for rows --on shop", "Use it with"),
        ("df --portal x", "words only"),
        ("shops --lake nowhere", "no folder"),
    ],
)
def test_mistakes_are_one_line(cell, line, message):
    assert message in cell(f"%dc search {line}").stderr


def test_an_inserted_cell_runs_and_overwrites_no_variable(cell, shell):
    search = Search(dc.Lake("data"), Query(), "words", "")
    for table in ("class.csv", "x/df.csv"):
        assert cell(search.op_detail(table)["code"]).error is None
    assert shell.user_ns["df"] is SHOPS
    assert (shell.user_ns["class_2"].shape, shell.user_ns["df_2"].shape) == ((3, 3), (1, 1))


def test_a_search_can_be_stopped_and_keeps_the_last_hits(here, monkeypatch):
    lake, started = dc.Lake({"shops": SHOPS}), Event()
    search = Search(lake, Query(), "words", "")

    def endless(*_, **__):
        for _ in chunks(10**9, 1, "Reading"):
            started.set()

    monkeypatch.setattr(lake, "search", endless)
    Thread(target=lambda: started.wait() and search.op_stop()).start()
    with pytest.raises(dc.InputError, match="Stopped searching"):
        search.op_search("words", "x")
    assert search.op_state()["headline"] == "1 table in the lake"


def test_an_interrupt_says_how_to_go_on(cell, monkeypatch):
    def interrupted(file):
        raise KeyboardInterrupt

    monkeypatch.setattr("datacollect.acquisition.lake.cache.read_parts", interrupted)
    assert "Run it again" in cell("%dc search").stderr
