"""`%dc join` and the kernel halves of its views."""

import json

import numpy as np
import pandas as pd
import pytest

pytestmark = pytest.mark.usefixtures("shops")


@pytest.fixture
def shops(shell, tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"shop": [f"s{number:04}" for number in range(700)]})
    table[["x", "foot fall"]] = rng.normal(size=(700, 2)).round(3)
    table["y"] = table["foot fall"] + rng.normal(0, 0.5, 700) > 0
    (tmp_path / "data").mkdir()
    table[["shop", "foot fall"]].to_csv(tmp_path / "data" / "streets.csv", index=False)
    shell.user_ns["shops"] = table.drop(columns="foot fall")


def test_joins_are_ranked_and_their_code_runs_in_the_notebook(run, shown):
    assert run("found = %dc join shops --target y").error is None
    state = json.loads(json.dumps(shown[0].op_state(), allow_nan=False))
    assert [join["table"] for join in state["joins"]] == ["data/streets.csv"]
    assert state["leaks"] == state["skipped"] == [] and not state["task"]
    assert run(f"{state['code']}(enriched['foot fall'] == found.data['foot fall']).all()").result


def test_apply_makes_the_joins_part_of_the_task(run, shown):
    run("task = %dc task shops --target y\n%dc join --lake data --apply")
    assert shown[0].op_state()["applied"]
    assert run("task.features").result == ["x", "foot fall"]


def test_the_other_jobs_return_their_results(run):
    assert run("%dc join shops --attributes").result["attribute"].tolist() == ["foot fall"]
    assert run('%dc join shops --fill "foot fall"').result.data["foot fall"].notna().all()
    assert run("%dc join shops --lake data --table streets.csv --on shop").result.match_rate == 1


def test_an_answer_about_a_column_goes_into_the_code(run, shown):
    run("more = shops.assign(shop='t' + shops['shop']).rename(columns={'x': 'z'})")
    run("%dc join shops --union more")
    assert [c["status"] for c in shown[0].op_state()["theirs"]] == [
        "matched",
        "doubtful",
        "matched",
    ]
    code = shown[0].op_answer(1, 1)["code"]
    assert run(f"{code}\n{code}\nshops['x'].count()").result == 1400


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "no task yet"),
        ("shops", "--target COLUMN"),
        ("shops --fill a --trials 3", "does not go with --fill"),
        ("shops --target y --on shop", "needs --table"),
        ("shops --union nope", "Unknown table 'nope'"),
    ],
)
def test_mistakes_get_one_line(run, line, message):
    assert message in run(f"%dc join {line}").stderr


def test_reuse_is_the_public_function_on_a_table_of_the_lake(run, shell):
    run("import datacollect as dc\nshops['y'] = shops.x > 0")
    run("ours, theirs = shops.iloc[:60, 1:], shops.iloc[60:200, 1:].rename(columns=str.upper)")
    found = run("%dc join ours --target y --reuse theirs").result
    assert repr(found) == repr(shell.ev("dc.reuse_rows(ours, 'y', theirs)"))
    assert found.columns["theirs"].tolist() == ["X", "Y"]
    assert "--target COLUMN" in run("%dc join ours --reuse theirs").stderr
