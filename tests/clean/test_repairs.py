import datacollect as dc
import numpy as np
import pandas as pd
import pytest


def with_cells(frame, *cells):
    dirty = frame.copy()
    for row, column, value in cells:
        dirty.loc[row, column] = value
    return dirty


def test_a_clean_table_is_left_alone_and_described(shops):
    result = dc.clean(shops)
    assert result.changes.empty and result.suspects.empty
    found = set(zip(result.dependencies["by"], result.dependencies["column"], strict=True))
    assert {("zip", "city"), ("city", "state")} <= found
    assert not any("plan" in pair for pair in found)
    assert result.formats["column"].tolist() == ["zip"]


def test_dependencies_repair_typos_and_propose_to_fill_a_blank_and_undo_a_swap(shops):
    dirty = with_cells(shops, (0, "city", "Boston"), (2, "state", "MX"), (3, "city", None))
    result = dc.clean(dirty)
    assert result.changes["new"].tolist() == ["MA"]
    assert result.accept((0, "city"), (3, "city")).data.equals(shops)
    assert "same zip" in result.suspects.query("column == 'city'")["reason"].iloc[0]


def test_a_blank_of_an_optional_column_is_filled_only_by_a_declared_dependency(shops):
    orders = shops.assign(coupon=shops["state"] + " sale")
    orders.loc[[5, 50, 100], "coupon"] = None
    result = dc.clean(orders)
    assert result.changes.empty and result.transform(orders).equals(orders)
    assert result.suspects["position"].tolist() == [5, 50, 100]
    assert dc.clean(orders, constraints=["state -> coupon"]).data["coupon"].notna().all()


def test_a_look_alike_town_in_a_state_of_its_own_is_only_a_suspect():
    towns = ["Pittsburgh", "Philadelphia", "Harrisburg", *["Boston", "Dallas"] * 2] * 40
    towns += ["Pittsburg", "Philadelhpia", "Harrisbrg"]
    states = ["PA", "PA", "PA", *["MA", "TX"] * 2] * 40 + ["KS", "PA", "PA"]
    result = dc.clean(pd.DataFrame({"city": towns, "state": states}))
    assert result.changes["old"].tolist() == ["Philadelhpia", "Harrisbrg"]
    assert "Pittsburg" in result.suspects["old"].tolist()


TOWNS = {"Pittsburgh": "Pittsburg", "Charleston": "Charlestown", "Kingston": "Kinston"}
TOWNS |= {"Centerville": "Centreville", "Scottsdale": "Scottdale", "South Gate": "Southgate"}


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
def test_real_towns_that_look_alike_are_suspects_and_a_garbled_one_is_repaired(case):
    real, typos = [*map(case, TOWNS.values())], [case("Pittsbrugh"), case("Kingsotn")]
    frame = pd.DataFrame({"city": [*map(case, TOWNS)] * 30 + real + typos})
    result = dc.clean(frame)
    assert result.changes["old"].tolist() == typos
    assert set(result.suspects["old"]) == set(real)
    unseen = pd.DataFrame({"city": [case("Scotsdale"), case("Scottsdlae")]})
    assert result.transform(unseen)["city"].tolist() == [case("Scotsdale"), case("Scottsdale")]


def test_doubt_of_the_nearest_name_does_not_make_a_farther_one_the_repair():
    names = ["Australia", "Austria", "Germany", "Portugal", "Argentina", "Colombia"]
    slips = [f"{name[:at]}q{name[at:]}" for name in names[2:] for at in (2, 3, 4)]
    result = dc.clean(pd.DataFrame({"country": names * 100 + slips + ["Austalia"]}))
    assert result.changes["old"].tolist() == slips
    assert result.suspects[["old", "new"]].to_numpy().tolist() == [["Austalia", "Australia"]]


def test_days_and_months_are_everyday_words_and_no_names():
    usual = ["Wednesday", "Thursday", "Saturday", "February"]
    slips = ["Wedesday", "Thurday", "Saterday", "Febuary"]
    assert dc.clean(pd.DataFrame({"when": usual * 100 + slips})).changes["new"].tolist() == usual


@pytest.mark.parametrize(("letters", "settled"), [("q", False), ("qxzj", True)])
def test_one_that_reads_well_is_taken_for_a_slip_only_among_a_hundred_others(letters, settled):
    slips = [f"{t[:at]}{one}{t[at:]}" for t in TOWNS for at in (1, 2, 3, 4, 7) for one in letters]
    result = dc.clean(pd.DataFrame({"city": [*TOWNS] * 300 + [*slips, "Scotsdale"]}))
    assert result.changes["old"].tolist() == slips + ["Scotsdale"] * settled


