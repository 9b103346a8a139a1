"""`dc.Wrapper`: rules that read the fields of one site's pages."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from datacollect.acquisition.extract.pages.outline import Span
from datacollect.acquisition.extract.pages.page import each, pages_of
from datacollect.acquisition.extract.pages.tables import frame_of
from datacollect.acquisition.extract.pages.wrappers.fields import records_of
from datacollect.acquisition.extract.pages.wrappers.labels import mark
from datacollect.acquisition.extract.pages.wrappers.pieces import Parsed
from datacollect.acquisition.extract.pages.wrappers.rules import WAYS, Rule, Step, follow
from datacollect.core.errors import InputError, counted, listing, unknown
from datacollect.core.reading.read_table import naming
from datacollect.core.reading.text import text_of
from datacollect.core.results import Result
from datacollect.core.writing import write_whole

FORMAT = 1
PAGES, PAGE = "pages", "page"


class Part(NamedTuple):
    path: Rule  # to each record; empty for the page itself
    fields: dict[str, Rule]


class Row(NamedTuple):
    page: str
    values: list[str]
    text: str
    spans: dict[str, list[Span]]


@dataclass(frozen=True, eq=False, repr=False)
class Wrapper(Result):
    """`dc.infer_wrapper` makes one. `parts` has "pages", then each part that repeats in a page."""

    parts: dict[str, Part]
    labels: frozenset[str]
    questions: pd.DataFrame = field(default_factory=pd.DataFrame)

    @property
    def fields(self) -> pd.DataFrame:
        """A row per field: its `part` and its name, `field`."""
        names = [(part, name) for part, (_, fields) in self.parts.items() for name in fields]
        return pd.DataFrame(names, columns=["part", "field"])

    def apply(self, pages: Any, part: str = PAGES) -> pd.DataFrame:
        """A row per page, or per record of a repeated `part`. `page` says where each is from."""
        if part not in self.parts:
            raise unknown("part", part, self.parts)
        parsed = (mark(Parsed(page), self.labels) for page in each(pages_of(pages)))
        return self.frame(part, (row for page in parsed for row in self.rows(page, part)))

    def rows(self, page: Parsed, part: str) -> Iterator[Row]:
        path, fields = self.parts[part]
        for record in records_of([page], path):
            found = {name: tuple(follow([record.piece], rule)) for name, rule in fields.items()}
            values = [record.value(pieces) for pieces in found.values()]
            spans = {name: [(p.start, p.end) for p in pieces] for name, pieces in found.items()}
            if any(values) or not path:
                yield Row(page.name, values, page.text, spans)

    def frame(self, part: str, rows: Iterable[Row]) -> pd.DataFrame:
        names, read = self.parts[part].fields, [(row.page, row.values) for row in rows]
        frame, notes = frame_of({name: [v[at] for _, v in read] for at, name in enumerate(names)})
        frame.insert(0, PAGE, [page for page, _ in read])
        if names and (empty := [page for page, values in read if not any(values)]):
            notes.append(
                f"No field was found on {listing(empty, 3)}, which may be of another kind."
            )
        frame.attrs["notes"] = tuple(notes)
        return frame

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the rules as JSON. A field is renamed or removed by editing that."""
        parts = {name: part._asdict() for name, part in self.parts.items()}
        stored = {"format": FORMAT, "labels": sorted(self.labels), "parts": parts}
        write_whole(path, json.dumps(stored, ensure_ascii=False, indent=1))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Wrapper":
        with naming(file := Path(path).expanduser()):
            text = text_of(file)
        try:
            stored = json.loads(text)
            if stored["format"] != FORMAT or PAGES not in stored["parts"]:
                raise ValueError(f"it has format {stored['format']} or no part {PAGES!r}")
            parts = {name: _part(**part) for name, part in stored["parts"].items()}
            return cls(parts, frozenset(stored["labels"]))
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise InputError(
                f"{file.name} is not a wrapper that this release reads ({error}). "
                "Infer it again, and write it with wrapper.save(path)."
            ) from None

    def _headline(self) -> str:
        repeated = [name for name in self.parts if name != PAGES]
        more = f", with the repeated parts {listing(repeated, 5)}" if repeated else ""
        return f"A wrapper of {counted(len(self.fields), 'field')}{more}"

    def _table(self) -> pd.DataFrame:
        return self.fields


def _part(path: list[Any], fields: dict[str, list[Any]]) -> Part:
    if PAGE in fields:
        raise ValueError(f"a field is named {PAGE!r}")
    return Part(_rule(path), {name: _rule(rule) for name, rule in fields.items()})


def _rule(stored: list[Any]) -> Rule:
    rule = tuple(Step(name, at, of, by, tuple(members)) for name, at, of, by, members in stored)
    if not all(step.by in WAYS and isinstance(step.at, int | None) for step in rule):
        raise ValueError("a step is malformed")
    return rule
