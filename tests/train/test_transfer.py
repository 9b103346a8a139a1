import pickle

import datacollect as dc
import numpy as np
import pandas as pd
import pytest
from datacollect.improvement.robust.transfer.evidence import log_evidence
from datacollect.improvement.robust.transfer.reweighting import density_ratio
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import null_space
from scipy.optimize import minimize
from scipy.stats import multivariate_normal
from tiny import untrained_encoder


@given(st.integers(0, 99), st.sampled_from([5, 40, 400]))
def test_evidence_is_not_fooled_by_many_features_their_scale_or_copies(seed, width):
    random = np.random.default_rng(seed)
    noise, y = random.normal(size=(100, width)), random.normal(size=(100, 1))
    telling = noise + y * (np.arange(width) % 5 == 0)
    assert log_evidence(noise, y) < 0.06 < log_evidence(telling, y)
    assert log_evidence(np.tile(1000 * telling, (2, 1)), np.tile(y, (2, 1))) == pytest.approx(
        log_evidence(telling, y)
    )


def test_evidence_is_the_greatest_marginal_likelihood():
    random = np.random.default_rng(0)
    x = random.normal(size=(40, 6))
    y = x[:, 0] + random.normal(size=40)
    basis = null_space(np.ones((1, 40))).T
    f, t = basis @ x, basis @ y

    def loss(logs):
        return -multivariate_normal(
            cov=np.exp(logs[0]) * f @ f.T + np.exp(logs[1]) * np.eye(39)
        ).logpdf(t)

    exact = (loss([-50, np.log(t @ t / 39)]) - minimize(loss, [0, 0]).fun) / 39
    assert log_evidence(x, y[:, None]) == pytest.approx(exact, abs=1e-3)


def test_encoders_on_hand_are_ranked_and_the_others_named(reviews, default_encoders_only):
    ranking = dc.rank_encoders(reviews, "sentiment")
    assert list(ranking.encoders.index) == ["Xenova/all-MiniLM-L6-v2", "tfidf"]
    assert "e5-small-v2 (133 MB) is not on hand" in repr(ranking)
    with pytest.raises(dc.InputError, match="no column of texts or images"):
        dc.rank_encoders(pd.DataFrame({"a": np.linspace(0, 1, 20)}), [0, 1] * 10)


def test_zero_shot_reads_the_names_of_classes(reviews):
    found = dc.zero_shot(reviews["text"], ["negative", "positive"])
    assert (found.labels == reviews["sentiment"]).mean() > 0.65
    texts = pd.Series(["The striker scored twice", None, "Bake it for an hour"], index=[7, 8, 9])
    few = dc.zero_shot(texts, {0: "cooking", 1: "football"})
    assert few.labels.fillna(-1).to_dict() == {7: 1, 8: -1, 9: 0}
    with pytest.raises(dc.InputError, match="Describe each"):
        dc.zero_shot(texts, [0, 1])


def test_prototypes_need_one_label_a_class_and_gain_from_unlabeled_rows():
    random, y = np.random.default_rng(0), np.arange(600) % 3
    x = 0.4 * random.normal(size=(3, 120))[y] + random.normal(size=(600, 120))
    given = np.where(np.arange(600) < 3, y, np.nan)
    alone, refined = (
        dc.RobustClassifier(method=dc.method("prototypes", rounds=n)).fit(x, given).score(x, y)
        for n in (0, 2)
    )
    assert 0.5 < alone < refined - 0.1


@pytest.fixture
def tiny_encoder():
    return untrained_encoder()


def test_fine_tuning_changes_the_encoder_and_learns_what_the_probe_cannot(tiny_encoder):
    from datacollect.improvement.robust.methods.fine_tune import fine_tune
    from datacollect.improvement.robust.problem import Problem, Rows, Scale
    from datacollect.models.features import Features

    random = np.random.default_rng(0)
    color, size = random.integers(0, 2, (2, 160))
    texts = [
        f"the {['red', 'green'][c]} {['big', 'small'][s]}" for c, s in zip(color, size, strict=True)
    ]
    features = Features(np.zeros((160, 1), "f4"), np.array(texts)[:, None], np.full(160, -1))
    rows, y = Rows(features, Scale.of(features.dense)), color ^ size
    problem = Problem(rows, y, (0, 1), np.ones(160), rows[:0], y < 0, y, True)
    probe, tuned = (
        fine_tune(problem, encoder=tiny_encoder, epochs=epochs, rate=rate).scorer
        for epochs, rate in ((1, 0), (8, 0.01))
    )
    assert (probe(rows).argmax(axis=1) == y).mean() < 0.85
    assert (pickle.loads(pickle.dumps(tuned))(rows).argmax(axis=1) == y).all()


