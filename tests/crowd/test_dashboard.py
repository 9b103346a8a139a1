"""The dashboard's operations, and the advisor's step."""

import json

import datacollect as dc
import pandas as pd
import pytest
from crowd.crowds import coin, crowd, table
from datacollect.notebook.crowd.service import Dashboard
from datacollect.notebook.crowd.sources import FrameAnswers, TaskAnswers
from tables import label_some, points


def sent(reply):
    return json.loads(json.dumps(reply, allow_nan=False))


def settle_first(board, label, guideline):
    group = sent(board.op_groups())[0]
    members = sent(board.op_members(group["items"]))
    return members, sent(board.op_settle(group["items"], label, guideline))


def test_a_decision_on_a_task_settles_a_group_and_can_be_undone(here):
    task = dc.Task(points(400)[0], "y", classes=[0, 1])
    assert sent(Dashboard(TaskAnswers(task, "auto")).op_open())["workers"] == 0
    task.add_answers(crowd([coin(0.8)] * 5, n=60, per_item=3)[0])
    task.unsure({70: "off the chart", 71: "Off the chart!"})
    board = Dashboard(TaskAnswers(task, "auto"))
    before = sent(board.op_open())
    members, after = settle_first(board, before["classIds"][1], "Outliers are 1.")
    assert {member["name"] for member in members} == {"70", "71"}
    assert task.labels["label"][[70, 71]].tolist() == [1, 1]
    assert after["guidelines"] == [["Outliers are 1.", "1", 2]]
    assert after["disputed"] == before["disputed"] - 2
    assert board.op_undo()["disputed"] == before["disputed"]
    assert task.guidelines.empty

    settle_first(board, before["classIds"][0], "")
    task.label({90: 1})
    with pytest.raises(dc.InputError, match="has changed since"):
        board.op_undo()
    plan = sent(board.op_plan(5, 0.95, "confidence"))
    assert "5 rows" in board.op_write("out", "label_studio", 1, plan["items"], "")["said"]


@pytest.mark.parametrize(
    "form", [dict, pd.Series, lambda g: pd.DataFrame(g.items(), columns=["task", "label"])]
)
def test_decisions_on_a_table_come_back_as_code(form):
    values = {"answers": table(A="xyxyx", B="xyyxy"), "gold": form({0: "x"})}
    board = Dashboard(FrameAnswers(values, {name: name for name in values}, {}, None))
    report = settle_first(board, board.op_open()["classIds"][1], "Doubt means y.\nraise Error")[1]
    exec(report["code"], values)
    assert report["unsaved"]
    assert values["result"].labels.tolist() == board.result.labels.tolist() == [*"xyyyy"]
    assert values["result"].sources.tolist() == board.result.sources.tolist()


def test_numbers_have_a_dashboard_too():
    answers = table(A=[1.5, 2, 30, 4], B=[1.5, 2.5, 3, 4], C=[1, 2, 3, None])
    board = Dashboard(FrameAnswers({"answers": answers}, {"answers": "a"}, {}, 0.1))
    assert "noise" in sent(board.op_open())["listed"][0]
    assert sent(board.op_plan(9, 0.95, "confidence"))["status"]
    settle_first(board, 3.25, "")
    assert board.result.labels[2] == 3.25


def test_stop_ends_long_work(monkeypatch):
    monkeypatch.setattr("datacollect.notebook.work._REPORT_SECONDS", -1)
    answers = crowd([coin(0.8)] * 3)[0]
    board = Dashboard(FrameAnswers({"answers": answers}, {"answers": "a"}, {}, None))
    board.outlet = lambda _progress: board.op_stop()
    with pytest.raises(dc.InputError, match="Stopped"):
        board.op_shares()


def test_the_advisor_prices_a_crowd_from_the_cost_of_an_answer(here):
    frame, truth = points(1000, noise=0.1)
    task = dc.Task(frame, "y", classes=sorted(truth.unique().tolist()))
    task.label(truth[task.held_out])
    label_some(task, truth, rounds=2, n=15)

    def step(**limits):
        return task.advise(**limits).steps.set_index("action").to_dict("index").get("crowdsource")

    assert step() is None
    assert "--price" in step(money=30)["code"]
    task.price = 0.05
    priced = step(money=15)
    assert priced["code"].endswith("--size 100")
    assert "15.00" in priced["reason"] and priced["money"] == pytest.approx(15)
    assert priced["low"] <= priced["gain"] <= priced["high"]
    assert step(money=0.1) is None


def test_rows_are_named_by_several_levels_but_never_by_a_repeated_name(here):
    frame = points(60)[0].set_axis(pd.MultiIndex.from_product([range(30), ["a", "b"]]))
    task = dc.Task(frame, "y", classes=[0, 1])
    task.unsure({(3, "a"): "odd", (3, "b"): "odd"})
    board = Dashboard(TaskAnswers(task, "auto"))
    members, _ = settle_first(board, board.op_open()["classIds"][1], "")
    assert [len(member["unsure"]) for member in members] == [1, 1]
    assert task.labels["label"][3].tolist() == [1, 1]
    task.update(frame.droplevel(1))
    with pytest.raises(dc.InputError, match="The index repeats"):
        Dashboard(TaskAnswers(task, "auto"))
