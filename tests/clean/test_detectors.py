import datacollect as dc
import numpy as np
import pandas as pd
import pytest

AMOUNTS = [f"{n / 10:.1f}" for n in range(101, 160)]
DAYS = [f"2021-03-{day:02}" for day in range(1, 29)]
PHONES = [f"205-325-{8100 + 7 * n}" for n in range(40)]
CITIES = ["New York", "Chicago", "São Paulo"] * 30


def cleaned(values, odd, name="x", **options):
    return dc.clean(pd.DataFrame({name: [*values, odd]}), **options)


@pytest.mark.parametrize(
    ("values", "odd", "right", "kind"),
    [
        (CITIES, "Chicgao", "Chicago", "typo"),
        (CITIES, "Chicagoo", "Chicago", "typo"),
        (CITIES, "NewYork", "New York", "typo"),
        (CITIES, "new york", "New York", "variant"),
        (CITIES, "Sao Paulo", "São Paulo", "variant"),
        (CITIES, " Chicago ", "Chicago", "format"),
        (["Yes", "No"] * 20, "Y", "Yes", "variant"),
        (AMOUNTS, "12,5", "12.5", "format"),
        ([str(n) for n in range(1000, 3000, 40)], "1,250", "1250", "format"),
        (AMOUNTS, "$12.50", "12.50", "unit"),
        ([f"0.{n}" for n in range(20, 60)], "35%", "0.35", "unit"),
        ([f"{n} kg" for n in AMOUNTS], "12500 g", "12.5 kg", "unit"),
        ([f"{n} kg" for n in AMOUNTS], "12.5 Kilograms", "12.5 kg", "unit"),
        (DAYS, "25/04/2021", "2021-04-25", "format"),
        (DAYS, "Apr 3, 2021", "2021-04-03", "format"),
        (PHONES, "(205) 111 2222", "205-111-2222", "format"),
        ([f"{n} patients" for n in range(60)], "75 patiemts", "75 patients", "typo"),
        (AMOUNTS, "N/A", None, "blank"),
        ([20.5 + n for n in range(40)], -999.0, None, "blank"),
    ],
)
def test_a_clear_fault_is_repaired_and_nothing_else(values, odd, right, kind):
    result = cleaned(values, odd)
    assert result.changes[["position", "old", "new", "kind"]].to_numpy().tolist() == [
        [len(values), odd, right, kind]
    ]
    assert result.data["x"].tolist()[:-1] == values
    assert pd.isna(result.data["x"].iloc[-1]) if right is None else right in set(result.data["x"])
    assert result.changes["reason"][0].endswith(".")


@pytest.mark.parametrize(
    ("usual", "rare"),
    [
        ("pending", "lending"),
        ("contract", "contact"),
        ("Johnson", "Johnston"),
        ("Iran", "Iraq"),
        ("Ireland", "Iceland"),
        ("Australia", "Austria"),
        ("Nigeria", "Niger"),
        ("Zambia", "Gambia"),
        ("Type 1 diabetes", "Type 2 diabetes"),
        ("Hepatitis A", "Hepatitis B"),
        ("Stage II", "Stage III"),
        ("A+", "A-"),
        ("C++", "C#"),
        ("AL", "AK"),
        ("MW", "mW"),
        ("satisfied", "unsatisfied"),
        ("Francisco", "Francisca"),
        ("ZA", "NA"),
        ("mild", "none"),
        ("北京市", "南京市"),
        ("Mbps", "MBps"),
        ("CoCl2", "COCl2"),
        ("bxc3", "Bxc3"),
        ("were", "we're"),
        ("Freiburg", "Freiberg"),
        ("DISCA", "DISCK"),
        ("ACGTTGCA", "ACGTGTCA"),
        ("john.smith@acme.com", "johnsmith@acme.com"),
        ("/home/data", "/home/Data"),
    ],
)
def test_a_rare_valid_value_stays(usual, rare):
    values = [usual] * 100 + ["Other"] * 20
    assert cleaned(values, rare).changes.empty
    assert cleaned(values, usual).transform(pd.DataFrame({"x": [rare]}))["x"][0] == rare


def test_identifiers_are_not_respelled_however_many_look_alike():
    names = ["mkowalski", "jbrown", "john_smith"] * 20 + ["akowalski", "mkowalsky", "john-smith"]
    result = cleaned(names, "kbrown", name="username")
    assert result.changes.empty and len(result.suspects) == 4


def test_a_spelling_that_many_rows_have_is_a_suspect():
    result = cleaned(["comedian"] * 30 + ["Comedian"] * 14, "COMEDIAN")
    assert result.changes["old"].tolist() == ["COMEDIAN"] and len(result.suspects) == 14


