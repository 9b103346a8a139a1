from queue import Queue
from threading import Event

import datacollect as dc
import pytest
from datacollect.core.progress import chunks
from datacollect.notebook.sidebar import SidebarService


class Page:
    """The browser's side of the sidebar."""

    def __init__(self):
        self.service = SidebarService()
        self.pushed = Queue()
        self.service.outlet = lambda message: self.pushed.put(message["push"])

    def until(self, wanted):
        while not wanted(state := self.pushed.get(timeout=60)):
            pass
        return state

    def watch(self):
        self.service.op_watch()
        return self.until(lambda state: state["watching"])

    def measure(self):
        self.service.op_refresh()
        return self.until(lambda state: state["measured_at"] and not state["activity"])


@pytest.fixture
def page(shell, people):
    page = Page()
    yield page
    page.service.close()


@pytest.fixture
def task(run, page):
    task = run("task = %dc task df --target rich --id no\ntask").result
    page.watch()
    return task


def test_tables_are_offered_until_there_is_a_task(page, run):
    assert page.watch()["frames"] == [{"name": "df", "rows": 300, "columns": ["no", "age", "rich"]}]
    run("import datacollect as dc\nmine = dc.Task(df, 'rich', name='mine')")
    assert page.until(lambda state: state["task"] == "mine")["frames"] == []


@pytest.mark.parametrize(
    "name",
    ["net  pay", "$cost", "{df}", 'a "b"', '"a', "'a' \"b\"", "-x", "a\\", "ok?", "a\nprint(1)"],
)
def test_the_start_cell_keeps_names_as_they_are(page, run, name):
    code = page.service.op_start_code("df", name, [name, "other"])
    outcome = run(f"{code}\ntask.target, task.classes")
    assert outcome.result == (name, [name, "other"])


def test_a_label_makes_the_advice_stale_until_it_is_measured_again(page, task, run):
    assert page.measure()["advice"]["labeled"] == 200
    run("task.label({250: 'yes'})")
    assert page.until(lambda state: state["stale"])["advice"]["labeled"] == 200
    assert page.measure()["advice"]["labeled"] == 201


def test_n5_advice_to_fill_blanks_goes_when_a_cell_fills_them_in_place(page, run):
    run("df.loc[15:, 'age'] = None\n%dc task df --target age --id no")
    page.watch()
    assert "%dc label" in str(page.measure()["advice"])
    run("df.fillna({'age': 45}, inplace=True)")
    page.until(lambda state: state["advice"] is None)  # before anything is measured again
    advice = page.measure()["advice"]
    assert advice["labeled"] == 300 and "%dc label" not in str(advice)


def test_a_failure_is_shown_until_the_task_changes(page, task, run, monkeypatch):
    monkeypatch.setattr(dc.Task, "advise", lambda *_: 1 / 0)
    assert page.measure()["error"] == "ZeroDivisionError: division by zero"
    run("task.label({250: 'yes'})")
    assert page.until(lambda state: state["stale"])["error"] is None


def test_n8_a_closed_sidebar_plans_no_work(page, task, run, monkeypatch):
    work = []
    page.service.op_unwatch()
    monkeypatch.setattr(page.service, "_check_soon", lambda: work.append("check"))
    monkeypatch.setattr(type(task), "look", lambda self: work.append("look"))
    run("df.loc[0, 'age'] = 99.0")
    monkeypatch.undo()
    assert work == []


def test_measuring_can_be_stopped(page, task, monkeypatch):
    ended = Event()

    def advise(*_):
        try:
            for _ in chunks(6000, 1, "Fitting"):
                ended.wait(0.01)
        finally:
            ended.set()

    monkeypatch.setattr(dc.Task, "advise", advise)
    page.service.op_refresh()
    page.until(lambda state: state["activity"] and state["activity"]["what"] == "Fitting")
    assert page.service.op_stop()["stopped"]
    assert ended.wait(30)
    assert page.service.op_state()["activity"] is None
