"""`dc.clean_rows`: sanitization, deduplication and reweighing in MLClean's order."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.canon import hash_all, row_marks, spell_all
from datacollect.core.errors import counted
from datacollect.core.frames import as_frame, as_list, is_blank, picked, require_columns
from datacollect.core.results import Result
from datacollect.improvement.clean.clean import clean
from datacollect.improvement.fairness.methods.reweighing import balancing
from datacollect.improvement.noise.outliers.find import find_outliers

_BY_CHANCE = 0.05  # the most of the dropped twins that may be separate cases
_RARE = 0.02


@dataclass(frozen=True, eq=False, repr=False)
class CleanRows(Result):
    data: pd.DataFrame  # the rows that stay, with their cells repaired
    weights: pd.Series  # for a model's `sample_weight`
    removed: pd.DataFrame  # `position` and `reason`
    suspects: np.ndarray  # the positions of rows that look poisoned

    def _headline(self) -> str:
        return f"Kept {counted(len(self.data), 'row')}, and removed {len(self.removed):,}"

    def _table(self) -> pd.DataFrame | None:
        return self.removed["reason"].value_counts().to_frame("rows") if len(self.removed) else None


def clean_rows(
    df: Any, target: Hashable, *, sensitive: Any = None, sanitize: bool = False, seed: int = 0
) -> CleanRows:
    """Prepare training rows: repair cells, look for poison, drop duplicates, then reweigh.

    A true subgroup can look like poison, so it is only listed unless `sanitize` is set. It is
    sought while its copies still show as a cluster, and weights are set last, since dropping any
    row would unbalance them. The weights make `target` independent of `sensitive`.
    """
    frame, groups = as_frame(df), as_list(sensitive)
    require_columns(frame, [target, *groups])
    others = [name for name in frame.columns if name != target]
    data = clean(frame[others], seed=seed).data
    data.insert(frame.columns.get_loc(target), target, frame[target].array)
    found = find_outliers(data[others], data[target], seed=seed).rows
    suspect = (found["issue"] == "poisoned").fillna(False).to_numpy(dtype=bool)
    poisoned, notes = suspect & bool(sanitize), []
    if suspect.any() and not sanitize:
        notes.append(
            f"{counted(suspect.sum(), 'row')} in clusters with a disputed label may be poison or "
            "a true subgroup. Look at df.iloc[rows.suspects], and drop them with sanitize=True."
        )
    twins = _marks(data[~poisoned]).duplicated().to_numpy()
    copies = _copies(data[~poisoned], twins)
    if stayed := twins.sum() - copies.sum():
        notes.append(
            f"{counted(stayed, 'repeated row')} stayed, since separate cases can be equal in "
            "these columns. If they are copies, call drop_duplicates() first."
        )
    reasons = np.where(poisoned, "poisoned", "").astype(object)
    reasons[np.flatnonzero(~poisoned)[copies]] = "duplicate"
    data, gone = data[reasons == ""], np.flatnonzero(reasons != "")
    weights, known = np.ones(len(data)), ~is_blank(data[target])
    if groups and known.any():
        codes = (
            pd.factorize(_marks(picked(data[known], names)))[0] for names in (groups, [target])
        )
        weights[known] = balancing(*codes)
    removed = pd.DataFrame({"position": gone, "reason": reasons[gone]})
    weighed = pd.Series(weights, index=data.index, name="weight")
    return CleanRows(data, weighed, removed, np.flatnonzero(suspect), notes=tuple(notes))


def _copies(frame: pd.DataFrame, twins: np.ndarray) -> np.ndarray:
    """The twins that chance does not explain.

    Each must have a rare cell. And where rows are equal by chance, others differ in one column
    only, so those tell how many such twins to expect.
    """
    if not 0 < twins.sum() <= len(frame) / 2:
        return np.zeros(len(frame), bool)
    cells = [pd.Series(hash_all(spell_all(frame[c]), str(at))) for at, c in enumerate(frame)]
    whole, rare, expected = np.sum(cells, axis=0), np.zeros(len(frame), bool), 0.0
    for column in cells:
        counts = column[~twins].value_counts()
        rare |= (column.map(counts) <= max(1, _RARE * counts.sum())).to_numpy()
        if near := (whole - column)[~twins].duplicated().sum():
            alike = ((counts / counts.sum()) ** 2).sum()
            expected = max(expected, near * alike / (1 - alike))
    return twins & rare & (expected <= _BY_CHANCE * twins.sum())


def _marks(frame: pd.DataFrame) -> pd.Series:
    return pd.Series(row_marks(frame, frame.columns))
