import datacollect as dc
import numpy as np
import pandas as pd
import pytest
from datacollect.acquisition.generate.augmenting.maker import Augmenter
from datacollect.acquisition.generate.augmenting.source import levelling
from hypothesis import given
from hypothesis import strategies as st


def noise(n, columns=6):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(n, columns))).add_prefix("x")
    return frame.assign(y=(rng.random(n) < 0.1).astype(int))


def test_g5_three_rows_of_a_class_give_only_their_own_colors():
    real = pd.DataFrame(
        {"color": ["red", "red", "blue", *["green"] * 50], "size": 4, "y": [1] * 3 + [0] * 50}
    )
    result = dc.augment(real, "y")
    new = result.generated
    assert (result.method, len(new)) == ("smote", 47)
    assert set(new["color"]) == {"red", "blue"}
    assert set(new["size"]) == {4} and set(new["y"]) == {1}
    pd.testing.assert_frame_equal(result.data.iloc[:53, :3], real)


def test_g1_oversampled_noise_scores_as_noise(here):
    real = noise(4000)
    assert 0.4 < dc.augment(real, "y").gain.after < 0.6
    task = dc.Task(real, "y", metric="roc_auc")
    before = task.evaluate()
    task.apply(dc.Step("augment"))
    after = task.evaluate()
    assert 0.4 < after.value < 0.6 and after.value != before.value
    assert after.n == before.n and len(task.data) == 4000


def test_no_held_out_row_or_copy_of_one_is_augmented(monkeypatch):
    real = pd.concat([noise(100)] * 2, ignore_index=True).assign(id=range(200))
    seen, run = [], Augmenter.run
    monkeypatch.setattr(Augmenter, "run", lambda *args: seen.append(args[1]) or run(*args))
    result = dc.augment(real, "y")
    assert result.gain.n == 200 - len(seen[0]) > 0
    assert set(seen[0]["x0"].value_counts()) == {2}


def test_smote_stays_between_near_classmates():
    rare = np.r_[np.linspace(0, 1, 8), np.linspace(9, 10, 8)]
    real = pd.DataFrame({"x": np.r_[rare, np.linspace(4, 6, 90)], "y": ["a"] * 16 + ["b"] * 90})
    x = dc.augment(real, "y", "smote").generated["x"]
    assert (x.between(0, 1) | x.between(9, 10)).all()
    assert not x.isin(rare).any()


def test_mixup_mixes_labels_as_it_mixes_rows():
    x = np.random.default_rng(0).normal(0, 1e-6, 200) + np.repeat([0, 1], 100)
    real = pd.DataFrame({"x": x, "y": np.repeat(["a", "b"], 100)})
    result = dc.augment(real, "y", dc.method("mixup", alpha=1.0), n=4000)
    new, share = result.generated, result.soft_labels["b"]
    assert np.allclose(new["x"], share, atol=1e-4)
    assert (new["y"] == "b")[share.between(0.6, 0.9)].mean() == pytest.approx(0.75, abs=0.06)
    line = dc.augment(real.assign(y=3 * x), "y", "mixup").generated
    assert np.allclose(line["y"], 3 * line["x"], atol=1e-6)


@pytest.mark.parametrize("method", ["smote", "mixup", dc.method("patching", by="flag")])
def test_dtypes_ids_and_the_input_are_kept(method):
    rng, n = np.random.default_rng(0), 60
    real = pd.DataFrame(
        {
            "id": range(n),
            "age": rng.integers(18, 90, n),
            "price": rng.uniform(1, 9, n).round(2),
            "visits": pd.array([None, *rng.integers(0, 99, n - 1)], "Int64"),
            "day": pd.date_range("2020-01-01", periods=n),
            "plan": pd.Categorical(rng.choice(["a", "b", None], n)),
            "flag": rng.random(n) < 0.5,
            "y": [None, *["yes"] * 14, *["no"] * 45],
        },
        index=[f"r{i}" for i in range(n)],
    )
    copy, result = real.copy(), dc.augment(real, "y", method, seed=1)
    data, new = result.data, result.generated
    pd.testing.assert_frame_equal(real, copy)
    pd.testing.assert_series_equal(data.dtypes.drop("is_generated"), real.dtypes)
    pd.testing.assert_frame_equal(data, dc.augment(real, "y", method, seed=1).data)
    assert data.index.is_unique and data["id"].is_unique
    assert new["price"].equals(new["price"].round(2)) and new["day"].equals(
        new["day"].dt.floor("D")
    )
    assert new["y"].tolist() == real["y"].iloc[result.origins].tolist()
    assert len(dc.augment(data, "y", method).real) == n


