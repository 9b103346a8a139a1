"""`dc.find_outliers`: rows that do not belong in the training data."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.canon import spell_all
from datacollect.core.errors import InputError, listing, require_count
from datacollect.improvement.noise.labeled import centered
from datacollect.improvement.noise.outliers.copies import (
    distinct_rows,
    equal_by_chance,
    near_copies,
)
from datacollect.improvement.noise.outliers.naming import unlike_name
from datacollect.improvement.noise.outliers.poison import poisoned
from datacollect.improvement.noise.outliers.result import ISSUES, Outliers
from datacollect.improvement.noise.outliers.strays import balanced, far, remoteness, unlike_class
from datacollect.improvement.noise.reading import (
    Reading,
    read_rows,
    restating,
    take_column,
)
from datacollect.labeling.inputs import read_target
from datacollect.models.features import as_rows
from datacollect.models.neighbors import neighbors
from datacollect.models.twins import image_twins

_FEWEST, _NEIGHBORS = 12, 20


def find_outliers(
    data: Any,
    labels: Any = None,
    *,
    sensitive: Any = None,
    names: bool | Mapping[Any, str] = False,
    seed: int = 0,
) -> Outliers:
    """Flag near-duplicates and outliers, and given classes, poisoned clusters and off-topic rows.

    `labels` names a column or gives a class per row. So does `sensitive`, which may list several
    columns; outlier flags then fall on each group at one rate. With `names`, images are also
    checked against their class's name, or against the words that it maps each class to.

    >>> x = np.random.default_rng(0).normal(size=(50, 5))
    >>> x[7], x[9] = 12, x[3]
    >>> find_outliers(x).rows["issue"].dropna().to_dict()
    {7: 'outlier', 9: 'near_duplicate'}
    """
    require_count("seed", seed, least=0)
    table = as_rows(data)
    column, aside = take_column(labels, table, "labels")
    target = read_target(column, None, ("class", "number"))
    groups, named = _groups(sensitive, table)
    read = read_rows(table, aside + named + restating(table, target, aside + named))
    classed = target.classes is not None and not target.notes
    y = np.nan_to_num(target.y, nan=-1).astype(int) if classed else np.full(len(column), -1)
    if not names:
        return outliers_of(read, y, groups, column.index, seed)
    misnamed, notes = _misnamed(read, y, target.classes if classed else None, names)
    return outliers_of(read, y, groups, column.index, seed, misnamed, notes)


def outliers_of(
    read: Reading,
    y: np.ndarray,
    groups: np.ndarray | None,
    index: pd.Index,
    seed: int,
    misnamed: np.ndarray | bool = False,
    notes: tuple[str, ...] = (),
) -> Outliers:
    """`y` holds class codes, and -1 for no class."""
    n, notes = len(y), (*read.notes, *notes)
    x, (firsts, copies) = centered(read.x, read.embedded), distinct_rows(read.x)
    remote, unlike, like = np.zeros(n), np.zeros(n), np.full(n, -1)
    clusters, twins = [], copies
    if len(firsts) < _FEWEST:
        notes += (f"With under {_FEWEST} distinct rows, only exact copies are looked for.",)
    else:
        near = neighbors(x[firsts], min(_NEIGHBORS, len(firsts) // 3))
        remote, twins = remoteness(near[1], read.embedded)[copies], near_copies(near)[copies]
        if read.embedded and y.max() >= 0:
            unlike = unlike_class(read.x, y)
        if y.max() > 0:
            around = near[0] if len(firsts) == n else neighbors(x, near[0].shape[1])[0]
            clusters = poisoned(x, y, around, seed)
    if read.images is not None and read.texts is None:
        twins = pd.factorize(image_twins(read.images)[0])[0]
    if not read.embedded and equal_by_chance(x[firsts], n):
        notes += ("So many rows are equal that they are taken for separate cases, not copies.",)
        twins = np.arange(n)
    _, first, place = np.unique(twins, return_index=True, return_inverse=True)
    repeats, poison = first[place] != np.arange(n), np.zeros(n, dtype=bool)
    empty = np.logical_and(read.embedded, ~read.x.any(axis=1))
    like[repeats & ~empty] = first[place][repeats & ~empty]
    for rows in clusters:
        poison[rows], like[rows] = ~empty[rows], rows[0]
    score, open_rows = np.maximum(remote, unlike), ~poison & (empty | ~repeats)
    stray, table = open_rows & ((score > far(read.embedded)) | empty), pd.DataFrame()
    if groups is not None:
        before, ranked = stray, np.where(empty, np.inf, np.where(open_rows, score, -np.inf))
        stray = balanced(ranked, before.sum(), groups) & open_rows
        table = pd.DataFrame({"before": before, "after": stray}).groupby(groups).mean()
        table.insert(0, "size", pd.Series(groups).value_counts())
    alone = stray & (
        empty | (remote > far(read.embedded)) | (remote >= unlike) | (y < 0) | (not read.embedded)
    )
    which = np.select([poison, repeats & ~empty, alone, stray | misnamed], range(4), -1)
    issue = pd.array(np.array([*ISSUES, None], dtype=object)[which], dtype="string")
    columns = {"issue": issue, "is_flagged": which >= 0, "score": score, "like": like}
    return Outliers(pd.DataFrame(columns, index=index), table, notes=notes)


def _groups(sensitive: Any, table: Any) -> tuple[np.ndarray | None, list[Any]]:
    """Each row's group as text, and the columns of the table that make it."""
    if sensitive is None:
        return None, []
    several = isinstance(sensitive, list | tuple) and len(sensitive) != len(table)
    if isinstance(sensitive, pd.DataFrame):
        sensitive, several = [sensitive[name] for name in sensitive.columns], True
    if several and not isinstance(table, pd.DataFrame) and all(map(np.isscalar, sensitive)):
        several = False
    taken = [
        take_column(one, table, "sensitive") for one in (sensitive if several else [sensitive])
    ]
    return group_names([values for values, _ in taken]), [c for _, names in taken for c in names]


def group_names(columns: list[pd.Series]) -> np.ndarray | None:
    parts = zip(*map(spell_all, columns), strict=True)
    return np.array([", ".join(part) for part in parts]) if columns else None


def _misnamed(
    read: Reading, y: np.ndarray, classes: pd.Index | None, names: bool | Mapping[Any, str]
) -> tuple[np.ndarray, tuple[str, ...]]:
    if read.images is None or classes is None or not len(classes):
        raise InputError("names= compares images with their class's name. Pass images and labels.")
    words = names if isinstance(names, Mapping) else {}
    flags, unchecked = unlike_name(read.images, y, [str(words.get(c, c)) for c in classes])
    note = (
        f"The image model does not recognize {listing(unchecked)}, so such names are not checked."
    )
    return flags, (note,) * bool(unchecked)
