"""The cells of a delimited file or a sheet, as text, before anything is taken for a header."""

import csv
import io
import re
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from datacollect.core.errors import InputError
from datacollect.core.packed import Packed
from datacollect.core.reading.numbers import looks_like_number

SEPARATORS = "\t;,|"  # of two that fit equally well, the earlier is taken
_NO_SEPARATOR = "\x1f"
_HEAD_CHARACTERS = 100_000
_HEAD_ROWS = 100
_RUN = 10  # lines
_BLOCK, _LONGEST_ROW = 1 << 20, 1 << 26  # bytes; a block is parsed within the processor's cache
_QUOTED = r'"(?:[^"]++|"")*+"'
_QUOTED_CELL = rf"(?<![^{SEPARATORS} \r\n]){_QUOTED}"
_LINE = re.compile(rf'(?:[^"\r\n]++|{_QUOTED_CELL}|")++')
_OPAQUE = re.compile(rf"{_QUOTED_CELL}|&#?\w+;")


class Quoting(NamedTuple):
    quote: str | None
    escape: str | None = None


@dataclass(frozen=True)
class Grid:
    """Trimmed cells by column. Row `i` is the file's record `i + 1`, empty ones included."""

    columns: list[pa.Array]
    widths: np.ndarray  # how many fields each record has, before it is padded
    separator: str = ""  # empty for a sheet

    @classmethod
    def of_rows(cls, rows: list[list[str]]) -> "Grid":
        columns = [pa.array(cells, pa.large_string()) for cells in zip_longest(*rows, fillvalue="")]
        widths = np.array([len(row) for row in rows], dtype=int)
        return cls(list(map(_trimmed, columns)), widths)

    def rows(self, places: np.ndarray) -> list[list[str]]:
        taken = pa.array(places)
        return list(map(list, zip(*(c.take(taken).to_pylist() for c in self.columns), strict=True)))


def split(data: bytes, separator: str | None) -> Grid:
    """Cut UTF-8 into cells, at the separator given or else the one that it uses."""
    if declared := re.match(r'"?sep=(.)"?(?=[\r\n])', _head(data[:20])):  # Excel's hint
        data, separator = data[len(declared[0].encode()) :], separator or declared[1]
    head = _head(data)
    separator = separator or _sniff(head)
    if not separator.isascii():
        raise InputError(f"Its separator {separator!r} is not ASCII. Save it with commas or tabs.")
    quoting = Quoting('"')
    if not _quotes_in_place(data, separator):
        text = _unpadded(data.decode(), separator)
        data, head, quoting = text.encode(), text[:_HEAD_CHARACTERS], _quoting(text, separator)
    records = csv.reader(
        io.StringIO(head, newline=""),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoting.quote else csv.QUOTE_NONE,
        escapechar=quoting.escape,
    )
    widths = Counter(map(len, islice(filter(None, records), _HEAD_ROWS)))
    return _parse(data, separator, quoting, max(widths, key=widths.__getitem__, default=1))


def _head(data: bytes) -> str:
    return data[: 4 * _HEAD_CHARACTERS].decode(errors="ignore")[:_HEAD_CHARACTERS]


