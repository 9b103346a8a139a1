"""`dc.convert_log`: a log of any size into Parquet, a piece at a time."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import pyarrow as pa
from pyarrow import feather, parquet

from datacollect.acquisition.extract.logs.cells import extracted, spread
from datacollect.acquisition.extract.logs.kinds import Typing
from datacollect.acquisition.extract.logs.layout import DETAIL, LINE, TEMPLATE, Layout
from datacollect.acquisition.extract.logs.parse import ordered
from datacollect.acquisition.extract.logs.records import Structure
from datacollect.acquisition.extract.logs.source import pieces
from datacollect.core.errors import InputError
from datacollect.core.progress import chunks
from datacollect.core.writing import replacing

_PIECES_PER_GROUP = 8


def convert_log(
    lines: Any, path: str | os.PathLike[str], *, encoding: str = "utf-8"
) -> pd.DataFrame:
    """Write what `parse_log` would return to a Parquet file, in little memory.

    Returns each `template` with its number of `records`, commonest first.
    """
    if not isinstance(path, str | os.PathLike) or Path(path).suffix not in (".parquet", ".pq"):
        raise InputError(f"{path!r} is not the path of a Parquet file. End it with .parquet.")
    target = Path(path).expanduser()
    # The log is read once, since it may be a pipe or still growing, and kept beside the result.
    with replacing(target) as draft, TemporaryDirectory(prefix=".", dir=target.parent) as folder:
        files = _spooled(pieces(lines, encoding), Path(folder))
        structure = Structure(next(_unspooled(files[:1], "Reading")))
        layout = Layout(structure, structure.batches(_unspooled(files, "Finding templates")))
        typings: dict[str, Typing] = defaultdict(Typing)
        counts, tables = Counter[str | None](), list[Path]()
        for batch in structure.batches(_unspooled(files, "Extracting fields")):
            numbers, templates, columns = extracted(batch, layout)
            table = {LINE: numbers, TEMPLATE: templates}
            for name, (values, rows, _) in columns.items():
                typings[name].see(values[: 0 if name == DETAIL else None])
                table[name] = spread(values, rows, len(numbers))
            counts.update(dict(zip(*_counted(templates), strict=True)))
            tables.append(Path(folder, f"{len(tables)}.arrow"))
            feather.write_feather(pa.table(table), tables[-1], compression="lz4")
        _write(tables, {name: typings[name] for name in ordered(layout, typings)}, draft)
    return pd.DataFrame(counts.most_common(), columns=[TEMPLATE, "records"])


def _spooled(texts: Iterable[bytes], folder: Path) -> list[Path]:
    files: list[Path] = []
    for text in chain(texts, [b"\n"]):
        files.append(folder / f"{len(files)}.lz4")
        with pa.output_stream(files[-1]) as stream:
            stream.write(text)
    return files[:-1] or files


def _unspooled(files: list[Path], what: str) -> Iterator[bytes]:
    for step in chunks(len(files), 1, what):
        with pa.input_stream(files[step.start]) as stream:
            yield stream.read()


def _counted(templates: pa.Array) -> list[list[Any]]:
    return [part.to_pylist() for part in templates.value_counts().flatten()]


def _write(files: list[Path], typings: dict[str, Typing], path: Path) -> None:
    def load(file: Path) -> pa.Table:
        table = feather.read_table(file, use_threads=False)
        columns = {LINE: table[LINE], TEMPLATE: table[TEMPLATE]}
        blank = pa.nulls(len(table), pa.large_string())
        for name, typing in typings.items():
            held = name in table.column_names
            columns[name] = typing.typed(table[name].combine_chunks() if held else blank)
        return pa.table(columns)

    with parquet.ParquetWriter(path, load(files[0]).schema) as writer:
        for group in chunks(len(files), _PIECES_PER_GROUP, "Writing"):
            writer.write_table(pa.concat_tables(map(load, files[group])))
