"""`dc.parse_log`: a log as a table, with no settings."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from datacollect.acquisition.extract.logs.cells import extracted, spread
from datacollect.acquisition.extract.logs.kinds import typed
from datacollect.acquisition.extract.logs.layout import DETAIL, LINE, TEMPLATE, Layout
from datacollect.acquisition.extract.logs.records import Batch, Structure
from datacollect.acquisition.extract.logs.source import pieces
from datacollect.core.progress import chunks

# Before pandas 3, the default for text is a Python object for each cell.
_TEXT = pd.StringDtype("pyarrow") if pd.Series([""]).dtype == object else pd.Series([""]).dtype


@dataclass(frozen=True, eq=False)
class Located:
    data: pd.DataFrame
    lines: list[str]  # those of the first records
    spans: pd.DataFrame  # row, column, line, and start and stop in characters of that line


def parse_log(lines: Any, *, encoding: str = "utf-8") -> pd.DataFrame:
    r"""A row for each record of a log: `line`, `template` and the fields, typed.

    `lines` is a path, an open file, a text or its lines. Records may take several lines. A stack
    trace goes in `detail`, and so does a line of noise, which has no template.

    >>> parse_log("INFO sent 12 bytes\nWARN sent 0 bytes")
       line           template level  sent
    0     1  sent <sent> bytes  INFO    12
    1     2  sent <sent> bytes  WARN     0
    """
    return _frame(*_studied(lines, encoding))


def located(lines: Any, rows: int = 200, *, encoding: str = "utf-8") -> Located:
    """The table, and where each value of its first `rows` rows came from."""
    batches, layout = _studied(lines, encoding)
    data = _frame(batches, layout)
    shown: list[str] = []
    found, done = [], 0
    for batch in batches:
        if done >= rows:
            break
        records = extracted(batch, layout)
        texts = batch.piece.text.split(b"\n")[:-1]
        starts = np.array([0, *accumulate(len(text) + 1 for text in texts)])
        shown[batch.before :] = [text.decode() for text in texts]
        for column, cells in records.columns.items():
            for row, (start, stop) in zip(
                cells.rows[cells.rows < rows - done], cells.spans, strict=False
            ):
                first, last = np.searchsorted(starts, [start, stop], "right") - 1
                for line in range(first, last + 1):
                    ends = (max(start - starts[line], 0), stop - starts[line])
                    places = [len(texts[line][:end].decode()) for end in ends]
                    found.append((done + row, column, batch.before + line + 1, *places))
        done += len(records.lines)
    frame = pd.DataFrame(found, columns=["row", "column", "line", "start", "stop"])
    end = data[LINE].iloc[rows] - 1 if rows < len(data) else None
    return Located(data, shown[:end], frame.sort_values(["line", "start"], ignore_index=True))


def ordered(layout: Layout, present: Any) -> list[str]:
    """The fields that have values: the header's, those of the commonest templates, the detail."""
    return [name for name in (*layout.columns[1:], DETAIL) if name in present]


def _studied(lines: Any, encoding: str) -> tuple[list[Batch], Layout]:
    texts = list(pieces(lines, encoding)) or [b"\n"]
    structure = Structure(texts[0])
    batches = list(structure.batches(texts[n.start] for n in chunks(len(texts), 1, "Reading")))
    return batches, Layout(structure, batches)


def _frame(batches: list[Batch], layout: Layout) -> pd.DataFrame:
    lines, templates, size = [], [], 0
    parts: dict[str, list[tuple[pa.Array, np.ndarray]]] = defaultdict(list)
    for step in chunks(len(batches), 1, "Extracting fields"):
        records = extracted(batches[step.start], layout)
        for name, cells in records.columns.items():
            parts[name].append((cells.values, cells.rows + size))
        lines.append(records.lines)
        templates.append(records.templates)
        size += len(records.lines)
    columns = {LINE: np.concatenate(lines), TEMPLATE: pa.concat_arrays(templates).to_pandas().array}
    for name in ordered(layout, parts):
        values, rows = zip(*parts.pop(name), strict=True)
        known = pa.concat_arrays(values)
        known = known if name == DETAIL else typed(known)
        columns[name] = _as_pandas(known, np.concatenate(rows), size)
    return pd.DataFrame(columns, copy=False)


def _as_pandas(values: pa.Array, rows: np.ndarray, size: int) -> Any:
    if pa.types.is_integer(values.type):
        if values.null_count:
            values, rows = values.drop_null(), rows[np.asarray(values.is_valid())]
        numbers, blank = np.zeros(size, np.int64), np.ones(size, bool)
        numbers[rows], blank[rows] = values.to_numpy(), False
        return numbers if len(rows) == size else pd.arrays.IntegerArray(numbers, blank)
    cells = spread(values, rows, size)
    if not pa.types.is_large_string(cells.type):
        return cells.to_pandas().array.copy()  # what Arrow lends cannot be edited
    return _TEXT.__from_arrow__(cells)