def _sniff(head: str) -> str:
    """The sniffer decides on the first run of lines that is regular, so titles do not count."""
    bare = (_OPAQUE.sub("x", line[0]) for line in _LINE.finditer(head))
    lines = list(islice(filter(str.strip, bare), _HEAD_ROWS))
    uses = {mark: sum(mark in line for line in lines) for mark in SEPARATORS}
    alone = not set(SEPARATORS) & set("".join(lines[:1]))
    if alone and (max(uses.values()) < min(len(lines) / 2, 10) or _one_number_each(lines[1:])):
        return _NO_SEPARATOR
    found = [mark for mark in SEPARATORS if uses[mark] > max(uses.values()) / 4]
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)
    marks = [re.sub(rf"[^{SEPARATORS}]+", "x", line) for line in lines] if found[1:] else []
    for start in range(min(len(marks) - 1, _HEAD_ROWS // 3)):
        with suppress(csv.Error):
            return sniffer.sniff("\n".join(marks[start:][:_RUN]), "".join(found)).delimiter
    return max(found, key=uses.__getitem__, default=_NO_SEPARATOR)


def _one_number_each(lines: list[str]) -> bool:
    return all(looks_like_number(line) and line.count(",") < 2 for line in lines)


def _quotes_in_place(data: bytes, separator: str) -> bool:
    """Whether quotes take turns to open and close, each at a cell's edge or beside another."""
    if b'"' not in data:
        return True
    edge = np.zeros(256, bool)
    edge[list(f'"\r\n{separator.strip(" ")}'.encode())] = True
    codes, inside = np.frombuffer(data, np.uint8), 0
    for start in range(0, len(codes), _BLOCK):
        quotes = np.flatnonzero(codes[start : start + _BLOCK] == ord('"'))
        quotes[inside::2] += start - 1
        quotes[1 - inside :: 2] += start + 1
        if not edge.take(codes.take(quotes, mode="clip")).all():
            return False
        inside = (inside + len(quotes)) % 2
    return not inside


def _unpadded(text: str, separator: str) -> str:
    """Without spaces before opening quotes."""
    if f'{separator} "' not in text:
        return text
    mark = re.escape(separator)
    return re.sub(rf"(?<![^{mark}\r\n]) *({_QUOTED})(?= *(?:[{mark}\r\n]|$))", r"\1", text)


def _quoting(text: str, separator: str) -> Quoting:
    """How quotes are used. One that is left open would swallow the rows after it."""
    ends, reached = re.escape(separator) + r"\r\n", 0
    styles = [(_QUOTED, Quoting('"')), (r'"(?:[^"\\]++|\\.)*+"', Quoting('"', "\\"))]
    if separator in ("\t", _NO_SEPARATOR):  # such files are often written with no quoting at all
        styles.append((f"[^{ends}]*+", Quoting(None)))
    styles.append((rf'{_QUOTED} *+(?=[{ends}]|\Z)|"[^"{ends}]*+"[^{ends}]*+', Quoting('"')))
    for quoted, quoting in styles:
        cells = rf'(?:(?:(?!")[^{ends}]*+|(?:{quoted}) *+)(?:[{ends}]|\Z))*+'
        reached = whole.end() if (whole := re.match(cells, text, re.DOTALL)) else 0
        if reached == len(text):
            return quoting
    raise InputError(
        f"A double quote on line {len(text[: reached + 1].splitlines())} is not closed where its "
        "cell ends. Close it, and write a quote inside a cell twice."
    )


def _parse(data: bytes, separator: str, quoting: Quoting, width: int) -> Grid:
    """Arrow reads one width at a time: the usual one, then each of the others."""
    odd: dict[int, dict[int, str]] = defaultdict(dict)

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        odd[row.actual_columns][row.number - 1] = row.text
        return "skip"

    def read(records: bytes, width: int) -> pa.Table:
        with suppress(pa.ArrowInvalid):  # a row is longer than a block
            return in_blocks(records, width, _BLOCK)
        return in_blocks(records, width, _LONGEST_ROW)

    def in_blocks(records: bytes, width: int, size: int) -> pa.Table:
        # Arrow drops a line feed that starts a block after a carriage return, even inside a cell.
        while any(records[end - 1 : end + 1] == b"\r\n" for end in range(size, len(records), size)):
            size += size // 64 + 1
        names = [str(place) for place in range(width)]
        return arrow_csv.read_csv(
            pa.py_buffer(records),
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=size),
            arrow_csv.ParseOptions(
                delimiter=separator,
                quote_char=quoting.quote or False,
                escape_char=quoting.escape or False,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False
            ),
        )

    table = read(data if data.endswith(b"\n") else data + b"\n", width)
    widths = np.full(len(table), width)
    if odd:
        places = [place for records in odd.values() for place in records]
        _require_dense(len(table) + len(places), max(odd), len(data))
        parts = [
            table,
            *(read("\n".join([*rows.values(), ""]).encode(), n) for n, rows in odd.items()),
        ]
        usual = np.delete(np.arange(len(table) + len(places)), places)
        order = np.argsort(np.append(usual, places), kind="stable")
        table = pa.concat_tables(parts, promote_options="default").take(order)
        widths = np.repeat([width, *odd], [len(part) for part in parts])[order]
    columns = (column.combine_chunks() for column in table.columns)
    filled = (column.fill_null("") if column.null_count else column for column in columns)
    return Grid(list(map(_trimmed, filled)), widths, separator)


def _trimmed(cells: pa.Array) -> pa.Array:
    packed = Packed(cells)
    bare = _visible(packed.bytes) or all(
        _visible(packed.at(ends)) for ends in (packed.starts, packed.ends - 1)
    )
    return cells if bare else pc.utf8_trim_whitespace(cells)


def _visible(codes: np.ndarray) -> bool:
    """Whether all are ASCII, and none is a space or below."""
    return bool(codes.view(np.int8).min(initial=127) > ord(" "))


def _require_dense(rows: int, widest: int, size: int) -> None:
    """Padding every row to one very long line could take far more memory than the file."""
    if rows * widest > 10 * size + 10**7:
        raise InputError(
            f"One line has {widest:,} cells, far more than the others. Remove it, or put double "
            "quotes around its text."
        )
