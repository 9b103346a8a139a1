"""Columns of dates, each in one order of day and month."""

import datetime as dt
import re
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from datacollect.core.packed import Packed
from datacollect.core.reading.numbers import HEAD_CELLS, all_match

DAY_FIRST, MONTH_FIRST = "d", "m"
_FIRST_YEAR = 1940  # of the hundred that a year of two digits can mean
_NAMES = "january february march april may june july august september october november december"
_MONTHS = {
    name[:length]: month for month, name in enumerate(_NAMES.split(), 1) for length in (3, 4, 9)
}
_ISO = r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?%s)?"
_ZONE = r" ?(Z|[-+]\d\d(:?\d\d)?)"
_TIME = r"(?:,?[ T]+(?P<h>\d\d?):(?P<n>\d\d)(?::(?P<s>\d\d(?:\.\d+)?))? ?(?P<half>[ap]m)?)?"
_YEAR = r"(?P<y>\d{4}|\d\d)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
_FORMS = [
    re.compile(form + _TIME, re.IGNORECASE)
    for form in [
        rf"(?P<a>\d\d?)[-/](?P<b>\d\d?)[-/]{_YEAR}",
        r"(?P<y>\d{4})[-/.](?P<m>\d\d?)[-/.](?P<d>\d\d?)",
        rf"(?=\d\d\.\d\d|.*\d{{4}})(?P<a>\d\d?)(?P<dotted>\.) ?(?P<b>\d\d?)\. ?{_YEAR}",
        rf"{_WEEKDAY}{_DAY}[-/. ]*(?P<m>[a-z]{{3,9}})[-/., ]*{_YEAR}",
        rf"{_WEEKDAY}(?P<m>[a-z]{{3,9}})[-. ]+{_DAY}[-, ]+{_YEAR}",
    ]
]
_PACKED = re.compile(r"(?P<y>(?:19|20)\d\d)(?P<m>\d\d)(?P<d>\d\d)")
_DATE_NAME = re.compile(r"(?i:(?<![a-z])(date|day|dob|dt|fecha)(?![a-z])|datum)|[a-z]Date")


def _fields(cell: str) -> dict[str, str] | None:
    match = next(filter(None, (form.fullmatch(cell) for form in _FORMS)), None)
    return match and match.groupdict("")


def looks_like_date(cell: str) -> bool:
    return bool(re.fullmatch(_ISO % f"({_ZONE})?", cell) or _fields(cell))


def is_packed(name: str, cell: str) -> bool:
    """Whether 20130331 is a date, which only its column's name can tell."""
    return bool(_PACKED.fullmatch(cell) and _DATE_NAME.search(name))


def iso_dates(cells: pa.Array) -> pa.Array | None:
    """Dates in ISO form, in UTC if they name their zones. None if any cell is something else."""
    if cells.null_count == len(cells):
        return None
    hours_alone = len("2024-01-31T12") in Packed(cells).lengths  # all that Arrow takes besides
    if not hours_alone and (times := _cast(cells, None)) is not None:
        return times
    if all_match(cells, f"^{_ISO % _ZONE}$"):
        return _cast(pc.replace_substring_regex(cells, " ([-+Z])", r"\1"), "UTC")
    return None


def _cast(cells: pa.Array, zone: str | None) -> pa.Array | None:
    for unit in ("us", "ns"):
        if unit == "ns" and not _fits_nanoseconds(cells):
            break
        with suppress(pa.ArrowInvalid):  # no such day, or more digits than the unit has
            cells[:HEAD_CELLS].cast(pa.timestamp(unit, zone))
            return cells.cast(pa.timestamp(unit, zone))
    return None


def _fits_nanoseconds(cells: pa.Array) -> bool:
    """Arrow 17 reads a time beyond these years as one within them."""
    ends = pc.min_max(cells).as_py()
    return bool(ends["min"] >= "1678" and ends["max"] < "2262")


def readings(cells: pa.Array) -> dict[str, pa.Array]:
    """The column under each order in which all of it makes sense; under "" if order is no issue."""
    if (plain := iso_dates(cells)) is not None:
        return {"": plain}
    coded = cells.dictionary_encode()
    parsed = []
    for cell in coded.dictionary.to_pylist():
        packed = _PACKED.fullmatch(cell)
        if not (fields := packed.groupdict() if packed else _fields(cell)):
            return {}
        parsed.append(fields)
    found = {}
    for order in (DAY_FIRST, MONTH_FIRST):
        try:
            found[order] = pa.array([_moment(fields, order) for fields in parsed])
        except (ValueError, KeyError, OverflowError):
            continue
    if len(found) == 2 and (found[DAY_FIRST] == found[MONTH_FIRST] or "dotted" in parsed[0]):
        found = {"": found[DAY_FIRST]}
    return {order: times.take(coded.indices) for order, times in found.items()}


def _moment(fields: dict[str, str], order: str) -> dt.datetime:
    keys = "dm" if "d" in fields else "ab" if order == DAY_FIRST else "ba"
    day, month = (fields[key] for key in keys)
    year, hour = int(fields["y"]), int(fields.get("h") or 0)
    if len(fields["y"]) == 2:
        year = _FIRST_YEAR + (year - _FIRST_YEAR) % 100
    if half := fields.get("half"):
        hour = hour % 12 + 12 * (half.lower() == "pm")
    number = int(month) if month.isdigit() else _MONTHS[month.lower()]
    minute = dt.datetime(year, number, int(day), hour, int(fields.get("n") or 0))
    return minute + dt.timedelta(seconds=float(fields.get("s") or 0))
