"""The learners for many labels: a linear model, boosted trees, or for tables a blend of both."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge

from datacollect.models.features import Features
from datacollect.models.few.views import words_of
from datacollect.models.linear import Linear, fit_logistic, fit_ridge
from datacollect.models.prediction import Prediction, indicators
from datacollect.models.recipe import Examples, Recipe
from datacollect.models.splits import are_copies

MOST_TREE_CLASSES = 20  # boosting grows a tree per class and round
_MOST_VALIDATED = 8000
_TREE_SHARES = (0, 0.5, 1)
_MOST_ROUNDS, _ROUND_STEP = 100, 20
_MOST_WORDS = 50_000
_ROWS_FOR_THREADS = 50_000


def word_counter(features: Features) -> TfidfVectorizer:
    """TF-IDF of the words that two texts or more have."""
    tfidf = TfidfVectorizer(
        analyzer=words_of, sublinear_tf=True, min_df=2, max_features=_MOST_WORDS
    )
    return tfidf.fit([*features.wording, "blank", "blank"])


def set_aside(x: np.ndarray) -> np.ndarray:
    """Flags a quarter of the distinct rows, with their copies.

    Where equal rows are separate cases, it flags a quarter of each kind: no learner could tell
    the answer for a category that it never saw.
    """
    marks = (x * np.random.default_rng(0).random(x.shape[1])).sum(axis=1)
    turns, distinct = pd.factorize(marks)
    a_column_each = len(distinct) <= min(x.shape[1] + 1, len(x) / 4)
    if a_column_each or not are_copies(marks):
        turns += pd.Series(turns).groupby(turns).cumcount().to_numpy()
    return turns % 4 == 3


class Blend:
    def __init__(self, examples: Examples, recipe: Recipe) -> None:
        self.kind, self.words = recipe.kind, None
        features, y, weights = examples.features, examples.y, examples.weights
        if features.texts.shape[1] and recipe.model != "trees":
            self.words = word_counter(features)
        x, k = self._matrix(features), len(recipe.classes)
        columns = list(indicators(y, k).T * 1.0) if self.kind == "set" else [y]
        width = {"set": 2, "class": k}.get(self.kind, 0)
        self.outputs = [_Output(x, column, weights, width, recipe) for column in columns]
        # Weighing classes evenly is dividing by how common they were.
        counts = np.bincount(y.astype(int), weights, k) if recipe.balance else np.ones(k)
        self.shares = counts.clip(1) ** recipe.balance

    def _matrix(self, features: Features) -> Any:
        if self.words is None:
            return features.dense
        parts = [sparse.csr_array(features.dense), self.words.transform(features.wording)]
        return sparse.hstack(parts, format="csr", dtype=np.float32)

    def predict(self, features: Features) -> Prediction:
        x = self._matrix(features)
        outputs = [output(x) for output in self.outputs]
        if self.kind == "number":
            return Prediction.of_values(outputs[0][:, 0])
        if self.kind == "set":
            return Prediction.of_sets(np.column_stack([proba[:, 1] for proba in outputs]))
        proba = outputs[0] / self.shares
        return Prediction.of_classes(proba / proba.sum(axis=1, keepdims=True))


class _Output:
    """Probabilities of `width` classes, or with a width of 0 one number."""

    def __init__(self, x: Any, y: np.ndarray, w: np.ndarray, width: int, recipe: Recipe) -> None:
        self.width, self.seed, self.rounds = width, recipe.seed, _MOST_ROUNDS
        share = float(recipe.model == "trees")
        if recipe.model == "auto" and not recipe.inputs.encoders and width <= MOST_TREE_CLASSES:
            share = self._share_of_trees(x, y, w)
        shares = {False: 1 - share, True: share}
        self.parts = [(self._fit(x, y, w, trees), part) for trees, part in shares.items() if part]

    def __call__(self, x: Any) -> np.ndarray:
        return np.sum([share * self._run(model, x) for model, share in self.parts], axis=0)

    def _share_of_trees(self, x: Any, y: np.ndarray, w: np.ndarray) -> float:
        """By squared error on rows set aside, which also sets how many trees are grown."""
        stride = 1 + len(y) // _MOST_VALIDATED
        rows = np.arange(len(y))[::stride]
        aside = set_aside(x[rows])
        if not aside.any() or np.ptp(y[rows[~aside]]) == 0:
            return 0
        fit, test = rows[~aside], rows[aside]
        linear, trees = (self._fit(x[fit], y[fit], w[fit], trees) for trees in (False, True))
        x, w = x[test], w[test]
        targets = y[test, None] == np.arange(self.width) if self.width else y[test, None]
        base, losses = self._run(linear, x), {}
        for rounds in range(_MOST_ROUNDS, 0, -_ROUND_STEP):
            change = self._run(trees, x, num_iteration=rounds) - base
            for part in _TREE_SHARES:
                losses[part, rounds] = (w @ (base + part * change - targets) ** 2).sum()
        share, rounds = min(losses, key=losses.__getitem__)
        self.rounds = min(rounds * stride, _MOST_ROUNDS)  # more rows bear more trees
        return share

    def _fit(self, x: Any, y: np.ndarray, w: np.ndarray, trees: bool) -> Any:
        if np.ptp(y) == 0:
            return (DummyClassifier if self.width else DummyRegressor)().fit(x, y)
        if trees:
            from lightgbm import LGBMClassifier, LGBMRegressor

            learner = (LGBMClassifier if self.width else LGBMRegressor)(
                n_estimators=self.rounds, reg_lambda=1, **tree_settings(len(y), self.seed)
            )
        elif sparse.issparse(x):
            learner = (
                LogisticRegression(C=5, solver="newton-cg", tol=3e-4) if self.width else Ridge()
            )
        else:
            return fit_logistic(x, y, self.width, w) if self.width else fit_ridge(x, y, w)
        return learner.fit(x, y, sample_weight=w)

    def _run(self, model: Any, x: Any, **options: Any) -> np.ndarray:
        if isinstance(model, Linear):
            return (model.proba(x) if self.width else model.scores(x)).astype(float)
        if not self.width:
            return model.predict(x, **options)[:, None].astype(float)
        proba = np.zeros((x.shape[0], self.width))
        proba[:, model.classes_.astype(int)] = model.predict_proba(x, **options)
        return proba


def tree_settings(rows: int, seed: int) -> dict[str, Any]:
    """For LightGBM's estimators: quiet, repeatable, and able to split a small table."""
    return {
        "min_child_samples": int(np.clip(rows // 20, 2, 20)),
        "n_jobs": 1 if rows < _ROWS_FOR_THREADS else None,
        "random_state": seed,
        "deterministic": True,
        "force_col_wise": True,
        "verbose": -1,
    }
