import subprocess
import sys
from inspect import signature

import datacollect as dc
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from datacollect.core.words import quote
from datacollect.models import metrics
from datacollect.notebook import commands
from datacollect.notebook.commands import task as task_command
from datacollect.notebook.parsing import split
from hypothesis import given
from hypothesis import strategies as st
from IPython.core.error import UsageError


def test_loading_help_and_completion_import_no_data_library():
    script = """
import sys
from IPython.core.completer import provisionalcompleter
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config
shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
shell.run_cell("%load_ext datacollect\\n%dc help\\n%dc task --help").raise_error()
with provisionalcompleter():
    assert [one.text for one in shell.Completer.completions("%dc label --m", 13)] == ["--method"]
print({"pandas", "numpy", "anywidget", "sklearn", "pyarrow"} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.splitlines()[-1] == "set()", done.stderr


@pytest.mark.parametrize("line", ["%dc", "%dc help", "%dc --help"])
def test_help_lists_every_command(run, line):
    listed = [row.split()[1] for row in run(line).stdout.splitlines() if row.startswith("%dc")]
    assert sorted(listed) == sorted(commands.names())


@pytest.mark.parametrize("name", commands.names())
def test_each_command_explains_itself(run, name):
    text = run(f"%dc {name} --help").stdout
    assert text.startswith(f"usage: %dc {name}")
    assert text == run(f"%dc help {name}").stdout


def test_task_has_an_option_for_each_argument_of_task():
    options = {option.strip("-") for option in commands.parser_for("task").options}
    assert set(signature(dc.Task).parameters) - {"df"} <= options
    assert set(task_command.KINDS) == set(metrics.NAMES)
    assert set(task_command.METRICS) == set().union(*metrics.NAMES.values())


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("%dc tsak", "Unknown command 'tsak'. Choose from 'task'"),
        ("%dc task df --traget rich", "Unknown option '--traget'. Choose from '--target'"),
        ("%dc task df --target", "expected one argument"),
        ("%dc task df --target rich --metric acuracy", "accuracy"),
        ("%dc task df --target rich --id nr", "Unknown column 'nr'"),
        ('%dc task df --target "rich', "never closed"),
        ("%dc task df", "--target: a new column, or one of 'no', 'age', 'rich'"),
        ("%dc task fd --target rich", "Unknown table 'fd'. Choose from 'df'"),
        ("%dc task In --target rich", "In is a list, not a table"),
        ("%dc task --target rich", "Name the table first"),
        ("%dc task", "no task yet"),
        ("%dc advise", "no task yet"),
        ("%dc advise --minutes soon", "'soon'"),
    ],
)
def test_a_mistake_gets_one_line(run, people, line, said):
    outcome = run(line)
    assert isinstance(outcome.error, UsageError)
    assert outcome.stdout == ""
    assert said in outcome.stderr
    assert len(outcome.stderr.splitlines()) == 1


@pytest.mark.parametrize(
    "name", ["net  pay", "owner's id", "{x}", "$cost", "C:\\new\\", "--id", "#?"]
)
def test_n1_a_quoted_column_is_found_exactly_as_typed(shell, run, people, name):
    shell.user_ns.update(x="age", cost="age", df=people.rename(columns={"rich": name}))
    task = run(f'task = %dc task df --target "{name}"  # a comment\ntask').result
    assert task.target == name
    assert sorted(task.classes) == ["no", "yes"]


@given(st.lists(st.text(" \"'\\#=-{$aé") | st.text().filter(str.isprintable)))
def test_quoted_names_read_back(names):
    assert [word.text for word in split(" ".join(map(quote, names)))] == names


@pytest.mark.parametrize(
    ("values", "typed", "classes"),
    [
        ([0, 1], "0 1 2", [0, 1, 2]),
        ([False, True], "False True", [False, True]),
        (["0", "1"], "0 1", ["0", "1"]),
    ],
)
def test_typed_words_take_the_types_in_the_table(shell, run, values, typed, classes):
    shell.user_ns["df"] = pd.DataFrame({0: np.linspace(0, 1, 20), 1: values * 10})
    task = run(f"%dc task df --target 1 --features 0 --classes {typed}").result
    assert (task.target, task.features) == (1, [0])
    assert list(map(repr, task.classes)) == list(map(repr, classes))


def test_a_view_is_shown_once_and_its_result_can_be_assigned(shell, run, people):
    run("%dc task df --target rich")
    bare = run("advice = %dc advise\n%dc advise")
    assert bare.result is None
    assert len(bare.outputs) == 4  # a widget and a static version each
    assert isinstance(shell.user_ns["advice"], dc.Advice)
    assert shell.user_ns["advice"].steps["action"][0] in bare.outputs[1].data["text/plain"]


def test_the_newest_task_is_current_however_it_was_made(shell, run, people):
    run("first = %dc task df --target rich")
    made = run("import datacollect as dc\nsecond = dc.Task(df, 'age')\n%dc task")
    assert made.result is shell.user_ns["second"]
    run("%dc task first")
    assert run("%dc task").result is shell.user_ns["first"]


@pytest.mark.parametrize("change", ["df.loc[0, 'age'] = 99.0", "df = df.assign(age=99.0)"])
def test_n5_commands_see_a_changed_table(run, people, change):
    run("task = %dc task df --target rich --id no\ntask.label({250: 'yes'})")
    run(change)
    task = run("%dc task").result
    assert task.data["age"].iloc[0] == 99
    assert task.labels["label"].iloc[250] == "yes"


@pytest.mark.parametrize(
    ("convert", "cut"), [(pl.from_pandas, "head(250)"), (pa.table, "slice(50)")]
)
def test_polars_and_arrow_tables_are_followed_too(shell, run, people, convert, cut):
    shell.user_ns["df"] = convert(people)
    run("%dc task df --target rich")
    assert len(run(f"df = df.{cut}\n%dc task").result.data) == 250


def test_python_calls_see_a_changed_table_as_commands_do(run, people):
    run("task = %dc task df --target rich --id no")
    assert (
        run("df.fillna({'rich': 'no'}, inplace=True)\ntask.advise()").result.to_dict()["labeled"]
        == 300
    )


def test_a_change_in_place_to_a_column_of_objects_is_seen(shell, run, people):
    shell.user_ns["df"] = people.astype({"rich": object})
    task = run("task = %dc task df --target rich --id no\ntask.data\ntask").result
    assert task.revision == 0
    assert run("df.loc[299, 'rich'] = 'yes'\ntask.data['rich'].iloc[299]").result == "yes"


def test_a_task_keeps_its_table_and_says_so_when_the_variable_is_reused(run, people):
    run("task = %dc task df --target rich --id no")
    reused = run("df = df[['rich']]\nlen(task.export()), len(task.data)")
    assert reused.result == (300, 300)
    assert reused.stderr.count("df has changed, but the task keeps its last table") == 1
    assert run("task.advise().notes[0]").result.startswith("df has changed")
    assert run("del df\ntask.advise().notes[0]").result.startswith("df is no longer a table")


def test_reloading_the_extension_keeps_the_task(run, people):
    task = run("%dc task df --target rich").result
    assert run("%reload_ext datacollect\n%dc task").result is task
