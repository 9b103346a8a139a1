import pickle
from queue import Queue
from threading import Event

import pandas as pd
import pytest
from datacollect.core.errors import InputError
from datacollect.notebook import link
from datacollect.notebook.cells import cells
from datacollect.notebook.service import Service, serve, slow
from datacollect.notebook.view import View, show


class Counter(Service):
    bundle = "advise"

    def __init__(self):
        self.count = self.closings = 0
        self.found = Event()

    def op_add(self, n):
        if n < 0:
            raise InputError("Only upwards.")
        self.count += n
        return self.count

    @slow
    def op_search(self):
        return self.found.wait(60)

    def summary(self):
        return f"<b>{self.count}</b> so far", None

    def close(self):
        self.closings += 1


def request(op, **args):
    return {"call": op, "op": op, "args": args}


def test_a_slow_operation_holds_up_no_other():
    service, replies = Counter(), Queue()
    serve(service, request("search"), replies.put)
    serve(service, request("add", n=2), replies.put)
    assert replies.get_nowait() == {"call": "add", "result": 2}
    service.found.set()
    assert replies.get(timeout=60) == {"call": "search", "result": True}


@pytest.mark.parametrize(
    ("asked", "error"),
    [
        (request("add", n=-1), "Only upwards."),
        (request("add", n="1"), "TypeError: '<' not supported"),
        (request("close"), "Unknown operation 'close'"),
    ],
)
def test_a_failure_is_answered(asked, error):
    replies = []
    serve(Counter(), asked, replies.append)
    assert replies[0]["error"].startswith(error)


def test_the_static_version_is_escaped_and_follows_the_work(shell, monkeypatch):
    notices = Queue()
    monkeypatch.setattr(link, "broadcast", notices.put)
    view = View(Counter())
    link.routes[view.id](request("add", n=3), lambda reply: None)
    static = notices.get(timeout=60)["static"]
    view.close()
    assert static["text/plain"] == "<b>3</b> so far"
    assert "&lt;b&gt;3&lt;/b&gt; so far" in static["text/html"]


def test_a_service_closes_when_its_cell_is_rerun_or_deleted(shell):
    services = {cell: Counter() for cell in "abc"}
    for cell, service in services.items():
        cells.enter({"metadata": {"cellId": cell}})
        show(service)
    cells.enter({"metadata": {"cellId": "a", "deletedCells": ["b"]}})
    assert [service.closings for service in services.values()] == [1, 1, 0]


def test_a_service_closes_once_with_its_widget(shell):
    service = Counter()
    view = View(service)
    view._widget.close()
    assert view.id not in link.routes
    view.close()
    assert service.closings == 1


@pytest.fixture
def told(shell, monkeypatch):
    """What pages hear of the cell that works, from a kernel that runs cell "a"."""
    heard = []
    monkeypatch.setattr(link, "tell_working", heard.append)
    monkeypatch.setattr(cells, "enter", lambda _: setattr(cells, "cell", "a"))
    return heard


@pytest.mark.parametrize("line", ["%dc help", "%dc tsak", "%dc overview df"])
def test_a_magic_is_said_to_work_until_it_ends_or_fails(run, people, told, line):
    run(line)
    assert told[0] == "a" and set(told[1:]) == {None}


def test_a_view_ends_the_sign_of_work(told):
    show(Counter())
    assert told == [None]


def test_a_bare_training_is_summed_up_once(run, people):
    run("%dc task df --target rich")
    cell = run("%dc train --methods quick")
    said = "".join(output.data["text/plain"] for output in cell.outputs)
    assert said.count("The model stays") == 1 and cell.result is None


def test_a_table_that_a_magic_returns_keeps_dollars_from_mathjax(shell, run, people):
    run("hits = %dc search")
    table = run("hits").result
    html = shell.display_formatter.formatters["text/html"](table)
    assert len(table) and html.startswith('<div class="tex2jax_ignore mathjax_ignore"')
    assert type(table) is pd.DataFrame and b"datacollect.notebook" not in pickle.dumps(table)
