"""A full disk, a read-only folder, damage and a newer release: each is named, and nothing lost."""

import os
import sqlite3
import stat
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import datacollect as dc
import numpy as np
import pandas as pd
import pytest
from datacollect.store import chunks
from datacollect.store.events import Event
from datacollect.store.vectors import STORED, VectorCache
from shop import FRAME, TRUTH, start

resource = pytest.importorskip("resource")
NOBODY = 65534


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def sql(file, statement, *values):
    with closing(sqlite3.connect(file)) as db, db:
        db.execute(statement, values)


@contextmanager
def no_room(beyond=0):
    """The system refuses every write past that many bytes of a file."""
    old = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (beyond, old[1]))
    try:
        with patch("sys.dont_write_bytecode", True):  # an import would keep half of its bytecode
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, old)


@contextmanager
def read_only(folder):
    """Permissions do not bind root, who therefore acts as another user."""
    paths, user = [folder, *folder.rglob("*")], os.geteuid()
    for path in paths:
        path.chmod(0o555)
    os.seteuid(user or NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)
        for path in paths:
            path.chmod(0o755)


@pytest.fixture
def task():
    task = start()
    task.label(TRUTH[:60])
    return task


def changes(task):
    return [
        lambda: task.label(TRUTH[60:200]),
        lambda: task.import_labels(FRAME[60:200].assign(stays=TRUTH[60:200])),
        lambda: task.update(FRAME),
        lambda: task.apply("fill_blanks"),
        lambda: task.restore(1),
        lambda: task.undo(),
    ]


def refuses_every_change(task):
    for change in changes(task):
        with pytest.raises(dc.StorageError, match=r"Nothing was saved.*permissions and free space"):
            change()
    assert (task.labels["label"].count(), len(task.data), task.steps) == (60, 200, [])


def test_a_full_disk_refuses_each_change_and_the_task_goes_on_later(task, here):
    task.export("labels.csv")
    before = contents(here)
    with no_room():
        refuses_every_change(task)
        for write in (
            lambda: task.export("labels.csv", overwrite=True),
            lambda: task.export_dataset("out"),
            lambda: task.export_script("script"),
            lambda: task.share_tables(),
        ):
            with pytest.raises(dc.StorageError, match="free space"):
                write()
    assert contents(here) == before
    task.label(TRUTH[60:200])
    assert start().labels["label"].count() == 200


def test_a_full_disk_keeps_an_earlier_report_or_recipe(here):
    table = pd.DataFrame({"group": list("abab"), "hired": [1, 0, 1, 1]})
    audit = dc.audit(table["hired"], None, table["group"])
    for save in (audit.to_html, dc.clean(table).recipe.save):
        (here / "earlier").write_text("kept")
        with no_room(), pytest.raises(dc.StorageError, match="free space"):
            save(here / "earlier")
        assert (here / "earlier").read_text() == "kept"


def test_saving_over_a_report_or_recipe_keeps_it_private_and_keeps_its_link(here):
    table = pd.DataFrame({"group": list("abab"), "hired": [1, 0, 1, 1]})
    audit = dc.audit(table["hired"], None, table["group"])
    (link := here / "link").symlink_to(file := here / "earlier")
    for save in (audit.to_html, dc.clean(table).recipe.save):
        file.write_text("old")
        file.chmod(0o600)
        save(link)
        assert file.read_text() != "old" and file.stat().st_mode & 0o777 == 0o600


def test_a_disk_that_fills_halfway_through_a_write_stores_none_of_it(task, here):
    (log,) = here.rglob("*.sqlite")
    with no_room(log.stat().st_size + 5000), pytest.raises(dc.StorageError, match="Nothing was"):
        task.label(TRUTH[60:200])
    assert len(start().history) == len(task.history) == 60


def test_a_read_only_workspace_can_be_read_and_learned_from(monkeypatch):
    with TemporaryDirectory() as name:  # pytest's folders are closed to other users
        rehearsal, folder = start(), Path(name)
        rehearsal.label(TRUTH[:60])
        said = rehearsal.predict()
        for change in changes(rehearsal):  # another user may not be able to import modules
            change()
        monkeypatch.setenv("DATACOLLECT_DATA", str(folder / "data"))
        start(workspace=folder / "w").label(TRUTH[:60])
        before = contents(folder)
        with read_only(folder):
            task = start(workspace=folder / "w")
            assert task.predict().equals(said)
            assert len(task.versions(measure=False)) == 2
            refuses_every_change(task)
            with pytest.raises(dc.StorageError, match="permissions"):
                start(workspace=folder / "new")
        assert contents(folder) == before


@pytest.mark.parametrize("limit", ["MOST_BYTES", "_LEAST_FREE"])
def test_stored_tables_leave_room_and_labels_go_on(task, monkeypatch, limit):
    monkeypatch.setattr(chunks, limit, 1 if limit == "MOST_BYTES" else 10**18)
    before = contents(own := task._state.journal.own.folder)
    assert not any("not kept" in note for note in start().notes)
    task.update(FRAME)
    assert any("not kept as a version" in note for note in task.notes)
    task.label({239: "no"})
    with pytest.raises(dc.InputError, match="would lose it"):
        task.restore(1)
    assert contents(own) == before and len(task.data_at(1)) == 200


