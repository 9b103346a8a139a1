import numpy as np
import pandas as pd
import polars as pl
import pytest
from datacollect.core.progress import chunks
from datacollect.improvement.validate.overview.brushing import Selection


def brush(service, name, first, last, turn=1):
    (column,) = (card["id"] for card in service.op_open()["cards"] if card["name"] == name)
    return service.op_filter([{"column": column, "first": first, "last": last}], [0], "page", turn)


def sizes_by_code(shell, reply):
    return [len(shell.ev(code)) for code in reply["code"]]


def test_without_a_table_or_a_task_it_says_what_to_do(run):
    assert "Name a table" in str(run("%dc overview").error)


def test_tables_side_by_side_and_as_a_file(shell, run, people, shown, tmp_path):
    shell.user_ns["new"] = pl.from_pandas(people.drop(columns="rich").head(50))
    report = run("%dc overview df new --target rich --html out.html").result
    assert report.tables["shared_rows"].to_dict() == {"df": 0, "new": 50}
    assert (tmp_path / "out.html").read_text(encoding="utf-8") == shown[0].op_export()
    reply = brush(shown[0], "age", 0, 4)
    assert sizes_by_code(shell, reply) == reply["rows"] != [0, 0]
    assert "Choose from 'rich'" in str(run("%dc overview df --target rihc").error)


@pytest.mark.parametrize("assignment", ["", "job = "])
def test_a_task_shows_its_split_its_labels_and_its_leaks(shell, run, people, shown, assignment):
    people["taxed"] = people["rich"].eq("yes")
    run(f"{assignment}%dc task df --target rich")
    task = shell.run_line_magic("dc", "task")
    task.label({250: "no"})
    report = run("%dc overview").result
    held = task.held_out.sum()
    assert report.tables["rows"].to_dict() == {"training": 300 - held, "held out": held}
    assert report.findings.loc[0, ["column", "kind"]].tolist() == ["taxed", "leak"]
    reply = brush(shown[0], "rich", -1, -1)
    assert sum(reply["rows"]) == 99
    assert sizes_by_code(shell, reply) == reply["rows"]


@pytest.mark.skipif(pd.__version__ < "3", reason="Older pandas cannot share columns safely")
def test_a_task_is_shown_without_a_copy_of_its_table(run, people, shown):
    task = run("%dc task df --target rich").result
    task.label({250: "no"})
    run("%dc overview")
    (sources,) = (sources for column, sources in shown[0]._survey.studied if column.name == "age")
    ages = task.data["age"].to_numpy()
    assert all(np.shares_memory(source.column.to_numpy(), ages) for source in sources)


def test_a_request_that_was_overtaken_is_dropped(run, people, shown):
    run("%dc overview df")
    assert brush(shown[0], "age", 0, 0, turn=2)
    assert brush(shown[0], "age", 0, 0, turn=1) is None


@pytest.mark.parametrize(("page", "stopped"), [("page", True), ("another page", False)])
def test_a_later_turn_stops_the_work_of_its_own_page(
    run, people, shown, monkeypatch, page, stopped
):
    def parts(_selection, columns):
        shown[0].op_stop(page, 2)
        return list(chunks(len(columns), 1, "Counting"))

    run("%dc overview df")
    monkeypatch.setattr(Selection, "parts", parts)
    assert (brush(shown[0], "age", 0, 0) is None) == stopped


def test_a_wide_table_saves_a_small_drawing(shell, run):
    shell.user_ns["wide"] = pd.DataFrame({n: [1.5, 2.5, n] for n in range(150)})
    html = run("%dc overview wide").outputs[-1].data["text/html"]
    assert "150 columns" in html and "<svg" in html
    assert len(html) < 100_000
