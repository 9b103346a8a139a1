"""One small table, its awkward forms, and what it means for two answers to agree."""

import re
from collections.abc import Mapping
from dataclasses import asdict, fields, is_dataclass
from functools import cache, cached_property
from types import SimpleNamespace

import datacollect as dc
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
from datacollect.core.results import Result
from PIL import Image
from tiny import new_folder

ROWS = 84
FIRST = 70_001  # no count or value is this large, so a row's label is known wherever it turns up
_HASHED = re.compile(r"_[0-9a-f]{6}\b")  # the end of a rule's name, which its column is part of


@cache
def picture(place, low):
    """The path of a square at some place across, in the upper or the lower half."""
    pixels = np.zeros((16, 16), np.uint8)
    pixels[2 + 8 * low : 6 + 8 * low, place : place + 4] = 200
    Image.fromarray(pixels).save(path := new_folder("pictures") / f"{place}-{low}.png")
    return str(path)


@cache
def plain_table(seed=0, numbers=False):
    """With `numbers`, the labels and votes are amounts instead of classes."""
    rng = np.random.default_rng(seed)
    late = rng.permutation(ROWS) % 2 == 0
    label = np.where(late, "late", "prompt")

    def noisy(wrong, blank=0.0):
        said = np.where(late ^ (rng.random(ROWS) < wrong), "late", "prompt")
        return pd.Series(said).mask(rng.random(ROWS) < blank)

    things = rng.choice(["parcel", "letter", "crate", "box", "order"], ROWS)
    towns = rng.choice(["Paris", "Lima", "Oslo", "Cairo", "Quito", "Delhi"], ROWS)
    verbs = np.where(late, "was lost near", "came early to")
    columns = {
        "size": (rng.normal(10, 1, ROWS) + 2 * late).round(2),
        "gappy": pd.Series(rng.normal(5, 1, ROWS).round(2)).mask(np.arange(ROWS) % 9 == 4),
        "count": rng.integers(1, 30, ROWS),
        "colour": pd.Series(rng.choice(["red", "green", "blue"], ROWS)).mask(np.arange(ROWS) == 7),
        "region": np.array(["north", "south"])[np.arange(ROWS) % 2],
        "flag": rng.random(ROWS) < 0.5,
        "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(ROWS), "D"),
        "y": label,
        "some": pd.Series(label).mask(np.arange(ROWS) % 3 == 1),
        "amount": (rng.normal(50, 3, ROWS) + 9 * late).round(1),
        "score": (0.3 * late + 0.7 * rng.random(ROWS)).round(3),
        "text": [f"The {things[i]} {verbs[i]} {towns[i]} on day {i}." for i in range(ROWS)],
        "town": towns,
        "key": [f"k{i:03}" for i in range(ROWS)],
        "a": noisy(0.1, 0.2),
        "b": noisy(0.2, 0.3),
        "c": noisy(0.3, 0.1),
        "guess": noisy(0.2),
        "item": np.arange(ROWS) // 3,
        "worker": np.array(["ann", "bo", "cy", "di"])[np.arange(ROWS) % 4],
        "shown": np.full(ROWS, 40),
        "image": [picture(1 + row % 11, int(low)) for row, low in enumerate(late)],
    }
    for name in ("y", "some", "a", "b", "c", "guess") if numbers else ():
        amounts = pd.Series(columns["amount"] + rng.normal(size=ROWS)).round(1)
        columns[name] = amounts.mask(pd.isna(columns[name]))
    frame = pd.DataFrame({f"the_{name}": values for name, values in columns.items()})
    return frame.set_axis(pd.Index(FIRST + np.arange(ROWS)))


def _categorical(column, unused=()):
    if not pd.api.types.is_string_dtype(column.dropna()):
        return column
    return column.astype(pd.CategoricalDtype([*sorted(column.dropna().unique()), *unused]))


def _arrow(column):
    return column.astype(pd.ArrowDtype(pa.array(column, from_pandas=True).type))


