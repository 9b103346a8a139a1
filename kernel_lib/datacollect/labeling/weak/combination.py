"""The result of `dc.combine_lfs`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.chunked import Chunks
from datacollect.labeling.consensus import Consensus
from datacollect.labeling.weak.sheets import Sheet

_COLUMNS = {"labels": "label", "sources": "source", "confidence": "confidence"}
_SOURCES = np.array(["model", "rules", "given"])


@dataclass(frozen=True, eq=False, repr=False)
class Combination(Consensus):
    rules: pd.DataFrame = field(kw_only=True)  # a row per rule, with its learned `weight`
    balance: pd.Series | None = field(default=None, kw_only=True)  # each class's share of the rows
    trust: float | None = field(default=None, kw_only=True)  # in the features, from 0 to 1

    def _table(self) -> pd.DataFrame:
        return self.rules.sort_values("weight", ascending=False)


@dataclass(frozen=True, eq=False, repr=False)
class SpreadCombination(Combination):
    """Its `labels`, `proba`, `sources` and `confidence` are Dask's, worked out when read."""

    rows: int = field(kw_only=True)

    def _headline(self) -> str:
        return f"Labels for {self.rows:,} rows by {self.method}, as Dask collections"


def combination_of(
    sheets: Chunks, known: Sheet, label: Callable[[Sheet], Consensus], **figures: Any
) -> Combination:
    """The `label` of every chunk. That of the `known` rows shows Dask what to expect."""
    if not sheets.spread:
        whole = label(sheets.parts[0])
        return Combination(**vars(whole) | {"labels": whole.labels.rename("label")} | figures)
    example = label(known)
    like = _side_by_side(example).iloc[:0].copy()
    table = sheets.table(lambda sheet: _side_by_side(label(sheet)).astype(like.dtypes), like)
    classes = dict(zip(like.columns[len(_COLUMNS) :], example.proba.columns, strict=True))
    parts = {name: table[column] for name, column in _COLUMNS.items()}
    parts["proba"] = table[list(classes)].rename(columns=classes)
    return SpreadCombination(**parts, **figures, rows=len(sheets))


def _side_by_side(result: Consensus) -> pd.DataFrame:
    labels = result.labels
    labels = labels.convert_dtypes() if labels.dtype.kind in "iub" else labels  # some may be blank
    own = pd.concat([labels, result.sources, result.confidence], axis=1, keys=_COLUMNS.values())
    shares = result.proba.set_axis([f"p{at}" for at in range(result.proba.shape[1])], axis=1)
    return pd.concat([own, shares], axis=1)


def sources_of(covered: np.ndarray, given: np.ndarray, index: pd.Index) -> pd.Series:
    """Where each row's label comes from, if it has one."""
    codes = covered.astype(np.int8)
    codes[given] = 2
    return pd.Series(pd.Series(_SOURCES).array.take(codes), index=index)
