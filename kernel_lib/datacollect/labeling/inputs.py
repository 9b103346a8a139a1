"""Check a caller's data and labels, and turn them into arrays."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.errors import InputError, listing, unknown
from datacollect.core.frames import is_blank
from datacollect.core.limits import require_few_classes
from datacollect.models.features import as_matrix

_KINDS = ("class", "number")
_PLAUSIBLE_CLASSES = 20


@dataclass(frozen=True, eq=False)
class Target:
    y: np.ndarray  # class codes or numbers; NaN where blank
    classes: pd.Index | None  # the caller's value for each code; None for numbers
    notes: tuple[str, ...] = ()

    @property
    def n_classes(self) -> int:
        """At least 1 for classes, even before any is known, since 0 stands for numbers."""
        return 0 if self.classes is None else max(len(self.classes), 1)


def read_features(data: Any) -> np.ndarray:
    """Texts, a frame or an array as a finite matrix."""
    features = as_matrix(data)
    if not features.size:
        raise InputError(f"The features have shape {features.shape}. Pass rows with columns.")
    flat = features.ravel(order="K")
    with np.errstate(over="ignore", invalid="ignore"):
        if np.isfinite(flat @ flat):
            return features
        bad = np.flatnonzero(~np.isfinite(np.square(features).sum(axis=1) * len(features)))
    raise InputError(
        f"The features are missing, infinite or too large at positions {listing(bad)}. "
        "Fill or rescale them, or pass a DataFrame, whose gaps are filled for you."
    )


def read_column(values: Any, data: Any, name: str) -> pd.Series:
    """One value per row of `data`, under the caller's index."""
    if hasattr(data, "toarray"):
        raise InputError("The data is a sparse matrix. Pass the texts themselves, or .toarray().")
    if not hasattr(data, "__len__") or isinstance(data, str):
        raise InputError(f"The data is a {type(data).__name__}. Pass a table, texts or an array.")
    index = data.index if isinstance(data, pd.Series | pd.DataFrame) else None
    if values is None:
        values = np.full(len(data), np.nan)
    flat = getattr(values, "ndim", 1) == 1 and not isinstance(values, str | dict | set)
    if not flat or not hasattr(values, "__len__"):
        raise InputError(
            f"{name} is a {type(values).__name__}, not one value per row. "
            "Pass a Series, a list or a 1-D array."
        )
    if len(values) != len(data):
        raise InputError(
            f"There are {len(data):,} rows but {len(values):,} values in {name}. "
            "Pass one per row, with None where there is none."
        )
    if not isinstance(values, pd.Series):
        if not isinstance(values, np.ndarray | pd.api.extensions.ExtensionArray):
            values = list(values)
            if not all(isinstance(value, float) for value in values):
                values = pd.Series(values, dtype=object).convert_dtypes().array  # 1 stays 1
        return pd.Series(values, index=index)
    require_same_index(values, data, name)
    return values


def own_column(values: pd.Series, data: Any) -> list[Hashable]:
    """The name of the column of `data` that `values` are, in a list that is otherwise empty."""
    inside = isinstance(data, pd.DataFrame) and values.equals(data.get(values.name))
    return [values.name] * inside


def without(labels: pd.Series, data: Any) -> Any:
    """`data` less the labels' own column, from which a model would learn nothing but to copy."""
    return data.drop(columns=own) if (own := own_column(labels, data)) else data


def require_same_index(values: Any, data: Any, name: str) -> None:
    """Rows are matched by position, so two pandas objects must agree on their order."""
    indexed = all(isinstance(part, pd.Series | pd.DataFrame) for part in (values, data))
    if indexed and not data.index.equals(values.index):
        raise InputError(
            f"The data and {name} have different indexes. Pass {name}.reindex(data.index) "
            f"to match them by index, or {name}.to_numpy() to match them by position."
        )


def read_target(labels: pd.Series, kind: str | None, kinds: tuple[str, ...]) -> Target:
    """Encode labels. Without `kind`, fractions mean numbers, as does a method of only numbers."""
    if kind is not None and kind not in _KINDS:
        raise unknown("kind", kind, _KINDS)
    given = ~is_blank(labels)
    values = labels[given].infer_objects()
    numeric = values.dtype.kind in "iuf" or values.empty
    fractions = numeric and bool((values.to_numpy(dtype=float).round() != values).any())
    y = np.full(len(labels), np.nan)
    if kind == "number" or (kind is None and (fractions or (numeric and "class" not in kinds))):
        y[given] = _numbers(values)
        return Target(y, None)
    y[given], classes = _codes(values)
    require_few_classes(len(classes))
    if kind is None and numeric and len(classes) > _PLAUSIBLE_CLASSES:
        note = f'The {len(classes):,} whole numbers were read as classes; else pass kind="number".'
        return Target(y, classes, (note,))
    return Target(y, classes)


def _numbers(values: pd.Series) -> np.ndarray:
    numbers = pd.to_numeric(values, errors="coerce").to_numpy(dtype=float, na_value=np.nan)
    if not np.isfinite(numbers).all():
        raise InputError(
            f"The labels {listing(values[~np.isfinite(numbers)])} are not finite numbers. "
            'Correct or blank them, or pass kind="class".'
        )
    return numbers


def _codes(values: pd.Series) -> tuple[np.ndarray, pd.Index]:
    try:
        codes, classes = pd.factorize(values, sort=True)
    except TypeError as error:
        raise InputError(
            f"The labels {listing(values, most=3)} cannot be classes ({error}). "
            "Pass one string or number per row."
        ) from error
    return codes, pd.Index(classes.tolist(), tupleize_cols=False)