def test_a_look_alike_town_in_the_same_state_is_only_a_suspect():
    towns = ["Charleston", "Kingston", "Boston", "Dallas"] * 40 + ["Charlestown", "Kingsotn"]
    states = ["WV", "WV", "MA", "TX"] * 40 + ["WV", "WV"]
    result = dc.clean(pd.DataFrame({"city": towns, "state": states}))
    assert result.changes["old"].tolist() == ["Kingsotn"]
    assert result.suspects["old"].tolist() == ["Charlestown"]


@pytest.mark.parametrize(
    ("usual", "rare", "changed"),
    [([*TOWNS, "Marshall"], "Parshall", []), (["Married", "Divorced"], "Diorced", ["Diorced"])],
)
def test_an_everyday_word_is_a_name_only_among_names(usual, rare, changed):
    result = dc.clean(pd.DataFrame({"value": usual * 200 + [rare]}))
    assert result.changes["old"].tolist() == changed


def test_a_reference_settles_look_alikes_in_new_rows_as_in_the_table():
    listed = {"city": [*TOWNS, "Kingsotn"]}
    recipe = dc.clean(pd.DataFrame({"city": [*TOWNS] * 40}), reference=listed).recipe
    rows = pd.DataFrame({"city": ["Scotsdale", "Kingsotn"]})
    assert recipe.transform(rows)["city"].tolist() == ["Scottsdale", "Kingsotn"]
    assert recipe.transform(rows).equals(dc.clean(rows, reference=listed).data)


def test_a_recipe_of_release_0_2_respells_as_it_did():
    step = {"column": "city", "op": "spell", "common": {"Kingston": 40}, "prior": 0.12}
    recipe = dc.CleaningRecipe.load({"format": 1, "blank": None, "steps": [step]})
    assert recipe.transform(pd.DataFrame({"city": ["Kinston"]}))["city"].tolist() == ["Kingston"]


def test_null_among_a_few_categories_is_only_a_suspect():
    genes = pd.DataFrame({"genotype": ["wild type", "heterozygous"] * 40 + ["null"] * 35})
    result = dc.clean(genes)
    assert result.changes.empty and len(result.suspects) == 35
    assert result.transform(genes).equals(genes)
    amounts = pd.DataFrame({"price": [*map(str, range(40)), "null"]})
    assert dc.clean(amounts).changes["old"].tolist() == ["null"]


def test_signals_that_are_weak_alone_settle_a_cell_together():
    """HoloClean's idea: the spelling fits two towns equally, and the other column picks one."""
    both = pd.DataFrame([("Marlton", "A"), ("Marston", "B")] * 30 + [("Marxton", "B")])
    assert dc.clean(both[[0]]).changes.empty
    assert dc.clean(both).changes["new"].tolist() == ["Marston"]


def test_with_two_columns_either_cell_may_be_the_wrong_one(shops):
    dirty = with_cells(shops, (0, "city", "Boston"))[["zip", "city"]]
    assert dc.clean(dirty).changes.empty
    assert (0, "city") in set(map(tuple, dc.clean(dirty).suspects.to_numpy()[:, :2]))
    assert dc.clean(dirty, constraints="zip -> city").changes["new"].tolist() == ["Chicago"]


def test_a_lookalike_with_facts_of_its_own_stays(shops):
    frame = pd.concat([shops, shops.iloc[[5]].assign(zip="17517", city="Denvre", state="PA")])
    assert dc.clean(frame).changes.empty


def test_exceptions_that_another_column_explains_stay(shops):
    frame = with_cells(shops, *((row, "plan", "abroad") for row in range(4)))
    frame.loc[:3, "state"] += "x"
    assert dc.clean(frame).changes.empty


def test_a_column_that_mostly_mirrors_another_may_differ_from_it(shops):
    frame = with_cells(shops.assign(ship_to=shops["state"]), (0, "ship_to", "TX"))
    result = dc.clean(frame)
    assert result.changes.empty and "ship_to" in set(result.suspects["column"])


def test_a_customer_may_change_plan():
    who = np.arange(300) % 30
    frame = pd.DataFrame({"id": who, "name": [f"c{n}" for n in who]})
    frame["plan"] = np.array(["free", "basic", "pro"])[who % 3]
    result = dc.clean(with_cells(frame, (297, "plan", "pro")))
    assert result.changes.empty and "plan" in set(result.suspects["column"])


