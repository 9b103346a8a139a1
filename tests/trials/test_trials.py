import datacollect as dc
import joblib
import numpy as np
import pandas as pd
import pytest
from datacollect.improvement.clean.trials.boosting import blend, boost
from datacollect.models.prediction import Prediction


def parcels(size=400, dirty=True):
    """The weight decides, and is written in two ways that hide it from a model."""
    random = np.random.default_rng(0)
    weight = random.uniform(1, 3000, size).round(2)
    frame = pd.DataFrame({"weight_kg": weight, "noise": random.normal(size=size)})
    if dirty:
        frame["weight_kg"] = [f"{w} kg" if i % 4 == 0 else f"{w}" for i, w in enumerate(weight)]
    return frame.assign(y=np.where(weight > 1500, "van", "bike"))


def test_a_repair_that_helps_is_found_and_its_model_takes_raw_rows():
    frame = parcels()
    trial = dc.try_cleaning(frame, "y", features=["weight_kg", "noise"], metric="accuracy")
    assert trial.best == "cleaned" and trial.gain.verdict == "helps"
    new = pd.DataFrame({"weight_kg": ["2.25 kg", "2812.5"], "noise": 0.0})
    assert trial.model.predict(new).tolist() == ["bike", "van"]


def test_a_clean_table_has_nothing_to_try():
    trial = dc.try_cleaning(parcels(dirty=False), "y")
    assert trial.repairs.index.tolist() == ["as is"] and trial.gain.gain == 0 and not trial.steps


def test_the_advisor_offers_cleaning_until_it_is_applied(here):
    task = dc.Task(parcels(), "y", features={"weight_kg": "category", "noise": "number"})
    steps = task.advise().steps.set_index("action")
    assert steps.loc["clean", "low"] > 0.1 and "numbers=['weight_kg']" in steps.loc["clean", "code"]
    (step,) = task.try_cleaning().steps
    assert task.apply(step).gain == pytest.approx(steps.loc["clean", "gain"], abs=0.1)
    assert (
        task.model().predict(pd.DataFrame({"weight_kg": ["2900 kg"], "noise": [0.0]}))[0] == "van"
    )
    assert "clean" not in task.advise().steps["action"].tolist()
    assert (
        "clean"
        not in dc.Task(parcels(dirty=False), "y", name="b").advise().steps["action"].tolist()
    )


def test_g1_no_repair_makes_noise_predictable():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(600, 3))).mask(random.random((600, 3)) < 0.2)
    trial = dc.try_cleaning(frame.assign(y=random.integers(0, 2, 600)), "y")
    assert len(trial.repairs) > 2 and 0.38 < trial.gain.after < 0.62


def test_filling_keeps_a_blank_that_tells_as_a_feature(here):
    frame = parcels(dirty=False)
    frame = (
        frame[["noise", "y"]]
        .assign(age=frame["noise"].abs().round())
        .mask(np.outer(frame["y"] == "van", [False, False, True]))
    )
    task = dc.Task(frame, "y")
    lost, kept = (task.compare(dc.Step("fill_blanks", flags=flags)) for flags in (None, ["age"]))
    assert kept.after == 1 > lost.after


def test_boosting_joins_models_that_are_wrong_on_different_rows():
    y = np.arange(90.0) % 2
    wrong = [np.arange(90) // 30 == third for third in range(3)]
    answers = [Prediction.of_classes(np.eye(2)[(y + flips).astype(int) % 2]) for flips in wrong]
    weights = boost(answers, y, 2)
    assert (blend(answers, weights).values == y).all()


def test_review_starts_with_the_cells_that_move_the_model_and_follows_corrections():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"idle": random.normal(50, 5, 500), "size": random.normal(50, 5, 500)})
    frame["price"] = 2 * frame["size"] + random.normal(size=500)
    frame.loc[[1, 2, 3], "idle"], frame.loc[[7, 8], "size"] = 90_000, 900
    found = dc.clean(frame)
    assert len(found.suspects) == 5
    ranked = dc.rank_suspects(found, "price")
    assert ranked["column"].tolist() == ["size"] * 2 + ["idle"] * 3
    first = ranked["position"][0]
    again = dc.rank_suspects(found.correct({(first, "size"): frame["price"][first] / 2}), "price")
    assert len(again) == 4 and again["effect"][0] != ranked["effect"][1]


