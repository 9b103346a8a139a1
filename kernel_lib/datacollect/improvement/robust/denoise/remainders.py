"""What a smooth model misses: a table's sharp edges, a text's exact words, and narrow margins.

Each joins the smooth model only if the two together better explain the labels of a quarter of the
rows, set aside.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import minimize

from datacollect.core.progress import chunks
from datacollect.improvement.robust.denoise.channel import weigh
from datacollect.improvement.robust.problem import Problem, Rows
from datacollect.models.linear import Linear, fit_logistic
from datacollect.models.many import MOST_TREE_CLASSES, word_counter

Remainder = Callable[[Rows, np.ndarray], np.ndarray]  # from rows and their logits to better ones
_ROUNDS, _PATIENCE = 300, 10
_PENALTIES = (3, 1, 0.3, 0.1, 0.03)
_SHARES = [np.array([1 - part, part]) * size for part in (0.25, 0.5, 0.75, 1) for size in (1, 1.25)]
_NEVER_MASKED = 6  # classes
_WORTH = 1.0  # in log likelihood


@dataclass(frozen=True, eq=False)
class Part:
    """Some rows, with what is already said of them."""

    x: Any
    logits: np.ndarray
    evidence: np.ndarray
    weights: np.ndarray

    def __getitem__(self, at: np.ndarray) -> "Part":
        return Part(self.x[at], self.logits[at], self.evidence[at], self.weights[at])

    def loss(self, logits: np.ndarray) -> float:
        return float(self.weights @ weigh(logits, self.evidence)[2])

    def blend(self, other: np.ndarray) -> np.ndarray | None:
        """The best shares of the rows' logits and of `other` ones, if those are worth having."""
        losses = [self.loss(theirs * self.logits + own * other) for theirs, own in _SHARES]
        gain = self.loss(self.logits) - min(losses)
        return _SHARES[np.argmin(losses)] if gain >= _WORTH else None


def fit_remainder(
    problem: Problem, logits: np.ndarray, evidence: np.ndarray, noisy: bool, seed: int
) -> Remainder | None:
    aside, features = _aside(problem, seed), problem.rows.features
    if features.texts.shape[1]:
        counter = word_counter(features)
        counts = counter.transform(features.wording).astype("f4")
        return _words(Part(counts, logits, evidence, problem.weights), aside, counter)
    whole = Part(features.dense, logits, evidence, problem.weights)
    if _suits_trees(problem):
        return _trees(whole, aside, seed)
    return None if noisy else _margins(whole, aside, problem.y)


def masks_classes(problem: Problem, logits: np.ndarray, seed: int) -> bool:
    """Of many classes in a row, such as grades, squared loss hides some behind their neighbors.

    Their labels would pass for wrong. So if it misses most labels, and no trees will come to its
    aid, it must hold its own against a logistic regression.
    """
    x, y, right = problem.rows.features.dense, problem.y, logits.argmax(axis=1) == problem.y
    if problem.n_classes <= _NEVER_MASKED or right.mean() > 0.5 or _suits_trees(problem):
        return False
    aside = _aside(problem, seed)
    other = fit_logistic(x[~aside], y[~aside], problem.n_classes, problem.weights[~aside])
    leads = 1.0 * (other.predict(x[aside]) == y[aside]) - right[aside]
    return bool(leads.sum() > 2 * np.linalg.norm(leads))  # beyond chance


def _aside(problem: Problem, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).permutation(len(problem.y)) % 4 == 0


def _suits_trees(problem: Problem) -> bool:
    return not problem.embedded and problem.n_classes <= MOST_TREE_CLASSES


@dataclass(frozen=True, eq=False)
class Margins:
    model: Linear
    shares: np.ndarray

    def __call__(self, rows: Rows, logits: np.ndarray) -> np.ndarray:
        return self.shares[0] * logits + self.shares[1] * self.model.scores(rows.features.dense)


def _margins(whole: Part, aside: np.ndarray, y: np.ndarray) -> Margins | None:
    """Squared loss resists wrong labels. Where few are, log loss parts close classes better."""
    k, train, test = whole.logits.shape[1], whole[~aside], whole[aside]
    shares = test.blend(fit_logistic(train.x, y[~aside], k, train.weights).scores(test.x))
    return None if shares is None else Margins(fit_logistic(whole.x, y, k, whole.weights), shares)


