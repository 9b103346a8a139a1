"""Teach a model of the rows' features from the rules' soft labels."""

from collections.abc import Callable

import numpy as np

from datacollect.core.lots import at_most
from datacollect.core.progress import chunks
from datacollect.labeling.weak.view import TAUGHT_ON, View
from datacollect.models.linear import fit_logistic, softmax

_ROUNDS = 5
_C = 0.4  # a strong penalty: the model should learn the classes, not the rules' own words
_BOLDEST = 2.5
_UNSHRINK = 1.3  # makes up for the penalty


def teachers(view: View, taught: np.ndarray, seed: int) -> np.ndarray:
    """The positions to learn from, among the rows marked `taught`."""
    return at_most(np.flatnonzero(taught & view.present & view.studied), TAUGHT_ON, seed)


def feature_scores(x: np.ndarray, scores: np.ndarray, trust: float) -> Callable[[View], np.ndarray]:
    """What any rows' features add to their log-probabilities, taught by the rules' `scores` of `x`.

    Model and labels improve each other for a few rounds. The model's own class balance is taken
    out, since it reflects only where the rules vote.
    """
    proba, k = softmax(scores), scores.shape[1]
    # Unsure labels flatten the model that learns from them, by about this factor.
    sureness = (proba.max(axis=1).mean() * k - 1) / (k - 1)
    boldness = trust * min(_UNSHRINK / max(sureness, 1e-9), _BOLDEST)
    for _ in chunks(_ROUNDS, 1, "Learning from the features"):
        model = fit_logistic(x, proba, k, c=_C, tolerance=2e-2)
        balance = np.log(proba.mean(axis=0))
        proba = softmax(scores + boldness * (model.scores(x) - balance))

    def score(view: View) -> np.ndarray:
        added = boldness * (model.scores(view.x) - balance) * view.present[:, None]
        return added - added.mean(axis=1, keepdims=True)

    return score
