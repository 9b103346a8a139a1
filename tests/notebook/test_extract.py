import json
from pathlib import Path
from threading import Event

import datacollect as dc
import pandas as pd
import pytest
from datacollect.core.progress import chunks
from datacollect.notebook import commands
from datacollect.notebook.extract import service as served
from datacollect.notebook.extract.pages import Tables
from datacollect.notebook.extract.request import extraction_for
from datacollect.notebook.parsing import split

PAGE = "<table><tr><th>who<th>km<tr><td>😀 &lt;i&gt;Al<td>1,200<tr><td>Bo<td>7</table>"
LOG = [f"2024-03-01 10:00:{n:02} INFO sent {n * 7} bytes" for n in range(30)]
SHOP = [
    f"<h1>Book {n}</h1>" + ("<p class=in>In stock" if n % 3 else "<p class=out>Sold out")
    for n in range(6)
]


def opened(shell, line, **variables):
    shell.user_ns.update(variables)
    found = extraction_for(commands.parser_for("extract").read(split(line)), shell.user_ns)
    return found, served.Extractor(found)


def marks(service, row):
    sheet, origin = service.op_sheet(0), service.op_origin(0, row)
    json.dumps([sheet, origin, service.op_load()], allow_nan=False)
    return {sheet["columns"][at]: text for text, places in origin["pieces"] for at in places}


def test_a_page_is_traced_and_its_code_gives_the_same_table(shell, run):
    Path("my page.html").write_text(PAGE, encoding="utf-8")
    found, service = opened(shell, '"my page.html"')
    assert marks(service, 0) == {"who": "😀 <i>Al", "km": "1,200"}
    assert run(service.op_sheet(0)["code"]).result.equals(found.data)


def test_a_log_is_recognized_by_its_lines(shell, run):
    Path("out.txt").write_text("\n".join(LOG))
    for line in ("out.txt", "lines", "df --column text"):
        found, service = opened(shell, line, lines=LOG, df=pd.DataFrame({"text": LOG}))
        assert "14" in marks(service, 2).values()
        for at, table in enumerate(found.tables):
            assert run(service.op_sheet(at)["code"]).result.equals(table)


def test_answers_are_kept_undone_and_written_into_the_code(shell, run):
    found, service = opened(shell, "shop --as wrapper", shop=SHOP)
    assert found.data.isna().any().any()
    after = service.op_answer(service.op_load()["question"]["key"], True)
    assert (after["answered"], after["question"]) == (1, None)
    again, service = opened(shell, "renamed --as wrapper", renamed=SHOP[::-1])
    assert again.data.shape == (6, 3) and not again.data.isna().any().any()
    assert run(service.op_sheet(0)["code"]).result.equals(again.data)
    others = [page.replace("Book", "Film") for page in SHOP]
    assert opened(shell, "films --as wrapper", films=others)[1].op_load()["answered"] == 0
    assert service.op_undo()["question"] and again.data.shape == (6, 4)


def test_facts_are_reviewed_between_rounds(shell, run):
    pytest.importorskip("en_core_web_sm")
    texts = [f"She flew to {name} last week." for name in ("Paris", "Oslo", "Lima", "Microsoft")]
    found, service = opened(
        shell, "texts --seeds seeds", texts=texts, seeds={"city": ["Paris", "Oslo"]}
    )
    overview = service.op_load()
    assert overview["further"] == "Run round 2" and overview["open"] == 2
    assert found.data["confidence"].tolist() == [1, 1, 0.5, 0.5]  # each has one sentence
    assert not service.op_sheet(0)["notes"]
    while question := overview["question"]:
        overview = service.op_answer(question["key"], "Microsoft" not in question["prompt"])
    assert service.op_load(further=True)["further"] == "Run round 3"
    assert set(found.data["subject"]) == {"Paris", "Oslo", "Lima"}
    assert marks(service, 0)["subject"] == found.data["subject"][0]
    assert run(service.op_sheet(0)["code"]).result.equals(found.data)
    assert len(pd.read_parquet(found.to_lake())) == 3
    for names, next_round in (("city", 3), ("town", 2)):
        again = opened(shell, "texts --seeds seeds", seeds={names: ["Paris", "Oslo"]})[1]
        assert again.op_load()["further"] == f"Run round {next_round}"
    assert "Microsoft" in service.op_undo()["question"]["prompt"]


def test_added_tables_reach_the_lake_of_the_task(shell, run, people):
    Path("data").mkdir()
    assert not run("task = %dc task df --target rich --lake data").stderr
    found, service = opened(shell, "page", page=PAGE + PAGE.replace("Bo", "Cy"))
    assert "Advice sees it" in service.op_keep(0)
    found.to_lake(1), found.to_lake(1)
    lake = shell.user_ns["task"].lake
    assert len(lake.tables) == len(dc.Lake("data").tables.query("table.str.contains('extr')")) == 2
    assert lake.load(lake.search("Cy")["table"].iloc[0])["km"].tolist() == [1200, 7]


def test_long_work_leaves_the_cell_and_can_be_stopped(shell, monkeypatch):
    began, ended = Event(), Event()

    def endless(self, answers):
        try:
            for _ in chunks(10**4, 1, "Reading"):
                began.set(), ended.wait(0.01)
        finally:
            ended.set()

    with monkeypatch.context() as patch:
        patch.setattr(served, "_WAIT_SECONDS", 0)
        patch.setattr(Tables, "read", endless)
        _, service = opened(shell, "page", page=PAGE)
        assert began.wait(30) and "not read yet" in service.summary()[0]
        service.op_stop()
        assert ended.wait(30)
    assert service.op_load()["total"] == 1


def test_mistakes_and_the_static_version(shell, run, people):
    shell.user_ns.update(page=PAGE, number=5)
    html = run("%dc extract page").outputs[-1].data["text/html"]
    assert "&lt;i&gt;Al" in html and "<i>" not in html
    Path("photo.html").write_bytes(bytes(range(256)))
    for line, message in {
        "http://localhost/a.html": "nothing is fetched",
        "absent.log": "no variable, file or folder",
        "photo.html": "not text",
        "page --as wrapper": "two or more",
        "page --as facts": "--method yago",
        "page --column x": "needs a table",
        "df --as log": "--column",
        "df --column ages": "'age'",
        "number": "int",
    }.items():
        assert message in run(f"%dc extract {line}").stderr, line


def test_pairs_of_names_are_traced_and_their_code_gives_the_same_table(shell, run):
    Path("life.txt").write_text("It rained. Pierre Curie worked in Paris.")
    found, service = opened(shell, "life.txt --types PERSON GPE")
    assert marks(service, 0) == {"entity1": "Pierre Curie", "entity2": "Paris"}
    assert run(service.op_sheet(0)["code"]).result.equals(found.data)
    assert "--types is for pairs" in run("%dc extract life.txt --as log --types GPE").stderr
