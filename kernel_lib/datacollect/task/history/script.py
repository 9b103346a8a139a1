"""The steps that led to a task's present state, as a script."""

import json
from dataclasses import asdict
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any

from datacollect.core.errors import InputError
from datacollect.core.writing import write_whole
from datacollect.store.chunks import Chunks
from datacollect.store.events import Event
from datacollect.task.history.dataset import free_folder
from datacollect.task.history.describe import step_code, title_of
from datacollect.task.history.past import timeline_of
from datacollect.task.history.reading import in_order
from datacollect.task.history.replay import FILE, FORMAT, mark_of
from datacollect.task.history.sharing import ignored_by_git
from datacollect.task.history.standing import KINDS, settings_of
from datacollect.task.history.timeline import Version
from datacollect.task.state import State
from datacollect.task.step import Step
from datacollect.task.stepping import named_in_step

_HEAD = '''"""Rebuilds a task step by step, in a workspace of its own, and checks the outcome.

The folder `inputs` holds the tables, and the labels, answers and votes that went into the steps.
"""

from pathlib import Path

import datacollect as dc

replay = dc.Replay(Path(__file__).parent / "inputs")
'''
_TAIL = "\nreplay.check(task)\nprint(task.evaluate())\n"
_GROUND = ("class", "rows", "sheet", "votes", "team", "skip", "unsure", "guideline")


def export_script(state: State, folder: str | PathLike[str], overwrite: bool) -> Path:
    path, timeline = free_folder(folder, overwrite), timeline_of(state)
    with state.locked() as record:
        now = state.then(record.only(record.events.values()), state.rows)
        loads = [event for event in state.journal.all() if event.action == "table"]
    stored = state.journal.tables
    if now.table is None or now.table not in stored:
        raise InputError("The task's table is not stored. Call task.update(task.data) first.")
    events = [e for e in now.record.events.values() if e.id not in now.record.retracted]
    first = next(event for event in events if event.action == "settings")
    versions = {event.id: v for v in timeline.versions[::-1] for event in v.events}
    # A merge brings a colleague's tables too, which this task never used.
    own = {version.table for version in timeline.head.ancestry()} | {now.table}
    usable = {table for table in own if table and table in stored and not stored.withheld(table)}
    changes = [event for event in events if event.action in KINDS]
    line = in_order(changes, [event for event in loads if event.value["table"] in usable])
    line.append(Event("table", {"table": now.table}))

    lines, tables, entries = _statements(now, line, versions)
    inputs = ignored_by_git(Chunks(path / "inputs"))
    for name in tables:
        stored.copy(name, inputs)
    ground = [asdict(event) for event in events if event is first or event.action in _GROUND]
    content = {"format": FORMAT, "name": now.settings.name, "tables": tables, "ground": ground}
    content |= {"entries": entries, "mark": mark_of(now)}
    write_whole(inputs.folder / FILE, json.dumps(content))
    write_whole(script := path / "reproduce.py", _HEAD + "\n".join(lines) + "\n" + _TAIL)
    return script


def _statements(
    state: State, line: list[Event], versions: dict[str, Version]
) -> tuple[list[str], list[str], list[Any]]:
    """The script's lines, and the tables and rounds of events that they name by number."""

    def group(event: Event) -> Any:
        if event.action in ("settings", "table"):
            return "table"
        return event.id if event.action == "step" else versions.get(event.id)

    lines, tables, entries, settings = list[str](), list[str](), list[Any](), dict[str, Any]()
    table = next(event.value["table"] for event in line if event.action == "table")
    for kind, grouped in groupby(line, key=group):
        run, code = list(grouped), None
        if kind == "table":
            was, before = table, settings
            settings = settings | settings_of(run)
            table = [table, *(e.value["table"] for e in run if e.action == "table")][-1]
            tables += [table] * (table not in tables)
            frame = f"replay.table({tables.index(table) + 1})"
            if settings != before:
                code = _opening(frame, state.settings.target, settings)
            elif table != was:
                code = f"task.update({frame})"
        elif run[0].action == "step":
            step = Step.stored(run[0].value)
            state.trust.require(named_in_step(state, step))  # the script would choose them
            code = step_code(step.at(state.home).to_dict())
        else:
            entries.append([*map(asdict, run)])
            code = f"replay.enter(task, {len(entries)})"
        if code:
            version = versions.get(run[-1].id)
            lines += ["", *([_comment(title_of(version))] if version else []), code]
    return lines, tables, entries


def _opening(frame: str, target: Any, settings: dict[str, Any]) -> str:
    given = {"features": dict(settings["features"])} | {
        name: settings[name]
        for name in ("id", "group", "time", "sensitive", "metric", "positive", "favorable", "seed")
        if settings[name] is not None
    }
    options = "".join(f"    {name}={value!r},\n" for name, value in given.items())
    return f"task = dc.Task(\n    {frame},\n    {target!r},\n{options}    **replay.place,\n)"


def _comment(text: str) -> str:
    return "# " + "".join(letter if letter.isprintable() else " " for letter in text)
