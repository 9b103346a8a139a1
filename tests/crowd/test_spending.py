"""Which answers to buy, when to stop, and shares from few answers."""

import datacollect as dc
import numpy as np
import pandas as pd
import pytest
from crowd.crowds import accuracy, coin, crowd, features, table
from datacollect.labeling.crowd.stopping import screening

PAIR = ["task", "worker"]


def with_votes(*splits):
    """A sound crowd, then items "0", "1", ... that got each (no, yes) from other workers."""
    answers, _ = crowd([coin(0.8)] * 12, n=200, per_item=7)
    more = [
        (str(item), worker, int(worker >= no))
        for item, (no, yes) in enumerate(splits)
        for worker in range(no + yes)
    ]
    answers["task"] = "old " + answers["task"].astype(str)
    return dc.aggregate(pd.concat([answers, pd.DataFrame(more, columns=answers.columns)]))


def test_planned_answers_beat_twice_as_many_at_random():
    answers, truth = crowd([coin(0.92)] * 6 + [coin(0.6)] * 14, n=500)
    bought = answers[(answers["task"] < 50) & (answers.index % 20 < 5)]
    for _ in range(8):
        plan = dc.aggregate(bought).plan(125, items=truth.index, confidence=0.999)
        bought = pd.concat([bought, answers.merge(plan.asks[PAIR].dropna().astype(int))])
    five = answers[answers.index % 20 < 5]
    assert len(bought) <= len(five) / 2
    assert accuracy(dc.aggregate(bought), truth) >= accuracy(dc.aggregate(five), truth)


def test_an_item_goes_to_the_worker_who_can_tell_its_two_classes_apart():
    pairs = np.kron(np.eye(2), np.full((2, 2), 0.5))
    order = [0, 2, 1, 3]
    experts = [
        0.5 * (np.eye(4) + np.diag(sure)) + 0.5 * pairs * (1 - np.array(sure))[:, None]
        for sure in ([1, 1, 0, 0], [0, 0, 1, 1])
    ]
    answers, _ = crowd([coin(0.8, 4)] * 4 + experts)
    more = pd.DataFrame({"task": [400, 401] * 2, "worker": [0, 0, 1, 1], "label": order})
    result = dc.aggregate(pd.concat([answers, more]))
    for choose in ("auto", "askit"):
        asks = result.plan(workers=[4, 5], choose=choose).asks
        assert dict(zip(asks["task"], asks["worker"], strict=True)) == {400: 4, 401: 5}


def test_get_another_label_doubts_few_votes_more_than_a_mixed_many():
    result = with_votes((2, 6), (0, 1), (3, 3))
    asks = result.plan(choose="get_another_label", confidence=0.9999).asks["task"]
    assert [item for item in asks if len(item) == 1] == ["2", "1", "0"]


def test_get_another_label_with_features_prefers_what_the_model_doubts_too():
    answers, truth = crowd([coin(0.9)] * 5, n=200, per_item=1)
    data = features(truth, 0.3)
    result = dc.aggregate(answers, data=data)
    asked = result.plan(20, choose="get_another_label", confidence=0.9999).asks["task"]
    clarity = np.abs(data[:, 0] - data[:, 1])
    assert clarity[asked].mean() < clarity.mean() / 2


def test_automan_waits_until_random_clicks_are_ruled_out():
    plan = with_votes((0, 5), (0, 6), (1, 6), (0, 2)).plan(stop="automan", most=12)
    assert plan.status[[*"0123"]].tolist() == ["open", "settled", "open", "open"]
    assert plan.asks["task"].value_counts()[["0", "3"]].tolist() == [1, 4]


