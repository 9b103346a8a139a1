"""`dc.FairClassifier`: any of the mitigation methods as a scikit-learn estimator."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from datacollect.core.canon import fingerprints, spell_all
from datacollect.core.errors import InputError, listing
from datacollect.core.frames import as_frame, picked, require_columns
from datacollect.core.registry import Method, name_of, names, resolve
from datacollect.improvement.fairness.cuts import SAME_ANSWER
from datacollect.improvement.fairness.groups import TOLERANCE, check_goal
from datacollect.improvement.fairness.posing import Posed, pose
from datacollect.improvement.fairness.problem import FAMILY, Fit, Rows, traits_of
from datacollect.models.quick import FrameClassifier

_FEW = 200


class FairClassifier(FrameClassifier):
    """A classifier of two classes that keeps a gap between groups small. It takes raw frames.

    `sensitive` names the columns of X whose combinations are the groups; the estimator never sees
    them. `estimator` is any classifier, by default LightGBM. `tolerance` is the largest gap that
    you accept by `criterion`. `dc.methods()` lists the methods, and docs/mitigate.md the rest.

    After `fit`, `needs_sensitive_` tells whether `predict` reads the groups, `randomized_` whether
    it draws lots, `met_` whether the tolerance was met (None if the method does not check), and
    `notes_` what was assumed or could not be done.
    """

    def __init__(
        self,
        estimator: Any = None,
        *,
        sensitive: Any = None,
        criterion: str = "demographic_parity",
        tolerance: float = TOLERANCE,
        method: str | Method = "auto",
        positive: Any = None,
        favorable: Any = None,
        seed: int = 0,
    ) -> None:
        self.estimator = estimator
        self.sensitive = sensitive
        self.criterion = criterion
        self.tolerance = tolerance
        self.method = method
        self.positive = positive
        self.favorable = favorable
        self.seed = seed

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the rows whose `y` is not blank."""
        return self._adopt(self._pose(X, y))

    def repair(self, X: Any, y: Any) -> pd.DataFrame:
        """The labeled rows as a method that works before training leaves them.

        The frame has X's columns, the label and `weight`, under X's index.
        """
        if traits_of(self.method).stage != "before":
            able = [name for name in names(FAMILY) if traits_of(name).stage == "before"]
            raise InputError(
                f"The method {name_of(self.method)!r} leaves the data as it is. "
                f"Choose from {listing(able)}."
            )
        posed = self._pose(X, y)
        return posed.repaired(self._run(posed))

    def predict(self, X: Any) -> np.ndarray:
        frame = as_frame(X, "X")
        chances = self._chances(frame)
        bar = _lots(picked(frame, self._columns), self.seed) if self.randomized_ else 0.5
        return self.classes_[np.where(chances > bar, self._one, 1 - self._one)]

    def predict_proba(self, X: Any) -> np.ndarray:
        """A column for each of `classes_`. For a random method, the chance of each answer."""
        chances = self._chances(as_frame(X, "X"))
        return np.column_stack([1 - chances, chances][:: 1 if self._one else -1])

    def _check(self) -> None:
        check_goal(self.criterion, self.tolerance)
        resolve(FAMILY, self.method)
        if self.criterion not in (served := traits_of(self.method).criteria):
            raise InputError(
                f"The method {name_of(self.method)!r} does not aim at {self.criterion!r}. "
                f"Pass a criterion from {listing(served)}, or method='auto'."
            )

    def _pose(self, X: Any, y: Any) -> Posed:
        self._check()
        settings = self.get_params(deep=False)
        return pose(X, y, groupless=traits_of(settings.pop("method")).groupless, **settings)

    def _run(self, posed: Posed) -> Fit:
        return resolve(FAMILY, self.method)(posed.problem, seed=self.seed)

    def _adopt(self, posed: Posed) -> Self:
        fit, known, rows = self._run(posed), traits_of(self.method), posed.problem.rows
        self.fit_, self.met_ = replace(fit, repaired=None), fit.met
        self.notes_ = (*fit.notes, *posed.notes)
        self.needs_sensitive_ = known.needs_sensitive and not fit.blind
        self.randomized_ = known.randomized
        self.classes_, self._one = posed.classes, posed.one
        self.n_features_in_ = posed.frame.shape[1]
        self._groups, self._encoder = posed.groups, rows.encoder
        self._columns = [name for name in rows.frame.columns if name not in fit.dropped]
        if SAME_ANSWER not in fit.notes and self._is_constant(posed.frame):
            self.notes_ += ("Every training row gets the same answer, so the model tells nothing.",)
        return self

    def _is_constant(self, frame: pd.DataFrame) -> bool:
        """A few rows mostly settle it."""
        for rows in (frame.iloc[:_FEW], frame):
            chances = self._chances(rows)
            if np.ptp(chances if self.randomized_ else (chances > 0.5) * 1):
                return False
        return True

    def _chances(self, frame: pd.DataFrame) -> np.ndarray:
        check_is_fitted(self)
        require_columns(frame, self._columns)
        if not len(frame):
            raise InputError("There are no rows to predict. Pass at least one.")
        groups = self._groups(frame) if self.needs_sensitive_ else np.full(len(frame), -1)
        return self.fit_.scorer(Rows(picked(frame, self._columns), groups, self._encoder)).clip(
            0, 1
        )


def _lots(frame: pd.DataFrame, seed: int) -> np.ndarray:
    """A uniform draw that follows from a row's index and values, whatever rows come with it."""
    columns = [frame.index.to_flat_index().to_series(), *(column for _, column in frame.items())]
    hashes = fingerprints(list(map(spell_all, columns)))  # a blank elsewhere makes 1 into 1.0
    return (pd.util.hash_array(hashes + np.uint64(seed)) >> np.uint64(11)) / 2**53
