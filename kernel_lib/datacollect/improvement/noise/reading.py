"""A caller's rows as features."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.canon import spell_all
from datacollect.core.frames import is_name, require_columns
from datacollect.labeling.inputs import Target, own_column, read_column, read_features
from datacollect.models.features import Featurizer, default_encoders, learnable_kinds

_FITTED_ON = 5000
_FEWEST = 20
_NARROW = 100  # a wider array is taken for embeddings, whose columns share one scale


@dataclass(frozen=True, eq=False)
class Reading:
    x: np.ndarray
    texts: np.ndarray | None = None
    images: pd.Series | None = None
    text_encoder: str | None = None
    embedded: bool = False
    notes: tuple[str, ...] = ()


def take_column(given: Any, data: Any, name: str) -> tuple[pd.Series, list[Hashable]]:
    """Values given as a column's name or one per row, and the column of `data` that they are."""
    if isinstance(data, pd.DataFrame) and is_name(given, data):
        require_columns(data, [given])
        return data[given], [given]
    values = read_column(given, data, name)
    return values, own_column(values, data)


def restating(data: Any, target: Target, aside: list[Hashable]) -> list[Hashable]:
    """The columns that only say the labels again, and so would vouch for every wrong one."""
    known = np.flatnonzero(~np.isnan(target.y))
    if not isinstance(data, pd.DataFrame) or len(known) < max(_FEWEST, 2 * target.n_classes):
        return []

    def same(column: pd.Series, rows: np.ndarray) -> bool:
        values, y = column.iloc[rows], target.y[rows]
        if target.classes is None:
            numeric = values.dtype.kind in "iuf"
            return numeric and np.array_equal(values.to_numpy(float, na_value=np.nan), y)
        return np.array_equal(pd.factorize(spell_all(values))[0], pd.factorize(y)[0])

    others = [name for name in data.columns if name not in aside]
    found = [n for n in others if same(data[n], known[:_FEWEST]) and same(data[n], known)]
    return found if len(found) < len(others) and np.ptp(target.y[known]) else []


def read_rows(data: Any, aside: list[Hashable]) -> Reading:
    """The features of `as_rows` data, without the columns `aside`."""
    if isinstance(data, np.ndarray) and data.shape[1] > _NARROW:
        return Reading(read_features(data))
    frame = pd.DataFrame(data).drop(columns=aside)
    kinds = learnable_kinds(frame)
    models, notes = default_encoders(kinds)
    featurizer = Featurizer(
        frame.sample(min(len(frame), _FITTED_ON), random_state=0), kinds, models
    )
    features = featurizer(frame)
    pictured = [name for name, kind in kinds.items() if kind == "image"]
    return Reading(
        features.dense,
        np.array(features.wording, dtype=object) if featurizer.texts else None,
        frame[pictured[0]] if pictured else None,
        models.get("text"),
        bool(models),
        notes,
    )