def test_patching_teaches_a_model_to_ignore_the_subgroup():
    rng, n = np.random.default_rng(0), 500
    y = rng.integers(2, size=n)
    place = np.where(rng.random(n) < 0.9, y, 1 - y)
    cue, shape = 4 * place + rng.normal(size=n), 2 * y + rng.normal(size=n)
    real = pd.DataFrame({"cue": cue, "shape": shape, "place": place, "y": y})
    result = dc.augment(real, "y", dc.method("patching", by="place"))
    new, old = result.generated, real.iloc[result.origins]
    assert (new["place"].to_numpy() != old["place"]).all()
    assert new.groupby("place")["cue"].mean().tolist() == pytest.approx([0, 4], abs=0.5)
    assert np.corrcoef(new["shape"], old["shape"])[0, 1] > 0.9

    def sway(consistency):
        model = result.train(consistency, epochs=15, rate=0.02)
        return np.abs(model.predict_proba(new) - model.predict_proba(old)).mean()

    assert sway(20) < 0.7 * sway(0)
    worst = result.report.loc["worst_subgroup"]
    assert worst["value"] > worst["real"] + 0.1


@given(st.lists(st.integers(1, 50), min_size=1, max_size=6), st.integers(0, 200))
def test_balancing_raises_the_smallest_classes_first(counts, n):
    added = levelling(counts := np.array(counts), n)
    assert added.sum() == n and added.min() >= 0
    assert (counts + added)[added > 0].max(initial=0) <= (counts + added).min() + 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "edits"}, "No feature holds text"),
        ({"method": "patching"}, "needs the option by="),
        ({"method": dc.method("patching", by="x0")}, "2 to 8"),
        ({"method": dc.method("mixup", alpha=0)}, "alpha=0 .* above 0"),
        ({"method": dc.method("smote", k=10**9)}, "at most 1,000"),
        ({"n": 0}, "not a count"),
        ({"n": 10**9}, "in parts"),
    ],
)
def test_bad_input_is_explained(options, message):
    with pytest.raises(dc.InputError, match=message):
        dc.augment(noise(30), "y", **options)


def test_the_marker_cannot_be_the_target():
    with pytest.raises(dc.InputError, match="Rename the target"):
        dc.augment(noise(30).assign(is_generated=[True, False] * 15), "is_generated")


def test_numbers_too_long_for_a_float_stay_in_range():
    real = noise(40).assign(size=2**60 + 1 + np.arange(40) % 30)
    assert dc.augment(real, "y").generated["size"].between(2**60 + 1, 2**60 + 30).all()


def test_a_task_on_augmented_rows_cannot_learn_its_held_out_rows(here):
    data = dc.augment(noise(1500, 12), "y").data
    assert dc.Task(data, "y", metric="roc_auc").evaluate().value < 0.65


def test_near_copies_do_not_make_the_model_take_noise_for_signal():
    real = noise(150).assign(y=lambda frame: (frame["x0"] + frame.pop("x1") > 0).astype(int))
    study = dc.augment(real, "y")._study
    augmented = dc.Step("augment", ratio=2).change(study.recipe)
    weights = study.bench.fit(study.labeled, study.y, augmented).weights
    assert np.allclose(weights, study.head.weights, rtol=0.01)
