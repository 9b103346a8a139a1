"""The learners behind the quick model, and the choice among them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from datacollect.models.features import Features
from datacollect.models.few.lesson import Lesson
from datacollect.models.few.process import Process
from datacollect.models.few.space import Space
from datacollect.models.many import Blend, set_aside
from datacollect.models.prediction import Prediction, TargetKind, indicators
from datacollect.models.recipe import Examples, Recipe
from datacollect.models.recipe import Head as Head
from datacollect.models.spans import Tagger

MODELS = ("auto", "linear", "trees")
FEW_LABELS = 1000  # the process's cost grows as the cube of this
_FEW_IN_A_TABLE = 500  # beyond, which learner is more accurate varies by table


def most_for_process(recipe: Recipe) -> int:
    """The most labels at which the process, which also learns from rules, is the whole model."""
    if recipe.model != "auto":
        return 0
    return FEW_LABELS if recipe.inputs.encoders else _FEW_IN_A_TABLE


@dataclass(frozen=True, eq=False)
class Mixed:
    """A weighted mean of the answers of the learners for few labels and for many."""

    few: Process
    many: Blend
    share: float  # of `few`
    kind: TargetKind

    def predict(self, features: Features) -> Prediction:
        few, many = (_outputs(one, features, self.kind) for one in (self.few, self.many))
        mean = many + self.share * (few - many)
        if self.kind == "number":
            return Prediction.of_values(mean[:, 0])
        return Prediction.of_sets(mean) if self.kind == "set" else Prediction.of_classes(mean)


def fit_head(
    examples: Examples,
    space: Callable[[], Space],
    lesson: Callable[[], Lesson | None],
    recipe: Recipe,
) -> Head:
    if recipe.kind == "spans":
        return Tagger(examples.features, examples.y)
    if len(examples.y) <= most_for_process(recipe):
        return Process(examples, space(), recipe, lesson())
    if recipe.model != "auto" or len(examples.y) > FEW_LABELS:
        return Blend(examples, recipe)
    return _mixed(examples, lambda some: Process(some, space(), recipe, lesson()), recipe)


def _mixed(examples: Examples, few: Callable[[Examples], Process], recipe: Recipe) -> Head:
    """Both learners, at the shares of least squared error on rows set aside."""
    features, y, weights = examples.features, examples.y, examples.weights
    aside = set_aside(features.dense)
    test = aside & (features.rows >= 0)  # a made row's label proves nothing
    if not test.any():
        return Blend(examples, recipe)
    if recipe.kind == "class":
        codes = y.astype(int)
        targets = np.eye(len(recipe.classes))[codes]
        weights = weights / np.bincount(codes, weights)[codes] ** recipe.balance
    else:
        targets = indicators(y, len(recipe.classes)) if recipe.kind == "set" else y[:, None]
    rest = Examples(features[~aside], y[~aside], examples.weights[~aside])
    base = _outputs(Blend(rest, recipe), features[test], recipe.kind)
    change = _outputs(few(rest), features[test], recipe.kind) - base
    weighed = weights[test, None] * change
    share = float(np.vdot(weighed, targets[test] - base) / (np.vdot(weighed, change) or 1))
    if share <= 0:
        return Blend(examples, recipe)
    if share >= 1:
        return few(examples)
    return Mixed(few(examples), Blend(examples, recipe), share, recipe.kind)


def _outputs(head: Head, features: Features, kind: TargetKind) -> np.ndarray:
    said = head.predict(features)
    return said.values[:, None] if kind == "number" else said.proba
