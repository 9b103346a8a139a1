"""`%%dc lf`: a cell as a rule."""

import datacollect as dc
import pandas as pd
import pytest
from datacollect.notebook.workbench.service import Workbench
from IPython.core.completer import provisionalcompleter
from IPython.utils.capture import capture_output
from tables import notes

START = 'task = dc.Task(df, "topic", classes=["sport", "food", "other"], encoder="tfidf")'


@pytest.fixture
def write(shell):
    """Run a `%%dc lf` cell on a task of 200 notes. Gives its result, or its one line of error."""
    shell.user_ns.update(dc=dc, df=notes()[0])
    shell.run_cell(START).raise_error()

    def write(line, body, cell=None):
        with capture_output() as captured:
            outcome = shell.run_cell(f"%%dc lf {line}\n{body}", cell_id=cell)
        assert outcome.success == (captured.stderr == "")
        return outcome.result if outcome.success else captured.stderr

    return write


@pytest.fixture
def task(shell, write):
    return shell.user_ns["task"]


def voted(task):
    return [set(votes.dropna().index) for _, votes in task.votes.items()]


def having(task, word):
    return set(task.data.index[task.data.text.str.contains(word)])


def test_an_edited_cell_replaces_its_unnamed_rule_even_after_a_restart(shell, write, task):
    """Case W4."""
    write("sport", '"goal" in row.text', cell="a")
    write("food", '"soup" in row.text', cell="b")
    shell.run_cell(START).raise_error()
    task = shell.user_ns["task"]
    effect = write("sport", '"coach" in row.text', cell="a")
    assert voted(task) == [having(task, "soup"), having(task, "coach")]
    assert "It replaces sport_goal_" in repr(effect)
    task.undo()
    assert voted(task) == [having(task, "goal"), having(task, "soup")]


def test_naming_or_renaming_a_cell_keeps_one_rule(write, task):
    for line in ["sport", "sport --name goals", 'sport --name "my rule"']:
        write(line, '"goal" in row.text', cell="a")
    assert list(task.votes) == ["my rule"]


def test_editing_a_copy_of_a_cell_leaves_the_first_rule(write, task):
    write("sport", '"goal" in row.text', cell="a")
    write("sport", '"goal" in row.text', cell="copy")
    write("sport", '"coach" in row.text', cell="copy")
    assert voted(task) == [having(task, "goal"), having(task, "coach")]


def test_a_run_without_cell_ids_adds_nothing(write, task):
    write("sport", '"goal" in row.text', cell="a")
    version = task.version
    write("sport", '"goal" in row.text  # as nbconvert runs it')
    assert task.version == version


@pytest.mark.parametrize(
    ("line", "body"),
    [
        ("food", "any(word in row.text for word in WORDS)"),
        ("food", "  text = row.text\n  return WORDS[0] in text"),
        ("food", "def has(word):\n    return word in row['text']\nhas('soup')"),
        ("", "'food' if 'soup' in row.text else None"),
        ("", "if 'soup' in row.text:\n    'food'"),
        ("--name 'a b'", "if 'soup' not in row.text:\n    return\nreturn 'food'"),
    ],
)
def test_ways_to_write_one_rule_and_its_python(shell, write, task, line, body):
    shell.user_ns["WORDS"] = ["soup"]
    write(line, body)
    votes = task.votes
    assert voted(task) == [having(task, "soup")]
    assert set(votes.iloc[:, 0].dropna()) == {"food"}
    assert not {"text", "has", *votes} & shell.user_ns.keys()

    bench = Workbench(task, "task")
    (rule,) = bench.op_open()["overview"]["rules"]
    bench.close()
    task.remove_lf(rule["name"])
    shell.run_cell(rule["python"]).raise_error()
    pd.testing.assert_frame_equal(task.votes, votes)


def test_a_former_name_of_a_class_still_runs(write, task):
    task.rename_class("food", "cooking")
    write("--name all", '"food"')
    assert set(task.votes["all"]) == {"cooking"}


def test_a_coarse_class(write, task):
    write("hobby --covers sport food --name wide", '"goal" in row.text')
    write("hobby --name again", '"soup" in row.text')
    assert [set(task.votes[name].dropna()) for name in ("wide", "again")] == [{"hobby"}] * 2


@pytest.mark.parametrize(
    ("line", "body", "message"),
    [
        ("sport", "x = 1\n'goal' in", "Line 3 of the cell is not Python"),
        ("sport", "break\nTrue", "Line 2 of the cell is not Python"),
        ("sport", "x = 1", "gives no result"),
        ("sport", "'food' if 'soup' in row.text else None", "would count as true"),
        ("sprot", "True", "Unknown class 'sprot'. Choose from 'sport'"),
        ("sport", "'goal' in row.txet", "has no attribute 'txet'"),
        ("sport", "row['topic'] == 'sport'", "every column but the target: 'text'"),
        ("", "'goal' in row.text", "name the class that it votes"),
        ("--covers sport food", "True", "needs a name for the coarse class"),
    ],
)
def test_a_slip_is_one_line_and_costs_no_rule(write, task, line, body, message):
    write("sport", '"goal" in row.text', cell="a")
    error = write(line, body, cell="a")
    assert message in error
    assert error.count("\n") == 1
    assert voted(task) == [having(task, "goal")]


