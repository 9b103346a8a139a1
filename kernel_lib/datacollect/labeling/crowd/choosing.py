"""Which item needs another answer, and from whom. Each rule scores pairs; higher goes first."""

from collections.abc import Callable

import numpy as np
from scipy.special import betainc, entr

from datacollect.core.progress import chunks
from datacollect.labeling.crowd.crowd import Crowd, Fit
from datacollect.labeling.crowd.features import out_of_fold

_CELLS = 100_000  # at a time, so that they stay in the processor's cache
_PLAUSIBLE = 0.25  # of the chance of a worker's likeliest answer


def by_gain(crowd: Crowd, fit: Fit, item: np.ndarray, worker: np.ndarray) -> np.ndarray:
    """How much purer this worker's answer is expected to leave the item's probabilities."""

    def purity(joint: np.ndarray) -> np.ndarray:
        return (np.square(joint).sum(axis=2) / joint.sum(axis=2)).sum(axis=1)

    return _over_answers(fit, item, worker, purity) - np.square(fit.belief).sum(axis=1)[item]


def askit(crowd: Crowd, fit: Fit, item: np.ndarray, worker: np.ndarray) -> np.ndarray:
    """The most uncertain items, for the worker whose worst likely answer leaves least entropy.

    After Boim et al. (2012), with confusion matrices in place of collaborative filtering.
    """

    def worst(joint: np.ndarray) -> np.ndarray:
        chances = joint.sum(axis=2)
        plausible = chances > _PLAUSIBLE * chances.max(axis=1, keepdims=True)
        return (entr(joint / chances[..., None]).sum(axis=2) * plausible).max(axis=1)

    return entr(fit.belief).sum(axis=1)[item] - 1e-6 * _over_answers(fit, item, worker, worst)


def get_another_label(crowd: Crowd, fit: Fit, item: np.ndarray, worker: np.ndarray) -> np.ndarray:
    """The chance that the vote's leader is wrong, by a Beta posterior (Sheng et al., 2008).

    With features, its geometric mean with the classifier's doubt. Workers are taken to be alike.
    """
    second, first = np.sort(crowd.votes, axis=1)[:, -2:].T
    doubt = betainc(first + 1, second + 1, 0.5)
    if crowd.view is not None:
        doubt = np.sqrt(doubt * (1 - out_of_fold(crowd, crowd.view, fit.posterior).max(axis=1)))
    return doubt[item]


def _over_answers(
    fit: Fit, item: np.ndarray, worker: np.ndarray, measure: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """`measure` of pairs x given x true: the chance of each answer together with each truth."""
    scores = np.empty(len(item))
    for part in chunks(len(item), 1 + _CELLS // fit.belief.shape[1] ** 2, "Choosing what to ask"):
        scores[part] = measure(fit.matrices[worker[part]] * fit.belief[item[part], None])
    return scores


CHOICES = {"auto": by_gain, "get_another_label": get_another_label, "askit": askit}
