"""What each column holds."""

import re
from collections.abc import Hashable
from typing import Literal, get_args

import numpy as np
import pandas as pd

from datacollect.core.frames import is_blank
from datacollect.core.images import SUFFIXES, is_image

Kind = Literal["number", "category", "date", "text", "image", "id"]
KINDS: tuple[Kind, ...] = get_args(Kind)

GENERATED = "is_generated"  # the column that is true in each row that is not real
LEFT_OUT = (
    "Generated rows are left out, since they may derive from held-out ones. The steps "
    '"synthesize" and "augment" make them from training rows alone.'
)

_SAMPLE = 2000
_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|guid)$)|[a-z](Id|ID)$")
_SERIAL_NAME = re.compile(r"(^|[\W_])(no|nr|number|key|index|idx|row)$", re.IGNORECASE)
_COUNTER_NAME = re.compile(r"Unnamed: \d+|index|level_0")
_NUMBER = r"[-+]?(0|[1-9]\d{0,14})?(\.\d+)?([eE][-+]?\d+)?"
_ISO_DATE = r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?"


def infer_kinds(frame: pd.DataFrame) -> dict[Hashable, Kind]:
    return {name: kind_of(frame[name]) for name in frame.columns}


def is_generated(frame: pd.DataFrame) -> np.ndarray:
    """Which rows are marked, also after a trip through a file. A blank means a real row."""
    if GENERATED not in frame.columns:
        return np.zeros(len(frame), dtype=bool)
    return frame[GENERATED].astype(str).str.lower().isin(["true", "1", "1.0"]).to_numpy()


def is_counter(name: Hashable) -> bool:
    """Whether this is what pandas calls an index that it has turned into a column."""
    return bool(_COUNTER_NAME.fullmatch(str(name)))


def kind_of(column: pd.Series) -> Kind:
    """Judge a column by its name and a sample of its values.

    >>> kind_of(pd.Series(["red", "red", "blue", "red"])), kind_of(pd.Series([7, 8], name="id"))
    ('category', 'id')
    """
    values = column.dropna()
    if len(values) > _SAMPLE:
        values = values.sample(_SAMPLE, random_state=0)
    declared = isinstance(values.dtype, pd.CategoricalDtype)
    if declared:
        values = values.astype(object)
    if values.dtype.kind not in "biufmM":
        values = values[~is_blank(values)].infer_objects()
    if values.empty or values.dtype.kind == "b":
        return "category"
    if values.dtype.kind == "M":
        return "date"
    if values.dtype.kind == "m":
        return "number"
    if values.dtype.kind in "iuf":
        return "category" if declared else _kind_of_numbers(values)
    if is_image(values.iloc[0]):
        return "image"
    if isinstance(values.iloc[0], np.ndarray | bytes):
        return "id"
    return _kind_of_strings(values.astype(str).str.strip())


def _kind_of_numbers(values: pd.Series) -> Kind:
    name = str(values.name)
    named = is_counter(name) or _SERIAL_NAME.search(name) or _ID_NAME.search(name)
    if not named or not (values == np.floor(values)).all():
        return "number"
    if is_counter(name) or (values.is_unique and _SERIAL_NAME.search(name)):
        return "id"
    if _ID_NAME.search(name):
        return "id" if _mostly_distinct(values) else "category"
    return "number"


def _kind_of_strings(values: pd.Series) -> Kind:
    def share(matches: pd.Series) -> float:
        return float(matches.mean())

    if share(values.str.lower().str.endswith(SUFFIXES) & ~values.str.contains("://")) > 0.8:
        return "image"
    if values.str.fullmatch(_ISO_DATE).all():
        return "date"
    if values.str.fullmatch(_NUMBER).all():
        numbers = pd.to_numeric(values, errors="coerce").dropna()
        return _kind_of_numbers(numbers) if len(numbers) == len(values) else "category"
    spaces = values.str.count(r"\s+")
    if not _mostly_distinct(values):
        distinct = values.nunique()
        listed = distinct <= min(30, len(values) / 10)  # a few answers, however wordy
        wordy = spaces.mean() >= (3 if distinct > 30 else 6)
        return "text" if wordy and not listed else "category"
    codes = share((spaces == 0) & values.str.contains("[0-9]") & values.map(str.isascii)) > 0.8
    return "id" if codes or _ID_NAME.search(str(values.name)) else "text"


def _mostly_distinct(values: pd.Series) -> bool:
    return bool(values.nunique() > 0.7 * len(values))
