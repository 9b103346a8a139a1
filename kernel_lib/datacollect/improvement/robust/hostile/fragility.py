"""`dc.check_fragility`: how small a change of its input makes a model wrong."""

import sys
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from datacollect.core.errors import InputError, require_between, require_count, unknown
from datacollect.core.frames import as_list, is_blank
from datacollect.core.progress import chunks
from datacollect.improvement.noise.reading import take_column
from datacollect.improvement.robust.classifier import RobustClassifier
from datacollect.improvement.robust.hostile import subjects
from datacollect.improvement.robust.hostile.attacks import Attack, by_gradient, by_surrogate
from datacollect.improvement.robust.hostile.reach import Reach
from datacollect.improvement.robust.hostile.results import Fragility
from datacollect.improvement.robust.hostile.subjects import Subject
from datacollect.improvement.robust.hostile.surrogate import Surrogate
from datacollect.improvement.robust.reading import as_data
from datacollect.models.quick import QuickModel
from datacollect.models.study import FEWEST_SCORED, Study

_MOST_ROWS = 500
# Gradients are hidden if they miss more harm than they find: this much at least, or at most.
_HIDING, _FEWEST_HIDDEN = (0.03, 0.1), 3
_EMBEDDED = "Embeddings were altered, which may go further than any real text or image can."
_NO_GRADIENT = "The model has no gradients, so those of a surrogate that imitates it were used."
_GUARDED = "An altered row that the model flags counts as right, and an unaltered one as wrong."


def check_fragility(model: Any, X: Any, y: Any, *, epsilon: Any = None, seed: int = 0) -> Fragility:
    """The accuracy left when each row of `X` is altered, by up to `epsilon`, to fool `model`.

    `model` is a torch module or a fitted classifier, and `X` has rows that it did not learn from.
    `y` gives their labels or names a column. `epsilon` is one size or several: a share of the
    range for pixels, else standard deviations. docs/stress.md has the rest.

    >>> from sklearn.linear_model import LogisticRegression
    >>> x = np.linspace(-1, 1, 100)[:, None]
    >>> model = LogisticRegression().fit(x, x[:, 0] > 0)
    >>> check_fragility(model, x, x[:, 0] > 0, epsilon=0.5).table["pgd"].tolist()
    [0.72]
    """
    require_count("seed", seed, least=0)
    torch = sys.modules.get("torch")
    if torch is not None:
        X, y = (v.detach().cpu().numpy() if torch.is_tensor(v) else v for v in (X, y))
    data = X if isinstance(X, np.ndarray) and X.dtype.kind in "biuf" else as_data(X)
    labels, aside = take_column(y, data, "y")
    rows = np.flatnonzero(~is_blank(labels))
    _require_rows(len(rows))
    rows = np.sort(np.random.default_rng(seed).permutation(rows)[:_MOST_ROWS])
    if isinstance(data, pd.DataFrame):
        data = data.drop(columns=aside if np.isscalar(y) else []).iloc[rows]
    else:
        data = data[rows].astype(np.result_type(data.dtype, np.float32))
    subject, classes = _subject(model, data)
    codes = pd.Index(classes).get_indexer(labels.iloc[rows].tolist())
    if (codes < 0).any():
        raise unknown("class", labels.iloc[rows[codes < 0][0]], classes, "The model has no other.")
    return _measure(subject, codes, epsilon, seed)


def fragility_of(study: Study, *, epsilon: Any = None) -> Fragility:
    """The check of a study's model, on its held-out rows."""
    _require_classes(study.recipe.kind)
    head, rows = study.head, study.scored[:_MOST_ROWS]
    _require_rows(len(rows))
    subject = subjects.of_head(head, study.trainer.features(rows), study.bench.frame.iloc[rows])
    subject = replace(subject, notes=(_EMBEDDED,) * bool(study.recipe.inputs.encoders))
    return _measure(subject, study.y[rows].astype(int), epsilon, study.recipe.seed)


def _require_rows(count: int) -> None:
    if count < FEWEST_SCORED:
        raise InputError(f"Only {count} rows to check have a label. Label {FEWEST_SCORED} or more.")


