"""Columns of numbers, with either decimal mark, grouped digits, and signs of money or percent."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from datacollect.core.packed import Packed

HEAD_CELLS = 100  # tried first, since a column that fails mostly does so at once
_UNITS = "$€£¥₹%"
_GROUPING = " '\u2019\u00a0\u202f"
_SHAPE = re.compile(
    rf"[-+\u2212\uff0d( {_UNITS}]*(?=[.,]?\d)[\d.,\uff0e{_GROUPING}]+"
    rf"([eE][-+]?\d+)?[-)\s{_UNITS}]*|[-+]?[iI]nf"
)
# Leading zeros, or a telephone's plus, mark a code. So does 12E3, a number to no writer of CSV.
_CODE = r"^(-?0\d|\+\d{8,}$|\d+E\d+$|-?\d{20,}$)"
_ADDRESS = r"^((1?\d?\d|2[0-5]\d)\.){3}(1?\d?\d|2[0-5]\d)$"  # of IPv4


def _pattern(decimal: str, group: str) -> str:
    indian = r"[1-9]\d?(,\d\d)+,\d{3}|" if group == "," else ""
    whole = rf"({indian}[1-9]\d{{0,2}}([{group}{_GROUPING}]\d{{3}})+|\d+)"
    return rf"^[-+]?(({whole}([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?|[iI]nf)$"


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def looks_like_number(cell: str) -> bool:
    return _SHAPE.fullmatch(cell) is not None


def all_match(cells: pa.Array, pattern: str) -> bool:
    """Blanks aside. A few cells go to Python, which unlike Arrow keeps its compiled patterns."""
    if not all(re.search(pattern, cell) for cell in cells[:3].to_pylist() if cell):
        return False
    parts = [cells[:HEAD_CELLS], cells] if len(cells) > 20 * HEAD_CELLS else [cells]
    return not any(pc.match_substring_regex(part, pattern).false_count for part in parts)


def _plain(cells: pa.Array) -> pa.Array | None:
    """The numbers, if Arrow reads them as they stand, and none is rounded or may be a code."""
    packed = Packed(cells)
    letters = packed.bytes[packed.bytes > ord("9")]
    first = packed.at(packed.starts)
    if (letters != ord("e")).any() or ord("+") in first:
        return None
    digits = packed.starts + (first == ord("-"))
    zeros = np.flatnonzero(packed.at(digits) == ord("0"))
    after = digits[zeros] + 1
    if (packed.digit_at(after) & (after < packed.ends[zeros])).any():
        return None
    whole = not (len(letters) or packed.has("."))
    try:
        for part in (cells[:HEAD_CELLS], cells):  # each cell that fails costs a message
            values = part.cast(pa.int64() if whole else pa.float64())
    except pa.ArrowInvalid:
        return None
    return values if whole or not (np.abs(values.to_numpy(False)) >= 1e15).any() else None


def _is_long_and_whole(cells: pa.Array) -> bool:
    """Whether these are ids written with .0, which are too long for a float."""
    zeros = r"^-?(0|[1-9]\d{0,17})(\.0+)?$"
    return all_match(cells, zeros) and not all_match(cells, r"^-?\d{1,15}(\.|$)")


class Numbers:
    """A column's cells, and the decimal `marks` under which every one of them is a number."""

    def __init__(self, cells: pa.Array) -> None:
        self._cells, self._percent, self._plain = cells, False, _plain(cells)
        if self._plain is None and _is_long_and_whole(cells):
            self._plain = pc.replace_substring_regex(cells, r"\.0+$", "").cast(pa.int64())
        if self._plain is not None and self._plain.type == pa.int64():
            self.marks, self.whole = ".,", True
        else:
            self.marks = self._marks()
            self.whole = len(self.marks) == 2 and all_match(self._cells, "^[^.,]*$")

    def _marks(self) -> str:
        if self._plain is not None:
            return ".," if all_match(self._cells, _PATTERNS[","]) else "."
        if all_match(self._cells, _ADDRESS):
            return ""
        if not all_match(self._cells, r"^[-+]?[\d.,]*([eE][-+]?\d+)?$"):
            self._remove_signs()
        if pc.match_substring_regex(self._cells, _CODE).true_count:
            return ""
        return "".join(m for m, pattern in _PATTERNS.items() if all_match(self._cells, pattern))

    def _remove_signs(self) -> None:
        cells = pc.utf8_normalize(self._cells, "NFKC") if self._wide() else self._cells
        written = Packed(cells).bytes.tobytes()
        units = [unit for unit in _UNITS if unit.encode() in written]
        if len(units) > 1 or (units == ["%"] and not all_match(cells, "%$|^0$")):
            return  # amounts in different units are not one column of numbers
        for unit in units:
            cells = pc.replace_substring_regex(cells, rf"[\s\pZ]*[{unit}][\s\pZ]*", "")
        cells = pc.replace_substring(cells, "\u2212", "-")
        self._cells = pc.replace_substring_regex(cells, r"^\((.+)\)$|^(.+)-$", r"-\1\2")
        self._percent = units == ["%"]

    def _wide(self) -> bool:
        """Whether there are full-width digits, as East Asian keyboards type them."""
        return bool(pc.any(pc.match_substring_regex(self._cells, "[\uff10-\uff19]")).as_py())

    @property
    def example(self) -> str:
        """A cell that has a point or a comma."""
        return str(self._cells.filter(pc.match_substring_regex(self._cells, "[.,]"))[0])

    def read(self, decimal: str) -> pa.Array | None:
        """The numbers, or None if one is beyond a float, or all are whole and one beyond int64."""
        cells = self._cells
        if self._plain is not None and (self.whole or decimal == "."):
            return self._plain
        dropped = _GROUPING + ("." if decimal == "," else ",")
        cells = pc.replace_substring_regex(cells, rf"^\+|[{dropped}]", "")
        cells = pc.replace_substring(cells, ",", ".")
        if self._percent:
            return pa.array(np.round(pc.cast(cells, pa.float64()).to_numpy(False) / 100, 14))
        try:
            values = pc.cast(cells, pa.int64() if all_match(cells, r"^-?\d+$") else pa.float64())
        except pa.ArrowInvalid:
            return None
        return values if all_match(cells.filter(pc.is_inf(values)), "nf$") else None


def as_pandas(values: pa.Array | pa.ChunkedArray) -> pd.Series:
    """Whole numbers and truth values keep their type beside blanks, so no id is rounded."""
    if values.null_count and pa.types.is_integer(values.type):
        exact = pd.UInt64Dtype() if values.type == pa.uint64() else pd.Int64Dtype()
        return values.to_pandas(types_mapper=lambda _: exact)
    if values.null_count and pa.types.is_boolean(values.type):
        return values.to_pandas(types_mapper=lambda _: pd.BooleanDtype())
    return values.to_pandas(date_as_object=False)
