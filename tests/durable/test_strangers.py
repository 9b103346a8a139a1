"""A forged workspace runs no code, fetches nothing and has no file of its choosing read."""

import ast
import json
import re
import shutil
import socket
from pathlib import Path

import datacollect as dc
import numpy as np
import pandas as pd
import pytest
from datacollect.core.registry import load, names, options_of
from datacollect.models import encoders
from datacollect.notebook.crowd.service import Dashboard
from datacollect.notebook.crowd.sources import TaskAnswers
from datacollect.notebook.history.service import HistoryService
from datacollect.notebook.workbench.service import Workbench
from datacollect.store.events import Event
from datacollect.task.desk import Desk
from PIL import Image

N = 60
FRAME = pd.DataFrame({"id": range(N), "text": [f"word{n % 2} and more {n}" for n in range(N)]})
FRAME["y"] = ["a", "b"] * (N // 2)
MODEL = "stranger/model"


@pytest.fixture(autouse=True)
def used(monkeypatch, here):
    """The models and the joined files that were asked for. Nothing reaches the network."""
    asked = []

    def refuse(*_):
        pytest.fail("The network was used.")

    def encoder(name, images):
        asked.append(name)
        return lambda texts: np.array(
            [["word1" in text, "word0" in text] for text in texts], np.float32
        )

    def read(path, part):
        asked.append(path)
        return pd.read_csv(path)

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(encoders, "load", encoder)
    monkeypatch.setattr("datacollect.acquisition.enrich.repair.read_origin", read)
    monkeypatch.setenv("DATACOLLECT_CACHE", str(here / "cache"))
    for path in ("private/pay.csv", "project/.hidden/pay.csv", "project/data/pay.csv"):
        (here / path).parent.mkdir(parents=True)
        pd.DataFrame({"id": range(N), "pay": np.arange(N) * 7}).to_csv(path, index=False)
    (here / "project/link.csv").symlink_to(here / "private/pay.csv")
    return asked


def opened(frame=FRAME, **options):
    place = {"workspace": "project/.datacollect", "name": "t", "user": "me"}
    return dc.Task(frame, "y", id="id", features={"text": "text"}, **place | options)


def forged(*events, frame=FRAME):
    """The events bear the user's own name, as a forger's could."""
    opened(frame, encoder="tfidf")._state.write(events)


def step(kind, /, **options):
    return Event("step", dc.Step(kind, **options).to_dict())


def join(path, kind="number"):
    hop = {"table": "pay", "on": ["id"], "to": ["id"]}
    feature = {"name": "pay", "source": "pay", "how": "last", "kind": kind}
    joins = [{"hops": [hop], "features": [feature]}]
    return step("join", joins=joins, files={"pay": [str(path), None]})


def rule(template, code="", **arguments):
    stored = json.dumps({"template": template, "arguments": arguments}) if template else None
    return Event("rule", {"name": "r", "code": code, "template": stored, "coarse": {}})


def accept(task):
    """Do what the note says."""
    call = re.search(r"task\.trust\((.*)\)", task.notes[0])[1]
    task.trust(*ast.literal_eval(f"[{call}]"))


def waits(task):
    assert "task.trust(" in repr(task)
    uses = task.evaluate, task.predict, task.data_at, lambda: task.compare("fill_blanks")
    for use in (*uses, lambda: task.export_script("script"), lambda: task.export_dataset("set")):
        with pytest.raises(dc.InputError, match="have not chosen"):
            use()
    task.label({0: "b"})
    task.versions()
    return task.labels["label"].count() == N


@pytest.mark.parametrize("name", [MODEL, "private"])
def test_an_encoder_waits_until_it_is_accepted_once(used, name):
    forged(step("use_encoder", name=name))
    task = opened()
    assert waits(task) and task.encoder == name
    assert used == []
    accept(task)
    assert task.evaluate().value == opened().evaluate().value == 1
    assert set(used) == {name}


def test_the_first_encoder_waits_too_and_can_be_replaced(used, monkeypatch, here):
    opened(encoder=MODEL)
    assert opened().evaluate().value == 1  # the user chose it
    monkeypatch.setenv("DATACOLLECT_DATA", str(here / "another user"))
    used.clear()
    task = opened()
    with pytest.raises(dc.InputError, match="have not chosen"):
        task.predict()
    task.apply(dc.Step("use_encoder", name="tfidf"))
    assert task.evaluate().n > 0 and used == []
    assert opened(encoder=MODEL).evaluate().value == 1


def test_a_model_that_the_user_has_downloaded_needs_no_accepting(monkeypatch):
    monkeypatch.setattr(encoders.catalog, "try_to_load_from_cache", lambda *_: "file")
    forged(step("use_encoder", name=MODEL))
    assert opened().evaluate().value == 1


def test_a_folder_to_fine_tune_waits():
    forged(step("train_robustly", method="fine_tune", options={"encoder": "private"}))
    assert waits(opened())


@pytest.mark.parametrize("path", ["../private/pay.csv", "link.csv", ".hidden/pay.csv", None])
def test_a_join_of_a_file_outside_the_project_waits(used, here, path):
    forged(join(path or here / "private/pay.csv"))
    task = opened()
    assert waits(task) and used == []
    accept(task)
    assert task.data_at()["pay"][1] == 7


def test_the_project_and_the_lake_need_no_accepting_but_a_home_folder_does(here, monkeypatch):
    forged(join("data/pay.csv"))
    assert "pay" in opened().data_at()
    monkeypatch.setenv("HOME", str(here / "project"))
    task = opened()
    assert waits(task)
    task.lake = "project/data"
    assert "pay" in task.data_at()


def test_a_rerun_of_the_users_own_steps_accepts_them_and_stores_nothing(here):
    forged(*(steps := [step("use_model", name="linear"), join(here / "private/pay.csv")]))
    task = opened()
    for event in steps:
        task.apply(event.value)
    assert len(task.steps) == 2 and "pay" in opened().data_at()


def test_a_step_that_arrives_later_or_was_replaced_waits_too(used, here):
    task = opened(encoder="tfidf")
    task.evaluate()
    forged(join(here / "private/pay.csv"))
    with pytest.raises(dc.InputError, match="have not chosen"):
        task.evaluate()
    task.apply("join")
    assert task.evaluate().n > 0 and task.versions()["gain"].isna().all()
    for use in (lambda: task.data_at(2), lambda: task.export_script("script")):
        with pytest.raises(dc.InputError, match="have not chosen"):
            use()
    assert used == []


def test_a_joined_table_names_no_images():
    forged(join("data/pay.csv", "image"))
    with pytest.raises(dc.InputError, match="no images"):
        opened().evaluate()


def test_a_rule_with_a_model_waits_in_the_task_and_in_its_view(used):
    forged(event := rule("similar_lf", label="b", examples=["word1"], model=MODEL))
    with pytest.warns(dc.RuleWarning, match="task.trust"):
        task = opened()
    service = Workbench(task, "task")
    try:
        service.op_rows("coverage", rule="r")
        with pytest.raises(dc.InputError, match="have not chosen"):
            service.op_add({"stored": event.value["template"]})
    finally:
        service.close()
    assert used == []
    task.trust(MODEL)
    assert task.votes["r"].count() == N // 2


@pytest.mark.parametrize("template", ["similar_lf", "patch_lf"])
def test_a_rule_names_no_image(template, monkeypatch):
    forged(rule(template, label="a", **{"examples" if "sim" in template else "image": "me.png"}))
    monkeypatch.setattr(Image, "open", lambda *_: pytest.fail("An image was opened."))
    with pytest.warns(dc.RuleWarning, match="names an image's file"):
        opened()


def test_a_batch_names_no_file_outside_its_folder(here):
    (here / "project/batch").mkdir()
    files = ["../../private/pay.csv"]
    forged(Event("batch", {"folder": "batch", "platform": "mturk", "keys": ["0"], "files": files}))
    batch = opened().write_batch("project/batch", rows=[0])
    assert {file.resolve().parent for file in batch.files} == {here / "project/batch"}


@pytest.mark.parametrize("link", ["lake", "lake/fetched/a.csv", "cache/lake.sqlite", "tasks/t/a"])
def test_no_link_out_of_a_workspace_is_followed(here, link):
    (path := here / "project/.datacollect" / link).parent.mkdir(parents=True)
    path.symlink_to(here / "private/pay.csv")
    for use in (opened, lambda: dc.Lake(workspace="project/.datacollect")):
        with pytest.raises(dc.StorageError, match="link out of the workspace"):
            use()


def test_a_shared_table_of_paths_is_not_restored(here, monkeypatch):
    opened(FRAME.assign(photo=[f"private/{n}.png" for n in range(N)]), encoder="tfidf")
    opened().share_tables()
    forged(Event("settings", {"images": []}))
    monkeypatch.setenv("DATACOLLECT_DATA", str(here / "another user"))
    with pytest.raises(dc.InputError, match="names image files"):
        opened().restore(1)


OTHER = FRAME.assign(text=FRAME["text"] + " of a stranger")


def bearing_its_id():
    """The user's task, and a stranger's that has copied its logs and brings other texts."""
    mine = opened(encoder="tfidf")
    shutil.copytree("project/.datacollect", "theirs/.datacollect")
    return mine, opened(OTHER, workspace="theirs/.datacollect")


def test_another_tasks_id_neither_reads_nor_shares_nor_deletes_its_tables():
    mine, theirs = bearing_its_id()
    with pytest.warns(UserWarning, match="not read, shared or deleted"):
        assert theirs.share_tables() == 1
    assert mine._state.table not in theirs._state.journal.shared
    with pytest.raises(dc.InputError, match="with this id and other rows"):
        theirs.restore(1)
    with pytest.warns(UserWarning, match="not read, shared or deleted"):
        theirs.forget_tables()
    assert mine.share_tables() == 1


def test_merging_a_workspace_with_another_tasks_id_brings_none_of_its_tables():
    mine, _ = bearing_its_id()
    third = opened(OTHER, workspace="third", encoder="tfidf")
    third.merge("theirs/.datacollect")
    assert mine._state.table not in third._state.journal.tables


def test_another_tasks_id_inherits_no_accepted_file(used, here):
    forged(join(here / "private/pay.csv"))
    accept(opened())
    with pytest.raises(dc.InputError, match="have not chosen"):
        bearing_its_id()[1].evaluate()
    assert used == []


def test_tables_as_release_0_2_stored_them_are_found_by_their_rows_or_accepted():
    state = opened(FRAME[:40], encoder="tfidf")._state
    (folder := state.journal.own.folder).rename(folder.with_name(state.record.mark))
    shutil.copytree("project/.datacollect", "moved")
    grown = opened(FRAME[10:].assign(new=1))
    assert len(grown.data_at(1)) == 40 and "trust" not in repr(grown)
    unlike = opened(OTHER, workspace="moved")
    assert "task.trust(tables=True)" in repr(unlike)
    unlike.trust(tables=True)
    assert "trust" not in repr(unlike) and opened(OTHER, workspace="moved").share_tables() == 2


EDITS = [FRAME.assign(size=FRAME["id"] * times) for times in range(2, 10)]


def moved_after_edits():
    """The folder of its tables."""
    task = opened(EDITS[0], encoder="tfidf")
    for frame in EDITS[1:]:
        task.update(frame)
    Path("project/.datacollect").rename("moved")
    return task._state.journal.own.folder


@pytest.mark.parametrize("passed", [3, -1])
def test_a_moved_workspace_is_known_by_any_of_its_tables(passed):
    moved_after_edits()
    assert opened(EDITS[passed], workspace="moved").data_at(2)["size"].equals(EDITS[1]["size"])


def test_a_moved_workspace_says_which_files_are_gone():
    folder = moved_after_edits()
    task = opened(EDITS[0], workspace="moved")
    manifest = json.loads((folder / task._state.journal.values("table")[1]["table"]).read_bytes())
    (folder / manifest["columns"][-1]["chunks"][0]).unlink()
    with pytest.raises(dc.InputError, match=f"gone from .*{folder.name}"):
        task.restore(2)


def test_stored_text_stays_text_in_the_script(here):
    bad = "'\"\"\"\r\n\x0c\u2028); open('ran', 'w') #\\"
    frame = FRAME.assign(**{bad: np.arange(N) % 5})
    task = dc.Task(
        frame.rename(columns={"y": bad * 2}), bad * 2, name=bad, user=bad, features=[bad]
    )
    code = "open('ran', 'w')"
    task._state.write([Event("rule", {"name": bad, "code": code, "template": None, "coarse": {}})])
    task.rename_class("a", bad)
    task.apply(dc.Step("fill_blanks", columns=[bad]))
    task.versions()
    script = task.export_script("script")
    exec(compile(script.read_bytes(), script, "exec"), {"__file__": script})
    assert not Path("ran").exists()


def test_no_new_option_of_a_step_names_a_model_or_a_file_unnoticed():
    """A new one belongs in `trust.named_in`, or is refused by its step."""
    naming = re.compile("model|encoder|name|path|file|folder|font|backgrounds|url|checkpoint")
    found = {
        f"{name}.{option}"
        for family in ("Step", "RobustClassifier")
        for name in names(family)
        for option in options_of(load(family, name))
        if naming.search(option)
    }
    assert found == {"join.files", "use_encoder.name", "use_model.name", "fine_tune.encoder"}
    for name in names("augment"):
        for option in filter(naming.search, options_of(load("augment", name))):
            with pytest.raises(dc.InputError):
                dc.Step("augment", method=name, options={option: "x"}).change(None)


@pytest.mark.parametrize("path", ["../private/pay.csv", "link.csv", ".hidden/pay.csv", "~/pay.csv"])
def test_a_view_uses_no_path_outside_the_notebooks_folder(monkeypatch, here, path):
    task = opened(encoder="tfidf")
    monkeypatch.chdir("project")
    monkeypatch.setenv("HOME", str(here / "private"))
    board, history = Dashboard(TaskAnswers(task, "auto")), HistoryService(task)
    history.close()
    for use in (
        lambda: board.op_read(path),
        lambda: board.op_write(path, "mturk", 1, [], ""),
        lambda: history.op_export("script", path),
    ):
        with pytest.raises(dc.InputError, match="notebook's folder"):
            use()


def test_the_labeler_and_the_advice_say_what_waits_and_labeling_goes_on(used):
    forged(step("use_encoder", name=MODEL), frame=FRAME.assign(y=FRAME["y"][:40]))
    task = opened(FRAME.assign(y=FRAME["y"][:40]))
    with pytest.raises(dc.InputError, match="have not chosen"):
        task.advise()
    desk = Desk(task)
    (item,) = desk.offer(1)
    desk.save([{"id": "1", "key": item["key"], "action": "skip"}])
    desk._worker.wait()
    assert "have not chosen" in str(desk.status())
    desk.close()
    assert MODEL not in used
