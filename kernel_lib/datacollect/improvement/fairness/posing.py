"""From the caller's frame and labels to a `Problem`, and from its repair back to a frame."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.errors import InputError, listing, require_count
from datacollect.core.frames import as_frame, as_list, picked
from datacollect.improvement.fairness.auditing.outcomes import class_key, resolve_outcomes
from datacollect.improvement.fairness.groups import Groups
from datacollect.improvement.fairness.learner import Learner
from datacollect.improvement.fairness.problem import Encoder, Fit, Problem, Rows
from datacollect.labeling.inputs import read_column, read_target

_MOST_UNLABELED = 100_000


@dataclass(frozen=True, eq=False)
class Posed:
    problem: Problem
    frame: pd.DataFrame  # the labeled rows, as given
    groups: Groups
    classes: np.ndarray
    one: int  # the place in `classes` of what the problem calls 1
    target: Hashable
    notes: tuple[str, ...]

    def repaired(self, fit: Fit) -> pd.DataFrame:
        assert fit.repaired is not None
        repair, frame = fit.repaired, self.frame.drop(columns=fit.dropped)
        if taken := [name for name in (self.target, "weight") if name in frame.columns]:
            raise InputError(f"X has a column {listing(taken)}, which the result needs. Rename it.")
        if repair.frame is not None:
            for name, column in repair.frame.items():
                frame[name] = column
        frame = frame if repair.at is None else frame.iloc[repair.at].copy()
        y = self.problem.y if repair.y is None else repair.y
        frame[self.target] = self.classes[np.where(y, self.one, 1 - self.one)]
        frame["weight"] = 1.0 if repair.weights is None else repair.weights
        return frame


def pose(
    X: Any,
    y: Any,
    *,
    estimator: Any,
    sensitive: Any,
    criterion: str,
    tolerance: float,
    positive: Any,
    favorable: Any,
    seed: int,
    groupless: bool = False,
) -> Posed:
    require_count("seed", seed, least=0)
    frame, columns = as_frame(X, "X"), as_list(sensitive)
    labels = read_column(y, frame if isinstance(X, pd.DataFrame) else frame.index, "y")
    codes, classes = read_classes(labels)
    if not columns and not groupless:
        raise InputError("There are no groups. Name their columns of X with sensitive=.")
    target = "label" if labels.name is None else labels.name
    if target in frame.columns and frame[target].equals(labels):
        raise InputError(f"X holds the target {target!r}. Pass X.drop(columns={target!r}).")
    target = "label" if target in frame.columns else target
    one, notes = class_in_focus(classes, criterion, positive, favorable)
    known = frame[codes >= 0]
    groups = Groups(known, columns)
    if len(groups) < 2 and not groupless:
        raise InputError(
            f"Every labeled row is in one group, {listing(groups.names)}. "
            "Pass rows from at least two, or name another column with sensitive=."
        )
    learner = Learner(estimator, tuple(classes[[1 - one, one]].tolist()), seed)
    encoder = Encoder(known.drop(columns=columns))
    used = [c for c in frame if c not in columns] if learner.reads_frames else list(encoder.kinds)
    if not used:
        notes += ("X has nothing to learn from but the groups, which the model does not see.",)
    labeled, unlabeled = (
        Rows(picked(part, used), groups(part), encoder)
        for part in (known, frame[codes < 0].iloc[:_MOST_UNLABELED])
    )
    y = (codes[codes >= 0] == one).astype(int)
    problem = Problem(labeled, y, unlabeled, groups.names, learner, criterion, float(tolerance))
    return Posed(problem, known, groups, classes, one, target, (*notes, *encoder.notes))


def read_classes(labels: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Each row's class, -1 if blank, and the two classes in sorted order."""
    target = read_target(labels, "class", ("class",))
    assert target.classes is not None
    if len(target.classes) != 2:
        raise InputError(
            f"Mitigation needs two classes, and y has {len(target.classes):,}: "
            f"[{listing(target.classes, most=6)}]. Pass rows of both, or y == 'the outcome'."
        )
    return np.nan_to_num(target.y, nan=-1).astype(int), target.classes.to_numpy()


def class_in_focus(
    classes: Any, criterion: str, positive: Any, favorable: Any
) -> tuple[int, tuple[str, ...]]:
    """The place of the class that the criterion's rates are about, and what was assumed."""
    outcomes = resolve_outcomes(classes, positive, favorable)
    favored = criterion == "equal_opportunity"
    chosen = class_key(outcomes.favorable if favored else outcomes.positive)
    matters = favored or (
        positive is None and criterion in ("predictive_parity", "false_positive_rate_parity")
    )
    return [class_key(one) for one in classes].index(chosen), outcomes.notes if matters else ()