def test_rows_are_sanitized_then_deduplicated_then_reweighed():
    random = np.random.default_rng(0)
    x = random.normal(size=(600, 4))
    frame = pd.DataFrame(x).assign(sex=random.choice(["f", "m"], 600))
    frame["y"] = np.where(x[:, 0] + (frame["sex"] == "m") > 0.5, "yes", "no")
    copies = frame[(frame["sex"] == "f") & (frame["y"] == "yes")][:40]
    poison = pd.DataFrame([[3.0, 0, 0, 0]] * 25).assign(sex="m", y="no")
    table = pd.concat([frame, copies, poison])
    unasked = dc.clean_rows(table, "y")
    assert set(unasked.removed["reason"]) == {"duplicate"} and 640 in unasked.suspects
    found = dc.clean_rows(table, "y", sensitive="sex", sanitize=True)
    reasons = found.removed.set_index("position")["reason"]
    assert (reasons[range(600, 640)] == "duplicate").all() and (
        reasons[range(640, 665)] == "poisoned"
    ).all()
    data = found.data.assign(w=found.weights.to_numpy())
    rates = (data["w"] * (data["y"] == "yes")).groupby(data["sex"]).sum() / data.groupby("sex")[
        "w"
    ].sum()
    assert rates["f"] == pytest.approx(rates["m"]) and len(data) >= 595


@pytest.mark.parametrize("ages", [2, 600])
def test_separate_people_with_equal_rows_all_stay(ages):
    cells = np.random.default_rng(0).integers(0, [ages, 2, 3, 2], (400, 4))
    people = pd.DataFrame(cells, columns=["age", "sex", "plan", "y"])
    found = dc.clean_rows(people, "y")
    assert people.duplicated().any() and found.removed.empty and "stayed" in found.notes[-1]


def test_a_unit_in_every_cell_hides_a_number_and_rules_on_the_target_have_no_say():
    frame = parcels(dirty=False)
    frame["size"] = [f"{weight // 10:.0f} oz" for weight in frame.pop("weight_kg")]
    features = {"size": "category", "noise": "number"}
    trial = dc.try_cleaning(frame, "y", features=features, constraints="size -> y")
    assert trial.steps[0]["options"]["numbers"] == ["size"] and trial.gain.after > 0.9
    with pytest.raises(dc.InputError, match="50 training labels"):
        dc.try_cleaning(frame[:0], "y")


def test_steps_follow_a_join_take_only_features_and_outlive_it(here):
    frame = parcels(dirty=False).assign(parcel=[f"p{n:04}" for n in range(400)])
    weights = frame[["parcel"]].assign(weight=frame.pop("weight_kg") + 500 * frame["noise"])
    task = dc.Task(frame, "y")
    task.apply(task.enrich(dc.Lake({"weights": weights})).step)
    for step in (dc.Step("clean_cells", numbers=["y"]), dc.Step("fill_blanks", flags=["y"])):
        with pytest.raises(dc.InputError, match="Unknown feature 'y'"):
            task.compare(step)
    task.apply(dc.Step("clean_cells", numbers=["weight"]))
    task.apply("fill_blanks")
    joblib.dump(task.model(), "model")
    assert joblib.load("model").score(frame, frame["y"]) > 0.8
    task.apply("join")
    assert len(dc.Task(frame, "y").model().predict(frame[["noise"]])) == 400


def test_a_dropped_column_no_longer_feeds_the_repairs(here):
    frame = parcels()
    task = dc.Task(frame, "y", features={"weight_kg": "category", "noise": "number"})
    task.apply(dc.Step("clean_cells", numbers=["weight_kg"]))
    task.apply(dc.Step("fill_blanks", how="neighbors"))
    task.apply(dc.Step("drop_columns", columns=["weight_kg"]))
    assert len(task.model().predict(frame[["noise"]])) == 400