def test_a_fault_on_some_rows_is_named_once_and_the_other_votes_stand(write, task):
    """Case W6."""
    effect = write("sport --name odd", "1 / (not row.text.startswith('note 7 '))")
    assert effect.notes == ("The rule 'odd' failed on row 7: ZeroDivisionError: division by zero",)
    assert task.votes["odd"].count() == 199


def test_the_effect_marks_the_match_and_keeps_text_as_text(shell, write):
    shell.user_ns["df"] = pd.DataFrame({"text": [f"<b>a goal</b> number {n}" for n in range(30)]})
    shell.run_cell(START).raise_error()
    page = write("sport --name <i>", '"goal" in row.text')._repr_html_()
    assert "goal</mark>&lt;/b&gt;" in page
    assert "<i>" not in page


def test_numbers_and_spans(shell, write):
    shell.run_cell('task = dc.Task(df, "stars", kind="number", encoder="tfidf")').raise_error()
    shell.user_ns["task"].label(dict.fromkeys(range(200), 4))
    assert "Off by 0.5 on" in repr(write("4.5", '"goal" in row.text'))
    shell.run_cell('task = dc.Task(df, "e", kind="spans", classes=["N"])').raise_error()
    assert "Leave the class out" in write("N", "True")
    assert "note: N" in write("", "[(0, 4, 'N')]")._repr_html_()


def test_the_two_forms_are_not_confused(run, task):
    assert "begin a cell with %%dc lf" in run("%dc lf sport").stderr
    assert "Write %dc advise" in run("%%dc advise\n1").stderr


def test_classes_complete(shell, task):
    with provisionalcompleter():
        assert [one.text for one in shell.Completer.completions("%%dc lf sp", 10)] == ["sport"]


def test_a_cell_brings_its_class_to_a_task_that_has_none(shell, write):
    shell.run_cell('task = dc.Task(df, "theme", encoder="tfidf")').raise_error()
    write("sport", '"goal" in row.text')
    assert shell.user_ns["task"].classes == ["sport"]


def test_after_a_rename_rules_can_be_edited_and_their_python_is_python(task):
    task.add_lf(dc.keyword_lf("sport", "goal"))
    task.add_lf(dc.lf(lambda row: None, name="idle"))
    task.rename_class("sport", "games")
    bench = Workbench(task)
    template, function = bench.op_open()["overview"]["rules"]
    bench.close()
    assert template["form"]["label"] == "games"
    assert function["python"].startswith("# ")


def test_a_list_of_names_is_a_rule_that_a_longer_list_replaces(run, task):
    words = sorted(set(task.data.text[0].split()))[:2]
    for names in (words[:1], words):
        assert "votes on" in repr(run(f"known = {names}\n%dc lf sport --names known").result)
        rule = dc.gazetteer_lf("sport", names, spans=False)
        assert voted(task) == [{at for at, row in task.data.iterrows() if rule(row)}]


def test_names_mark_spans_where_the_target_has_them(run):
    run(
        "import pandas as pd\ndf = pd.DataFrame({'text': [f'{n} met Ada Byron' for n in range(9)]})"
    )
    run("task = %dc task df --target who --kind spans --classes person --encoder tfidf")
    assert run("cast = ['Ada Byron']\n%dc lf person --names cast").error is None
    assert list(run("task.votes.iloc[0, 0]").result) == [(6, 15, "person")]


def test_a_table_of_pairs_is_a_rule(run, shell):
    names = [f"Ann {letter * 4}" for letter in "bcdfghjklmnpqrstvwxz"]
    pairs = [(one, other) for one in names[:10] for other in names[10:]]
    shell.user_ns["df"] = pd.DataFrame(pairs, columns=["a", "b"]).assign(n=range(100))
    shell.user_ns["couples"] = pd.DataFrame([pairs[3][::-1]])
    task = run("%dc task df --target y --classes other spouse --features n").result
    assert run("%dc lf spouse --facts couples --on a b --symmetric --negative other").error is None
    votes = task.votes["spouse_couples"].dropna()
    assert votes.pop(3) == "spouse" and set(votes) == {"other"}


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("%dc lf --names df", "Name the class"),
        ("%dc lf sport --names df --symmetric", "are for --facts"),
        ("%dc lf sport --names nothing", "Unknown variable"),
        ("%dc lf sport --facts pairs", "entity1"),
        ("%%dc lf sport --names df\nTrue", "not for a cell's code"),
    ],
)
def test_a_rule_from_a_variable_refuses_what_does_not_fit(run, task, line, said):
    run("pairs = [('a', 'b')]")
    assert said in run(line).stderr
    assert task.votes.shape[1] == 0
