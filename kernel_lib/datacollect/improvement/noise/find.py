"""`dc.find_label_errors`: which labels are probably wrong, and how many."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from datacollect.core.errors import InputError, listing, require_count, unknown
from datacollect.core.frames import as_list
from datacollect.core.registry import Method, name_of
from datacollect.improvement.noise.judge import judge
from datacollect.improvement.noise.labeled import Labeled, likeness_to_names
from datacollect.improvement.noise.outliers.copies import distinct_rows
from datacollect.improvement.noise.predictions import cross_validate, read_proba
from datacollect.improvement.noise.reading import (
    Reading,
    read_rows,
    restating,
    take_column,
)
from datacollect.improvement.noise.result import LabelErrors, errors_of
from datacollect.labeling.inputs import Target, read_target
from datacollect.labeling.traits import require_kind, traits_of
from datacollect.models.columns import as_times
from datacollect.models.features import as_rows
from datacollect.models.splits import ties_of, units_of

MOST_CELLS = 50_000_000  # rows times classes
_STRETCHES = 20
_MOST_WHOLE_CLASSES = 20


def find_label_errors(
    data: Any,
    labels: Any,
    *,
    proba: Any = None,
    model: Any = None,
    method: str | Method = "auto",
    kind: str | None = None,
    classes: Any = None,
    group: Any = None,
    time: Any = None,
    seed: int = 0,
) -> LabelErrors:
    """Rank the labels from most to least suspect, and flag those that are probably wrong.

    `data` is a raw frame, texts, images or an array. `labels`, `group` and `time` each name a
    column or give a value per row. `proba` holds your own out-of-sample probabilities, and then
    `data` may be None. `model` is an estimator to cross-validate. docs/relabel.md has the rest.

    >>> x, y = np.arange(100.0)[:, None], ["low"] * 50 + ["high"] * 50
    >>> y[7] = "high"
    >>> find_label_errors(x, y).errors["suggested"].to_dict()
    {7: 'low'}
    """
    require_count("seed", seed, least=0)
    if proba is not None and model is not None:
        raise InputError("Both proba and model were given. Pass one of them.")
    if data is None and proba is None:
        raise InputError("There is nothing to judge the labels by. Pass the data, or proba=.")
    table = labels if data is None else as_rows(data)
    column, aside = take_column(labels, table, "labels")
    target = _target(column, kind, classes, method)
    if len(column) * target.n_classes > MOST_CELLS:
        raise InputError(
            f"{len(column):,} rows of {target.n_classes:,} classes are too many; their product may "
            f"be {MOST_CELLS:,}. Check them in parts."
        )
    ties, taken = _ties(table, group, time)
    predicted, notes = (None, ()) if proba is None else read_proba(proba, column, target)
    if again := restating(table, target, aside + taken):
        aside, notes = aside + again, (*notes, f"Left out, as the labels again: {listing(again)}.")
    read = Reading(np.empty((len(column), 0))) if data is None else read_rows(table, aside + taken)
    known = ~np.isnan(target.y)
    if read.embedded:
        ties.append(distinct_rows(read.x)[1])
        if blank := int((known & ~read.x.any(axis=1)).sum()):
            notes += (f"Rows with no text or readable image are not judged ({blank:,}).",)
            known &= read.x.any(axis=1)
    units = units_of([np.arange(len(column)), *ties])
    if model is not None:
        predicted = cross_validate(model, _as_passed(data, table, aside), target, units, seed)
    names = [] if target.classes is None else list(map(str, target.classes))
    rows = Labeled(
        read.x,
        target.y,
        target.n_classes,
        units,
        np.full(len(column), np.nan),
        read.embedded,
        read.texts,
        likeness_to_names(read.x, names, read.text_encoder),
        predicted,
        seed,
    )
    judgment = judge(rows[np.flatnonzero(known)], method)
    notes = (*target.notes, *read.notes, *notes)
    return errors_of(
        judgment, np.flatnonzero(known), column, target.classes, name_of(method), notes
    )


def _target(column: pd.Series, kind: str | None, classes: Any, method: str | Method) -> Target:
    """The labels, with any declared classes in their declared order."""
    if classes is None and isinstance(column.dtype, pd.CategoricalDtype):
        kind = kind or "class"
    kinds = traits_of("find_label_errors", method).kinds
    target = read_target(column, "class" if classes is not None else kind, kinds)
    scattered = len(column) < _MOST_WHOLE_CLASSES * target.n_classes
    if target.notes and scattered and "number" in kinds:
        note = 'The many whole numbers were read as amounts; else pass kind="class".'
        target = replace(read_target(column, "number", kinds), notes=(note,))
    require_kind("find_label_errors", method, "class" if target.n_classes else "number")
    if classes is None or target.classes is None:
        return target
    declared = pd.Index(as_list(classes)).unique()
    places = declared.get_indexer(target.classes)
    if (places < 0).any():
        raise unknown("class", target.classes[places < 0][0], declared)
    y, known = target.y.copy(), ~np.isnan(target.y)
    y[known] = places[y[known].astype(int)]
    return Target(y, declared)


def _ties(table: Any, group: Any, time: Any) -> tuple[list[np.ndarray], list[Any]]:
    """What keeps rows from vouching for each other, and the columns that this takes up."""
    ties: list[np.ndarray] = []
    taken: list[Any] = []
    if time is not None:
        values, taken = take_column(time, table, "time")
        ranks = rankdata(as_times(values), "min", nan_policy="omit")
        ties = [(ranks - 1) * _STRETCHES // len(ranks)]
    if group is not None:  # groups that span time would chain all stretches into one
        values, named = take_column(group, table, "group")
        ties, taken = [ties_of(values)], taken + named
    return ties, taken


def _as_passed(data: Any, table: Any, label_columns: list[Any]) -> Any:
    """The rows in the form that the caller's model expects, without their labels."""
    if isinstance(data, np.ndarray | pd.Series):
        return data
    if isinstance(data, list | tuple) and table.shape[1] == 1:
        return table[0] if np.ndim(data[0]) != 1 else table
    return table.drop(columns=label_columns)
