"""However a column's distinct values are found, they are those that Python sees."""

import datacollect as dc
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from datacollect.core.packed import Packed


def test_ends_never_differ_for_equal_texts_and_always_for_short_distinct_ones():
    random = np.random.default_rng(0)
    for _ in range(300):
        texts = ["".join(random.choice(["a", "b"], size)) for size in random.integers(0, 5, 5)]
        texts = [random.choice(["", "1234567"]) + text for text in texts]
        differ = Packed(pa.array(["x", *texts, "y"])[1:-1]).ends_differ()
        assert differ == (len(set(texts)) == len(texts))


@pytest.mark.parametrize("dtype", [object, "string[pyarrow]", "category"])
@pytest.mark.parametrize("form", ["{}", "C{:08}", "https://a.org/{}/index.html"])
def test_late_repeats_and_blanks_among_keys(dtype, form):
    keys = [form.format(n) for n in range(2500)]
    schema = dc.Schema({"key": {"type": "text", "unique": True, "blanks": 0}})
    for more, broken in [([], []), ([keys[7]], [2500]), ([None, " ", keys[0]], [2500, 2501, 2502])]:
        report = dc.validate(pd.DataFrame({"key": pd.Series(keys + more, dtype=dtype)}), schema)
        assert sorted(report.cells["position"]) == broken


def test_cells_that_share_objects_are_judged_by_value():
    words = ["north", "south"] * 1500 + ["".join(["nor", "th"]), "west", 5, None]
    table = pd.DataFrame({"side": pd.Series(words, dtype=object)})
    report = dc.validate(table, dc.Schema({"side": {"type": "text", "values": ["north", "south"]}}))
    assert sorted(zip(report.cells["rule"], report.cells["position"], strict=True)) == [
        ("type", 3002),
        ("values", 3001),
        ("values", 3002),
    ]


def test_a_rule_compares_arrow_times_with_numpy_ones():
    days = pd.Series(pd.to_datetime(["2024-01-01", "2024-01-05", None]))
    table = pd.DataFrame({"start": days.astype("timestamp[ns][pyarrow]"), "end": days[0]})
    report = dc.validate(table, dc.Schema({}, rules=["start <= end"]))
    assert set(report.cells["position"]) == {1}
