import json

import datacollect as dc
import numpy as np
import pandas as pd
import pytest
from datacollect.core.progress import chunks
from datacollect.improvement.fairness.tradeoff import Outcome
from datacollect.notebook import view
from datacollect.notebook.fairness.mitigation import Comparison


@pytest.fixture
def dashboard(run, shell, monkeypatch):
    """Run `%dc fairness LINE` beside a table `df`, and give its service."""
    rng, n = np.random.default_rng(0), 300
    frame = pd.DataFrame({"sex": rng.choice(["f", "m"], n), "zone": rng.integers(1, 3, n)})
    frame = frame.assign(pay=rng.normal(frame["sex"] == "m"), score=rng.integers(1, 11, n))
    shell.user_ns["df"] = frame.assign(bad=(frame["pay"] < 0) * 1, w=rng.uniform(1, 2, n))
    shown = []
    monkeypatch.setattr(view, "show", shown.append)

    def dashboard(line):
        outcome = run(f"audit = %dc fairness {line}")
        assert outcome.error is None, outcome.stderr
        return shown[-1]

    return dashboard


def test_every_choice_is_in_the_figures_the_rows_and_the_code(dashboard, run, shell):
    service = dashboard("df --target bad --pred score --threshold 5 --by sex zone --reference m 2")
    setup = json.loads(json.dumps(service.op_open(), allow_nan=False))
    assert shell.user_ns["audit"].reference == ("m", 2)
    assert (setup["choice"]["reference"], setup["weights"]) == (3, ["pay", "w"])
    choice = {"by": 0, "reference": 1, "favorable": 0, "weights": 1}
    frames = service.op_measure(choice)["frames"]
    assert [frame["threshold"] for frame in frames] == list(range(1, 11))

    audit = run(service.op_code(choice, 8)).result
    assert (audit.reference, audit.favorable, audit.positive) == ("m", 0, 1)
    expected = audit.gaps.loc["equalized_odds", ["value", "low", "high"]].tolist()
    assert frames[7]["gaps"]["equalized_odds"]["figure"] == pytest.approx(expected, abs=1e-4)
    rows = service.op_find("rows", choice, 8, group=0, cell="false_positives", start=0)
    assert rows["total"] == frames[7]["cells"]["false_positives"][0]
    assert [int(row[0]) for row in rows["rows"]] == audit.rows(
        "f", "false_positives"
    ).index.tolist()


@pytest.mark.parametrize(
    "line", ["df --pred bad --by sex", "df --target pay --pred w --by sex", "--labels", ""]
)
def test_each_kind_of_audit_answers_every_tab(dashboard, run, line):
    run("%dc task df --target bad --sensitive sex")
    service = dashboard(line)
    setup = service.op_open()
    asked = setup["choice"], setup["threshold"]
    answers = [
        service.op_find("rows", *asked, group=0, cell=None, start=0),
        service.op_find("proxies", *asked),
        service.op_find("individual", *asked, columns=[]),
        service.op_find("causal", *asked, columns=[1]),
        service.op_find("uncovered", *asked, columns=[], min_rows=30),
    ]
    json.dumps([setup, answers], allow_nan=False)
    assert answers[0]["total"] == setup["measured"]["groups"][0]["size"]
    assert "<h2>Coverage" in service.op_report(*asked, [1])
    pd.testing.assert_frame_equal(run(service.op_code(*asked)).result.gaps, service.audit.gaps)


def test_the_saved_notebook_keeps_the_charts(dashboard, run, monkeypatch):
    monkeypatch.undo()
    html = run("%dc fairness df --target bad --by sex").outputs[1].data["text/html"]
    assert "<svg" in html
    assert "Labels of 300 rows, by sex" in html


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "no task yet"),
        ("df --target bad", "Give the groups with --by"),
        ("df --target bad --by gender", "Unknown column 'gender'"),
        ("df --target bad --pred score --by sex", "pass --threshold"),
    ],
)
def test_mistakes_are_one_line(dashboard, run, line, message):
    assert message in run(f"%dc fairness {line}").stderr


def test_a_tables_method_gives_a_model_and_code_that_runs(dashboard, run, shell, monkeypatch):
    monkeypatch.setattr("datacollect.improvement.fairness.tradeoff.applicable", lambda *_: ["auto"])
    service, pushed = dashboard("df --target bad --by sex --features pay --favorable 0"), []
    service.outlet = pushed.append
    setup = service.op_open()
    assert setup["aim"] == dc.FairClassifier().tolerance
    assert dashboard("df --target bad --by sex --tolerance 0.1").op_open()["aim"] == 0.1
    service.op_compare(setup["choice"], "demographic_parity", setup["aim"], [])
    state = json.loads(json.dumps(pushed[-1]["push"]["comparison"], allow_nan=False))
    assert (state["status"], state["error"]) == ("done", "")
    shell.user_ns["fair_model"] = "mine"
    assert [service.op_take("auto"), service.op_take("auto")] == ["fair_model_2"] * 2
    assert run("len(fair_model_2.predict(df)), fair_model").result == (300, "mine")
    assert run(state["outcomes"][0]["code"] + "\nmodel.favorable").result == 0


def test_a_stopped_comparison_keeps_what_was_finished():
    comparison = Comparison(lambda _: None, {})

    def outcomes():
        yield Outcome("none", "none", "", "", False, False)
        comparison.stop()
        list(chunks(2, 1, "Fitting"))
        pytest.fail("The work went on.")

    comparison.run(lambda: (["none", "auto"], outcomes()), {})
    assert (comparison.state["status"], len(comparison.state["outcomes"])) == ("stopped", 1)