def test_own_tables_are_private_and_shared_ones_are_not(task, here):
    task.share_tables()
    (here / "usual").touch()
    journal = task._state.journal

    def modes(folder):
        return {stat.S_IMODE(file.stat().st_mode) for file in folder.iterdir()}

    assert modes(journal.own.folder) == {0o600} and modes(journal.own.folder.parent) == {0o700}
    assert modes(journal.shared.folder) == {stat.S_IMODE((here / "usual").stat().st_mode)}


@pytest.mark.parametrize("damage", [Path.unlink, lambda f: f.write_bytes(f.read_bytes()[::-1])])
def test_no_damaged_table_is_restored_and_the_same_table_mends_it(task, damage):
    first = contents(task._state.journal.own.folder)
    task.update(FRAME)
    for file in first:
        damage(file)
        with pytest.raises((dc.InputError, dc.StorageError), match=r"damaged|gone|not on this"):
            task.restore(2)
        assert len(task.data) == 240
        file.write_bytes(first[file])
    for file in first:
        damage(file)
    assert contents(start()._state.journal.own.folder).items() >= first.items()


def test_a_shared_table_that_lost_a_column_is_not_restored(task, monkeypatch, here):
    task.share_tables()
    shared = task._state.journal.shared.folder
    max(shared.iterdir(), key=lambda file: file.stat().st_size).unlink()
    monkeypatch.setenv("DATACOLLECT_DATA", str(here / "theirs"))
    with pytest.raises(dc.InputError, match="shared without 'spend'"):
        start(FRAME).restore(1)


@pytest.mark.parametrize("damaged", [b"\0", b"\x7f" * 8, "text"])
def test_a_damaged_vector_is_not_used(here, monkeypatch, damaged):
    monkeypatch.setenv("DATACOLLECT_CACHE", str(here))
    cache, vector = VectorCache("model"), np.array([0, -1, 0, 0], STORED).tobytes()
    cache.add({1: vector, 2: vector})
    sql(cache.path, "UPDATE vectors SET vector = ? WHERE key = 2", damaged)
    with pytest.warns(UserWarning, match="Delete it"):
        assert cache.get([1, 2]) == {}
        assert cache.add({1: vector, 2: vector}) == {1: vector, 2: vector}


@pytest.mark.parametrize("damage", ["profile = '{'", "profile = '{\"a\": 1}'", "keys = x'00'"])
def test_a_damaged_row_of_the_lakes_index_costs_only_time(here, damage):
    FRAME.to_csv("shop.csv", index=False)
    before = dc.Lake("shop.csv").tables
    sql(here / ".datacollect/cache/lake.sqlite", f"UPDATE parts SET {damage}")
    with pytest.warns(UserWarning, match="Delete it"):
        pd.testing.assert_frame_equal(dc.Lake("shop.csv").tables, before)


@pytest.mark.parametrize(
    "damage",
    [
        lambda log: log.write_bytes(log.read_bytes()[:5000]),
        lambda log: sql(log, "UPDATE events SET value = '{' WHERE action = 'label'"),
        lambda log: sql(log, "UPDATE events SET value = '7' WHERE action = 'class'"),
    ],
)
def test_a_damaged_log_is_named_and_left_as_it_is(task, here, damage):
    damage(next(here.rglob("*.sqlite")))
    before = contents(here)
    with pytest.raises(dc.StorageError, match="from a copy"):
        start()
    assert contents(here) == before


def test_a_colleague_with_a_newer_format_stops_writes_until_an_upgrade(task, here):
    start(user="b").label({70: "no"})
    sql(next(here.rglob("b@*.sqlite")), "PRAGMA user_version = 3")
    before = contents(here)
    for change in (*changes(task), start):
        with pytest.raises(dc.StorageError, match=r"format 3.*Upgrade"):
            change()
    assert contents(here) == before


def test_a_newer_journal_is_left_alone_and_labels_go_on(task, here):
    sql(journal := next(here.rglob("*.journal")), "PRAGMA user_version = 3")
    before, task = journal.read_bytes(), start()
    task.label({70: "no"})
    with pytest.raises(dc.StorageError, match="Upgrade"):
        task.versions()
    assert journal.read_bytes() == before


def test_a_newer_step_asks_for_an_upgrade_and_labels_can_be_exported(task):
    task._state.write([Event("step", {"step": "future", "options": {}}), Event("future", 1)])
    task = start()
    with pytest.raises(dc.InputError, match="Upgrade datacollect"):
        task.evaluate()
    assert task.export()["stays"].count() == 60


def test_a_newer_setting_asks_for_an_upgrade(task):
    task._state.write([Event("settings", {"future": 1})])
    with pytest.raises(dc.StorageError, match="Upgrade datacollect"):
        start()
