"""`dc.read_table`: the one reader of table files."""

import csv
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import feather, parquet

from datacollect.core.errors import InputError, listing, require_count, unknown
from datacollect.core.reading import records
from datacollect.core.reading.containers import DATABASES, WORKBOOKS, Parts, opened
from datacollect.core.reading.grid import Grid, split
from datacollect.core.reading.layout import Header, body_of
from datacollect.core.reading.text import utf8_of
from datacollect.core.reading.values import typed

JSON = (".jsonl", ".ndjson", ".json")
COLUMNAR = (".parquet", ".pq", ".feather", ".arrow")
_COMPRESSED = (".gz", ".bz2", ".zst")
_STAND_INS = {
    "a web page": re.compile(rb"(?i)\s*<(!doctype html|html[\s>])"),
    "a Git LFS pointer": re.compile(rb"version https://git-lfs\."),
}


@dataclass(frozen=True)
class Options:
    header: Header = "auto"
    decimal: str | None = None
    dayfirst: bool | None = None
    footer: bool = True


def read_table(
    path: str | os.PathLike[str],
    sheet: str | int | None = None,
    *,
    header: Header = "auto",
    footer: bool = True,
    separator: str | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """A CSV, TSV, Excel, Parquet, JSON Lines, SQLite or DuckDB file as a DataFrame.

    Separators, decimal marks, titles and footers are found from the file. Codes keep their
    leading zeros and long ids stay exact. A column that can be read in two ways stays text, with
    a warning that names the option to pass. `sheet` names a sheet or a database's table, or
    counts from 0. `header` is the header's line, from 1, or None; `footer=False` keeps totals.
    """
    if header not in ("auto", None):
        require_count("header", header)
    if decimal not in (None, ".", ","):
        raise unknown("decimal mark", decimal, ".,")
    if separator is not None and not (len(separator) == 1 and separator.isascii()):
        raise InputError(f"separator={separator!r} is not one character. Pass one, such as ';'.")
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path is a {type(path).__name__}. Pass the path of a file.")
    if re.match(r"\w{2,}://", str(path)):
        raise InputError(f"{path} is an address. Download the file, and pass its path.")
    path = Path(path).expanduser()
    with parts_of(path, separator, encoding) as parts:
        if isinstance(sheet, int):
            sheet = list(parts)[sheet] if 0 <= sheet < len(parts) else str(sheet)
        if sheet is not None and sheet not in parts:
            raise unknown("sheet or table", sheet, filter(None, parts))
        if not parts:
            raise InputError("It is empty. Choose a file that holds a table.")
        name = next(iter(parts)) if sheet is None else sheet
        several = sheet is None and len(parts) > 1
        if several and path.suffix.lower() in DATABASES:
            raise InputError(f"It has the tables {listing(parts)}. Name one after the path.")
        frame, doubts = framed(parts[name](), Options(header, decimal, dayfirst, footer))
    if several:
        doubts.append(f"The first of the sheets {listing(parts)} was read. Pass sheet= to choose.")
    for doubt in doubts:
        warnings.warn(f"{path.name}: {doubt}", stacklevel=2)
    return frame


def suffix_of(name: str) -> str:
    """A file's type, whatever it is compressed with.

    >>> suffix_of("a.b.CSV.gz")
    '.csv'
    """
    stem, dot, suffix = name.lower().rpartition(".")
    return suffix_of(stem) if dot + suffix in _COMPRESSED else dot + suffix if dot else ""


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Whatever goes wrong in reading a file becomes an `InputError` that names it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"Cannot read {path.name}. {error}") from error.__cause__
    except (OSError, UnicodeError, pa.ArrowException, csv.Error) as error:
        if number := getattr(error, "errno", None):
            message = f"Cannot read {str(path)!r} ({os.strerror(number)}). Check the path."
        else:
            cause = str(error).partition("\n")[0].rstrip(".")
            message = f"Cannot read {path.name} ({cause}). Save or copy it again."
        raise InputError(message) from error


@contextmanager
def parts_of(
    path: Path, separator: str | None = None, encoding: str | None = None
) -> Iterator[Parts]:
    """A reader for each table in a file. That of a file with just one has no name."""
    suffix = suffix_of(path.name)

    def read() -> Grid | pd.DataFrame:
        if suffix in COLUMNAR[:2] and path.is_dir():  # in parts, as Spark writes it
            return records.from_arrow(parquet.read_table(path))
        if suffix in COLUMNAR[:2]:
            with parquet.ParquetFile(path) as file:
                return records.from_arrow(file.read(use_threads=False))
        if suffix in COLUMNAR:
            return records.from_arrow(feather.read_table(path))
        data = utf8_of(path, encoding)
        for what, start in _STAND_INS.items():
            if start.match(data):
                raise InputError(f"It is {what}, not a table. Download the file itself.")
        if suffix == ".json" and (rows := records.wrapped(data.decode())):
            return records.from_records(rows)
        if suffix in JSON:
            return records.from_records(list(records.json_records(data.decode()).values()))
        return split(data, separator)

    with naming(path):
        if suffix in WORKBOOKS + DATABASES:
            with opened(path) as parts:
                yield parts
        else:
            yield {"": read}


def framed(
    content: Grid | pd.DataFrame, options: Options | None = None
) -> tuple[pd.DataFrame, list[str]]:
    """What a reader gave as a frame, with any doubts about it."""
    if isinstance(content, pd.DataFrame):
        return content, []
    options = options or Options()
    body = body_of(content, options.header, options.footer)
    written = [" ".join(name.split()) for name in body.names]
    numbered = [f"column_{place + 1}" for place in range(len(written))]
    names = records.unique_names(written) if body.headed else numbered
    columns = dict(zip(names, body.columns, strict=True))
    return typed(columns, content.separator, options.decimal, options.dayfirst)
