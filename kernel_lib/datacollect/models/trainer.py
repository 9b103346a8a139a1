"""Trains on one table again and again, doing the work that needs no labels only once."""

from dataclasses import dataclass, replace
from functools import cached_property
from threading import RLock
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.progress import chunks
from datacollect.models.encoders import FITTED, TFIDF
from datacollect.models.features import Features, Featurizer
from datacollect.models.few.lesson import Lesson
from datacollect.models.few.space import Space, take
from datacollect.models.heads import Head, fit_head, most_for_process
from datacollect.models.prediction import Prediction
from datacollect.models.recipe import Examples, Inputs, Recipe, Rule, Teacher
from datacollect.models.spans import Tagger
from datacollect.models.splits import folds

CONTEXT = 3000  # training rows, labeled or not, that show the model what the data is like
_ROWS_AT_ONCE = 2048
_MADE_WEIGHT = 0.5  # of a generated row, beside a real one
_WEAK_SPAN_ROWS, _WEAK_PER_LABEL = 500, 5


@dataclass(frozen=True, eq=False)
class Adjusted:
    """A head, and a rule for the mean answer of the heads that cross-validation fitted.

    The rule suits those only, since the head of all the rows may be another kind of learner.
    """

    head: Head
    members: list[Head]
    rule: Rule

    def predict(self, features: Features) -> Prediction:
        """Without the rule: what the model has learned, by which rows are chosen for labeling."""
        return self.head.predict(features)


def answer_of(head: Head, features: Features, frame: pd.DataFrame, at: Any) -> Prediction:
    """What a head says of the positions `at` of a frame, by its rule if it has one."""
    if not isinstance(head, Adjusted) or head.rule.idle:
        return head.predict(features)
    return head.rule(
        _mean([one.predict(features) for one in head.members]), frame.iloc[at], features
    )


def _mean(answers: list[Prediction]) -> Prediction:
    return Prediction.of_classes(np.mean([said.proba for said in answers], axis=0))


class Reader:
    """From raw frames to features: a recipe's repairs and featurizer, fitted."""

    def __init__(self, inputs: Inputs, training: pd.DataFrame) -> None:
        self.transforms = []
        for repair in inputs.repairs:
            self.transforms.append(repair(training))
            training = self.transforms[-1](training)
        self.featurizer = Featurizer(training.iloc[:CONTEXT], inputs.columns, inputs.encoders)

    def __call__(self, frame: pd.DataFrame) -> Features:
        return self.featurizer(self.repaired(frame))

    def words(self, frame: pd.DataFrame) -> Features:
        return self.featurizer.words(self.repaired(frame))

    def dense(self, frame: pd.DataFrame) -> np.ndarray:
        return self.featurizer.dense(self.repaired(frame))

    def repaired(self, frame: pd.DataFrame) -> pd.DataFrame:
        for transform in self.transforms:
            frame = transform(frame)
        return frame

    def predict(self, head: Head, frame: pd.DataFrame) -> Prediction:
        answers, read = [], self.words if isinstance(head, Tagger) else self
        for part in chunks(len(frame), _ROWS_AT_ONCE, "Predicting"):
            answers.append(answer_of(head, read(frame.iloc[part]), frame, part))
        return Prediction.stack(answers)


