"""Gold labels correct what the rules and features believe.

The correction is a logistic model whose prior is "no change", so a few labels adjust the few
things that they can show: each rule's weight, the class balance, and how far to believe the rules
and the features. It models the class given the row, so the labeled rows need not be random.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, hstack

from datacollect.core.progress import chunks
from datacollect.labeling.weak.evidence import Evidence, Scorer
from datacollect.labeling.weak.label_model import LabelModel
from datacollect.models.linear import softmax

# Prior standard deviations, in log-odds, of each kind of change.
_SCALE = 0.3  # to all the rules' scores, or all the features', as a factor
_WEIGHT = 0.7  # to a ballot's weight
_BALLOT = 0.4  # to what a ballot says about any one class
_BALANCE = 0.5
_SILENCE = 0.7  # to what the lack of any vote says
_FEATURES = 0.7, 2.0, 3.0  # untrusted, trusted, and with many labels
_FEW_LABELS = 50


def corrected(
    evidence: Evidence, model: LabelModel, parts: list[Scorer], trust: float
) -> tuple[Scorer, LabelModel]:
    """Corrected log-probabilities and `model`. `parts` are its scores, then any features'."""
    tally, rows, truth = evidence.tally, evidence.labeled, evidence.truth
    k, ballots = tally.n_classes, len(tally.rule)
    checked = evidence.take(rows, viewed=True)
    opinions = np.stack([part(checked) for part in parts], axis=-1)
    flags, x = _directions(evidence, rows, trust)
    cast = flags[:, :ballots]
    toward = (tally.right - tally.right.mean(axis=1, keepdims=True)) * _WEIGHT / _BALLOT
    ends = np.cumsum([len(parts), ballots, flags.shape[1] * k])

    def unpack(change: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        scale, weight, on_flags, on_x = np.split(change, ends)
        on_flags = on_flags.reshape(-1, k).copy()
        on_flags[:ballots] += weight[:, None] * toward
        return 1 + _SCALE * scale, on_flags, on_x.reshape(-1, k)

    def loss(change: np.ndarray) -> tuple[float, np.ndarray]:
        scale, on_flags, on_x = unpack(change)
        proba = softmax(opinions @ scale + flags @ on_flags + x @ on_x)
        miss = proba - truth
        slopes = [
            _SCALE * np.einsum("ic,icp->p", miss, opinions),
            (cast.T @ miss * toward).sum(axis=1),
            (flags.T @ miss).ravel(),
            (x.T @ miss).ravel(),
        ]
        surprise = -np.log((proba * truth).sum(axis=1)).sum()
        return surprise + change @ change / 2, change + np.concatenate(slopes)

    start = np.zeros(ends[-1] + x.shape[1] * k)
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 100})
    scale, on_flags, on_x = unpack(found.x)
    on_ballots = on_flags[:ballots] * _ballot_scale(evidence)[:, None]
    reach = _feature_scale(evidence, trust)

    def score(some: Evidence) -> np.ndarray:
        scores, said = tally.add_up(on_ballots, some.votes.codes), [part(some) for part in parts]
        for block in chunks(len(scores), 100_000, "Correcting the rules"):
            scores[block] += sum(f * part[block] for f, part in zip(scale, said, strict=True))
            scores[block] += _levels(some, block) @ on_flags[ballots:]
            if some.view is not None:
                scores[block] += some.view.x[block] @ on_x * reach
        return scores

    return score, LabelModel(scale[0] * model.scores + on_ballots, model.bias)


def doubt_shared(evidence: Evidence, rows: np.ndarray, trust: float) -> np.ndarray:
    """Rows x rows: the prior covariance of the corrections to a close call's log-odds."""
    flags, x = _directions(evidence, rows, trust)
    cast = flags[:, : len(evidence.tally.rule)] * (_WEIGHT / _BALLOT)
    return (2 * flags @ flags.T + cast @ cast.T).toarray() + 2 * x @ x.T


def _directions(evidence: Evidence, rows: np.ndarray, trust: float) -> tuple[csr_array, np.ndarray]:
    """How a correction can move `rows`, by their votes and by their features, in prior units."""
    cast = evidence.tally.ballots_in(evidence.votes.codes[rows]) * _ballot_scale(evidence)
    flags = hstack([cast, csr_array(_levels(evidence, rows))], format="csr")
    if evidence.view is None:
        return flags, np.empty((len(rows), 0))
    return flags, evidence.view.x[rows].astype(float) * _feature_scale(evidence, trust)


def _ballot_scale(evidence: Evidence) -> np.ndarray:
    return _BALLOT * np.sqrt(evidence.share)


def _levels(evidence: Evidence, rows: np.ndarray | slice) -> np.ndarray:
    silent = ~evidence.covered[rows]
    return np.column_stack([np.full(len(silent), _BALANCE), _SILENCE * silent])


def _feature_scale(evidence: Evidence, trust: float) -> float:
    low, high, most = _FEATURES
    earned = low * np.sqrt(len(evidence.labeled) / _FEW_LABELS)
    return float(np.clip(earned, low + (high - low) * trust, most))
