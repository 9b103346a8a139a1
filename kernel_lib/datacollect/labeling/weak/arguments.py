"""Check the arguments of `dc.combine_lfs` that go with the votes."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.errors import InputError, listing, unknown
from datacollect.core.frames import as_frame, is_blank
from datacollect.labeling.inputs import read_column, read_features, require_same_index
from datacollect.labeling.weak.votes import (
    ABSTAIN,
    KINDS,
    Hierarchy,
    Votes,
    as_class,
    read_votes,
    vote_table,
)

_PLAUSIBLE_CLASSES = 20
_LOOKED_AT = 100_000


def indexed_votes(votes: Any, *others: Any) -> pd.DataFrame:
    """The votes as a frame. Votes that have no index take that of the data or the gold."""
    frame = vote_table(votes)
    for part in (votes, *others):
        if isinstance(part, pd.Series | pd.DataFrame) and len(part) == len(frame):
            return frame if part is votes else frame.set_axis(part.index)
    return frame


def read_kind(frame: pd.DataFrame, kind: str | None, has_classes: bool) -> str:
    """Lists are spans. Floats are numbers if they have fractions or very many values."""
    if kind is not None:
        if kind not in KINDS:
            raise unknown("kind", kind, KINDS)
        return kind
    if "kind" in frame.attrs and not has_classes:  # as dc.apply_lfs found it
        return frame.attrs["kind"]
    floats = [np.empty(0)]
    for name, dtype in frame.dtypes.items():
        stated = isinstance(dtype, pd.CategoricalDtype)
        if (dtype.categories.dtype if stated else dtype).kind not in "fO":
            continue
        column = pd.Series(dtype.categories) if stated else frame[name]
        if column.dtype == object:
            column = column.dropna().iloc[:_LOOKED_AT].infer_objects()
            if len(column) and isinstance(column.iloc[0], list | tuple | np.ndarray):
                return "spans"
        if column.dtype.kind == "f" and not has_classes:
            floats.append(column.dropna().iloc[:_LOOKED_AT].unique())
    values = np.unique(np.concatenate(floats))
    numbers = len(values) > _PLAUSIBLE_CLASSES or (values != values.round()).any()
    return "number" if numbers else "class"


def read_gold(gold: Any, frame: pd.DataFrame, abstain: Any) -> pd.Series:
    """A value per row, from that or from a mapping or Series of only some rows."""
    if isinstance(gold, Mapping):
        gold = pd.Series(gold, dtype=object)
    if isinstance(gold, pd.Series) and not gold.index.equals(frame.index):
        strangers = gold.index.difference(frame.index, sort=False)
        if len(strangers) or gold.index.has_duplicates:
            rows = strangers if len(strangers) else gold.index[gold.index.duplicated()]
            raise InputError(
                f"gold names the rows {listing(rows, most=5)}, which it repeats or the votes lack. "
                "Give it the votes' index, or pass gold.to_numpy() to match rows by position."
            )
        gold = gold.astype(object).reindex(frame.index)
    column = read_column(gold, frame, "gold").rename("gold")
    return column if abstain is None else column.astype(object).mask(column.isin([abstain]))


def read_class_votes(
    frame: pd.DataFrame,
    gold: pd.Series | None,
    classes: Any,
    abstain: Any,
    hierarchy: Hierarchy | None,
) -> tuple[Votes, np.ndarray | None]:
    """Votes and gold as codes. Without `classes`, gold may hold some that no rule votes."""
    hierarchy = frame.attrs.get("hierarchy") if hierarchy is None else hierarchy
    votes = read_votes(frame, classes, abstain, hierarchy)
    if gold is None:
        return votes, None
    if classes is None:
        voted, given = votes.classes.tolist(), gold[~is_blank(gold)].unique().tolist()
        if (
            voted
            and given
            and {isinstance(v, str) for v in voted}.isdisjoint(isinstance(v, str) for v in given)
        ):
            raise InputError(
                f"The rules vote {listing(voted)}, but gold holds {listing(given)}. Write both "
                "alike, or pass abstain=-1 and the names of the numbers 0, 1, ... in classes=."
            )
        if unvoted := [as_class(value) for value in given if value not in voted]:
            classes = [*voted, *sorted(unvoted, key=str)]
            votes = read_votes(frame, classes, abstain, hierarchy)
    return votes, _gold_codes(gold, votes.classes, abstain)


def _gold_codes(gold: pd.Series, classes: pd.Index, abstain: Any) -> np.ndarray:
    """Positions in `classes`, and -1 for a blank. As in the votes, numbers may be positions."""
    given = ~is_blank(gold)
    places, values = pd.factorize(gold[given])
    code_of = {value: code for code, value in enumerate(classes.tolist())}
    if abstain == ABSTAIN and classes.dtype.kind not in "iuf":
        code_of = dict(enumerate(range(len(classes)))) | code_of
    for value in values:
        if value not in code_of:
            raise unknown("class in gold:", value, classes, "Correct it, or add it to classes=.")
    codes = np.full(len(gold), ABSTAIN, dtype=np.int32)
    codes[given] = np.array([code_of[value] for value in values], dtype=np.int32)[places]
    return codes


def read_balance(balance: Any, classes: pd.Index) -> np.ndarray:
    """Shares that sum to 1, from a mapping by class or a list in the order of `classes`."""
    if isinstance(balance, Mapping | pd.Series):
        for name in dict(balance):
            if name not in classes:
                raise unknown("class in balance:", name, classes)
        balance = [balance.get(name) for name in classes]
    shares = pd.to_numeric(pd.Series(np.ravel(balance)), errors="coerce").to_numpy(dtype=float)
    if len(shares) != len(classes) or not (np.isfinite(shares) & (shares > 0)).all():
        raise InputError(
            f"balance={balance!r} does not fit the classes {listing(classes)}. "
            "Pass a share above 0 for each."
        )
    return shares / shares.sum()


def target_in(data: pd.DataFrame, target: Hashable) -> list[Hashable]:
    """The column that gold came from, if the data has it beside others."""
    return [target] if isinstance(target, str) and target in data and data.shape[1] > 1 else []


def read_data(data: Any, frame: pd.DataFrame, target: Hashable) -> np.ndarray:
    """The rows' features, which the column `target` is not among."""
    if not isinstance(data, np.ndarray | list):
        data = as_frame(data, "data")
        data = data.drop(columns=target_in(data, target))
    if len(data) != len(frame):
        raise InputError(
            f"There are {len(frame):,} rows of votes but {len(data):,} of data. "
            "Pass the rows that the rules were applied to."
        )
    require_same_index(frame, data, "votes")
    return read_features(data)
