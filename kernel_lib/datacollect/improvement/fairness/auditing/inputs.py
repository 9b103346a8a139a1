"""An audit's arguments as columns of one length."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from datacollect.core.errors import InputError
from datacollect.core.frames import as_frame, as_list, is_name, private_copy, require_columns
from datacollect.improvement.fairness.auditing.grouping import Grouping, grouping_of
from datacollect.models.columns import as_numbers
from datacollect.models.targets import COLLECTIONS


@dataclass(frozen=True, eq=False)
class Inputs:
    truth: pd.Series | None
    predicted: pd.Series | None
    attributes: pd.DataFrame
    weights: np.ndarray | None
    data: pd.DataFrame | None
    features: list[Hashable]  # the columns of `data` that have no other role
    index: pd.Index

    def __len__(self) -> int:
        return len(self.index)

    @cached_property
    def grouping(self) -> Grouping:
        return grouping_of(self.attributes)


def read_inputs(
    y_true: Any,
    y_pred: Any,
    groups: Any,
    weights: Any,
    data: Any,
    features: Any,
    whole: bool = True,
) -> Inputs:
    """Rows that are not the `whole`, but a chunk of it, may all weigh nothing."""
    table = None if data is None else private_copy(as_frame(data, "data"))
    given: dict[Hashable, Any] = {"y_true": y_true, "y_pred": y_pred, "weights": weights}
    columns = {role: _column(v, role, table) for role, v in given.items() if v is not None}
    attributes = _attributes(groups, table)
    _require_one_length({**columns, **attributes, **({} if table is None else {"data": table})})
    rows = len(next(iter(attributes.values())))
    several = groups if isinstance(groups, Mapping) else {"groups": groups}
    if isinstance(groups, list | tuple) and isinstance(groups[0], pd.Series):
        several = attributes
    index = _shared_index({**given, **several, "data": data}, rows)
    if table is None and features is not None:
        raise InputError("features= names columns of a table. Pass that table as data=.")
    rest = [] if table is None else _features(table, as_list(features), list(columns.values()))
    rest = [name for name in rest if name not in attributes]
    frame = pd.DataFrame({name: one.array for name, one in attributes.items()}, copy=False)
    truth, predicted = columns.get("y_true"), columns.get("y_pred")
    mass = _weights(columns.get("weights"), whole)
    return Inputs(truth, predicted, frame, mass, table, rest, index)


def _features(table: pd.DataFrame, named: list[Hashable], used: list[pd.Series]) -> list[Hashable]:
    """A result such as `df["age"] > 40` bears a column's name without being that column."""
    require_columns(table, named)
    taken = [
        one.name
        for one in used
        if one.name in table and one.equals(table[one.name].infer_objects())
    ]
    return named or [name for name in table.columns if name not in taken]


def _column(values: Any, role: Hashable, table: pd.DataFrame | None) -> pd.Series:
    if is_name(values, table):
        if table is None:
            raise InputError(f"{role} is {values!r}. Pass the values, or name a column of data=.")
        require_columns(table, [values])
        values = table[values]
    if isinstance(values, pd.DataFrame | np.ndarray) and values.shape[1:] == (1,):
        values = pd.DataFrame(values).iloc[:, 0]
    if len(getattr(values, "shape", ())) > 1 or not hasattr(values, "__len__"):
        remedy = "Of predict_proba, pass the positive class's column, such as proba[:, 1]."
        raise InputError(f"{role} must have one value a row. {remedy * (role == 'y_pred')}".strip())
    if isinstance(values, np.ndarray) and values.dtype.kind == "U":
        values = pa.array(values).dictionary_encode().to_pandas()  # far quicker than as objects
        return values.cat.reorder_categories(values.cat.categories.sort_values())
    if isinstance(values, pa.Array | pa.ChunkedArray) or hasattr(values, "to_arrow"):
        return pa.chunked_array(values).to_pandas().rename(getattr(values, "name", None) or None)
    column = values if isinstance(values, pd.Series) else pd.Series(values)
    if len(column) and isinstance(column.iloc[0], COLLECTIONS):
        raise InputError(f"{role} holds lists. Pass one value a row, or several groups as a table.")
    return column.infer_objects() if column.dtype == object else column


def _attributes(groups: Any, table: pd.DataFrame | None) -> dict[Hashable, pd.Series]:
    if isinstance(groups, list | tuple) and groups and not is_name(groups, table):
        if table is not None and _are_names(groups, table):
            groups = {name: name for name in groups}
        elif isinstance(groups[0], pd.Series):
            groups = {_name(one, at): one for at, one in enumerate(groups)}
    if not isinstance(groups, Mapping) and len(getattr(groups, "shape", ())) == 2:
        groups = dict(as_frame(groups, "groups").items())
    if groups is None or (isinstance(groups, Mapping | list | tuple) and not groups):
        raise InputError("There are no groups. Pass each row's sensitive attribute as groups.")
    if isinstance(groups, Mapping):
        return {name: _column(values, name, table) for name, values in groups.items()}
    column = _column(groups, "groups", table)
    return {_name(column, "group"): column}


def _are_names(groups: Sequence[Any], table: pd.DataFrame) -> bool:
    """Whether a list names columns, rather than giving each row's group."""
    if not is_name(groups[0], table):
        return False
    return len(groups) != len(table) or all(one in table.columns for one in groups)


def _name(column: pd.Series, fallback: Hashable) -> Hashable:
    return fallback if column.name is None else column.name


def _require_one_length(parts: dict[Hashable, Any]) -> None:
    sizes = {len(part) for part in parts.values()}
    if len(sizes) > 1:
        told = ", ".join(f"{name} has {len(part):,}" for name, part in parts.items())
        raise InputError(f"The numbers of rows differ: {told}. Pass one value for each row.")
    if sizes == {0}:
        raise InputError("There are no rows to audit. Pass at least one.")


def _shared_index(given: dict[Hashable, Any], rows: int) -> pd.Index:
    """Rows pair up by position, so indexes must agree. A fresh one may stand beside a subset's."""
    fresh = pd.RangeIndex(rows)
    named = {n: v.index for n, v in given.items() if isinstance(v, pd.Series | pd.DataFrame)}
    first = next((name for name, index in named.items() if not index.equals(fresh)), None)
    if first is None:
        return fresh
    shuffled = named[first].is_unique and named[first].to_flat_index().isin(fresh).all()
    for name, index in named.items():
        if not index.equals(named[first]) and (shuffled or not index.equals(fresh)):
            raise InputError(
                f"{first} and {name} have different indexes, so their rows may not pair up. "
                "Align them with .loc, or pass arrays to pair them by position."
            )
    return named[first]


def _weights(column: pd.Series | None, whole: bool) -> np.ndarray | None:
    if column is None:
        return None
    weights = as_numbers(column.rename(_name(column, "weights")))
    if not (weights >= 0).all() or (whole and not weights.any()):
        raise InputError(
            "The weights include a blank, a negative or an infinite one, or are all zero. "
            "Give every row a weight of 0 or more."
        )
    return weights
