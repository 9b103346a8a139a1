import re

import pytest
from advising import LOAD, PEOPLE, TASK, button, expect_advice
from playwright.sync_api import expect

AGES = """import numpy as np, pandas as pd
random = np.random.default_rng(0)
df = pd.DataFrame({{"tenure": random.uniform(0, 40, 300)}})
ages = df.tenure + random.uniform(20, 40, 300)
df[{0!r}] = ages.head(15)"""


@pytest.mark.parametrize(
    ("app", "column", "typed"), [("lab", "age", "age"), ("notebook", "the  age", '"the  age"')]
)
def test_from_a_table_to_advice_and_through_a_restart(open_notebook, app, column, typed):
    """Case N5: advice to fill the blanks of a column goes once a cell fills them in place."""
    fill = f"df.fillna({{{column!r}: ages}}, inplace=True)"
    notebook = open_notebook(AGES.format(column), fill, app=app)
    notebook.run(0)
    sidebar = notebook.open_sidebar()
    button(sidebar, "Load datacollect").click()
    sidebar.get_by_label("Column to predict").select_option(index=2)
    button(sidebar, "Start task").press("Enter")
    expect_advice(sidebar, "15 of 300 labeled")
    assert notebook.sources()[1:3] == [LOAD, f"task = %dc task df --target {typed}"]
    labeling = sidebar.locator("[data-action=label]")
    expect(labeling).to_be_visible()

    notebook.run(3)
    expect_advice(sidebar, "300 of 300 labeled")
    expect(labeling).to_have_count(0)

    notebook.restart_kernel()
    expect(button(sidebar, "Load datacollect")).to_be_visible()
    expect(sidebar.locator("[data-action]")).to_have_count(0)
    notebook.run(1)
    expect(sidebar).to_contain_text("Load a table into a variable")
    expect(sidebar.locator("[data-action]")).to_have_count(0)
    expect(sidebar).not_to_contain_text("300")


def test_follows_the_active_notebook_and_survives_a_reload(open_notebook):
    notebook = open_notebook(f"{LOAD}\n{PEOPLE}{TASK}")
    notebook.run()
    sidebar = notebook.open_sidebar()
    expect_advice(sidebar, "15 of 300 labeled")

    notebook.command("notebook:create-new", kernelName="python3")
    expect(button(sidebar, "Load datacollect")).to_be_visible()
    notebook.page.get_by_role("tab", name="notebook.ipynb").click()
    expect_advice(sidebar, "15 of 300 labeled")

    notebook.reload()
    expect_advice(notebook.open_sidebar(), "15 of 300 labeled")
    notebook.shut_down_kernel()
    expect(sidebar).to_contain_text("no running kernel")


COUNTED = """import threading
import numpy as np, pandas as pd
scans = []

def scanned(*_):
    scans.append(threading.current_thread().name)

class Counted(pd.DataFrame):
    _constructor = property(lambda self: Counted)
    def __getattribute__(self, name):
        if name[0] != "_" and name not in ("columns", "index"):
            scanned()
        return super().__getattribute__(name)
    def __getitem__(self, key):
        return scanned() or super().__getitem__(key)

class Words(list):
    __iter__ = __getitem__ = __repr__ = __sizeof__ = scanned

big = Counted({"x": np.arange(2_000_000) % 2})
words = Words(map(str, range(1_000_000)))"""


def test_n8_cells_never_scan_and_a_closed_sidebar_does_not_either(open_notebook):
    """What cells are slowed by is counted here, and timed in benchmarks/timed/task_views.py."""
    task = f"{PEOPLE}df = Counted(df)\n{TASK}\n%dc advise"
    notebook = open_notebook(f"{LOAD}\n{COUNTED}", "%dc overview big", "1 + 1", task)

    def scans_in_twenty_cells():
        notebook.evaluate("scans.clear()")
        notebook.run(*[2] * 20)
        notebook.page.wait_for_timeout(600)  # the sidebar looks a moment after a cell
        return notebook.evaluate("set(scans)")

    notebook.run(0, 1)
    counts = notebook.view(1).locator(".dc-hist-bin").first
    expect(counts).to_have_attribute("title", re.compile(r"big: 1,000,000 \(50%\)"))
    sidebar = notebook.open_sidebar()
    expect(sidebar).to_contain_text("big (2,000,000 rows)")
    assert scans_in_twenty_cells() == "set()"

    notebook.run(3)  # with a task, an open sidebar compares its table, on a thread
    expect_advice(sidebar, "15 of 300 labeled")
    assert "MainThread" not in scans_in_twenty_cells()
    notebook.wait_until(lambda: notebook.evaluate("bool(scans)") == "True")

    notebook.page.evaluate("jupyterapp.shell.collapseRight()")
    listener = "__import__('datacollect.notebook.link').notebook.link.farewells['sidebar']"
    notebook.wait_until(lambda: notebook.evaluate(f"{listener}.__self__._watching") == "False")
    notebook.page.wait_for_timeout(1000)  # for a scan that has already begun
    assert scans_in_twenty_cells() == "set()"
    notebook.save()
    assert notebook.path.stat().st_size < 50_000
