"""Saved pages in the view: their tables, or the fields of their template."""

from collections.abc import Collection, Mapping
from functools import cached_property, partial
from pathlib import PurePath
from pprint import pformat

from datacollect.acquisition.extract.pages.page import each, pages_of
from datacollect.acquisition.extract.pages.tables import WebTable, tables_in
from datacollect.acquisition.extract.pages.wrappers.infer import Sample, example
from datacollect.acquisition.extract.pages.wrappers.labels import mark
from datacollect.acquisition.extract.pages.wrappers.pieces import Parsed
from datacollect.acquisition.extract.pages.wrappers.wrapper import PAGES, Row
from datacollect.notebook.extract.material import Ask, Material, Origin, Sheet

_KINDS = {"table": "table", "vertical": "vertical table", "list": "list"}


class Tables(Material):
    nothing = "No table or list holds data. For pages of one template, add --as wrapper."

    def read(self, answers: Mapping[str, bool]) -> list[Sheet]:
        found = (table for page in each(pages_of(self.source.value)) for table in tables_in(page))
        return [self._sheet(at, table) for at, table in enumerate(found)]

    def _sheet(self, at: int, table: WebTable) -> Sheet:
        frame = table.frame()

        def origin(row: int) -> Origin:
            text, places = table.origin(row)
            spans = {name: [at] for name, at in zip(frame.columns, places, strict=True) if at[1]}
            return Origin(_page(table.page), text, spans)

        tables = self.source.result("tables")
        code = f"{tables} = dc.extract_tables({self.source.code})\n{tables}[{at}]"
        name = table.found.caption or f"table {at + 1}"
        return Sheet(name, frame, code, origin, _KINDS[table.found.kind], frame.attrs["notes"])


class Templated(Material):
    @cached_property
    def _sample(self) -> Sample:
        return Sample(self.source.value)

    @cached_property
    def _pages(self) -> list[Parsed]:
        sample = self._sample
        return [sample.parsed.get(p) or mark(Parsed(p), sample.labels) for p in each(sample.pages)]

    def concerns(self, key: str) -> bool:
        return any(page.digest in key for page in self._sample.parsed.values())

    def read(self, answers: Mapping[str, bool]) -> list[Sheet]:
        wrapper, pages = self._sample.settle(answers)[0], self.source.code
        given = f", answers={pformat(answers)}" if answers else ""
        name, sheets = self.source.result("wrapper"), []
        for part in wrapper.parts:
            rows = [row for page in self._pages for row in wrapper.rows(page, part)]
            frame = wrapper.frame(part, rows)
            which = "" if part == PAGES else f", {part!r}"
            code = f"{name} = dc.infer_wrapper({pages}{given})\n{name}.apply({pages}{which})"
            about = "repeated part" if which else ""
            if wrapper.parts[part].fields:
                origin = partial(_origin, rows)
                sheets.append(Sheet(part, frame, code, origin, about, frame.attrs["notes"]))
        return sheets

    def asks(self, answers: Mapping[str, bool], skipped: Collection[str]) -> list[Ask]:
        return [
            Ask(
                one.id,
                f"Does “{_short(one.record.value(one.pieces))}” belong in the column “{name}”?",
                f"Elsewhere, that column holds “{_short(example(one.field))}”.",
                Origin(
                    _page(one.record.page.name),
                    one.record.page.text,
                    {name: [(piece.start, piece.end) for piece in one.pieces]},
                ),
            )
            for name, one in self._sample.settle(answers, skipped)[1]
        ]


def _origin(rows: list[Row], at: int) -> Origin:
    return Origin(_page(rows[at].page), rows[at].text, rows[at].spans)


def _page(name: str) -> str:
    return f"Page {name}" if name.isdecimal() else PurePath(name).name


def _short(text: str) -> str:
    return text if len(text) <= 80 else f"{text[:79]}…"