def test_one_of_several_currencies_keeps_its_sign():
    assert cleaned([*AMOUNTS, "€12.50"], "$12.50").changes.empty


def test_many_scaled_counts_do_not_hide_each_other():
    counts = np.random.default_rng(0).geometric(0.25, 1000) - 1
    assert dc.clean(pd.DataFrame({"priors": counts})).suspects.empty
    counts[:30] *= 1000
    found = dc.clean(pd.DataFrame({"priors": counts})).suspects["position"]
    assert sorted(found) == np.flatnonzero(counts >= 1000).tolist()


@pytest.mark.parametrize(
    ("values", "odd", "proposed"),
    [
        ([160.0 + n for n in range(40)], 1.75, 175.0),
        ([160.0 + n for n in range(40)], 5321.0, None),
        (DAYS, "03/04/2021", "2021-04-03"),
        (DAYS, "2021-02-30", None),
        (PHONES, "call me", None),
        (PHONES, "06 12 34 56 78", None),
        (["02108", "60601", "73301"] * 10, "2139", "02139"),
        ([str(n) for n in range(60, 90)], "150 lb", "150"),
        (["Female", "Male"] * 20, "F", "Female"),
        (CITIES, "unknown", None),
    ],
)
def test_a_doubtful_cell_is_only_a_suspect(values, odd, proposed):
    result = cleaned(values, odd)
    assert result.changes.empty
    assert result.suspects[["old", "new"]].to_numpy().tolist() == [[odd, proposed]]


def test_a_unit_in_the_name_leaves_the_number_and_a_remark_is_not_dropped():
    sizes = ["12.0 oz", "16 oz.", "12.0 ounce"] * 9
    result = cleaned(sizes, "12 oz. Tall Can", name="ounces")
    assert set(result.data["ounces"]) == {"12", "16", "12 oz. Tall Can"}
    assert result.suspects["new"].tolist() == ["12"]


def test_a_rare_name_is_only_a_suspect():
    assert cleaned(["Kowalczyk"] * 100, "Kowalczuk", name="last_name").changes.empty


def test_plurals_are_no_variants():
    assert cleaned([f"{n} days" for n in range(2, 40)], "1 day").changes.empty


def test_a_value_in_the_wrong_cell_moves(shops):
    dirty = shops.copy()
    dirty.loc[:3, "city"] += " " + dirty.loc[:3, "state"]
    dirty.loc[:3, "state"] = None
    result = dc.clean(dirty[["city", "state"]])
    assert result.data.equals(shops[["city", "state"]])
    assert "city: state at the end" in result.patterns.index


def test_duplicates_are_found_after_repair_and_dropped_only_on_request(shops):
    dirty = pd.concat([shops, shops.iloc[[1]].assign(city="Chicgao")])
    result = dc.clean(dirty)
    assert result.duplicates.to_numpy().tolist() == [[240, 1]]
    assert len(result.data) == 241
    assert result.accept("drop duplicate rows").data.equals(shops)
    assert len(result.accept("drop duplicate rows").reject("city: typo").data) == 241


def test_k4_one_order_of_day_and_month_serves_the_column():
    dates = pd.DataFrame({"when": ["03/04/2021", "25/04/2021"]})
    assert dc.clean(dates).data.equals(dates)
    result = dc.clean(dates, convert="when")
    assert result.data["when"].tolist() == [pd.Timestamp("2021-04-03"), pd.Timestamp("2021-04-25")]
    later = result.transform(pd.DataFrame({"when": ["05/06/2021", None]}))["when"]
    assert later[0] == pd.Timestamp("2021-06-05") and pd.isna(later[1])


def test_k4_ambiguous_dates_are_reported_with_a_way_to_state_the_order():
    dates = pd.DataFrame({"when": ["03/04/2021", "05/06/2021"]})
    assert "ambiguous" in dc.clean(dates).notes[0]
    with pytest.raises(dc.InputError, match="dayfirst=True"):
        dc.clean(dates, convert="when")
    stated = dc.clean(dates, convert="when", dayfirst=False)
    assert stated.data["when"].dt.month.tolist() == [3, 5]


@pytest.mark.parametrize("last", ["12e345", "9" * 18 + "8"])
def test_no_conversion_is_offered_for_a_number_that_cannot_be_held(last):
    assert dc.clean(pd.DataFrame({"x": [*map(str, range(40)), last]})).suggestions.empty


def test_a_conversion_follows_repairs_and_loses_no_new_cell():
    result = cleaned(AMOUNTS, "N/A")
    assert result.data["x"].dtype.kind == "O"
    converted = result.accept("x: convert to numbers")
    assert converted.data["x"].dtype == np.float64
    with pytest.raises(dc.InputError, match="'soon'"):
        converted.transform(pd.DataFrame({"x": ["1.5", "soon"]}))
