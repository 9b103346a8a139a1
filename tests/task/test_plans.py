"""Gains on one scale, the order of steps, plans for a budget, and what is measured again."""

import json
from types import SimpleNamespace

import datacollect as dc
import numpy as np
import pandas as pd
import pytest
from datacollect.advisor import plan
from datacollect.advisor.advice import first_look
from datacollect.advisor.belief import believed
from datacollect.advisor.outlook import thin
from datacollect.advisor.proposal import Estimate, Priority, Proposal, Sizes
from datacollect.models.gain import Gain, gain_between
from datacollect.models.metrics import Metric
from datacollect.models.prediction import Prediction
from datacollect.models.trainer import Trainer
from datacollect.task.snapshot import _pace, snapshot_of
from hypothesis import given
from hypothesis import strategies as st
from mitigate.planted import people
from tables import points

pytestmark = pytest.mark.usefixtures("here")


def budget(minutes=None, money=None):
    return SimpleNamespace(minutes=minutes, money=money, worthwhile=0.005)


def fixed(gain, cost=2, **more):
    return Proposal("", "", "", cost, Estimate(gain), **more)


def by_the_row(rows, top=0.1, most=1000, minutes=0.1, money=0.0, setup=0):
    def at(count):
        cost, found = setup + count * minutes, Estimate(top * count / (count + 200))
        sizes = Sizes(at, most, minutes, money)
        return Proposal("", "", "", cost, found, count * money, amount=count, sizes=sizes)

    return at(rows)


def test_steps_go_by_priority_then_by_gain_for_cost_and_cheapness_alone_does_not_win():
    steps = {
        "tiny": fixed(0.006, 0.01),
        "slow": fixed(0.1, 60),
        "good": fixed(0.04, 5),
        "fair": fixed(-0.02, priority=Priority.FAIRNESS),
        "leak": fixed(np.nan, priority=Priority.MEASUREMENT),
    }
    assert list(plan.ranked(budget(), steps)) == ["leak", "fair", "good", "slow", "tiny"]


def test_a_doubtful_gain_is_drawn_toward_zero_and_a_clear_one_is_not():
    doubtful = believed(Gain("accuracy", 0.04, -0.04, 0.12, n=60), 0.2, 0, 0)
    clear = believed(Gain("accuracy", 0.1, 0.08, 0.12, n=2000), 0.2, 0, 0)
    assert 0 < doubtful[0] < 0.01 and doubtful[1] < 0
    assert clear[0] == pytest.approx(0.1, abs=0.005) and clear[1] > 0.05


def test_a_plan_mixes_steps_and_gives_the_time_that_is_left_to_labels():
    steps = {"label": by_the_row(50), "join": fixed(0.05), "relabel": by_the_row(40, 0.3, most=40)}
    made = plan.planned(budget(minutes=20), steps)
    assert [(name, step.amount) for name, step in made.items()] == [
        ("join", 0),
        ("relabel", 40),
        ("label", 140),
    ]
    assert plan.planned(budget(minutes=10_000), steps)["label"].amount < 400  # no longer worthwhile


@given(st.floats(0, 200), st.floats(0, 50), st.integers(1, 400))
def test_a_plan_never_spends_more_than_there_is(minutes, money, rows):
    steps = {
        "label": by_the_row(min(50, rows), most=rows),
        "crowdsource": by_the_row(min(200, rows), 0.3, rows, minutes=0, money=0.15, setup=10),
        "clean": fixed(0.02),
    }
    made = plan.planned(budget(minutes, money), steps).values()
    assert sum(step.cost for step in made) <= minutes + 1e-4
    assert sum(step.money for step in made) <= money + 1e-4
    assert sum(step.amount for step in made) <= rows


def test_a_leak_comes_before_a_gap_until_the_user_vouches_for_it():
    x, y = people(1000)
    task = dc.Task(x.assign(badge=y * 2, y=y), "y", sensitive="group")
    advice = task.advise()
    assert advice.steps["action"].tolist()[:2] == ["drop_leak", "mitigate_bias"]
    assert advice.answers["answer"].to_dict() == {"trust": "no", "flaw": "leak"}
    task.answer("trust", "yes")
    assert task.advise().steps["action"][0] == "mitigate_bias"


def test_close_rows_and_a_weak_signal_are_no_flaws():
    frame, truth = points(1500, positives=0.2, noise=2)
    assert "trust" not in dc.Task(frame[["a"]].assign(y=truth), "y").advise().answers.index


