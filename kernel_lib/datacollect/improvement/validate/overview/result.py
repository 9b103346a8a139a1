"""The result of `dc.profile`. It holds figures and a few example values, but no rows."""

from dataclasses import dataclass
from functools import cached_property
from math import nan
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.errors import counted
from datacollect.core.results import Result
from datacollect.core.writing import write_whole
from datacollect.improvement.validate.overview import cards, page
from datacollect.improvement.validate.overview.columns import Column
from datacollect.improvement.validate.overview.findings import Finding
from datacollect.improvement.validate.overview.summaries import LEVELS

_COUNTS = ["missing", "distinct", "zeros", "infinite", "disguised"]
_FIELDS = ["kind", *_COUNTS, "mean", "std", *LEVELS, "top", "top_share"]
_FIELDS += ["length", "earliest", "latest", "skew"]


@dataclass(frozen=True)
class Table:
    name: str
    rows: int
    columns: int
    duplicate_rows: int
    shared_rows: int
    findings: list[Finding]


@dataclass(frozen=True, eq=False, repr=False)
class Profile(Result):
    """Statistics and findings for each column. docs/overview.md lists the fields."""

    _tables: tuple[Table, ...]
    _columns: tuple[Column, ...]

    @cached_property
    def columns(self) -> pd.DataFrame:
        """A row per column: its figures in the first table, its largest skew, and its findings."""
        return self._figures(0).assign(
            skew=np.array([column.skew for column in self._columns], dtype=float),
            findings=[", ".join(dict.fromkeys(f.kind for f in c.findings)) for c in self._columns],
        )

    @cached_property
    def by_table(self) -> dict[str, pd.DataFrame]:
        """The figures of each table, with `skew` from the first."""
        return {table.name: self._figures(at) for at, table in enumerate(self._tables)}

    @cached_property
    def tables(self) -> pd.DataFrame:
        """A row per table. `shared_rows` are those that the first table has too."""
        frame = pd.DataFrame([vars(table) for table in self._tables])
        return frame.drop(columns="findings").set_index("name").rename_axis("table")

    @cached_property
    def findings(self) -> pd.DataFrame:
        """What needs attention, the most pressing first. `column` is None for whole rows."""
        found = [(None, finding) for table in self._tables for finding in table.findings]
        every = [*found, *((c.name, finding) for c in self._columns for finding in c.findings)]
        every.sort(key=lambda pair: -pair[1].score)
        rows = [(name, finding.table, finding.kind, finding.message) for name, finding in every]
        return pd.DataFrame(rows, columns=["column", "table", "kind", "message"], dtype=object)

    @property
    def duplicate_rows(self) -> int:
        """How many rows of the first table repeat an earlier one."""
        return self._tables[0].duplicate_rows

    @property
    def shared_rows(self) -> int:
        """How many rows of the later tables are also in the first."""
        return sum(table.shared_rows for table in self._tables)

    def to_dict(self) -> dict[str, Any]:
        """What the view draws, ready for JSON: each column's chart, figures and findings."""
        return {
            "headline": self._headline(),
            "tables": [
                {"name": table.name, "rows": table.rows, "findings": cards.marks(table.findings)}
                for table in self._tables
            ],
            "cards": [cards.card(at, column) for at, column in enumerate(self._columns)],
            "notes": list(self.notes),
        }

    def to_html(self, path: str | PathLike[str] | None = None) -> str:
        """The overview as one page that needs no network, also written to `path` if given."""
        html = page.document(self.to_dict())
        if path is not None:
            write_whole(path, html)
        return html

    def _headline(self) -> str:
        rows = sum(table.rows for table in self._tables)
        flagged = sum(bool(column.findings) for column in self._columns)
        size = f"{counted(rows, 'row')}, {counted(len(self._columns), 'column')}"
        return f"{size}, {flagged:,} with findings" if flagged else size

    def _table(self) -> pd.DataFrame:
        return self.columns[["kind", "missing", "distinct", "mean", "findings"]]

    def _repr_html_(self) -> str:
        return page.drawing(self.to_dict())

    def _figures(self, table: int) -> pd.DataFrame:
        names = pd.Index([column.name for column in self._columns], tupleize_cols=False)
        rows = [_row(column, table) for column in self._columns]
        frame = pd.DataFrame(rows, names.rename("column"), _FIELDS)
        return frame.assign(top=np.array([row.get("top") for row in rows], dtype=object))


def _row(column: Column, table: int) -> dict[str, Any]:
    row: dict[str, Any] = {"kind": column.kind, "skew": column.skews[table]}
    if (summary := column.summaries[table]) is None:
        return row
    row |= {name: getattr(summary, name) for name in _COUNTS}
    if column.form in ("number", "duration"):
        quantiles = {name: float(value) for name, value in summary.quantiles.items()}
        row |= {"mean": summary.mean, "std": summary.std, **quantiles}
    elif column.form == "date" and summary.quantiles:
        ends = (np.datetime64(summary.quantiles[end], "us") for end in ("min", "max"))
        row["earliest"], row["latest"] = ends
    if column.kind == "category" and summary.commonest:
        row["top"], count = next(iter(summary.commonest.items()))
        row["top_share"] = count / (summary.rows - summary.missing)
    row["length"] = summary.mean if column.form == "word" else nan
    return row
