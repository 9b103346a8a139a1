"""Find the table in a grid: its header, and the titles, notes and totals around it."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from datacollect.core.errors import InputError
from datacollect.core.packed import Packed
from datacollect.core.reading.dates import looks_like_date
from datacollect.core.reading.grid import Grid
from datacollect.core.reading.numbers import Numbers, looks_like_number
from datacollect.core.reading.values import as_text, is_missing

Header = int | Literal["auto"] | None
HEAD_ROWS = 60
_BELOW = 25  # rows that show what a column holds
_MOST_NOTES = 30
_NOTE = re.compile(
    r"(?i)(sources?|notes?|footnotes?|fuente|quelle)\s*:|[#*©†]+\s|\(?\d+ rows?\b|```$"
    r"|(generated|exported|printed|downloaded) (on|by|at|from)\b|end of (report|file|data)"
)
_TOTAL = re.compile(r"(?i)(grand )?totals?\b|(sum|summe|(ins)?gesamt)\W*$")
_SUBTOTAL = r"(?i)\b(sub-?)?totals?\b|summe\b"
_STATISTIC = re.compile(r"(?i)(average|mean|median|count|min(imum)?|max(imum)?)\W*")
_UNIT = re.compile(r"[(\[]\D.*[)\]]|[^\d<>][^\d ]{0,4}[23]?")
_YEAR = re.compile(r"(19|20)\d\d")


@dataclass(frozen=True)
class Body:
    names: list[str]  # as written: they may be blank or repeated
    columns: list[pa.Array]
    lines: np.ndarray  # of each row, from 1
    headed: bool


def body_of(grid: Grid, header: Header, footer: bool = True) -> Body:
    """The rows and columns that hold data. `header` is a line, from 1."""
    filled = np.array([cells.starts < cells.ends for cells in map(Packed, grid.columns)], ndmin=2)
    counts = filled.sum(axis=0, dtype=np.int32)
    places = np.flatnonzero(counts > 0)
    if not len(places):
        raise InputError("It is empty. Choose a file that holds a table.")
    if isinstance(header, int):
        if header - 1 not in places:
            raise InputError(f"Line {header} is empty. Pass the header's line, counting from 1.")
        start, headed = int(np.searchsorted(places, header - 1)), True
        head = grid.rows(places[: start + _BELOW])
    else:
        head = grid.rows(places[: HEAD_ROWS + _BELOW])
        start = _start(head, places, grid.widths)
        headed = header == "auto" and _is_header(head[start], head[start + 1 :][:_BELOW])
    top, rows = places[start], places[start + headed :]
    names = head[start] if headed else [""] * len(grid.columns)
    if footer:
        rows = _without_footer(grid, rows, counts, top)
    if headed:
        if header == "auto" and start and places[start - 1] == top - 1:
            names = _under(head[start - 1], names)
        names = _fitted(names, grid, top, rows, filled)
        if footer and _gives_units(head[start + 1 :]):
            units, rows = head[start + 1], rows[1:]
            names = [
                name if is_missing(unit) else f"{name} ({unit.strip('()[]')})"
                for name, unit in zip(names, units, strict=True)
            ]
    kept = [i for i, name in enumerate(names) if name or filled[i, rows].any()]
    unbroken = len(rows) and rows[-1] - rows[0] == len(rows) - 1
    columns = [grid.columns[i] for i in kept]
    columns = [c.slice(rows[0], len(rows)) if unbroken else c.take(rows) for c in columns]
    return Body([names[i] for i in kept], columns, rows + 1, headed)


def _under(groups: list[str], names: list[str]) -> list[str]:
    """Where most names repeat under merged cells, each goes after that of its group.

    >>> _under(["region", "2023", "", "2024", ""], ["", "sales", "cost", "sales", "cost"])
    ['region', '2023 sales', '2023 cost', '2024 sales', '2024 cost']
    """
    if len(set(names)) == len(names):
        return names
    spread: list[str] = []
    for group in groups:
        spread.append(group or "".join(spread[-1:]))
    joined = [
        f"{group} {name}".strip() if names.count(name) > 1 and name else name or own
        for own, group, name in zip(groups, spread, names, strict=True)
    ]
    repeated, still = (sum(row.count(n) > 1 for n in row if n) for row in (names, joined))
    return joined if 2 * repeated > len(names) and not still else names


def _shape(cell: str) -> str:
    if is_missing(cell):
        return ""
    return "date" if looks_like_date(cell) else "number" if looks_like_number(cell) else "text"


def _holds(rows: list[list[str]], place: int) -> str:
    """The shape of most cells of a column."""
    shapes = [shape for row in rows[:8] if (shape := _shape(row[place]))]
    return max(sorted(set(shapes)), key=shapes.count, default="")


def _names_values(row: list[str], below: list[list[str]]) -> bool:
    """Whether the row has a word above numbers or dates, or a date above numbers."""
    unlike = [("text", "number"), ("text", "date"), ("date", "number")]
    return any((_shape(cell), _holds(below, i)) in unlike for i, cell in enumerate(row))


def _start(head: list[list[str]], places: np.ndarray, widths: np.ndarray) -> int:
    """The first row that is no title: one about as full as the rows of the table."""
    counts = [sum(map(bool, row)) for row in head]
    usual = float(np.percentile(counts, 75, method="higher"))
    fields = np.median(widths[places[: len(head)]])
    for start, row in enumerate(head[: min(HEAD_ROWS, len(head) - 1)]):
        following, below = head[start + 1], head[start + 2 :]
        words = all(_shape(cell) != "number" or _YEAR.fullmatch(cell) for cell in following)
        fuller = counts[start + 1] > counts[start]
        apart = places[start + 1] > places[start] + 1 and counts[start + 1] >= counts[start]
        remark = row[0].startswith("# ") and not fuller and following[0].startswith("#")
        if (widths[places[start]] < fields - 1 and counts[start] <= usual / 2) or remark:
            continue
        if counts[start] == 1 < usual and (row[0] or usual > 2) and (row[0] or words):
            continue
        if (counts[start] < usual / 2 and words) or max(counts[start : start + 2]) <= usual / 2:
            continue
        if counts[start] < usual and row[0].endswith(":"):
            continue
        if (fuller or apart) and words and _names_values(following, below):
            continue
        return start
    return 0 if counts[0] >= counts[-1] or len(head) > HEAD_ROWS else len(head) - 1


def _is_header(row: list[str], below: list[list[str]]) -> bool:
    """A row is data if it has numbers or dates just where the rows below have them."""
    values = {i: cell for i, cell in enumerate(row) if _shape(cell) in ("number", "date")}
    if not values or _names_values(row, below):
        return True
    if not any(_holds(below, i) == _shape(cell) for i, cell in values.items()):
        return bool(below)
    cells = list(values.values())
    if all(map(_YEAR.fullmatch, cells)):
        under = below[: 8 if len(cells) > 1 else 1]
        years = [bool(_YEAR.fullmatch(other[i])) for other in under for i in values]
        return sum(years) <= len(years) / 4
    counted = all(map(str.isdecimal, cells)) and all(
        int(b) - int(a) == 1 for a, b in pairwise(cells)
    )
    return counted and ((cells[0] == "0" and (len(cells) > 1 or not row[0])) or len(cells) > 3)


def _gives_units(rows: list[list[str]]) -> bool:
    """Whether the first row only has a few letters or signs, each above a column of numbers."""
    said = [(i, cell) for row in rows[:1] for i, cell in enumerate(row) if not is_missing(cell)]
    return bool(said) and all(
        _UNIT.fullmatch(cell) and _holds(rows[1:], i) == "number" for i, cell in said
    )


def _without_footer(grid: Grid, rows: np.ndarray, counts: np.ndarray, top: int) -> np.ndarray:
    """Drop notes and totals from the end. A row that may be data stays."""
    width = int(counts[top])
    tail = rows[1:][-_MOST_NOTES:]
    cells, above = grid.rows(tail), grid.rows(rows[: min(8, max(len(rows) // 2, 1))])
    end = len(tail)
    for at in reversed(range(len(tail))):
        line, before = tail[at], rows[len(rows) - len(tail) + at - 1]
        place, first = next((i, cell) for i, cell in enumerate(cells[at]) if cell)
        short = grid.widths[line] < grid.widths[top]
        if _TOTAL.match(first):
            earlier = rows[rows < line]
            if first.lower().strip(":") == "total" and counts[line] == 1 < counts[earlier].min():
                return earlier
            if _adds_up(grid, earlier, cells[at]):
                return earlier
            if _adds_up(grid, items := _without_subtotals(grid, earlier), cells[at]):
                return items
        if _STATISTIC.fullmatch(first) and any(_TOTAL.match(row[place]) for row in cells[:at]):
            continue
        if width == 1 or not (counts[line] == 1 or counts[line] <= width / 2 or short):
            break
        gap = line > before + 1 and before - top < 1.5 * len(rows)
        # Where rows have only a text, as unlabeled ones do, a sentence is data.
        prose = np.median([row[place].count(" ") for row in above]) >= 2
        unusual = counts[rows[rows < line]].min() > counts[line]
        if _shape(first) == "text" and _holds(above, place) in ("number", "date"):
            note = gap or short or (counts[line] == 1 and " " in first)
        else:
            sentence = counts[line] == 1 and first.count(" ") >= (1 if gap and short else 4)
            note = sentence and (gap or short) and not prose
        if counts[line] <= 2 and (note or (_NOTE.match(first) and (gap or unusual))):
            end = at
    return rows[: len(rows) - len(tail) + end]


def _without_subtotals(grid: Grid, rows: np.ndarray) -> np.ndarray:
    labels = (pc.match_substring_regex(column.take(rows), _SUBTOTAL) for column in grid.columns[:3])
    return rows[~np.any([label.to_numpy(False) for label in labels], axis=0)]


def _adds_up(grid: Grid, rows: np.ndarray, cells: list[str]) -> bool:
    """Whether a row is the sum of those above in some column."""
    for place, cell in enumerate(cells):
        if len(rows) > 1 and looks_like_number(cell):
            texts = grid.columns[place].take(rows).to_pylist()
            column = Numbers(as_text(pa.array([*filter(looks_like_number, texts), cell])))
            for mark in column.marks:
                if (values := column.read(mark)) is not None:
                    *parts, total = values.to_pylist()
                    if total and abs(sum(parts) - total) <= abs(total) / 500:
                        return True
    return False


def _fitted(
    names: list[str], grid: Grid, top: int, rows: np.ndarray, filled: np.ndarray
) -> list[str]:
    """The names, if no row has values beyond them."""
    width = grid.widths[top]
    beyond = rows[filled[width:, rows].any(axis=0)]
    if not len(beyond):
        return names
    if (grid.widths[rows] == width + 1).all():
        first = grid.columns[0].take(rows)
        if first.to_pylist() == [str(n + 1) for n in range(len(rows))]:
            return ["", *names[:-1]]  # R writes no name for its row numbers
    raise InputError(
        f"Line {beyond[0] + 1} has {grid.widths[beyond[0]]} cells, but the header on line "
        f"{top + 1} has {width}. Put double quotes around cells that contain "
        f"{grid.separator!r}, or name every column."
    )
