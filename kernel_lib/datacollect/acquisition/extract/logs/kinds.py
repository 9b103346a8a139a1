"""The type that all of a column's values agree on. A dash is a blank among numbers and times."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from datacollect.core.packed import Packed
from datacollect.core.reading.values import blanked

Reader = Callable[[pa.Array], pa.Array]
_TEXT = pa.large_string()
_DASH = pa.scalar("-", _TEXT)
_EXACT_DIGITS = 15
_TOO_EARLY = pa.scalar(-(10**16))  # microseconds, which is the year 1653
_MAY_BE_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(\.\d+([eE][-+]?\d+)?)?")
_MAY_BE_TIME = re.compile(r"\d{4}-|(?=.{0,60}\d{4}).{0,60}:.{0,9}:")
_TIMES = (
    "%a %b %d %H:%M:%S %Y",
    "%d/%b/%Y:%H:%M:%S %z",
    "%Y/%m/%d %H:%M:%S",
    "%a, %d %b %Y %H:%M:%S %z",
    "%d %b %Y %H:%M:%S",
)


def _require(cells: pa.Array, pattern: str) -> pa.Array:
    if pc.match_substring_regex(cells, f"^({pattern})$").false_count:
        raise pa.ArrowInvalid
    return cells


def _whole(cells: pa.Array) -> pa.Array:
    """Only what prints the same again, so 007 and 0x1f stay text."""
    packed = Packed(cells)
    first = packed.at(packed.starts + (packed.at(packed.starts) == ord("-")))
    if ((first <= ord("0")) & (packed.lengths > 1)).any():
        raise pa.ArrowInvalid
    return cells.cast(pa.int64())


def _decimal(cells: pa.Array) -> pa.Array:
    form = rf"-?(0|[1-9]\d{{0,{_EXACT_DIGITS - 1}}})(\.\d+([eE][-+]?\d\d?)?)?"
    return _require(cells, form).cast(pa.float64())


def _iso(unit: str, zone: str | None) -> Reader:
    def read(cells: pa.Array) -> pa.Array:
        example = next((cell.as_py() for cell in cells if cell.is_valid), "")
        for written, plain in ((",", "."), ("  ", " "), (" UTC", "Z"), (" +", "+"), (" -", "-")):
            if written in example or zone:
                cells = pc.replace_substring(cells, written, plain)
        return cells.cast(pa.timestamp(unit, zone))

    return read


def _timed(form: str) -> Reader:
    def read(cells: pa.Array) -> pa.Array:
        coded = cells.dictionary_encode()
        times = pc.strptime(coded.dictionary, form, "us")
        if pc.less(times.cast(pa.int64()), _TOO_EARLY).true_count:  # 17/06/09 is not in the year 17
            raise pa.ArrowInvalid
        return times.take(coded.indices)

    return read


_NUMBERS = (_whole, _decimal)
_ISO = tuple(_iso(unit, zone) for zone in (None, "UTC") for unit in ("us", "ns"))
_WRITTEN = tuple(map(_timed, _TIMES))


def _readers(cells: pa.Array) -> Sequence[Reader]:
    """Those that may read the first value. A reader is slow to refuse a long column."""
    first = next((text for cell in cells if (text := cell.as_py()) != "-"), "")
    if number := _MAY_BE_NUMBER.fullmatch(first):
        return _NUMBERS[bool(number[1]) :]
    if not _MAY_BE_TIME.match(first):
        return ()
    example = pa.array([first], _TEXT)
    return [one for one in (_ISO if first[4] == "-" else _WRITTEN) if _reads(one, example)]


class Typing:
    """The types that a column may still have, as more of it is seen."""

    def __init__(self) -> None:
        self._readers: Sequence[Reader] | None = None

    def see(self, cells: pa.Array) -> None:
        if self._readers != [] and len(known := _undashed(cells).drop_null()):
            self._readers = [one for one in self._readers or _readers(known) if _reads(one, known)]

    def typed(self, cells: pa.Array) -> pa.Array:
        return self._readers[0](_undashed(cells)) if self._readers else cells


def typed(cells: pa.Array) -> pa.Array:
    """A whole column, in the first type that fits."""
    for reader in _readers(cells):
        with suppress(pa.ArrowInvalid):
            return reader(_undashed(cells))
    return cells


def _reads(reader: Reader, cells: pa.Array) -> bool:
    try:
        reader(cells)
    except pa.ArrowInvalid:
        return False
    return True


def _undashed(cells: pa.Array) -> pa.Array:
    dashes = pc.equal(cells, _DASH)
    return blanked(cells, dashes)
