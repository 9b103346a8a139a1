"""`dc.select`: which rows to label next."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.errors import InputError, require_count
from datacollect.core.registry import Method, name_of, resolve
from datacollect.core.results import Result
from datacollect.labeling.active.narrowing import DOUBTS, narrowed, size_for
from datacollect.labeling.active.own_model import read_proba
from datacollect.labeling.active.pool import Pool
from datacollect.labeling.active.reading import read_pool
from datacollect.labeling.inputs import read_column, read_target, require_same_index
from datacollect.labeling.matrix import Matrix, matrix_of
from datacollect.labeling.traits import require_kind, traits_of


@dataclass(frozen=True, eq=False, repr=False)
class Selection(Result):
    """The rows to label next."""

    positions: np.ndarray  # in the pool, best first
    scores: np.ndarray  # one per chosen row; higher is more worth labeling
    # By position, the model's labels for rows that the method settled without a person.
    self_labeled: pd.Series = field(default_factory=lambda: pd.Series(dtype=np.intp), kw_only=True)

    def _headline(self) -> str:
        count = len(self.positions)
        return f"{count:,} {'row' if count == 1 else 'rows'} to label next"

    def _table(self) -> pd.DataFrame:
        return pd.DataFrame({"position": self.positions, "score": self.scores})


def select(
    features: Any,
    labels: Any,
    n: int = 10,
    method: str | Method = "auto",
    *,
    proba: Any = None,
    kind: str | None = None,
    group: Any = None,
    seed: int = 0,
) -> Selection:
    """Choose the `n` unlabeled rows that are most worth labeling.

    `features` is an array, texts or a raw frame, and `labels` has a blank for each unlabeled row.
    `proba` is your own model's rows x classes, or an ensemble's members x rows x classes.
    `kind` is "class" or "number". `group` gives each row's sequence, for the method "sesal".
    With a Dask DataFrame or a Parquet folder, `labels` is a Dask Series or names a column.

    >>> x = np.array([[0.0], [1.0], [5.0], [9.0], [10.0]])
    >>> select(x, ["low", None, None, None, "high"], 1, "margin").positions.tolist()
    [2]
    """
    table, given = read_pool(features, labels)
    supplied = proba is not None or group is not None
    if table.spread and supplied:
        raise InputError("proba= and group= need the features in memory. Leave them out.")
    name, kinds = name_of(method), traits_of("select", method).kinds
    target = read_target(given, kind or (None if proba is None else "class"), kinds)
    own = committee = groups = None
    if proba is not None:
        target, own, committee = read_proba(proba, target, len(table))
        require_same_index(proba, features, "proba")
    if group is not None:
        groups = pd.factorize(read_column(group, features, "group"))[0]
    # Both checks come before the features, since embedding texts can take minutes.
    check_method(method, "class" if target.n_classes else "number")
    unlabeled = len(table) - len(given)
    _require_enough(n, unlabeled)
    require_count("seed", seed, least=0)
    size = size_for(name, n, unlabeled, whole=supplied or not (table.spread or name in DOUBTS))
    # Texts and tables are not turned into features that no one looks at.
    unread = name == "random" and not isinstance(features, np.ndarray)
    matrix = Matrix(table, lambda rows: np.empty((len(rows), 0))) if unread else matrix_of(table)
    pool, positions = narrowed(matrix, given.index.to_numpy(), target, name, size, seed)
    if supplied:
        pool = replace(pool, proba=own, committee=committee, groups=groups)
    chosen = choose(pool, n, method, seed)
    notes = list(target.notes)
    if pool.passed_over and name not in DOUBTS:
        notes.append(f"{name} saw {len(pool.unlabeled):,} rows: doubtful ones, and some at random.")
    settled = chosen.self_labeled
    if len(settled) and target.classes is not None:
        settled = pd.Series(target.classes[settled.to_numpy()], index=positions[settled.index])
    return Selection(
        positions[chosen.positions],
        chosen.scores,
        self_labeled=settled,
        notes=(*notes, *chosen.notes),
    )


def check_method(method: str | Method, kind: str) -> None:
    """Refuse, at once, a method that is unknown or cannot do "class" or "number" targets."""
    require_kind("select", method, kind)


def choose(pool: Pool, n: int, method: str | Method = "auto", seed: int = 0) -> Selection:
    """`select` on arrays that are already checked."""
    check_method(method, pool.kind)
    _require_enough(n, len(pool.unlabeled))
    require_count("seed", seed, least=0)
    run = resolve("select", method)
    needs = traits_of("select", method).needs
    supplied = {"proba": pool.proba, "committee": pool.committee}.get(needs) is not None
    notes: tuple[str, ...] = ()
    if supplied or pool.learnable:
        chosen = run(pool, n=n, seed=seed)
        if pool.proba is not None and not supplied and needs != "nothing":
            notes = (f"{name_of(method)} fits its own models, so it did not use proba.",)
    else:
        from datacollect.labeling.active.coverage import cover  # it imports this module

        blind = needs == "nothing" or pool.posterior is not None
        chosen = run(pool, n=n, seed=seed) if blind else cover(pool, np.ones(len(pool.y)), n, seed)
        cause = "all labels so far are the same" if len(pool.labeled) else "there are no labels"
        instead = "" if blind else " These rows are spread over the data instead."
        notes = (f"No model guides the choice yet, because {cause}.{instead}",)
    return replace(chosen, scores=chosen.scores.astype(float), notes=notes + chosen.notes)


def _require_enough(n: int, unlabeled: int) -> None:
    require_count("n", n)
    if n > unlabeled:
        fewer = f"Pass n={unlabeled} or add" if unlabeled else "Add"
        raise InputError(
            f"Cannot pick {n:,} rows: the pool has {unlabeled:,} unlabeled. "
            f"{fewer} unlabeled rows to the pool."
        )
