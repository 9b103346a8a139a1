import datacollect as dc
import numpy as np
import pandas as pd
import pytest
from datacollect.improvement.robust.denoise.remainders import fit_remainder
from datacollect.improvement.robust.denoise.smoother import Lift, Smoother, smoother_for
from datacollect.improvement.robust.reading import pose
from datacollect.models.linear import Linear
from hypothesis import given
from hypothesis import strategies as st
from sklearn import config_context
from sklearn.pipeline import make_pipeline


def clusters(rows, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.integers(4, size=rows)
    return rng.normal(size=(rows, 120)) + 3 * np.eye(120)[y], y, rng


def test_it_sees_through_confusion_and_finds_its_rates():
    x, y, rng = clusters(1600)
    labels = np.where(rng.random(1600) < 0.35, (y + 1) % 4, y)[:800]
    auto, plain = (dc.RobustClassifier(method=m).fit(x[:800], labels) for m in ("auto", "plain"))
    assert auto.score(x[800:], y[800:]) > max(0.9, plain.score(x[800:], y[800:]) + 0.15)
    planted = 0.65 * np.eye(4) + 0.35 * np.roll(np.eye(4), 1, axis=1)
    assert np.abs(auto.scorer_.channel.rates - planted).max() < 0.1
    assert auto.notes_[0].startswith("About 3")


def test_clean_labels_cost_nothing():
    x, y, _ = clusters(1600)
    auto, plain = (dc.RobustClassifier(method=m).fit(x[:800], y[:800]) for m in ("auto", "plain"))
    assert auto.score(x[800:], y[800:]) >= plain.score(x[800:], y[800:])
    assert auto.notes_ == ()


def test_trees_learn_a_rule_that_no_smooth_model_does():
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, (2500, 12))
    y = (x[:, 0] > 0.3) ^ (x[:, 1] > 0)
    model = dc.RobustClassifier().fit(x[:1500], (y ^ (rng.random(2500) < 0.15))[:1500])
    assert model.score(x[1500:], y[1500:]) > 0.94


def test_words_tell_what_the_embedding_misses(monkeypatch):
    def blind(column, model, images):
        return np.random.default_rng(0).normal(size=(len(column), 8)).astype("f4")

    monkeypatch.setattr("datacollect.models.encoders.default", lambda images: ("blind", ()))
    monkeypatch.setattr("datacollect.models.columns.vectors_of", blind)
    y = np.random.default_rng(1).integers(2, size=400)
    texts = [f"order {n} came and it was {['awful', 'great'][one]}" for n, one in enumerate(y)]
    assert dc.RobustClassifier().fit(texts[:300], y[:300]).score(texts[300:], y[300:]) == 1


def test_weights_and_verified_labels_settle_a_tie():
    x, y, _ = clusters(200)
    twice, labels = np.r_[x, x], np.r_[y, (y + 1) % 4]
    model = make_pipeline(dc.RobustClassifier())
    model.fit(twice, labels, robustclassifier__sample_weight=np.repeat([9, 1], 200))
    assert model.score(x, y) > 0.9
    with config_context(enable_metadata_routing=True):
        routed = make_pipeline(dc.RobustClassifier().set_fit_request(sample_weight=True))
        assert routed.fit(twice, labels, sample_weight=np.repeat([1, 9], 200)).score(x, y) < 0.1
    verified = pd.Series(np.r_[y, y]).where(np.arange(400) % 3 == 0)
    assert dc.RobustClassifier().fit(twice, labels, verified=verified).score(x, y) > 0.9


@given(st.integers(0, 1000))
def test_unseen_scores_are_those_of_a_fit_without_the_row(seed):
    rng = np.random.default_rng(seed)
    x, weights = rng.normal(size=(30, 4)).astype("f4"), rng.uniform(0.5, 2, 30)
    targets, smoother = x[:, :2] + rng.normal(size=(30, 2)), Smoother(x.copy(), weights)
    smoother.priors = smoother.priors[[70]]
    moved = targets + 5 * (np.arange(30) == 0)[:, None]
    # Scores are about the mean of all targets, which is all that a row's own target moves.
    assert smoother(moved).unseen[0] == pytest.approx(smoother(targets).unseen[0], abs=0.03)


def test_many_landmarks_are_taken_only_for_a_winding_border():
    x = np.random.default_rng(0).normal(size=(2000, 6)).astype("f4")
    plain = x[:, 0] + np.random.default_rng(1).normal(size=2000)
    lifts = (
        smoother_for(x, np.eye(2)[1 * (score > 0)], np.ones(2000), 0)[0]
        for score in (plain, np.sin(x[:, :3].sum(axis=1)))
    )
    assert [len(lift.landmarks) for lift in lifts] == [64, 300]


def test_repeated_rows_do_not_hide_a_winding_border():
    rng = np.random.default_rng(1)
    x = rng.integers(2, size=(4000, 6))
    truth = x.sum(axis=1) % 2
    y = truth ^ (rng.random(4000) < 0.1)
    assert dc.RobustClassifier().fit(x, y).score(x, truth) > 0.99


@pytest.mark.parametrize("axes", [None, np.eye(6, 4, dtype="f4")])
def test_scores_are_those_of_lifted_rows(axes):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(50, 6)).astype("f4")
    lift = Lift(x[:9], axes)
    model = Linear(rng.normal(size=(lift(x).shape[1], 3)), np.arange(3.0))
    assert lift.scores(x, model) == pytest.approx(model.scores(lift(x)), abs=1e-4)


def test_many_classes_in_a_row_are_not_taken_for_wrong_labels():
    x = np.random.default_rng(0).normal(size=(2400, 4))
    y = x[:, 0].argsort().argsort() // 80
    auto, plain = (dc.RobustClassifier(method=m).fit(x[:1200], y[:1200]) for m in ("auto", "plain"))
    assert auto.score(x[1200:], y[1200:]) >= plain.score(x[1200:], y[1200:])
    assert "all were trusted" in auto.notes_[0]


def test_log_loss_joins_in_where_labels_are_sound_and_it_explains_them_better():
    y = np.arange(300) % 3
    x = np.random.default_rng(0).normal(size=(300, 3, 1)) + 4 * np.eye(3)[y, :, None]
    problem, evidence = pose(x, y, None, None, 8)[0], 0.97 * np.eye(3)[y] + 0.01
    mute, perfect = np.zeros((300, 3)), 9 * np.eye(3)[y]
    margins = fit_remainder(problem, mute, evidence, False, 0)
    assert np.mean(margins(problem.rows, mute).argmax(axis=1) == y) > 0.95
    assert fit_remainder(problem, mute, evidence, True, 0) is None
    assert fit_remainder(problem, perfect, evidence, False, 0) is None
