"""Two learners, each seeing its own columns, that label rows for one another."""

from collections.abc import Sequence

import numpy as np

from datacollect.core.errors import InputError, require_count, require_share
from datacollect.core.lots import at_most
from datacollect.core.progress import chunks
from datacollect.labeling.partly_labeled import PartlyLabeled
from datacollect.labeling.semi.guesses import POOL_SIZE
from datacollect.models.linear import Linear, fit_logistic


def co_teach(
    data: PartlyLabeled,
    view: Sequence[int] | None,
    rounds: int,
    share: float,
    rng: np.random.Generator,
) -> Linear:
    """The two learners' joint model, after they have labeled `share` of the unlabeled sample.

    One learner sees the columns at positions `view`, by default a random half; the other, the rest.
    """
    require_count("rounds", rounds)
    require_share("share", share)
    views = _views(data.features.shape[1], view, rng)
    given, y = data.examples
    sample = data.features[at_most(data.unlabeled, POOL_SIZE, rng)]
    parts = [(given[:, columns], sample[:, columns]) for columns in views]
    models = [data.fit(x, y) for x, _ in parts]
    balance = np.bincount(y, minlength=data.n_classes) / len(y)
    for done in chunks(rounds, 1, "Co-training"):
        quota = np.ceil(balance * len(sample) * share * done.stop / rounds).astype(np.intp)
        lessons = [
            _surest(m.proba(rest), quota) for m, (_, rest) in zip(models, parts, strict=True)
        ]
        models = [
            fit_logistic(np.vstack([x, rest[rows]]), np.append(y, guesses), data.n_classes, start=m)
            for m, (x, rest), (rows, guesses) in zip(models, parts, reversed(lessons), strict=True)
        ]
    coef = np.zeros((data.features.shape[1], data.n_classes), dtype=np.float32)
    for columns, model in zip(views, models, strict=True):
        coef[columns] += model.coef
    return Linear(coef / 2, (models[0].intercept + models[1].intercept) / 2)


def _surest(proba: np.ndarray, quota: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each class's `quota` of the rows most surely predicted as it, and their classes."""
    guesses = proba.argmax(axis=1)
    order = np.lexsort((-proba.max(axis=1), guesses))
    rank = np.arange(len(order)) - np.searchsorted(guesses[order], guesses[order])
    rows = order[rank < quota[guesses[order]]]
    return rows, guesses[rows]


def _views(width: int, view: Sequence[int] | None, rng: np.random.Generator) -> list[np.ndarray]:
    columns = np.arange(width)
    if view is None:
        first = np.sort(rng.permutation(width)[: (width + 1) // 2])
    else:
        first = np.unique(view)
        whole = first.dtype.kind in "iu" and np.isin(first, columns).all()
        if not whole or not 0 < len(first) < width:
            raise InputError(
                f"view={view!r} does not split the {width} feature columns in two. "
                f"Pass some, but not all, of the positions 0 to {width - 1}."
            )
    return [first, np.delete(columns, first) if width > 1 else first]