def test_a_price_that_differs_is_not_overwritten(shops):
    frame = shops.assign(price=shops["zip"].astype(int) / 7)
    frame.loc[0, "price"] = frame.loc[2, "price"]
    assert dc.clean(frame).changes.empty


def test_conditions_flag_rows_and_guide_repairs(shops):
    dirty = with_cells(
        shops, (1, "sales", 420.5), (4, "plan", "lifetmie"), (5, "plan", "lifetimes")
    )
    rules = ["sales != 420.5", "plan in ('monthly', 'quarterly', 'lifetime')"]
    result = dc.clean(dirty, constraints=rules)
    assert result.changes["new"].tolist() == ["lifetime"]
    assert result.suspects[["position", "new"]].to_numpy().tolist() == [[5, "lifetime"], [1, None]]


def test_no_change_breaks_a_condition(shops):
    dirty = with_cells(shops, (0, "city", "Chicgao"), (0, "sales", 499.125))
    rule = "if sales == 499.125 then city != 'Chicago'"
    assert len(dc.clean(dirty).changes) == 1
    assert dc.clean(dirty, constraints=rule).changes.empty


def test_a_reference_repairs_what_the_table_cannot_and_protects_what_it_lists(shops):
    reference = pd.DataFrame({"zip": [89501, 97201], "city": ["Reno", "Portland"]})
    few = pd.DataFrame({"zip": ["89501", "97201", "11111"], "city": ["Boise", None, "Portlnad"]})
    assert dc.clean(few).changes.empty
    assert dc.clean(few, reference=reference).data["city"].tolist() == ["Reno", *["Portland"] * 2]
    odd = with_cells(shops, (0, "plan", "monthyl"))
    assert dc.clean(odd, reference={"plan": [*shops["plan"], "monthyl"]}).changes.empty


@pytest.fixture
def reports():
    """Five sites share one feed, which is wrong for half of the flights. Three are independent."""
    random = np.random.default_rng(0)
    rows, truth = [], []
    for flight in range(60):
        right, feed = f"gate {flight}", f"gate {flight + 100 * (flight % 2)}"
        for site in range(8):
            slip = random.random() < 0.05
            said = feed if site < 5 else f"gate {random.integers(200, 999)}" if slip else right
            rows.append((f"site {site}", f"F{flight}", said))
            truth.append(right)
    dirty = pd.DataFrame(rows, columns=["source", "flight", "gate"])
    return dirty, dirty.assign(gate=truth)


def test_untested_sources_do_not_outvote_a_large_minority(reports):
    dirty, truth = reports
    data = dc.clean(dirty).data
    assert not ((data != truth) & (dirty == truth)).any().any()


def test_corrected_rows_teach_which_sources_to_trust(reports):
    dirty, truth = reports
    result = dc.clean(dirty, labels=truth.iloc[0:96:8])
    assert (result.data != truth).sum().sum() < 0.15 * (dirty != truth).sum().sum()


def test_sources_that_copy_each_other_share_one_vote():
    rows = [
        (f"site {site}", f"F{flight}", f"gate {flight + 100 * (site > 0 and flight % 5 == 0)}")
        for flight in range(60)
        for site in range(8)
    ]
    dirty = pd.DataFrame(rows, columns=["source", "flight", "gate"])
    truth = dirty.assign(gate=dirty["flight"].str.replace("F", "gate "))
    assert dc.clean(dirty, labels=truth.iloc[0:160:8]).data.equals(truth)


def test_a_table_over_years_is_not_put_to_the_vote(reports):
    panel = reports[0].rename(columns={"source": "year"})
    assert dc.clean(panel).changes.empty
    assert len(dc.clean(panel, source="year").notes) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"constraints": "zipp -> city"}, "Unknown column 'zipp'"),
        ({"reference": pd.DataFrame({"town": ["Reno"]})}, "Rename its columns"),
        ({"labels": {999: {"city": "Reno"}}}, "rows that df lacks"),
        ({"labels": {0: {"sales": "many"}}}, "'many' is not one"),
        ({"labels": {0: "Reno"}}, "corrected rows"),
        ({"source": "sales"}, "Leave source= out"),
        ({"convert": "city"}, "not all numbers"),
    ],
)
def test_bad_input_is_named(shops, options, message):
    with pytest.raises(dc.InputError, match=message):
        dc.clean(shops, **options)