DTYPES = {
    "nullable": lambda column: column.convert_dtypes(),
    "arrow": _arrow,
    "categorical": _categorical,
    "unused category": lambda column: _categorical(column, ["unused"]),
    "object": lambda column: column.astype(object).where(column.notna(), None),
}
INDEXES = {
    "duplicate index": lambda n: pd.Index(np.arange(n) % 7),
    "reversed index": lambda n: pd.RangeIndex(n)[::-1],
    "text index": lambda n: pd.Index([f"r{i}" for i in range(n)], name="row"),
    "two-level index": lambda n: pd.MultiIndex.from_arrays([np.arange(n) // 5, np.arange(n) % 5]),
}
NAMES = {
    "numbered columns": lambda n: list(range(n)),
    "mixed names": lambda n: [(-1 - i, f"it's {{{i}}}")[i % 2] for i in range(n)],
    "fractions as names": lambda n: [i + 0.5 for i in range(n)],
    "truth values as names": lambda n: [True, False, *range(2, n)][:n],
    "two-level names": lambda n: pd.MultiIndex.from_tuples([("top", i) for i in range(n)]),
}
SAME = [*DTYPES, *INDEXES, *NAMES, "polars"]
THIN = {
    "empty": lambda frame: frame.iloc[:0],
    "one row": lambda frame: frame.iloc[:1],
    "all blank": lambda frame: frame.mask(np.ones(frame.shape, bool)),
    "all None": lambda frame: pd.DataFrame(None, frame.index, frame.columns, object),
    "first column blank": lambda frame: frame.assign(**{frame.columns[0]: np.nan}),
    "one row repeated": lambda frame: frame.iloc[[0] * len(frame)].set_axis(frame.index),
}


def reshaped(frame, kinds):
    """`frame` in these awkward forms. Several dtypes take turns over the columns."""
    frame = frame.copy()
    dtypes = [DTYPES[kind] for kind in kinds if kind in DTYPES]
    for kind in [kind for kind in kinds if kind in THIN]:
        frame = THIN[kind](frame)
    for at, name in enumerate(frame.columns if dtypes else ()):
        frame[name] = dtypes[at % len(dtypes)](frame[name])
    for kind in kinds:
        if kind in INDEXES:
            frame.index = INDEXES[kind](len(frame))
        if kind in NAMES:
            frame.columns = NAMES[kind](frame.shape[1])
    return pl.from_pandas(frame) if "polars" in kinds else frame


def names_in(plain, frame):
    """`c.size` is whatever `frame` calls that column."""
    names = list(frame.columns)
    return SimpleNamespace(**{old[4:]: new for old, new in zip(plain, names, strict=True)})


def index_of(frame):
    return frame.index if isinstance(frame, pd.DataFrame) else pd.RangeIndex(len(frame))


def contents(answer, deep=True):
    """An answer as nested dicts and lists. With `deep`, also what it works out on demand."""
    if isinstance(answer, Result):
        assert repr(answer) and answer._repr_html_()
        names = [field.name for field in fields(answer)]
        lazy = [
            name
            for name in dir(type(answer))
            if deep and isinstance(getattr(type(answer), name), property | cached_property)
        ]
        shown = [name for name in names + lazy if name[0] != "_" and name != "notes"]
        return {name: contents(_asked(answer, name), False) for name in shown}
    if isinstance(answer, pd.DataFrame):
        cells = [contents(column.tolist()) for _, column in answer.items()]
        return {"index": answer.index.tolist(), "columns": answer.columns.tolist(), "cells": cells}
    if isinstance(answer, pd.Series):
        return {"index": answer.index.tolist(), "cells": contents(answer.tolist())}
    if isinstance(answer, Mapping):
        return [[contents(key), contents(value, deep)] for key, value in answer.items()]
    if isinstance(answer, np.ndarray | pd.Index | np.generic):
        return contents(answer.tolist())
    if isinstance(answer, list | tuple):
        return type(answer)(contents(one, deep) for one in answer) if _bare(answer) else None
    if isinstance(answer, str | int | float | pd.Timestamp):
        return None if answer != answer else answer
    return contents(answer.columns) if isinstance(answer, dc.Schema) else _column(answer)


def _column(answer):
    """A schema's expectations of a column. Other objects are not looked into."""
    return contents(asdict(answer)) if is_dataclass(answer) and hasattr(answer, "only_in") else None


def _bare(sequence):
    return type(sequence) in (list, tuple)


def _asked(result, name):
    try:
        return getattr(result, name)
    except dc.InputError:
        return "refused"


def renaming(plain, frame):
    """What each row label and column name of `plain` has become."""
    rows = dict(zip(plain.index.tolist(), index_of(frame).tolist(), strict=False))
    return rows | dict(zip(plain.columns, list(frame.columns), strict=True))


def differences(old, new, renamed, path="answer"):
    """Where `new` is not `old` under the new labels and names."""
    if isinstance(old, dict) and isinstance(new, dict) and list(old) == list(new):
        for key in old:
            yield from differences(old[key], new[key], renamed, f"{path}.{key}")
    elif _bare(old) and _bare(new) and len(old) == len(new):
        for at, (one, other) in enumerate(zip(old, new, strict=True)):
            yield from differences(one, other, renamed, f"{path}[{at}]")
    elif not _agree(old, new, renamed):
        yield f"{path}: {old!r:.90} became {new!r:.90}"


def _agree(old, new, renamed):
    if isinstance(old, str | int | float) and old in renamed:
        return new in (renamed[old], str(renamed[old]))
    if isinstance(old, str) and isinstance(new, str) and ("the_" in old or "700" in old):
        return True  # a sentence or some code that names a column or a row
    if isinstance(old, str) and isinstance(new, str) and _HASHED.search(old):
        return _HASHED.sub("", old) == _HASHED.sub("", new)
    if isinstance(old, int | float) and isinstance(new, int | float):
        return new == old or abs(new - old) <= 1e-4 * max(1, abs(old))
    return type(old) is type(new) and old == new


def unkept_indexes(old, new, plain, frame, path="answer"):
    """The parts that have a line for each row of `plain`, but not for each row of `frame`."""
    if isinstance(old, dict) and isinstance(new, dict):
        if old.get("index") == plain.index.tolist() and new["index"] != index_of(frame).tolist():
            yield path
        for key in old.keys() & new.keys():
            yield from unkept_indexes(old[key], new[key], plain, frame, f"{path}.{key}")
    elif isinstance(old, tuple) and isinstance(new, tuple):
        for at, (one, other) in enumerate(zip(old, new, strict=False)):
            yield from unkept_indexes(one, other, plain, frame, f"{path}[{at}]")
