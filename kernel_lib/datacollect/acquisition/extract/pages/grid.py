"""A <table> as rows of cells, a merged cell standing in each place that it covers."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, overload

import numpy as np
from selectolax.lexbor import LexborNode

from datacollect.acquisition.extract.pages.cells import Cells, Row
from datacollect.core.errors import InputError

_MOST_COLSPAN = 1000  # as in the HTML Standard
_MOST_PLACES = 1_000_000  # beyond ten for each cell that is written
_MERGED = '[colspan]:not([colspan="1"]), [rowspan]:not([rowspan="1"])'
_SECTIONS = ("thead", "tbody", "tfoot")


@dataclass(frozen=True)
class Found:
    """A table that holds data."""

    kind: str
    names: list[str]
    columns: list[list[str]]
    row: Callable[[int], Row]  # the cells that a row's texts came from
    caption: str = ""
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, kind: str, names: list[str], rows: list[Row]) -> "Found":
        columns = [[cell.text for cell in column] for column in zip(*rows, strict=True)]
        return cls(kind, names, columns, rows.__getitem__)


@dataclass(eq=False, slots=True)
class Rows:
    """Rows of one width. A banner is one cell across the table: a title, a heading or a note."""

    cells: Cells
    numbers: np.ndarray  # of the cell in each row and column
    banners: np.ndarray

    def __len__(self) -> int:
        return len(self.numbers)

    def __iter__(self) -> Iterator[Row]:
        return map(self.__getitem__, range(len(self)))

    @overload
    def __getitem__(self, at: int) -> Row: ...
    @overload
    def __getitem__(self, at: slice | list[int] | np.ndarray) -> "Rows": ...
    def __getitem__(self, at: int | slice | list[int] | np.ndarray) -> "Row | Rows":
        if isinstance(at, int):
            return [self.cells[number] for number in self.numbers[at].tolist()]
        return Rows(self.cells, self.numbers[at], self.banners[at])


class Sections(NamedTuple):
    """The places in `rows` of those that are not empty."""

    rows: Rows
    head: list[int]
    body: list[int]
    foot: list[int]


def sections_of(table: LexborNode) -> Sections:
    """Columns in which no cell begins are left out."""
    rows, groups = list[LexborNode](), []
    for group in table.iter():
        if group.tag in _SECTIONS:
            rows += (own := [row for row in group.iter() if row.tag == "tr"])
            groups.append((group.tag, range(len(rows) - len(own), len(rows))))
    cells = Cells(table, rows)
    merged = {cell.parent.mem_id for cell in table.css(_MERGED) if cell.parent}
    numbers = _laid(cells, [group for _, group in groups], [row.mem_id in merged for row in rows])
    said, first = cells.said[numbers], numbers == numbers[:, :1]
    banners = first[:, 1:2].any(axis=1) & (first | ~said).all(axis=1)
    filled, sections = said.any(axis=1).tolist(), {tag: list[int]() for tag in _SECTIONS}
    for tag, places in groups:
        late = tag == "thead" and sections["tbody"]
        sections["tbody" if late else tag or ""] += [at for at in places if filled[at]]
    return Sections(Rows(cells, numbers, banners), *sections.values())


def _laid(cells: Cells, groups: list[range], merged: list[bool]) -> np.ndarray:
    """Cells lie side by side, until a merged one moves those beside and below it."""
    places = np.arange(len(cells.row_of)) - np.take(cells.starts, cells.row_of)
    widest = (_MOST_PLACES + 10 * len(places)) // max(len(merged), 1)
    moved: dict[int, dict[int, int]] = defaultdict(dict)
    for at, end in ((at, g.stop) for g in groups for at in g if merged[at] or at in moved):
        place, row = 0, moved[at]
        for number, element in cells.in_row(at):
            while place in row:
                place += 1
            across = down = 1
            if given := element.attributes:
                across = min(_count(given.get("colspan")) or 1, _MOST_COLSPAN)
                down = _count(given.get("rowspan")) or end  # 0 means to the group's end
            if number + 1 == cells.starts[at + 1]:  # colspan=999 is a way to say "the rest"
                across = max(min(across, widest - place), 1)
            _require_narrow(place + across, widest)
            for covered in range(at, min(at + down, end)):
                moved[covered].update(dict.fromkeys(range(place, place + across), number))
            places[number], place = place, place + across
    begun = np.bincount(places, cells.said[:-1]) > 0
    _require_narrow(len(begun), widest)
    numbers = np.full((len(merged), len(begun)), -1)
    numbers[cells.row_of, places] = np.arange(len(places))
    for at, row in moved.items():
        numbers[at] = [row.get(place, -1) for place in range(len(begun))]
    return numbers[:, begun]


def _require_narrow(width: int, widest: int) -> None:
    if width > widest:
        raise InputError(
            f"A table has {width:,} columns, nearly all of them merged or empty. "
            "Mend its colspan and rowspan, or remove it."
        )


def _count(written: str | None) -> int:
    digits = re.match(r"\s*\+?0*([0-9]{1,9})", written or "")
    return int(digits[1]) if digits else 1