def test_an_image_encoder_is_fine_tuned_past_a_missing_image(tmp_path, monkeypatch):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    config = transformers.ResNetConfig(embedding_size=4, hidden_sizes=[8], depths=[1])
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        (before := transformers.ResNetModel(config)).save_pretrained(tmp_path)
    colors = '{"image_mean": [0.5, 0.5, 0.5], "image_std": [0.2, 0.2, 0.2]}'
    (tmp_path / "preprocessor_config.json").write_text(colors)
    monkeypatch.setattr("datacollect.models.encoders.default", lambda images: ("pixels", ()))
    pixels = np.random.default_rng(0).integers(0, 100, (24, 12, 12, 3), dtype=np.uint8)
    pixels[::2, ..., 0] += 150
    images, y = pd.Series(list(pixels)), np.arange(24) % 2
    method = dc.method("fine_tune", encoder=str(tmp_path), epochs=1)
    model = dc.RobustClassifier(method=method, image_size=16).fit(images.mask(images.index == 1), y)
    assert model.score(images, y) == 1
    assert not next(model.scorer_.network.module.parameters()).equal(next(before.parameters()))
    with pytest.raises(dc.InputError, match="fine-tuned"):
        dc.check_fragility(model, images, y)


def test_an_encoder_with_only_torch_weights_embeds(tiny_encoder):
    both = dc.embed(["the red", "a big green small"], model=tiny_encoder)
    assert both.shape == (2, 16) and both[0] @ both[1] < 0.99


def test_fine_tuning_fetches_nothing(reviews, default_encoders_only):
    pytest.importorskip("torch")
    with pytest.raises(dc.InputError, match="hf download sentence-transformers/all-MiniLM-L6-v2"):
        dc.RobustClassifier(method="fine_tune").fit(reviews["text"][:40], reviews["sentiment"][:40])


def customers(rows, seed):
    x = np.random.default_rng(seed).normal(size=(rows, 20))
    df = pd.DataFrame(x, columns=[f"{letter}_spend" for letter in "abcdefghijklmnopqrst"])
    return df.assign(total=x[:, :19].sum(axis=1))


def churn(df):
    return df.drop(columns="total").assign(churned=np.where(df["total"] > 0, "yes", "no"))


def test_rows_like_ones_own_weigh_more():
    random = np.random.default_rng(0)
    ours, theirs = random.normal(size=(200, 2)), random.normal(size=(400, 2))
    theirs[200:] += 4
    weights = density_ratio(ours.astype("f4"), theirs.astype("f4"))
    assert weights[:200].mean() > 4 * weights[200:].mean()


def test_a_table_with_other_columns_and_classes_helps():
    own, theirs, test = churn(customers(70, 0)), customers(400, 1), churn(customers(500, 2))
    theirs["Churned"] = pd.cut(theirs.pop("total"), [-99, -3, 0, 99], labels=["k", "l", "m"])
    theirs = theirs.drop(columns="t_spend").rename(columns={"a_spend": "A Spend"})
    before = theirs.copy()
    found = dc.reuse_rows(own, "churned", theirs)
    assert found.classes == {"k": "no", "l": "no", "m": "yes"}
    assert list(found.data) == list(own) and found.data["t_spend"].isna().all()
    alone = dc.reuse_rows(own, "churned", theirs, classes=dict.fromkeys("klm"))
    assert alone.data.empty
    scores = [one.model.score(test, test["churned"]) for one in (alone, found)]
    assert scores[1] > scores[0] + 0.1
    pd.testing.assert_frame_equal(theirs, before)


def test_a_misleading_table_and_copies_of_own_rows_do_not_count():
    own, theirs = customers(150, 0), customers(400, 1)
    related = pd.concat([own, theirs.assign(total=-theirs["total"])])
    found = dc.reuse_rows(own, "total", related)
    assert found.data.empty and found.gain.gain == 0
    assert "150 related rows that you have too" in repr(found)


def test_an_unknown_target_is_asked_for():
    with pytest.raises(dc.InputError, match="columns="):
        dc.reuse_rows(churn(customers(60, 0)), "churned", customers(60, 1))
