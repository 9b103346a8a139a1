"""The magics that work on a table, and their views' actions."""

from pathlib import Path

import datacollect as dc
import numpy as np

from timed import inputs
from timed.clock import case
from timed.inputs import flights
from timed.notebook import Notebook


@case(20_000, in_notebook=True)
def overview_view(t, n):
    view = Notebook(t, df=flights(n)).magic("%dc overview df --target late", open={})
    ids = {card["name"]: card["id"] for card in view.first["cards"]}
    brush = {"column": ids["distance"], "first": 0, "last": 3}
    view("filter", brushes=[brush], columns=[*ids.values()], page="page", turn=1)
    view("stop", page="page", turn=2)
    view("export")


@case(20_000, in_notebook=True)
def dive_view(t, n):
    df = flights(n).assign(image=inputs.images(1000)["image"].to_numpy()[np.arange(n) % 1000])
    view = Notebook(t, df=df).magic("%dc dive df --across origin --color late", open={})
    how = {"across": 6, "color": 9, "x": 4, "y": 2, "embed": False}
    view("arrange", how=how, turn=1)
    view("show", how=how)
    view("select", how=how, pick={"lasso": [[0, 0], [500, 0], [500, 600], [0, 600]]})
    view("row", position=5)
    view("thumbnails", positions=[*range(50)], size=32)
    view("clear")
    view("stop")


@case(20_000, in_notebook=True)
def explore_view(t, n):
    Notebook(t, df=flights(n)).magic("%dc explore df 'dep_delay > 10'", open={})


@case(5_000, in_notebook=True)
def validate_view(t, n):
    new = flights(n, seed=1).eval("distance = distance * 1.6").eval("month = month + 12")
    view = Notebook(t, df=flights(n), new=new).magic("%dc validate df new", open={})
    view("detail", version=0, place=0)
    view("resolve", version=0, place=0, fix=False)
    view("undo")
    view("edit", column="distance", settings={"max": 9000})
    view("add_rule", rule="air_time < distance")
    view("remove_rule", rule="air_time < distance")
    view("remove_column", column="month")
    view("extra", allowed=False)
    view("environment", environment=None)
    view("batch", batch="new")
    view("save", path="schema.yaml")
    view("stop")


@case(1_000, in_notebook=True)
def clean_view(t, n):
    view = Notebook(t, df=inputs.dirty_flights(n)[inputs.DIRTY]).magic(
        "%dc clean df --target late", open={}
    )
    at = view.first["at"]
    view("show", at={"tab": "table", "pattern": None, "page": 3})
    view("decide", at=at, accepted=False, target=at)
    view("correct", at=at, position=3, place=3, text="Elsewhere")
    view("undo", at=at)
    view("measure", at=at)
    view("stop")


@case(1_000, in_notebook=True)
def fairness_view(t, n):
    df = flights(n).assign(score=lambda df: 1 / (1 + np.exp(1 - df["dep_delay"] / 10)))
    line = "%dc fairness df --by origin --target late --pred score --positive late"
    view = Notebook(t, df=df).magic(f"{line} --features dep_delay distance", open={})
    choice = view.first["choice"] | {"reference": 1}
    chosen = {"choice": choice, "threshold": 0.4}
    view("measure", choice=choice)
    view("show", **chosen)
    view("find", what="proxies", **chosen)
    view("code", **chosen)
    view("report", admissible=[], **chosen)
    view("compare", choice=choice, criterion="demographic_parity", tolerance=0.05, admissible=[])
    view("take", method="reweighing")
    view("stop", what="comparison")


@case(1_000, in_notebook=True)
def match_view(t, n):
    left, right = inputs.listings(n)
    view = Notebook(t, left=left, right=right).magic("%dc match left right", open={}, offer={})
    keys = [card["key"] for card in view("matches", page=0)["rows"][0]["cards"]]
    view("save", changes=[{"id": "a", "answers": [{"keys": keys, "same": True}], "retract": []}])
    view("history", page=0)


@case(2_000, in_notebook=True)
def search_view(t, n):
    notebook = Notebook(t, df=flights(n, "tailnum"))
    view = notebook.magic(f"%dc search df --lake {inputs.lake_folder(n)}", state={})
    view("search", aim="union", words="")
    view("detail", table="planes.csv")
    view("describe", table="planes.csv", description="Aircraft", tags=[])
    view("stop")
    view = notebook.magic("%dc join df --lake lake --union flights0.csv", state={})
    view("answer", column=1, to=None)


@case(2_000, in_notebook=True)
def form_view(t, n):
    df = flights(n).assign(key=np.char.mod("f%d", np.arange(n)))
    notebook = Notebook(t, df=df, people=dc.People())
    view = notebook.magic("%dc form df --id key", open={})
    view("vote", row=view.first["rows"][0]["key"], column=3, text="90", by=1, page=0)
    view("add", text="new")
    notebook["people"].filter(df, "Was it late?")
    view = notebook.magic("%dc form people", open={})
    view("vote", row=view.first["rows"][0]["key"], column=2, text="yes", by=1, page=0)


@case(1_000, in_notebook=True)
def acquire_view(t, n):
    notebook = Notebook(t, df=flights(n), few=flights(300, seed=1))
    view = notebook.magic("%dc acquire df --target late --by origin --budget 200", open={})
    view("open", budget=400)
    notebook.magic("%dc acquire few --target late --from df --budget 50", open={})


@case(1_000, in_notebook=True)
def generate_view(t, n):
    view = Notebook(t, df=flights(n)).magic("%dc generate df --target late", open={})
    view("page", number=1)
    view("measure")
    view("stop")


@case(5_000, "lines", in_notebook=True)
def extract_view(t, n):
    Path("flights.log").write_text("\n".join(inputs.log(n)))
    notebook = Notebook(t, pages=inputs.plane_pages(n // 5))
    view = notebook.magic("%dc extract flights.log", open={}, load={}, sheet={"at": 0})
    view("origin", at=0, row=5)
    view("keep", at=0)
    view("stop")
    notebook.magic("%dc extract pages --as wrapper", open={}, load={})


@case(1_000, "words", in_notebook=True)
def facts_view(t, n):
    notebook = Notebook(t, texts=inputs.sentences(n))
    view = notebook.magic("%dc extract texts --as facts", open={}, load={})
    view("answer", key=view.first["question"]["key"], right=True)
    view("undo")
    notebook.magic("%dc extract texts --types PERSON", open={}, load={})