@pytest.mark.parametrize(("slope", "first"), [(0, "find_signal"), (0.25, "stop")])
def test_a_number_that_is_all_noise_lacks_a_signal_and_a_weak_one_does_not(slope, first):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(600, 4)), columns=[*"abcy"])
    task = dc.Task(frame.assign(y=frame["y"] + slope * frame["a"]), "y")
    assert task.advise().steps["action"][0] == first


def test_copies_are_found_when_no_held_out_row_is_without_one():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(250, 8))).add_prefix("x").assign(y=rng.random(250) < 0.5)
    again = pd.concat([table.assign(x0=table["x0"] + n / 100) for n in range(4)], ignore_index=True)
    step = dc.Task(again, "y").advise().steps.iloc[0]
    assert step["action"] == "drop_copies" and "without the rows" in step["evidence"]


def test_rows_along_a_line_and_repeated_categories_are_no_copies():
    rng = np.random.default_rng(0)
    line, kinds = rng.random(300), rng.integers(40, size=900)
    tables = {
        "line": pd.DataFrame({"a": line, "y": np.sin(10 * line)}),
        "kinds": pd.DataFrame(
            {"a": kinds // 8, "b": kinds % 8, "y": (rng.random(40) < 0.5)[kinds]}
        ),
    }
    for name, table in tables.items():
        task = dc.Task(table.reset_index(), "y", id="index", name=name)
        assert dc.find_copies(task).sum() > 0.8 * task.held_out.sum()
        assert snapshot_of(task._state).proposal("drop_copies") is None


def test_a_budget_may_be_a_numpy_number():
    advice = dc.Task(points()[0], "y").advise(minutes=np.int64(2), money=np.float32(0))
    assert json.loads(json.dumps(advice.to_dict()))["plan"]["cost"] == pytest.approx(2)


def test_a_class_that_the_labels_lack_is_named():
    frame, truth = points(1200, noise=0.5)
    kept = (frame.index < 600) & ((truth == "no") | (frame.index % 8 == 0))
    task = dc.Task(frame.assign(y=truth.where(kept)), "y", metric="accuracy")
    step = task.advise().steps.set_index("action")
    assert "seem to be 'yes'" in step.loc["label", "reason"] and step.loc["label", "gain"] > 0.02
    even = dc.Task(frame.assign(y=truth[:600]), "y", name="even")
    assert thin(snapshot_of(even._state)) is None


def test_more_labels_get_a_warning_if_the_latest_widened_a_gap():
    x, y = people(3000, bias=2)
    task = dc.Task(x, "y", sensitive="group", classes=[0, 1])
    held, rest = task.held_out, x[~task.held_out]
    task.label(y[held])
    task.label(y[rest.query("group == 'a'").index[:30]].mask(lambda _: rest["skill"] < 0.3, 0))
    task.label(y[rest.index[200:240]])
    assert "may widen" in snapshot_of(task._state).proposal("label").found.warnings[0]


def test_after_a_few_labels_only_the_model_itself_is_fitted_again(monkeypatch):
    frame, truth = points(600)
    task = dc.Task(frame.assign(y=truth[:150]), "y")
    task.advise()
    task.label(truth[task.next(5)])
    sizes, fit = [], Trainer.fit
    monkeypatch.setattr(Trainer, "fit", lambda *args: sizes.append(len(args[1])) or fit(*args))
    task.advise()
    assert sizes == [len(task._state.study.labeled)]


def test_a_first_look_at_a_large_task_fits_only_on_a_sample(monkeypatch):
    frame, truth = points(5000)
    task = dc.Task(frame.assign(y=truth), "y")
    sizes, fit = [], Trainer.fit
    monkeypatch.setattr(Trainer, "fit", lambda *args: sizes.append(len(args[1])) or fit(*args))
    advice = first_look(snapshot_of(task._state))
    assert max(sizes) <= 480 and "first look" in advice.notes[-1]


@pytest.mark.parametrize("name", ["r2", "mae", "rmse"])
def test_like_answers_have_a_narrow_interval_and_the_same_have_none(name):
    y, guess, slip = np.random.default_rng(0).normal(size=(3, 40))
    same, alike = (
        gain_between(
            *map(Prediction.of_values, (guess, other)), y, np.arange(40), Metric(name, "number")
        )
        for other in (guess, guess + slip / 1000)
    )
    assert (same.low, same.gain, same.high) == (0, 0, 0) and "same" in same.notes[0]
    assert 0 < alike.high - alike.low < 0.01


def test_the_pace_comes_from_labels_given_one_at_a_time():
    def pace(size):
        times = [(batch * 3e9, batch) for batch in range(20, 0, -1) for _ in range(size)]
        return _pace([SimpleNamespace(time=time, batch=batch) for time, batch in times])

    assert (pace(1), pace(25)) == (3, None)
