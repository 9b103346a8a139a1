"""Each step's cell runs as it is inserted, and one that needs no person mends what it was for."""

import datacollect as dc
import numpy as np
import pandas as pd
import pytest
from budget.markets import regions
from datacollect.acquisition.generate.tables.extra_rows import ExtraRows
from datacollect.advisor.snapshot import ACTIONS
from datacollect.task.snapshot import snapshot_of
from mitigate.planted import people
from noise.planted import blobs, flipped
from tables import points

ODD = 'it\'s "{odd}" $name'


def normal(rows, columns):
    return pd.DataFrame(np.random.default_rng(0).normal(size=(rows, columns))).add_prefix("x")


def few_labels(**replies):
    frame, truth = points(400)
    task = dc.Task(frame.assign(y=truth[:60]), "y")
    for question, answer in replies.items():
        task.answer(question, answer)
    return task


def crowd():
    task = few_labels()
    task.price = 0.05
    return task


def tracks():
    rng = np.random.default_rng(0)
    track = rng.integers(12, size=3000)
    frame = pd.DataFrame({"a": track + rng.normal(0, 0.02, 3000), "b": rng.uniform(0, 1, 3000)})
    return dc.Task(frame.assign(y=pd.Series(track % 2)[:160]), "y")


def rows_in_a_lake():
    table = normal(400, 12).assign(y=lambda x: x.sum(axis=1) > 0)
    return dc.Task(table[:60], "y", lake=dc.Lake({ODD: table[60:]}))


def columns_in_a_lake():
    table = normal(300, 2).assign(shop=[f"s{n:03}" for n in range(300)], y=lambda x: x.x1 > 0)
    table["x1"] += normal(300, 3)["x2"] / 3
    lake = dc.Lake({"streets": table[["shop", "x1"]]})
    return dc.Task(table.drop(columns="x1"), "y", lake=lake)


def board(n):
    cells = pd.DataFrame(np.random.default_rng(n).uniform(0, 6, (n, 2)), columns=["a", "b"])
    return cells, (cells // 1).sum(axis=1).to_numpy() % 2


def nothing_to_draw_on():
    cells, y = board(200)
    task = dc.Task(cells.assign(y=y.astype(int)), "y")
    task.answer("existing_data", "no")
    return task


def wrong_labels():
    x, truth = blobs([50] * 4, apart=4)
    return dc.Task(x.assign(y=flipped(truth, 70)[0]), "y")


def weights_with_units():
    frame, truth = points(300, noise=0.5)
    weights = [f"{w:.2f} kg" if n % 4 else f"{w:.2f}" for n, w in enumerate(frame["a"] * 9 + 50)]
    return dc.Task(pd.DataFrame({ODD: weights, "y": truth}), "y", features={ODD: "category"})


def biased():
    x, y = people(1500)
    return dc.Task(x.rename(columns={"group": ODD}).assign(y=y), "y", sensitive=ODD)


def stuck_on_a_line():
    task = dc.Task(normal(300, 2).assign(y=lambda x: x.x0 * x.x1 > 0), "y")
    task.apply(dc.Step("use_model", name="linear"))
    return task


def leaking():
    frame, truth = points(200, noise=1)
    return dc.Task(frame.assign(**{ODD: truth + "!"}, y=truth), "y")


def copied():
    table = normal(550, 8).assign(y=np.random.default_rng(1).random(550) < 0.5)
    again = [table[:120].assign(x0=table["x0"] + shift) for shift in (0.01, 0.02, 0.03)]
    return dc.Task(pd.concat([table, *again], ignore_index=True), "y")


def noise():
    return dc.Task(normal(600, 3).assign(y=np.random.default_rng(1).random(600) < 0.5), "y")


BY_A_PERSON = [
    ("label", few_labels),
    ("write_lfs", lambda: few_labels(weak_labels="yes")),
    ("crowdsource", crowd),
    ("crowdsource", lambda: few_labels(labelers="many workers")),
    ("add_rows", lambda: dc.Task(regions(150), "y", sensitive="region")),
    ("relabel", wrong_labels),
    ("find_signal", noise),
]
BY_THE_CELL = [
    ("self_train", tracks),
    ("add_rows", rows_in_a_lake),
    ("add_columns", columns_in_a_lake),
    ("generate", nothing_to_draw_on),
    ("clean", weights_with_units),
    ("mitigate_bias", biased),
    ("improve_model", stuck_on_a_line),
    ("drop_leak", leaking),
    ("drop_copies", copied),
]


def test_every_action_has_a_case():
    assert {action for action, _ in BY_A_PERSON + BY_THE_CELL} == set(ACTIONS) - {"stop"}


@pytest.mark.parametrize("name", [True, 0, "net\nopen('ran', 'w') #"])
@pytest.mark.parametrize("action", ["drop_leak", "add_rows"])
def test_any_name_stays_a_name(shell, run, action, name):
    if action == "drop_leak":
        frame, truth = points(200, noise=1)
        task = dc.Task(frame.assign(leak=truth + "!", y=truth).rename(columns={"leak": name}), "y")
    else:
        task = dc.Task(regions(150).rename(columns={"region": name}), "y", sensitive=name)
    shell.user_ns["mine"] = task
    outcome = run(snapshot_of(task._state).proposal(action).code)
    assert outcome.error is None and not outcome.stderr and name not in task.features


@pytest.mark.parametrize(("action", "start"), BY_A_PERSON + BY_THE_CELL)
def test_the_cell_runs(shell, run, monkeypatch, action, start):
    monkeypatch.setattr(ExtraRows, "__call__", lambda *_: board(400))  # a perfect generator
    task = shell.user_ns["mine"] = start()
    step = snapshot_of(task._state).proposal(action)
    assert step.reason.endswith(".") and ". " not in step.reason
    outcome = run(step.code)
    assert outcome.error is None, outcome.stderr
    if (action, start) in BY_THE_CELL:
        assert step.found.evidence
        assert snapshot_of(task._state).proposal(action) is None
