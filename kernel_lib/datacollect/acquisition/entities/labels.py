"""Answers about pairs of rows: reading them, and what they say about pairs of records."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from datacollect.acquisition.entities.blocking import pair_ids
from datacollect.acquisition.entities.records import Records
from datacollect.core.canon import spell_all
from datacollect.core.errors import InputError, listing
from datacollect.core.frames import as_frame
from datacollect.models.splits import linked

_FORM = "Pass a frame with the columns left, right (index labels) and match (True or False)."
_MEANINGS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


def read_labels(labels: Any, tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Columns `i` and `j`, which number the rows of both tables together, and `same`."""
    if labels is None or isinstance(labels, Mapping):
        if not all(isinstance(pair, tuple) and len(pair) == 2 for pair in labels or {}):
            raise InputError(f"The keys of labels are not (left, right) pairs. {_FORM}")
        rows = [(*pair, same) for pair, same in (labels or {}).items()]
        labels = pd.DataFrame(rows, columns=["left", "right", "match"], dtype=object)
    frame = as_frame(labels, "labels")
    verdict = next((name for name in ("match", "label") if name in frame), None)
    if verdict is None or not {"left", "right"} <= set(frame):
        raise InputError(f"labels has the columns {listing(frame) or 'none'}. {_FORM}")
    said = pd.Series(spell_all(frame[verdict]), dtype=object).map(str.lower)
    frame, said = frame[(said != "").to_numpy()], said[said != ""]
    if not said.isin(list(_MEANINGS)).all():
        odd = listing(said[~said.isin(list(_MEANINGS))].unique())
        raise InputError(f"labels[{verdict!r}] holds {odd}. Use True, False or a blank.")
    i, j = _rows(frame["left"], tables[0]), _rows(frame["right"], tables[-1])
    j = j + len(tables[0]) * (len(tables) - 1)
    same = said.map(_MEANINGS).to_numpy(bool)
    read = pd.DataFrame({"i": np.minimum(i, j), "j": np.maximum(i, j), "same": same})
    torn = (read.groupby(["i", "j"])["same"].transform("nunique") > 1) | ((i == j) & ~same)
    if torn.any():
        pairs = dict.fromkeys(frame[torn.to_numpy()][["left", "right"]].itertuples(False, None))
        raise InputError(f"labels contradicts itself about {listing(pairs)}. Keep one answer each.")
    return read[i != j].drop_duplicates().sort_values(["i", "j"], ignore_index=True)


def _rows(names: pd.Series, table: pd.DataFrame) -> np.ndarray:
    rows = table.index.to_flat_index().get_indexer(pd.Index(names, tupleize_cols=False))
    if (rows < 0).any():
        raise InputError(
            f"labels[{names.name!r}] holds {listing(names[rows < 0].unique())}, which the table's "
            "index does not. Name rows by their index labels, or set the table's index to its ids."
        )
    return rows


def told_apart(records: Records, labels: pd.DataFrame) -> list[int]:
    """Rows that read the same as others, but that the answers treat differently."""
    a, b = (records.of_row[labels[end]] for end in "ij")
    verdicts = labels["same"].groupby([np.minimum(a, b), np.maximum(a, b)]).transform("nunique")
    torn = labels[(verdicts > 1) | ((a == b) & ~labels["same"])]
    return [*torn["i"], *torn["j"]]


def answers_for(records: Records, labels: pd.DataFrame, pairs: np.ndarray) -> np.ndarray:
    """1, 0 or NaN for each pair. In one table, what holds for a record holds for its duplicates."""
    count, same = records.count, labels["same"].to_numpy()
    a, b = np.divmod(pairs, count)
    c, d = (records.of_row[labels[end]] for end in "ij")
    answers = np.full(len(pairs), np.nan)
    if not records.linking:
        group = linked(c[same], d[same], count).astype(np.int64)
        between = np.minimum(group[a], group[b]) * count + np.maximum(group[a], group[b])
        answers[np.isin(between, pair_ids(group[c[~same]], group[d[~same]], count))] = 0
        answers[group[a] == group[b]] = 1
    for verdict in (True, False):
        answers[np.isin(pairs, pair_ids(c[same == verdict], d[same == verdict], count))] = verdict
    return answers