def test_crowdscreen_meets_its_error_for_less_than_a_fixed_number_of_answers():
    rng, rates = np.random.default_rng(0), np.array([[0.8, 0.2], [0.2, 0.8]])
    go_on = screening(rates, np.array([0.7, 0.3]), 0.03, 12)
    truth, votes = rng.random(20_000) < 0.3, np.zeros((20_000, 2), dtype=int)
    while len(open_ := np.flatnonzero(go_on[votes[:, 0], votes[:, 1]])):
        votes[open_, (truth[open_] ^ (rng.random(len(open_)) < 0.2)).astype(int)] += 1
    assert ((votes[:, 1] > votes[:, 0]) != truth).mean() < 0.033
    assert votes.sum(axis=1).mean() < 5  # seven answers each would err on 3.3%
    status = with_votes((5, 0), (2, 2)).plan(stop="crowdscreen").status
    assert status[["0", "1"]].tolist() == ["settled", "open"]


def test_plans_keep_to_the_budget_and_pass_over_spammers_and_gold():
    answers, truth = crowd([coin(0.85)] * 8 + [[[0, 1], [0, 1]]], n=300, per_item=3)
    result = dc.aggregate(answers, gold=truth[:30])
    plan = result.plan(budget=95, price=0.1)
    assert (len(plan.asks), plan.cost) == (50, pytest.approx(5))
    assert plan.asks["task"].min() >= 30
    assert 8 not in plan.asks["worker"].tolist()
    assert plan.asks["worker"].value_counts().max() <= 10
    assert result.plan(budget=10, price=0.1).asks.empty
    assert set(result.plan(most=3).status) == {"settled", "exhausted"}
    assert set(result.plan(5, workers=["new"]).asks["worker"]) == {"new"}
    for terms, message in [
        ({"budget": 5}, "Pass price="),
        ({"confidence": 95}, "between 0 and 1"),
        ({"stop": "never"}, "'automan'"),
    ]:
        with pytest.raises(dc.InputError, match=message):
            result.plan(**terms)


def test_numbers_are_asked_again_until_they_are_within_the_tolerance():
    rng = np.random.default_rng(0)
    truth = rng.normal(0, 5, 100)
    answers = table(**{name: truth + rng.normal(size=100) for name in "abcdef"})
    answers = answers[(answers["task"] >= 10) | (answers["worker"] == "a")]
    assert sorted(dc.aggregate(answers).plan(tolerance=1.2).asks["task"]) == [*range(10)]


def test_a_rare_class_share_is_corrected_for_mistakes():
    answers, _ = crowd([coin(0.85)] * 6, n=1000, per_item=3, balance=[0.9, 0.1])
    share, low, high = dc.aggregate(answers).shares.loc[1]
    assert low < 0.1 < high < answers["label"].mean()
    assert share == pytest.approx(0.1, abs=0.025)


def test_counting_gives_a_busy_spammer_no_say():
    rng = np.random.default_rng(0)
    counts = pd.DataFrame({"worker": [*"abcdef"] * 4, "count": rng.binomial(50, 0.2, 24)})
    flood = pd.DataFrame({"worker": ["spam"] * 100, "count": 45})
    result = dc.estimate_share(pd.concat([counts, flood]).assign(shown=50))
    assert 0.14 < result.low < 0.2 < result.high < 0.26
    assert result.workers.query("spammer").index.tolist() == ["spam"]
    with pytest.raises(dc.InputError, match="from 0 to their 'shown'"):
        dc.estimate_share(flood.assign(shown=40))


@pytest.mark.parametrize("choose", ["auto", "askit", "get_another_label"])
def test_a_plan_can_start_from_no_answers(choose):
    result = dc.aggregate(pd.DataFrame(columns=["task", "worker", "label"]), classes=["a", "b"])
    assert result.plan(choose=choose).asks.empty
    assert result.plan(2, items=[7, 8, 9], choose=choose).asks["task"].tolist() == [7, 8]


@pytest.mark.parametrize("choose", ["auto", "get_another_label"])
def test_a_plan_is_the_same_however_few_pairs_are_sorted_at_once(choose, monkeypatch):
    result = with_votes((2, 2), (1, 1), (0, 1))
    whole = result.plan(choose=choose, confidence=0.999).asks
    monkeypatch.setattr("datacollect.labeling.crowd.assigning._FIRST_SORTED", 1)
    assert len(whole) > 20 and result.plan(choose=choose, confidence=0.999).asks.equals(whole)
