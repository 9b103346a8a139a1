"""Several tables studied column by column. Unlike a `Profile`, it keeps hold of their rows."""

import os
from collections.abc import Callable, Hashable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from datacollect.core.errors import counted, unknown
from datacollect.core.progress import chunks
from datacollect.improvement.validate.overview import copies, leaks, pictures, texts
from datacollect.improvement.validate.overview.columns import Column, study
from datacollect.improvement.validate.overview.findings import Finding
from datacollect.improvement.validate.overview.reading import Reading, read
from datacollect.improvement.validate.overview.result import Profile, Table
from datacollect.improvement.validate.overview.spelling import percent
from datacollect.improvement.validate.overview.tables import Tables

A = TypeVar("A")
B = TypeVar("B")

_FALSE_ALARMS = 0.05  # the chance of any, over all columns and tables
_ROWS_FOR_THREADS = 50_000
_COLUMNS_PER_THREAD = 10  # a thread holds a sorted column or two, so this bounds the memory


class Survey:
    """A table that `parts` names is only those positions of its frame, which is not copied."""

    def __init__(
        self,
        given: Mapping[str, Any],
        target: Hashable | None = None,
        parts: Mapping[str, np.ndarray] | None = None,
    ) -> None:
        self._tables = tables = Tables(given, parts or {})
        self.frames, self.sizes = tables.samples, list(tables.sizes.values())
        if target is not None and not (isinstance(target, Hashable) and target in tables.columns):
            raise unknown("column", target, tables.columns)
        alpha = _FALSE_ALARMS / max(2 * len(tables.columns) * (len(given) - 1), 1)
        aim = tables.columns.get(target) if target is not None else None

        def studied(name: Hashable, reading: Reading) -> copies.Studied:
            whole = tables.columns[name]
            uncut = {
                table: replace(source, column=whole[table], part=tables.parts.get(table))
                for table, source in reading.sources.items()
            }
            column = study(name, list(given), reading, whole is aim, alpha)
            return column, [uncut.get(table) for table in given]

        def one_pass(names: list[Hashable]) -> list[copies.Studied]:
            return [studied(*pair) for pair in read(tables, names).items()]

        self.studied = [one for some in self.each(one_pass, tables.passes) for one in some]
        columns = [column for column, _ in self.studied]
        notes = [*self._find_leaks(), *self._notes(columns)]
        found = [self._table(at, name) for at, name in enumerate(given)]
        self.profile = Profile(tuple(found), tuple(columns), notes=tuple(notes))

    def each(self, work: Callable[[A], B], columns: Sequence[A]) -> list[B]:
        """Work on columns, several at a time where they are long."""
        threads = min(os.cpu_count() or 1, 8, max(len(columns) // _COLUMNS_PER_THREAD, 1))
        steps = chunks(len(columns), 1, "Reading columns")
        if threads == 1 or sum(self.sizes) < _ROWS_FOR_THREADS:
            return [work(columns[step.start]) for step in steps]
        pool = ThreadPoolExecutor(threads)
        try:
            futures = [pool.submit(work, column) for column in columns]
            return [futures[step.start].result() for step in steps]
        finally:
            pool.shutdown(cancel_futures=True)

    def _find_leaks(self) -> list[str]:
        """Leaks are judged in the first table that has the target, so test rows choose nothing."""
        aimed = [(column, sources) for column, sources in self.studied if column.role]
        if not aimed:
            return []
        ((aim, sources),) = aimed
        at, labels = next((at, source) for at, source in enumerate(sources) if source)
        if aim.form == "image":
            return ["Leaks were not looked for: the target holds images."]
        target = leaks.Target(list(self.frames)[at], labels, aim.role == "class")
        if not target.is_judgeable:
            return ["Leaks were not looked for: the target has too few labels, or one value."]
        for step in chunks(len(self.studied), 1, "Looking for leaks"):
            column, sources = self.studied[step.start]
            if column is not aim and (source := sources[at]) and (leak := target.leak(source)):
                column.findings.insert(0, leak)
        sampled = self.sizes[at] > leaks.SAMPLE
        return [f"Leaks are judged on a sample of {counted(len(target.rows), 'row')}."] * sampled

    def _table(self, at: int, name: str) -> Table:
        rows, first = self.sizes[at], next(iter(self.frames))
        repeats = copies.duplicates(self._tables, self.studied, at)
        shared, by_chance = copies.shared(self._tables, self.studied, at) if at else (0, False)
        found = [
            Finding(kind, name, n / rows, f"{counted(n, 'row')} ({percent(n / rows)}) {message}")
            for kind, n, message in [
                ("shared", 0 if by_chance else shared, f"also in {first}"),
                ("duplicates", repeats, "equal to an earlier row"),
            ]
            if n
        ]
        return Table(name, rows, self.frames[name].shape[1], repeats, shared, found)

    def _notes(self, columns: list[Column]) -> list[str]:
        kinds, most = {column.kind for column in columns}, max(self.sizes)
        notes = {
            "An image column's sizes, brightness and broken files come from a sample of "
            f"{pictures.SAMPLE}.": "image" in kinds and most > pictures.SAMPLE,
            "Shared images were looked for by path, not by content.": "image" in kinds
            and len(self.sizes) > 1
            and (self.sizes[0] + max(self.sizes[1:]) > copies.MOST_FILES or not self._tables.exact),
            f"Common words come from a sample of {texts.SAMPLE:,} texts.": "text" in kinds
            and most > texts.SAMPLE,
            "Times with a zone are shown in UTC.": any(
                column.kind == "date" and "," in column.dtype for column in columns
            ),
            "Durations are in seconds.": any(column.form == "duration" for column in columns),
            "Where a column has over 4,096 values, quantiles and bars are right to 0.1% of the "
            "rows, and distinct counts, but for ids and categories, to 3%.": any(
                column.is_estimated for column in columns
            ),
        }
        empty = [name for name, rows in zip(self.frames, self.sizes, strict=True) if not rows]
        return [f"{name} has no rows." for name in empty] + [n for n, due in notes.items() if due]
