"""The magics that work on the current task, their views' actions, and the sidebar."""

from base64 import b64encode

from timed import inputs
from timed.clock import case
from timed.inputs import flights, partly_labeled
from timed.notebook import Notebook

START = "task = %dc task df --target late --positive late --user ann --seed 0"


def started(t, n: int, *more: str) -> Notebook:
    """A notebook with a task on flights, 500 of which came with labels."""
    notebook = Notebook(t, df=partly_labeled(flights(n, *more), share=500 / n))
    notebook.run(START)
    return notebook


@case(10_000, in_notebook=True)
def label_view(t, n):
    notebook = Notebook(t, df=partly_labeled(flights(n), share=500 / n))
    notebook.magic("%dc help")
    notebook.magic(START)
    view = notebook.magic("%dc label", open={}, offer={"exclude": []})
    key = view.first["rows"][0]["key"]
    late = view.first["status"]["classes"][0]["id"]
    answer = {"id": "a", "key": key, "action": "label", "value": late}
    view("save", changes=[{"id": "b", "answers": [answer], "retract": []}])
    view("offer", exclude=[key])
    view("history", page=0)
    view("latest")
    view("search", like=key)
    view("grid")
    view("set_method", method="margin")
    view("pause", paused=True)
    lost = view("add_class", name="lost")["classes"][-1]["id"]
    gone = view("rename_class", id=lost, name="gone")["classes"][-1]["id"]
    view("merge_classes", id=gone, into=late)
    view("upload", start=0, data=b64encode(view("export", format="csv").encode()).decode())
    view("import", name="labels.csv")
    notebook.magic("%dc relabel", open={}, offer={"exclude": []})


@case(5_000, in_notebook=True)
def rules_view(t, n):
    notebook = started(t, n)
    notebook.magic("%%dc lf late --name held\nrow.dep_delay > 20")
    view = notebook.magic("%dc lf", open={}, rows={"figure": "uncovered"})
    form = {"template": "range", "label": "prompt", "column": "dep_delay", "low": "", "high": "0"}
    view("rows", figure="coverage", form=form)
    view("suggest", rejected=[])
    view("add", form=form)
    view("remove", name="held")
    view("undo")
    view("measure")
    view("stop")


@case(2_000, in_notebook=True)
def crowd_view(t, n):
    notebook = started(t, n)
    notebook["task"].add_answers(inputs.answers(flights(n)))
    view = notebook.magic("%dc crowd", open={})
    view("matrix", worker=view.first["listed"][0]["id"])
    view("shares")
    items = view("groups")[0]["items"][:10]
    view("members", items=items)
    view("settle", items=items, label=view.first["classIds"][0], guideline="")
    view("undo")
    view("plan", n=50, confidence=0.95, stop="confidence")
    view("write", folder="batch", platform="mturk", n=50, items=None, images_at="")
    view("read", path=inputs.batch_results("batch"))
    view("refresh")
    view("stop")


@case(1_000, in_notebook=True)
def join_view(t, n):
    notebook = started(t, n, "tailnum")
    inputs.REAL["planes"].to_csv("planes.csv", index=False)
    notebook.magic("%dc join --lake planes.csv", state={})("apply")


@case(3_000, in_notebook=True)
def history_view(t, n):
    notebook = started(t, n)
    notebook.run("task.label(dict.fromkeys(task.next(20), 'late')); df = df[:-10]")
    view = notebook.magic("%dc history", options={}, state={})
    view("measure")
    view("diff", old=None, new=2)
    view("origin", row="5")
    view("export", what="dataset", folder="dataset")
    view("restore", version=1)
    view("undo")
    view("stop")
    notebook.sidebar("timeline")("stop")


@case(1_000, in_notebook=True)
def advice_view(t, n):
    notebook = started(t, n)
    view = notebook.magic("%dc advise", state={})
    view("budget", minutes=30, money=None)  # these three start a measurement, and do not wait
    view("answer", question="trust", answer="yes")
    view("refresh")
    view("stop")
    sidebar = notebook.sidebar("sidebar")
    sidebar("watch")
    sidebar("state")
    sidebar("start_code", frame="df", target="late", classes=[])
    sidebar("unwatch")


@case(200_000, in_notebook=True)
def cells_beside_a_view(t, n):
    notebook = Notebook(t, df=flights(n), words=[*map(str, range(n // 2))])
    notebook.run("%dc overview df")
    for op in ("watch", "unwatch"):  # the sidebar is open, and then closed
        notebook.sidebar("sidebar").ask(op)
        t.time(f"20 cells after {op}", (), lambda: [notebook.run("1 + 1") for _ in range(20)])


@case(1_000, in_notebook=True)
def train_view(t, n):
    view = started(t, n).magic("%dc train --seconds 1", open={})
    view("check", name="fragility")
    view("stop")
