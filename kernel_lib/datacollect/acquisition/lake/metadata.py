"""What is said about a table: by its publisher in files beside it, and by the user."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from datacollect.acquisition.lake.profile import Entry
from datacollect.core.errors import InputError, StorageError
from datacollect.core.frames import as_list
from datacollect.core.writing import write_whole
from datacollect.store.workspace import file_name

_DOCUMENT = re.compile(r"(?i)(datapackage|metadata|.*croissant.*)\.json|.*\.jsonld")
_MALFORMED = (OSError, ValueError, TypeError, AttributeError, KeyError, RecursionError)


@dataclass(frozen=True)
class About:
    description: str = ""
    tags: tuple[str, ...] = ()
    license: str = ""
    columns: dict[str, str] = field(default_factory=dict)  # what each means

    @property
    def text(self) -> str:
        return " ".join([self.description, *self.tags, *self.columns.values()])


def abouts_of(entries: list[Entry], documents: list[Path], workspace: Path) -> list[About]:
    """The user's description replaces the publisher's, and so do the user's tags."""
    named: dict[str, About] = {}
    patterns: list[tuple[str, str, About]] = []
    for document in (path for path in documents if _DOCUMENT.fullmatch(path.name)):
        with suppress(*_MALFORMED):  # a file of another kind may have such a name
            data = json.loads(document.read_bytes())
            for path, about in (_package if "resources" in data else _croissant)(data):
                if "*" in path:
                    patterns.append((f"{document.parent.as_posix()}/", path, about))
                else:
                    named[Path(os.path.normpath(document.parent / path)).as_posix()] = about
    notes = _notes(workspace)
    found = []
    for entry in entries:
        path = entry.path.as_posix() if entry.path and (named or patterns) else ""
        matching = (
            about
            for folder, pattern, about in patterns
            if path.startswith(folder) and fnmatchcase(path[len(folder) :], pattern)
        )
        about = named.get(path) or next(matching, About())
        found.append(replace(about, **notes.get(_key(entry, workspace), {})) if notes else about)
    return found


def _each(value: Any) -> list[Any]:
    return [value] if isinstance(value, dict) else as_list(value)


def _said(*holders: dict[str, Any], keys: tuple[str, ...] = ("title", "description")) -> str:
    texts = (holder.get(key) for holder in holders for key in keys)
    return " ".join(dict.fromkeys(text.strip() for text in texts if isinstance(text, str)))


def _licenses(value: Any) -> str:
    names = (v.get("name") or v.get("path") if isinstance(v, dict) else v for v in _each(value))
    return ", ".join(str(name) for name in names if name)


def _package(data: dict[str, Any]) -> Iterator[tuple[str, About]]:
    """Frictionless Data Package."""
    for resource in data["resources"]:
        schema = resource.get("schema")
        fields = schema.get("fields", []) if isinstance(schema, dict) else []
        about = About(
            _said(resource, data),
            tuple(map(str, as_list(data.get("keywords")))),
            _licenses(resource.get("licenses") or data.get("licenses")),
            {str(column["name"]): _said(column) for column in fields},
        )
        yield from ((path, about) for path in as_list(resource.get("path")))


def _croissant(data: dict[str, Any]) -> Iterator[tuple[str, About]]:
    """MLCommons Croissant, in which a field points to its file and column."""
    columns: dict[str, dict[str, str]] = {}
    for records in _each(data.get("recordSet")):
        for item in _each(records.get("field")):
            source = item.get("source") or {}
            file = source.get("fileObject") or source.get("fileSet") or {}
            name = source.get("extract", {}).get("column") or item.get("name")
            columns.setdefault(file.get("@id", ""), {})[str(name)] = _said(item)
    for file in _each(data["distribution"]):
        about = About(
            f"{_said(file)} {_said(data, keys=('name', 'description'))}".strip(),
            tuple(str(word).strip() for word in as_list(data.get("keywords"))),
            _licenses(data.get("license")),
            columns.get(file.get("@id"), {}),
        )
        for path in as_list(file.get("contentUrl") or file.get("includes")):
            # A downloaded file lies beside its description, under the last part of its address.
            yield (unquote(path.rpartition("/")[2]) if "://" in path else path), about


def _key(entry: Entry, workspace: Path) -> str:
    """Files near the workspace go by relative paths, so that both can move together."""
    if entry.path is None:
        return f"::{entry.name}"
    path = entry.path.as_posix().removeprefix(f"{workspace.parent.as_posix()}/")
    return f"{path}::{entry.part}"


def _notes(workspace: Path) -> dict[str, dict[str, Any]]:
    notes: dict[str, dict[str, Any]] = {}
    for path in workspace.glob("lake/notes/*.json"):
        try:
            note = json.loads(path.read_bytes())
            said = notes[note["table"]] = {}
            if "description" in note:
                said["description"] = str(note["description"])
            if "tags" in note:
                said["tags"] = tuple(map(str, note["tags"]))
        except _MALFORMED as error:
            raise StorageError(
                f"Cannot read {str(path)!r} ({error}). Repair or delete it."
            ) from None
    return notes


def describe(entry: Entry, workspace: Path, description: str | None, tags: Any) -> None:
    """Keep a note in a file of its own, so that people can describe other tables meanwhile."""
    if not all(isinstance(text, str) for text in [description or "", *as_list(tags)]):
        raise InputError('A description and tags are text. Pass them as "Sales", ["finance"].')
    key = _key(entry, workspace)
    note = {"table": key, **_notes(workspace).get(key, {})}
    note |= {} if description is None else {"description": description}
    note |= {} if tags is None else {"tags": as_list(tags)}
    write_whole(workspace / "lake" / "notes" / f"{file_name(ascii(key))}.json", json.dumps(note))
