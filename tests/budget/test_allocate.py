import datacollect as dc
import numpy as np
import pytest
from budget.markets import blobs, regions
from datacollect.acquisition.budget.allocating.curves import Curves
from datacollect.acquisition.budget.allocating.offer import Offer
from datacollect.advisor.probes import add_rows
from datacollect.core.registry import load, names
from datacollect.task.snapshot import snapshot_of
from hypothesis import given
from hypothesis import strategies as st


def offer(sizes, prices, budget, levels, exponents):
    sizes, exponents = np.array(sizes), np.array(exponents)
    curves = Curves(sizes, np.array(levels), exponents, exponents[None], np.zeros(len(sizes), bool))
    return Offer(sizes, np.array(prices, dtype=float), budget, lambda: curves)


def test_rows_go_to_the_slice_that_still_learns():
    plan = dc.allocate(regions(200), "y", "region", 100)
    assert plan.plan["west"] > 85 and plan.cost == 100
    tuned, even = plan.plans.loc["slice_tuner"], plan.plans.loc["uniform"]
    assert tuned["loss"] < even["loss"] and tuned["unfairness"] < even["unfairness"]
    assert "<svg" in plan._repr_html_()


def test_plain_plans_and_costs():
    table = regions(200).drop(index=range(0, 60, 2))
    plan = dc.allocate(table, "y", "region", 50, method="water_filling")
    assert plan.plan.to_dict() == {"east": 10, "west": 40}
    plan = dc.allocate(table, "y", "region", 40, costs={"east": 1, "west": 3}, method="uniform")
    assert plan.plan.tolist() == [10, 10]


def test_the_plan_is_the_optimum_and_fairness_moves_it():
    given = offer([50, 80], [1, 2], 120, [0.3, 0.6], [0.5, 0.1])
    tune = load("allocate", "slice_tuner")
    best = min(range(61), key=lambda n: given.curves().at(np.array([120 - 2 * n, n])).sum())
    assert abs(tune(given, fairness=0)[1] - best) <= 1
    assert tune(given, fairness=5)[1] > best + 10


@given(
    st.lists(st.tuples(st.integers(0, 500), st.floats(0.1, 9)), min_size=1, max_size=5),
    st.floats(0, 60),
    st.sampled_from(names("allocate")),
)
def test_a_plan_spends_all_that_it_can_and_no_more(slices, budget, method):
    sizes, prices = zip(*slices, strict=True)
    plan = load("allocate", method)(offer(sizes, prices, budget, prices, [0.3] * len(sizes)))
    assert plan.min() >= 0 and budget - min(prices) < plan @ prices <= budget + 1e-6


def test_numbers_are_cut_and_blanks_are_a_slice():
    table = blobs(80).assign(y=lambda t: t["x1"] * 100)
    table.loc[:1, "x0"] = np.nan
    plan = dc.allocate(table, "y", "x0", 20)
    assert plan.slices["rows"].tolist() == [2, 20, 19, 19, 20] and "(blank)" in plan.notes[0]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"budget": 2, "costs": 2.5}, "below the cost of one row"),
        ({"budget": -1}, "budget=-1 is out of range. Pass a number above 0"),
        ({"costs": {"east": 1}}, "no cost for 'west'"),
        ({"costs": {"east": 1, "wets": 1}}, "Unknown slice"),
        ({"by": "nowhere"}, "Unknown column"),
        ({"method": dc.method("slice_tuner", fairness=-1)}, "fairness=-1 .* 0 or more"),
    ],
)
def test_bad_input(options, words):
    with pytest.raises(dc.InputError, match=words):
        dc.allocate(regions(40), "y", **{"by": "region", "budget": 9} | options)


def test_the_advisor_names_the_slice(here):
    task = dc.Task(regions(150), "y", sensitive="region")
    step = add_rows.probe(snapshot_of(task._state))
    assert step.title == "Get more rows of west" and step.found.gain > 0
    assert step.code == '%dc acquire --budget 60 --by "region"'
    task.answer("existing_data", "no")
    assert add_rows.probe(snapshot_of(task._state)) is None
