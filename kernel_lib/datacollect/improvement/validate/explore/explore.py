"""`dc.explore`."""

from collections.abc import Hashable, Sequence
from hashlib import blake2b
from typing import Any

import numpy as np

from datacollect.core.errors import InputError, listing, require_count, unknown
from datacollect.core.frames import as_frame, as_list, require_columns
from datacollect.improvement.validate.explore.columns import Column, read_column, sample_of
from datacollect.improvement.validate.explore.investing import Account
from datacollect.improvement.validate.explore.question import Question, question_of
from datacollect.improvement.validate.explore.result import Exploration, slice_table, view_table
from datacollect.improvement.validate.explore.search import AGGREGATES, Search
from datacollect.improvement.validate.explore.slices import Slice, worst_slices

_GLANCE = 1000
_FINGERPRINTED = 50


def explore(
    df: Any,
    subset: Any = None,
    k: int = 5,
    *,
    errors: Any = None,
    target: Hashable = None,
    ignore: Any = None,
    aggregates: Sequence[str] = ("count", "mean"),
    after: Exploration | None = None,
    alpha: float = 0.05,
    seed: int = 0,
) -> Exploration:
    """The `k` views in which `subset` differs most from the other rows.

    `subset` is a boolean for each row, a column of them, a condition such as "age > 60", or a
    second table. In its place, `errors` is a model's error on each row that it did not train on,
    which also gives the worst slices; none is made from the `target` column. Pass the last result
    as `after`, and the share of false findings is held to `alpha` over all the calls.
    docs/explore.md has the details.

    >>> import pandas as pd
    >>> people = pd.DataFrame({"pet": ["cat", "dog"] * 50, "walks": [False, True] * 50})
    >>> explore(people, "walks").views[["by", "aggregate", "distance", "found"]]
        by aggregate  distance  found
    0  pet     count       1.0   True
    """
    require_count("k", k)
    if not isinstance(alpha, float) or not 0 < alpha <= 0.5:
        raise InputError(f"alpha={alpha!r} is not a small share. Pass one such as 0.05.")
    if not isinstance(after, Exploration | None):
        raise InputError("after= takes what the last call of explore returned. Pass that, or None.")
    aggregates = as_list(aggregates)
    for aggregate in aggregates:
        if aggregate not in AGGREGATES:
            raise unknown("aggregate", aggregate, AGGREGATES)
    frame = as_frame(df)
    require_columns(frame, [*as_list(ignore), *([] if target is None else [target])])
    question = question_of(frame, subset, errors)
    notes = list(question.notes)
    columns = _columns(question, as_list(ignore), seed, notes)
    account = Account.open(alpha) if after is None else after.account
    mark = _fingerprint(question, columns)

    search = Search(columns, question.subset, aggregates)
    views = search.best(k, seed)
    if search.narrowed:
        notes.append("Means and sums cover only the 100 columns that differ most by themselves.")
    asked: Hashable = mark, frozenset(aggregates)
    account = account.ask(asked, search.considered)
    level = account.levels[asked]
    found = (view for view in views if view.p_value < level)
    account = account.earn(asked, ((v.by.name, v.measure and v.measure.name) for v in found))

    slices: list[Slice] = []
    slice_rows = None
    if question.errors is not None:
        known = [column for column in columns if column.source != target]
        slices, considered = worst_slices(known, question.subset, k)
        mark += ascii(target)
        account = account.ask(mark, considered)
        slice_rows = slice_table(slices, question.subset, question.errors, account.levels[mark])
        account = account.earn(mark, slice_rows["slice"][slice_rows["found"]])
    return Exploration(
        views=view_table(views, level),
        slices=slice_rows,
        sides=question.sides,
        rows=(int(question.subset.sum()), int((~question.subset).sum())),
        considered=search.considered,
        scanned=search.remaining,
        level=level,
        account=account,
        _views=views,
        _slices=slices,
        notes=tuple(notes),
    )


def _columns(question: Question, ignore: list, seed: int, notes: list[str]) -> list[Column]:
    frame = question.frame
    sample = sample_of(len(frame), seed)
    names = [name for name in frame.columns if name not in (*ignore, *question.defining)]
    read = {name: read_column(frame, name, sample) for name in names}
    if unread := [name for name, column in read.items() if column is None]:
        notes.append(f"Left out as ids or images: {listing(unread)}.")
    columns = [column for column in read.values() if column]
    if question.from_mask and (telling := [c for c in columns if _tells(c, question.subset)]):
        listed = listing(column.name for column in telling)
        notes.append(f"Left out because the subset follows from it exactly: {listed}.")
        columns = [column for column in columns if column not in telling]
    if not columns:
        raise InputError(
            "No column is left to compare by, besides ids, images and what defines the subset. "
            "Add columns of numbers, dates, categories or text."
        )
    return columns


def _tells(column: Column, subset: np.ndarray) -> bool:
    """Whether the subset is some of a column's levels, or one end of its range."""

    def separates(rows: Any) -> bool:
        inside = subset[rows]
        if column.levels is not None:
            codes, within = column.codes(rows), np.zeros(len(column.labels), bool)
            within[codes[inside]] = True
            return not within[codes[~inside]].any()
        ours, theirs = column.numbers[rows][inside], column.numbers[rows][~inside]
        low = max(np.fmin.reduce(side, initial=np.inf) for side in (ours, theirs))
        high = min(np.fmax.reduce(side, initial=-np.inf) for side in (ours, theirs))
        return low > high and not (np.isnan(ours).any() and np.isnan(theirs).any())

    return separates(column.sample[:_GLANCE]) and separates(slice(None))


def _fingerprint(question: Question, columns: list[Column]) -> str:
    """The same for the same question, so that running a cell again neither costs nor earns."""
    digest = blake2b(np.packbits(question.subset).tobytes())
    rows = np.linspace(0, len(question.subset) - 1, _FINGERPRINTED).astype(int)
    for column in columns:
        digest.update(ascii((column.name, column.values.array[rows].tolist())).encode())
    return digest.hexdigest()