class Trainer:
    """`training` are the positions that it may learn from, in a random order."""

    def __init__(self, frame: pd.DataFrame, training: np.ndarray, inputs: Inputs) -> None:
        self.frame, self.inputs = frame, inputs
        self.context_rows = training[:CONTEXT]
        self.reader = Reader(inputs, frame.iloc[training if inputs.repairs else self.context_rows])
        self._context: Features | None = None
        self._known: Features | None = None
        self._slots = np.full(len(frame), -1)
        self._slots[self.context_rows] = np.arange(len(self.context_rows))
        self._taught: tuple[Teacher, Any] | None = None
        self._lock = RLock()

    def _read(self, rows: np.ndarray) -> Features:
        return replace(self.reader(self.frame.iloc[rows]), rows=rows)

    @property
    def context(self) -> Features:
        """Read on first use, since a tagger can do without."""
        with self._lock:
            if self._context is None:
                self._context = self._read(self.context_rows)
            return self._context

    def features(self, rows: np.ndarray) -> Features:
        """The features of these positions, which are kept for the next call."""
        with self._lock:
            if self._known is None:
                self._known = self.context
            if len(new := np.unique(rows[self._slots[rows] < 0])):
                known = Features.stack([self._known, self._read(new)])
                self._known, self._slots[new] = known, np.arange(len(self._known), len(known))
            return self._known[self._slots[rows]]

    @property
    def embedded_width(self) -> int:
        """How many of the dense features, which come first, are embeddings."""
        first, embedded = self.frame.iloc[self.context_rows[:1]], self.reader.featurizer.embedded
        return sum(encode(first[name]).shape[1] for name, encode in embedded.items())

    @cached_property
    def space(self) -> Space:
        encoder = self.inputs.encoders["text"] if self.reader.featurizer.texts else TFIDF
        return Space(self.context, self.embedded_width, None if encoder in FITTED else encoder)

    def fit(self, rows: np.ndarray, y: np.ndarray, recipe: Recipe) -> Head:
        """Learn from the targets `y[rows]`."""
        if recipe.adjuster:
            head = self.fit(rows, y, replace(recipe, adjuster=None))
            return self.adjust(head, rows, y, recipe, np.arange(len(y)))
        if recipe.kind == "spans" and not (recipe.teacher or recipe.samplers or recipe.makers):
            return Tagger(self.reader.words(self.frame.iloc[rows]), y[rows])
        examples = Examples(self.features(rows), y[rows], np.ones(len(rows)))
        for sampler in recipe.samplers:
            examples = sampler(examples, self._others(rows), recipe)
        for make in recipe.makers:
            frame, made = make(self.reader.repaired(self.frame.iloc[rows]), y[rows], recipe)
            if len(made):
                features = Features.stack([examples.features, self.reader.featurizer(frame)])
                weights = np.append(examples.weights, np.full(len(made), _MADE_WEIGHT))
                examples = Examples(features, np.concatenate([examples.y, made]), weights)
        if recipe.kind == "spans" and recipe.teacher:
            examples = _with_weak_spans(examples, self._lesson(recipe))
        if callable(recipe.model):
            quick = replace(recipe, model="auto")
            if len(np.unique(examples.y)) > 1:
                return recipe.model(self._with_rules(examples, quick), self._others(rows), recipe)
            recipe = quick
        return fit_head(examples, lambda: self.space, lambda: self._lesson(recipe), recipe)

    def _with_rules(self, examples: Examples, quick: Recipe) -> Examples:
        """Rules reach a learner through the quick model, which knows how far to believe them.

        Its answers on unlabeled rows join the labels, and fade out where it gives up rules itself.
        """
        share = 1 - len(examples.y) / most_for_process(quick)
        if share <= 0 or self._lesson(quick) is None:
            return examples
        if not len(free := self._others(examples.features.rows)):
            return examples
        head = fit_head(examples, lambda: self.space, lambda: self._lesson(quick), quick)
        return Examples(
            Features.stack([examples.features, free]),
            np.append(examples.y, head.predict(free).values),
            np.append(examples.weights, np.full(len(free), _MADE_WEIGHT * share)),
        )

    def _others(self, rows: np.ndarray) -> Features:
        return self.context[~np.isin(self.context_rows, rows)]

    def adjust(
        self, head: Head, rows: np.ndarray, y: np.ndarray, recipe: Recipe, units: np.ndarray
    ) -> Head:
        """`head`, which learned from `rows`, with the rule of the recipe's adjuster."""
        splits = folds(rows, units, None, seed=recipe.seed)
        if recipe.adjuster is None or not splits:
            return head
        plain, parts = replace(recipe, adjuster=None), chunks(len(splits), 1, "Cross-validating")
        members = [self.fit(splits[part.start][0], y, plain) for part in parts]
        rows = np.concatenate([test for _, test in splits])
        examples = Examples(self.features(rows), y[rows], np.ones(len(rows)))
        answers = [member.predict(examples.features) for member in members]
        fold = np.repeat(np.arange(len(splits)), [len(test) for _, test in splits])
        unseen = np.concatenate([said.proba[fold == at] for at, said in enumerate(answers)])
        said, frame = Prediction.of_classes(unseen), self.frame.iloc[rows]
        rule = recipe.adjuster(said, _mean(answers), frame, examples, recipe)
        return Adjusted(head, members, rule)

    def _lesson(self, recipe: Recipe) -> Any:
        """What the recipe's teacher says of the context: a `Lesson`, or for spans `Examples`."""
        if (teacher := recipe.teacher) is None:
            return None
        with self._lock:
            if self._taught is None or self._taught[0] is not teacher:
                said = teacher(self.context_rows, self.context.dense)
                at = np.flatnonzero(pd.notna(said.values))
                lesson: Lesson | Examples | None = None
                if recipe.kind == "spans":
                    lesson = Examples(self.context[at], said.values[at], np.ones(len(at)))
                elif len(at):
                    targets = said.proba if recipe.kind == "class" else said.values[:, None]
                    lesson = Lesson(take(self.space.context, at), targets[at])
                self._taught = teacher, lesson
            return self._taught[1]

    def predict(self, head: Head, rows: np.ndarray) -> Prediction:
        if isinstance(head, Tagger):
            return head.predict(self.reader.words(self.frame.iloc[rows]))
        return answer_of(head, self.features(rows), self.frame, rows)


def _with_weak_spans(labeled: Examples, weak: Examples) -> Examples:
    """Rules miss spans, which teaches a tagger to miss them, so labels soon take their place."""
    free = np.flatnonzero(~np.isin(weak.features.rows, labeled.features.rows))
    free = free[: max(_WEAK_SPAN_ROWS - _WEAK_PER_LABEL * len(labeled.y), 0)]
    y = np.concatenate([labeled.y, weak.y[free]])
    return Examples(Features.stack([labeled.features, weak.features[free]]), y, np.ones(len(y)))
