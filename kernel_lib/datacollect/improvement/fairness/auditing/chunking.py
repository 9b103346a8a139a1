"""An audit's arguments as chunks of rows."""

from collections.abc import Hashable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.chunked import Chunks, columns_of, stacked
from datacollect.core.errors import InputError
from datacollect.core.frames import as_list, is_spread
from datacollect.improvement.fairness.auditing.grouping import MOST_GROUPS, has_fractions
from datacollect.improvement.fairness.auditing.inputs import Inputs, read_inputs

_TELLING = MOST_GROUPS + 2  # more values than this are refused as groups and as classes


def chunked_inputs(
    y_true: Any, y_pred: Any, groups: Any, weights: Any, data: Any, features: Any
) -> tuple[Chunks, Inputs]:
    """Chunks that are `Inputs`, and rows that hold each of their values and extremes.

    Rows in memory are one chunk, which holds all of those itself.
    """
    # Text names a column, except as `data`.
    columns = (one for one in (y_true, y_pred, groups) if not isinstance(one, str))
    if not (is_spread(data) or any(map(is_spread, columns))):
        inputs = read_inputs(y_true, y_pred, groups, weights, data, features)
        return Chunks(inputs.attributes.iloc[:0], [inputs]), inputs
    attributes = _attributes(groups)
    roles = {f"groups[{name!r}]": name for name in attributes}
    given = {"y_true": y_true, "y_pred": y_pred, "weights": weights}
    given = {role: value for role, value in given.items() if value is not None}
    table = columns_of(given | dict(zip(roles, attributes.values(), strict=True)), data)
    few = partial(_telling, list(roles))
    rows = table.fold(few, lambda parts: few(stacked(parts)), "Reading values")
    telling = _read(roles, rows, whole=True)
    for name, column in telling.attributes.items():
        if has_fractions(column):
            raise InputError(f"{name!r} holds measurements. Cut it into ranges, as with pd.cut.")
    return table.mapped(lambda chunk, _: _read(roles, chunk, whole=False)), telling


def _read(roles: Mapping[str, Hashable], rows: pd.DataFrame, whole: bool) -> Inputs:
    rows = rows.reset_index(drop=True)
    by = {name: rows[role] for role, name in roles.items()}
    truth, predicted, weights = map(rows.get, ("y_true", "y_pred", "weights"))
    return read_inputs(truth, predicted, by, weights, None, None, whole)


def _attributes(groups: Any) -> dict[Hashable, Any]:
    if isinstance(groups, Mapping):
        return dict(groups)
    if getattr(groups, "ndim", 1) == 2:
        return {name: groups[name] for name in groups.columns}
    several = [groups] if hasattr(groups, "ndim") else as_list(groups)
    return {
        one if isinstance(one, str | int) else getattr(one, "name", None) or "group": one
        for one in several
    }


def _telling(groups: list[str], rows: pd.DataFrame, _: int = 0) -> pd.DataFrame:
    kept = np.zeros(len(rows), bool)
    for names in (groups, *([name] for name in rows.columns if name not in groups)):
        kept[np.flatnonzero(~rows.duplicated(names))[:_TELLING]] = True
    for name in rows.columns:
        column = rows[name]
        if column.dtype.kind in "iuf" and column.notna().any():
            numbers = column.to_numpy(float, na_value=np.nan)
            fraction = (numbers > np.floor(numbers)).argmax()
            kept[[np.nanargmin(numbers), np.nanargmax(numbers), fraction]] = True
    return rows[kept]
