import pickle

import numpy as np
import pandas as pd
import pytest
from datacollect.models.heads import Mixed
from datacollect.models.many import set_aside
from datacollect.models.prediction import objects
from datacollect.models.quick import QuickModel
from datacollect.models.recipe import Inputs, Recipe
from datacollect.models.trainer import Trainer

INPUTS = Inputs({"a": "number", "b": "number", "shop": "category"}, {})
TESTED = np.arange(2000, 3000)


@pytest.fixture(scope="module")
def trainer():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(3000, 2)), columns=["a", "b"])
    return Trainer(frame.assign(shop=rng.integers(80, size=3000)), np.arange(2000), INPUTS)


def r2(trainer, y, labels):
    head = trainer.fit(np.arange(labels), y, Recipe(INPUTS, "number"))
    return 1 - np.mean((trainer.predict(head, TESTED).values - y[TESTED]) ** 2) / y.var()


def test_a_tables_score_does_not_dip_where_the_process_is_better(trainer):
    y = trainer.frame["a"].to_numpy() + 3 * np.random.default_rng(1).normal(size=3000)
    assert min(r2(trainer, y, n) for n in (501, 700, 1000)) > r2(trainer, y, 500) - 0.015


def test_trees_take_over_at_once_where_they_are_better(trainer):
    y = 1.0 * ((trainer.frame["a"] > 0.3) & (trainer.frame["b"] > 0)).to_numpy()
    assert r2(trainer, y, 501) > r2(trainer, y, 500) + 0.05


@pytest.mark.parametrize("kind", ["class", "set"])
def test_a_mixed_model_is_saved_and_gives_probabilities(trainer, kind):
    frame, rng = trainer.frame, np.random.default_rng(1)
    high = (frame["a"] > 0.3) ^ (frame["b"] > 0)
    y = np.where(high ^ (rng.random(3000) < 0.2), "x", "y")
    y = y if kind == "class" else objects((one,) for one in y)
    model = QuickModel(Recipe(INPUTS, kind, ("x", "y"))).fit(frame[:600], y[:600])
    assert isinstance(model.head_, Mixed)
    proba = pickle.loads(pickle.dumps(model)).predict_proba(frame[2000:])
    assert proba.sum(axis=1) == pytest.approx(1, abs=0.01)
    assert np.mean((proba[:, 0] > 0.5) == high[2000:]) > 0.85


def test_trees_are_tried_on_a_table_of_categories_alone():
    frame = pd.DataFrame(np.random.default_rng(0).integers(3, size=(1500, 4)))
    y = (frame[0] == frame[1]).to_numpy()
    recipe = Recipe(Inputs(dict.fromkeys(frame, "category"), {}), "class", (False, True))
    assert QuickModel(recipe).fit(frame[:1100], y[:1100]).score(frame[1100:], y[1100:]) > 0.95


@pytest.mark.parametrize(("kind", "values"), [("category", 80), ("number", 12)])
@pytest.mark.parametrize("seed", range(3))
def test_a_lone_column_of_few_values_is_learned_past_500_labels(kind, values, seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"shop": rng.integers(values, size=1000)})
    y = rng.normal(size=values)[frame["shop"]] + 0.1 * rng.normal(size=1000)
    model = QuickModel(Recipe(Inputs({"shop": kind}, {}), "number")).fit(frame[:520], y[:520])
    assert model.score(frame[520:], y[520:]) > 0.9


def test_copies_are_set_aside_together():
    aside = set_aside(np.random.default_rng(0).normal(size=(60, 5)).repeat(10, axis=0))
    assert sorted(aside.reshape(60, 10).sum(axis=1)) == [0] * 45 + [10] * 15