def _require_classes(kind: str) -> None:
    if kind != "class":
        raise InputError(f"The target is of kind {kind!r}. Pass a model that gives one class.")


def _subject(model: Any, data: Any) -> tuple[Subject, Any]:
    """The model as attacks see it, and the class that each of its scores is for."""
    if (torch := sys.modules.get("torch")) is not None and isinstance(model, torch.nn.Module):
        if isinstance(data, pd.DataFrame) and any(t.kind not in "biuf" for t in data.dtypes):
            raise InputError("A torch module takes numbers. Pass X as an array or a tensor.")
        subject = subjects.of_module(model, np.asarray(data, dtype=np.float32))
        return subject, range(subject.ask(np.arange(2), subject.x[:2]).shape[1])
    if not hasattr(model, "classes_"):
        raise InputError(
            f"The model is a {type(model).__name__} without classes_. "
            "Pass a fitted classifier or a torch module."
        )
    if isinstance(model, QuickModel):
        _require_classes(model.recipe.kind)
        frame = model.frame_of(data)
        subject = subjects.of_head(model.head_, model.reader_(frame), frame)
        notes = (_EMBEDDED,) * bool(model.recipe.inputs.encoders)
        return replace(subject, notes=notes), model.recipe.classes
    if isinstance(model, RobustClassifier):
        return subjects.of_scorer(model.scorer_, model.rows(data)), model.classes_
    return subjects.of_estimator(model, data), model.classes_


def _measure(subject: Subject, y: np.ndarray, epsilon: Any, seed: int) -> Fragility:
    reach, rng, net = Reach.of(subject.x), np.random.default_rng(seed), subject.net
    for size in as_list(epsilon):
        require_between("epsilon", size, 1e-6, reach.most)
    sizes = sorted(set(as_list(epsilon))) or list(reach.epsilons)
    right = subject.ask(np.arange(len(y)), subject.x).argmax(axis=1) == y
    if net and net.guarded:
        right &= net.alarms(subject.x) <= 1
    stand_in = by_surrogate(subject, y, Surrogate(subject, reach, sizes[-1], rng))
    naive = by_gradient(subject, y, "loss") if net else stand_in
    seeing = [by_gradient(subject, y, aim) for aim in (net.aims if net else [])]
    table, standing = [], right
    for part in chunks(len(sizes), 1, "Altering the rows"):
        noisy, attack = (Attack(subject, y, right, reach, sizes[part.start], rng) for _ in range(2))
        noisy.noise()
        attack.fgsm(naive)
        row = {"noise": noisy.standing.mean(), "fgsm": attack.standing.mean(), "naive_pgd": np.nan}
        if net:
            attack.pgd(naive)
            row["naive_pgd"] = attack.standing.mean()
        # A change that was small enough before is small enough now.
        attack.standing &= standing & noisy.standing
        for slope in [*seeing, stand_in]:
            attack.pgd(slope)
        attack.search()
        standing = attack.standing
        low, high = binomtest(int(standing.sum()), len(y)).proportion_ci()
        table.append({**row, "pgd": standing.mean(), "low": low, "high": high})
    found = pd.DataFrame(table, index=pd.Index(sizes, name="epsilon"))
    hidden = (found["naive_pgd"] - found["pgd"]).fillna(0)
    notes = [*subject.notes, *[_NO_GRADIENT] * (not net), *[_GUARDED] * bool(net and net.guarded)]
    enough = (right.mean() - found["naive_pgd"]).clip(*_HIDING).clip(lower=_FEWEST_HIDDEN / len(y))
    if hides := bool((hidden > enough).any()):
        at = found.loc[hidden[hidden > enough].idxmax()]
        notes.append(
            f"At epsilon {at.name:g}, attacks that trust the model's gradient leave "
            f"{at['naive_pgd']:.1%} right, and those that see through it {at['pgd']:.1%}. "
            "Only the lower figure is protection, and adversarial_training can raise it."
        )
    return Fragility(found, float(right.mean()), len(y), reach.name, hides, notes=tuple(notes))
