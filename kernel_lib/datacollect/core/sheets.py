"""CSV and JSON Lines files in which every cell stays the text that it was."""

import csv
import json
import os
import re
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.errors import InputError, unknown
from datacollect.core.images import is_image
from datacollect.core.reading.grid import Grid
from datacollect.core.reading.layout import HEAD_ROWS, Body, body_of
from datacollect.core.reading.read_table import JSON, naming, parts_of, suffix_of
from datacollect.core.reading.records import json_records
from datacollect.core.reading.text import text_of
from datacollect.core.reading.values import as_text
from datacollect.core.writing import write_whole

_FORMULA = r"'*[=+\-@\t\r]"  # text that starts so gets an apostrophe, as spreadsheets expect


def write_sheet(frame: pd.DataFrame, path: str | os.PathLike[str], overwrite: bool) -> None:
    """Write the whole file or leave what was there."""
    path = Path(path).expanduser()
    render = {".csv": _as_csv, ".jsonl": _as_jsonl}.get(path.suffix.lower())
    if render is None:
        raise unknown("file type", path.suffix, [".csv", ".jsonl"])
    if path.exists() and not overwrite:
        raise InputError(f"{str(path)!r} exists. Choose another name, or pass overwrite=True.")
    write_whole(path, render(frame))


def _jsonable(value: Any) -> Any:
    if is_image(value) or isinstance(value, np.ndarray | np.generic):
        return np.asarray(value).tolist()
    return sorted(value, key=str) if isinstance(value, set | frozenset) else str(value)


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=_jsonable)


def _as_jsonl(frame: pd.DataFrame) -> bytes:
    cells = frame.astype(object).where(frame.notna(), None).rename(columns=str)
    return "".join(_json(row) + "\n" for row in cells.to_dict("records")).encode(errors="replace")


def _as_csv(frame: pd.DataFrame) -> bytes:
    def inert(column: pd.Series) -> pd.Series:
        if column.dtype.kind in "biufmM":
            return column
        nested = (list, tuple, set, dict, np.ndarray)
        texts = column.astype(object).map(
            lambda cell: _json(cell) if isinstance(cell, nested) else str(cell), na_action="ignore"
        )
        return texts.astype("string").str.replace(f"^({_FORMULA})", r"'\1", regex=True)

    cells = pd.DataFrame({place: inert(frame.iloc[:, place]) for place in range(frame.shape[1])})
    header = inert(frame.columns.to_series().astype(str)).tolist()
    # Quoting all text keeps it whole under other separators; the mark tells Excel it is UTF-8.
    text = cells.to_csv(index=False, header=header, quoting=csv.QUOTE_NONNUMERIC)
    return text.encode("utf-8-sig", errors="replace")


def read_sheet(path: str | os.PathLike[str], *columns: Hashable) -> pd.DataFrame:
    """A file with one of `columns`, indexed by line. Cells of a CSV file or a sheet stay text."""
    wanted = set(map(fold_name, columns))
    path = Path(path).expanduser()
    if suffix_of(path.name) in JSON:
        with naming(path):
            rows = json_records(text_of(path))
        return pd.DataFrame(list(rows.values()), index=list(rows), dtype=object)
    with parts_of(path) as parts:
        for content in (read() for read in parts.values()):
            if isinstance(content, Grid):
                if line := _header_line(content, wanted):
                    return _as_written(body_of(content, line, footer=False))
            elif wanted.intersection(map(fold_name, content.columns)):
                return content.set_axis(content.index + 1)
        raise InputError(
            f"It has no header with {' or '.join(map(repr, columns))} beside the columns that "
            "identify rows. Add one, or give its column that name."
        )


def _header_line(grid: Grid, wanted: set[str]) -> int | None:
    """The first line that names a `wanted` column beside something else."""
    for line, cells in enumerate(grid.rows(np.arange(min(len(grid.widths), HEAD_ROWS))), 1):
        names = [fold_name(_revived(cell)) for cell in cells if cell]
        if len(names) > 1 and wanted.intersection(names):
            return line
    return None


def _as_written(body: Body) -> pd.DataFrame:
    cells = [[_revived(cell or "") for cell in as_text(c).to_pylist()] for c in body.columns]
    frame = pd.DataFrame(dict(enumerate(cells)), index=body.lines, dtype=object)
    return frame.set_axis([_revived(name) for name in body.names], axis=1)


def _revived(cell: str) -> str:
    return cell[1:] if re.match(f"'{_FORMULA}", cell) else cell


def fold_name(name: object) -> str:
    """A name without the case and spacing that people vary."""
    return " ".join(str(name).replace("_", " ").casefold().split())
