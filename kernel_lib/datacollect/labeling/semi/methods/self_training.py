from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.semi_supervised import SelfTrainingClassifier

from datacollect.core.errors import require_count, require_share
from datacollect.core.lots import at_most
from datacollect.core.registry import register
from datacollect.labeling.partly_labeled import PartlyLabeled
from datacollect.labeling.semi.guesses import POOL_SIZE, Guesses, predicted
from datacollect.labeling.traits import handles
from datacollect.models.linear import Linear, fit_logistic


class _Quick(ClassifierMixin, BaseEstimator):
    """The quick learner, as scikit-learn expects it. Each round starts from the last one's fit."""

    model_: Linear

    def __init__(self, n_classes: int) -> None:
        self.n_classes = n_classes

    def fit(self, x: np.ndarray, y: np.ndarray) -> Self:
        self.classes_ = np.arange(self.n_classes)
        self.model_ = fit_logistic(x, y, self.n_classes, start=vars(self).get("model_"))
        return self

    def predict_proba(self, x: np.ndarray) -> np.ndarray:
        return self.model_.proba(x)


@register(paper="Yarowsky, 1995")
@handles("class")
def self_training(
    data: PartlyLabeled, *, seed: int, threshold: float = 0.75, rounds: int = 5
) -> Guesses:
    """A model adds its own confident predictions to its examples, round after round."""
    require_share("threshold", threshold)
    require_count("rounds", rounds)
    sample = at_most(data.unlabeled, POOL_SIZE, np.random.default_rng(seed))
    rows = np.concatenate([data.labeled, sample])
    learner = SelfTrainingClassifier(_Quick(data.n_classes), threshold=threshold, max_iter=rounds)
    learner.fit(data.features[rows], np.nan_to_num(data.y[rows], nan=-1).astype(np.intp))
    return predicted(data, learner.estimator_.predict_proba)
