"""A log from wherever it is, as pieces of UTF-8 that hold whole lines."""

import io
import os
import re
from codecs import getincrementaldecoder
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from datacollect.core.errors import InputError
from datacollect.core.reading.read_table import naming

PIECE = 2**20
LONGEST_LINE = 2**24
_LINES_AT_ONCE = 10_000
_LOG_NAME = re.compile(r"(?i)(.*[._]log|syslog)([.-][\d-]+)?(\.(gz|bz2|zst))?")
_COLORS = re.compile(r"\x1b\[[\d;]*[mK]")


def is_log(name: str) -> bool:
    """
    >>> is_log("app.log.2.gz"), is_log("access_log"), is_log("catalog"), is_log("log.csv")
    (True, True, False, False)
    """
    return _LOG_NAME.fullmatch(name.rpartition("/")[2]) is not None


def path_of(lines: Any) -> Path | None:
    """A string of one line is a path, unless it has spaces and there is no such file."""
    if isinstance(lines, os.PathLike):
        return Path(lines).expanduser()
    if not isinstance(lines, str) or not lines.strip() or re.search("[\n\r\0]", lines):
        return None
    if re.match(r"\w{2,}://\S+$", lines):
        raise InputError(f"{lines} is an address. Download the file, and pass its path.")
    named = " " not in lines or is_log(lines) or os.path.exists(os.path.expanduser(lines))  # noqa: PTH110, PTH111  (Path raises on a long line)
    return Path(lines).expanduser() if named else None


def pieces(lines: Any, encoding: str = "utf-8") -> Iterator[bytes]:
    """Every line ends in a line feed, and a terminal's colors are taken off."""
    if (path := path_of(lines)) is None:
        yield from _whole_lines(_texts(lines, encoding))
    else:
        with naming(path), pa.input_stream(path) as stream:
            yield from _whole_lines(_texts(stream, encoding))


def _texts(lines: Any, encoding: str) -> Iterator[str]:
    if isinstance(lines, str | bytes):
        lines = io.StringIO(lines) if isinstance(lines, str) else io.BytesIO(lines)
    if isinstance(lines, pd.DataFrame | dict) or not isinstance(lines, Iterable):
        raise InputError(
            f"A {type(lines).__name__} is no log. Pass a path, an open file, a text or its lines, "
            'such as df["message"].'
        )
    try:
        decode = getincrementaldecoder(encoding)("backslashreplace").decode
    except LookupError:
        raise InputError(f"encoding={encoding!r} is unknown. Pass one such as 'cp1252'.") from None
    if hasattr(lines, "read"):
        while some := lines.read(PIECE):
            yield some if isinstance(some, str) else decode(some)
        yield decode(b"", True)
        return

    def text_of(line: Any) -> str:
        if isinstance(line, bytes):
            return decode(line, True)
        if line is None or line is pd.NA or line != line:
            return ""
        raise InputError(f"A line of the log is a {type(line).__name__}. Pass lines of text.")

    rest = iter(lines)
    while some := list(islice(rest, _LINES_AT_ONCE)):
        if set(map(type, some)) != {str}:
            some = [line if isinstance(line, str) else text_of(line) for line in some]
        yield "\n".join(map(str.removesuffix, some, repeat("\n"))) + "\n"


def _whole_lines(texts: Iterator[str]) -> Iterator[bytes]:
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    first = next(texts, "").removeprefix("\ufeff")
    start = first[:8000]  # a crash can leave a run of zeros in a true log
    if "\0" in start and len(re.findall("[\0-\b]+", start)) > min(len(start) // 100, 5):
        raise InputError(
            'It is binary, not a log in UTF-8. Unpack it, or pass encoding="utf-16" if it is that.'
        )
    rest = ""
    for text in chain([first], texts):
        whole, end, rest = (rest + newlines.decode(text)).rpartition("\n")
        if end:
            yield _encoded(whole + end)
        if len(rest) > LONGEST_LINE:
            raise InputError("A line is longer than 16 MB. Break it into records, one to a line.")
    if rest:
        yield _encoded(rest + "\n")


def _encoded(text: str) -> bytes:
    plain = _COLORS.sub("", text) if "\x1b" in text else text
    return plain.encode(errors="backslashreplace").replace(b"\0", b"")
