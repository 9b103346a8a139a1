"""The features and labels of `dc.select` in chunks."""

from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.chunked import Chunks, chunks_of, columns_of, stacked
from datacollect.core.errors import InputError
from datacollect.core.frames import is_blank, is_spread, require_columns
from datacollect.labeling.inputs import read_column, without

_MOST_LABELED = 1_000_000


def read_pool(features: Any, labels: Any) -> tuple[Chunks, pd.Series]:
    """The features, and the labels that are not blank, by position."""
    table, column = _cut_alike(features, labels)
    return table, column.fold(_given, _few, "Reading labels")


def _cut_alike(features: Any, labels: Any) -> tuple[Chunks, Chunks]:
    if not is_spread(features):
        column = read_column(labels, features, "labels")
        return Chunks(pd.DataFrame(), [without(column, features)]), Chunks(pd.DataFrame(), [column])
    table = chunks_of(features, "features")
    if labels is None:
        return table, table.mapped(lambda chunk, _: pd.Series(np.nan, chunk.index))
    if isinstance(labels, str | int):
        require_columns(table.head, [labels])
        others = table.mapped(lambda chunk, _: chunk.drop(columns=[labels]))
        return others, table.mapped(lambda chunk, _: chunk[labels])
    if (name := getattr(labels, "name", None)) in table.head.columns:
        raise InputError(
            f"The features hold the labels' column. Pass its name, {name!r}, as labels."
        )
    return table, table.along(
        columns_of({"labels": labels}), "labels", lambda _, rows: rows["labels"]
    )


def _given(labels: pd.Series, start: int) -> pd.Series:
    rows = np.flatnonzero(~is_blank(labels))
    return labels.take(rows).set_axis(start + rows)


def _few(parts: list[pd.Series]) -> pd.Series:
    if sum(map(len, parts)) > _MOST_LABELED:
        raise InputError(f"Over {_MOST_LABELED:,} rows have a label. Leave some of them out.")
    return stacked(parts)
