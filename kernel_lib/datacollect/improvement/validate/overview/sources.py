"""How a column is read: as numbers, dates or words, alike in every table, and as pandas code."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from datacollect.core.blanks import disguised
from datacollect.core.frames import is_blank
from datacollect.core.images import is_image
from datacollect.core.kinds import Kind, kind_of
from datacollect.core.lots import shuffled

# What cells hold, or what they are read as. Nothing is read as "other" or "nothing".
Form = Literal["number", "duration", "date", "flag", "word", "image", "other", "nothing"]

_SAMPLE = 2000
_CELLS_PER_WORD = 12  # enough to show that a few words repeat
_BY_DTYPE: dict[str, Form] = {"m": "duration", "M": "date", "b": "flag", "c": "other"}
_BY_DTYPE |= dict.fromkeys("iuf", "number")
_BY_CELLS: dict[str, Form] = {"string": "word", "boolean": "flag"}
_BY_CELLS |= dict.fromkeys(["integer", "floating", "mixed-integer-float", "decimal"], "number")
_BY_CELLS |= dict.fromkeys(["date", "datetime"], "date")
_BLANKS = {"number": float, "duration": float, "date": "M8[us]"}


@dataclass(frozen=True, eq=False)
class Source:
    """One table's column: all of `column`, or its cells at the positions in `part`."""

    column: pd.Series
    stored: Form
    form: Form
    part: np.ndarray | None = None

    def cells(self, rows: np.ndarray | None = None) -> pd.Series:
        """As they are stored."""
        if self.part is not None:
            rows = self.part if rows is None else self.part[rows]
        return self.column if rows is None else self.column.iloc[rows]

    def read(self, rows: np.ndarray | None = None) -> pd.Series:
        cells = self.cells(rows)
        if self.stored == "nothing":
            return pd.Series(None, cells.index, _BLANKS.get(self.form, object))
        return self._conversion()[0](cells)

    def code(self, column: str) -> str:
        """An expression for what `read` returns, given one for the column."""
        return self._conversion()[1].format(column)

    def _conversion(self) -> tuple[Callable[[pd.Series], pd.Series], str]:
        dtype, form = self.column.dtype, self.form
        if form == "number" and dtype.kind not in "iuf":
            return (
                lambda cells: pd.to_numeric(cells.astype(object), errors="coerce"),
                'pd.to_numeric({}.astype(object), errors="coerce")',
            )
        if form == "number" and dtype == np.float16:
            return lambda cells: cells.astype(float), "{}.astype(float)"
        if form == "duration":
            return lambda cells: cells.dt.total_seconds(), "{}.dt.total_seconds()"
        if form == "date" and isinstance(dtype, pd.DatetimeTZDtype):
            return lambda cells: cells.dt.tz_convert(None), "{}.dt.tz_convert(None)"
        if form == "date" and not (isinstance(dtype, np.dtype) and dtype.kind == "M"):
            return (
                lambda cells: pd.to_datetime(
                    cells.astype(object), errors="coerce", utc=True, format="ISO8601"
                ).dt.tz_convert(None),
                'pd.to_datetime({}.astype(object), errors="coerce", utc=True, format="ISO8601")'
                ".dt.tz_convert(None)",
            )
        if form == "word" and self.stored != "word":
            return (
                lambda cells: cells.astype(object).map(str, na_action="ignore").astype(object),
                '{}.astype(object).map(str, na_action="ignore").astype(object)',
            )
        return lambda cells: cells, "{}"


def sources_of(columns: Sequence[pd.Series]) -> tuple[Kind, list[Source]]:
    """A column's kind, and how to read it in each table that has it. The first table leads."""
    samples = [sample(cells) for cells in columns]
    stored = list(map(_stored, columns, samples))
    filled = [at for at, held in enumerate(stored) if held != "nothing"]
    kind, form = _judge(samples[filled[0]], stored[filled[0]]) if filled else ("category", "word")
    readable = {form, "word", "other"} if form in ("number", "date", "image") else {form}
    if form != "word" and any(stored[at] not in readable for at in filled[1:]):
        kind, form = "category", "word"
    return kind, [Source(cells, held, form) for cells, held in zip(columns, stored, strict=True)]


def source_as(cells: pd.Series, form: Form) -> Source:
    """A chunk of a column whose form is settled."""
    return Source(cells, _stored(cells, sample(cells)), form)


def sample(cells: pd.Series, size: int = _SAMPLE) -> pd.Series:
    """Up to `size` cells that are not missing, drawn at random."""
    some = cells.iloc[shuffled(len(cells), size)].dropna()
    if len(some) < size / 2 < len(cells):
        known = cells.dropna()
        return known.iloc[shuffled(len(known), size)]
    return some


def _stored(cells: pd.Series, some: pd.Series) -> Form:
    if some.empty:
        return "nothing"
    if cells.dtype.kind in _BY_DTYPE:
        return _BY_DTYPE[cells.dtype.kind]
    if is_image(some.iloc[0]):
        return "image"
    if isinstance(cells.dtype, pd.CategoricalDtype):
        cells = cells.dtype.categories
    return _BY_CELLS.get(pd.api.types.infer_dtype(cells), "other")


def _judge(some: pd.Series, stored: Form) -> tuple[Kind, Form]:
    if stored == "duration":
        return "number", stored
    if stored == "date":
        return "date", stored
    if stored in ("word", "other"):
        codes, distinct = pd.factorize(some if stored == "word" else some.astype(object).map(str))
        words = pd.Series(distinct.to_numpy(object), dtype=object, name=some.name)
        codes = codes[~(is_blank(words) | words.isin(disguised(words)).to_numpy())[codes]]
        some = words.iloc[codes[: _CELLS_PER_WORD * len(words)]]
    kind = kind_of(some)
    if stored in ("number", "flag", "image"):
        return kind, stored
    if kind in ("number", "date", "image"):
        return kind, kind
    return kind, "word"