@dataclass(frozen=True, eq=False)
class Words:
    counter: Any
    theta: np.ndarray

    def __call__(self, rows: Rows, logits: np.ndarray) -> np.ndarray:
        return _worded(self.theta, self.counter.transform(rows.features.wording), logits)


def _worded(theta: np.ndarray, counts: Any, logits: np.ndarray) -> np.ndarray:
    return logits + counts @ theta.reshape(-1, logits.shape[1]).astype(np.float32)


def _words(whole: Part, aside: np.ndarray, counter: Any) -> Words | None:
    def fit(part: Part, penalty: float, start: np.ndarray) -> np.ndarray:
        def loss(theta: np.ndarray) -> tuple[float, np.ndarray]:
            before, after, losses = weigh(_worded(theta, part.x, part.logits), part.evidence)
            slope = part.x.T @ ((before - after) * part.weights[:, None].astype(np.float32))
            value = part.weights @ losses + penalty * theta @ theta / 2
            return value, slope.ravel() + penalty * theta

        return minimize(loss, start, jac=True, method="CG", options={"maxiter": 10}).x

    train, test = whole[~aside], whole[aside]
    theta, chosen = np.zeros(whole.x.shape[1] * whole.logits.shape[1]), None
    least = test.loss(test.logits)
    for step in chunks(len(_PENALTIES), 1, "Weighing the words"):
        tried = fit(train, _PENALTIES[step.start], theta)
        if (loss := test.loss(_worded(tried, test.x, test.logits))) >= least:
            break
        theta, chosen, least = tried, _PENALTIES[step.start], loss
    if chosen is None or least > test.loss(test.logits) - _WORTH:
        return None
    return Words(counter, fit(whole, chosen, theta))


@dataclass(frozen=True, eq=False)
class Trees:
    booster: Any
    shares: np.ndarray

    def __call__(self, rows: Rows, logits: np.ndarray) -> np.ndarray:
        own = _as_logits(self.booster.predict(rows.features.dense, num_threads=1))
        return self.shares[0] * logits + self.shares[1] * own


def _as_logits(scores: np.ndarray) -> np.ndarray:
    """Two classes need trees for the second only."""
    return scores if scores.ndim == 2 else np.outer(scores, [0, 1])


def _trees(whole: Part, aside: np.ndarray, seed: int) -> Trees | None:
    import lightgbm

    k, test = whole.logits.shape[1], whole[aside]
    settings = {
        "objective": "none",
        "num_class": k if k > 2 else 1,
        "learning_rate": 0.2,
        "num_leaves": int(np.clip(len(aside) // 150, 6, 31)),
        "min_data_in_leaf": int(np.clip(len(aside) // 20, 2, 20)),
        "lambda_l2": 2,
        "max_bin": 127,
        "num_threads": 1,
        "deterministic": True,
        "force_col_wise": True,
        "seed": seed,
        "verbose": -1,
    }
    table = lightgbm.Dataset(whole.x, params=settings).construct()
    if not any(table.feature_num_bin(column) for column in range(whole.x.shape[1])):
        return None

    def grow(weights: np.ndarray, rounds: int) -> tuple[Any, int, np.ndarray]:
        """The booster, its best count of rounds, and what it then said of the rows aside."""
        booster, best = lightgbm.Booster(settings, table), (np.inf, 0, test.logits)

        def slopes(scores: np.ndarray, _: Any) -> Any:
            nonlocal best
            before, after, losses = weigh(logits := _as_logits(scores), whole.evidence)
            if (loss := test.weights @ losses[aside]) < best[0] - _WORTH / 2:
                best = loss, step.start, logits[aside]
            parts, columns = (before - after, before * (1 - before)), slice(None) if k > 2 else 1
            return tuple((part * weights[:, None])[:, columns] for part in parts)

        for step in chunks(rounds, 1, "Growing trees"):
            booster.update(fobj=slopes)
            if not weights.all() and step.start >= best[1] + _PATIENCE:
                break
        return booster, *best[1:]

    _, rounds, said = grow(whole.weights * ~aside, _ROUNDS)
    if not rounds or (shares := test.blend(said)) is None:
        return None
    return Trees(grow(whole.weights, rounds)[0].free_dataset(), shares)
