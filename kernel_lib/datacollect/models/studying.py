"""A bare table and a target, split and ready for measuring as a task's would be."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.canon import fingerprints, hash_all, spell_all
from datacollect.core.errors import InputError, listing
from datacollect.core.frames import as_list, is_blank, require_columns
from datacollect.core.kinds import LEFT_OUT, is_counter, is_generated, kind_of
from datacollect.models.columns import as_times
from datacollect.models.features import default_encoders, usable_kinds
from datacollect.models.metrics import Metric
from datacollect.models.recipe import Inputs, Recipe
from datacollect.models.splits import (
    NEW,
    TEST,
    TRAIN,
    UNUSED,
    are_copies,
    assign_roles,
    cutoff_of,
    ties_of,
    units_of,
)
from datacollect.models.study import Bench, Study
from datacollect.models.targets import Codec, classes_in, kind_of_target

# Accuracy hardly moves while a rare class gets easier to spot, so classes are scored by rank.
_METRICS = {"class": "roc_auc", "number": "r2", "set": "f1", "spans": "f1"}


def study_of(
    frame: pd.DataFrame,
    target: Hashable,
    time: Hashable | None,
    group: Hashable | None,
    features: Any,
    kind: Any,
    metric: str | None,
    seed: int,
    notes: list[str],
) -> Study:
    roles = [name for name in (time, group) if name is not None]
    require_columns(frame, [target, *roles, *as_list(features)])
    if not len(frame):
        raise InputError("The table has no rows. Pass one with labeled rows.")
    if target in [*roles, *as_list(features)]:
        raise InputError(f"{target!r} is the target, so it can have no other role.")
    if kind not in (None, *_METRICS):
        raise InputError(f"Unknown kind {kind!r}. Choose from {listing(_METRICS)}.")
    labels = frame[target][~is_blank(frame[target])]
    kind = kind or kind_of_target(labels, False, notes)
    classes = sorted(classes_in(kind, labels.unique() if kind == "class" else labels), key=str)
    y = Codec(kind, classes).encode_all(frame[target])
    measure = Metric(metric or _METRICS[kind], kind, len(classes), _rarer(y, kind, len(classes)))

    others = frame.drop(columns=target)
    columns = {name: kind_of(frame[name]) for name in as_list(features)}
    columns = columns or usable_kinds(others if group is None else others.drop(columns=group))
    if not columns:  # a table of keys alone: the model starts from a constant answer
        frame, columns = frame.assign(**{"": 0}), {"": "category"}
    encoders, said = default_encoders(columns)
    notes += said
    recipe = Recipe(
        Inputs(columns, encoders),
        kind,
        tuple(classes),
        tuple(map(str, classes)),
        measure.balance,
        seed=seed,
    )
    bench, held_out = _split(frame, others, time, group, seed)
    notes += [LEFT_OUT] * bool(is_generated(frame).any())
    known = pd.notna(y)
    labeled = bench.training[known[bench.training]]
    return Study(bench, recipe, measure, y, labeled, held_out[known[held_out]])


def _split(
    frame: pd.DataFrame, others: pd.DataFrame, time: Any, group: Any, seed: int
) -> tuple[Bench, np.ndarray]:
    spelled = [spell_all(others[name]) for name in others.columns if not is_counter(name)]
    contents = fingerprints(spelled) if spelled else np.arange(len(frame))
    ties = [contents if are_copies(contents) else np.arange(len(frame))]
    if group is not None:
        ties.append(ties_of(frame[group]))
    units, times, late = units_of(ties), None, None
    if time is not None:
        times = as_times(frame[time])
        late = np.heaviside(times - cutoff_of(times, time), 1)
    lots = hash_all((f"{seed} {mark}" for mark in ties[0].tolist()), "enrich")
    roles = assign_roles(np.where(is_generated(frame), UNUSED, NEW), units, lots, late)
    order = np.argsort(lots, kind="stable")
    return Bench(frame, order[roles[order] == TRAIN], units, times), order[roles[order] == TEST]


def _rarer(y: np.ndarray, kind: str, classes: int) -> int | None:
    return int((y == 1).sum() <= (y == 0).sum()) if kind == "class" and classes == 2 else None
