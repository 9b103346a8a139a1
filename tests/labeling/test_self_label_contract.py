"""What every method of dc.self_label promises."""

import datacollect as dc
import numpy as np
import pandas as pd
import pytest
from datacollect.labeling.partly_labeled import PartlyLabeled
from datacollect.labeling.semi.self_label import infer
from datacollect.labeling.traits import able
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from labeling.planted import blobs, only, problem

CASES = [(method, kind) for kind in ("class", "number") for method in able("self_label", kind)]
every_case = pytest.mark.parametrize(("method", "kind"), CASES)


@every_case
def test_recovers_easy_labels_repeatably_and_changes_nothing(method, kind):
    x, truth, y = problem(kind)
    x.flags.writeable = y.flags.writeable = False
    state = np.random.get_state()[1:3]  # noqa: NPY002
    first, again = (dc.self_label(x, y, method, kind=kind, seed=3) for _ in range(2))
    assert np.corrcoef(first.labels, truth)[0, 1] > 0.85
    pd.testing.assert_series_equal(first.labels, again.labels)
    pd.testing.assert_frame_equal(first.proba, again.proba)
    np.testing.assert_equal(np.random.get_state()[1:3], state)  # noqa: NPY002


@pytest.mark.parametrize("method", able("self_label", "class"))
def test_keeps_the_callers_index_classes_and_even_wrong_labels(method):
    x, truth = blobs(90)
    names = np.array(["owl", "cat", "eel"], dtype=object)[truth]
    labels = pd.Series(names, index=[f"r{i // 2}" for i in range(90)], name="animal")
    labels.iloc[0], labels.iloc[30:] = "cat", None
    result = dc.self_label(pd.DataFrame(x, index=labels.index), labels, method)
    for part in (result.labels, result.proba, result.sources, result.confidence):
        assert part.index.equals(labels.index)
    assert result.labels.name == "animal"
    assert result.labels.tolist()[:30] == labels.tolist()[:30]
    assert result.sources.tolist() == ["given"] * 30 + ["model"] * 60
    assert result.proba.idxmax(axis=1).tolist() == result.labels.tolist()
    assert result.proba.max(axis=1).tolist() == result.confidence.tolist()
    assert result.proba.iloc[0].to_dict() == {"cat": 1, "eel": 0, "owl": 0}


@every_case
@settings(max_examples=12, derandomize=True, deadline=None, database=None)
@given(data=st.data())
@pytest.mark.filterwarnings("error")
def test_any_small_table_gets_consistent_guesses(method, kind, data):
    shape = data.draw(st.tuples(st.integers(3, 20), st.integers(1, 5)))
    x = data.draw(arrays(np.int8, shape)).astype(np.float32)
    y = data.draw(arrays(float, len(x), elements=st.sampled_from([np.nan, 0, 1, 3])))
    y[:3] = np.nan, 0, 1
    guesses = infer(PartlyLabeled(x, y, 5 if kind == "class" else 0), method)
    given, known = ~np.isnan(y), ~np.isnan(guesses.y)
    assert guesses.y[given].tolist() == y[given].tolist()
    assert np.isfinite(guesses.y[known]).all()
    if kind == "class":
        assert set(guesses.y[known]) == set(y[given])  # never a class without an example
        np.testing.assert_allclose(guesses.proba.sum(axis=1), known, atol=1e-5)


@pytest.mark.parametrize("labels", [[None] * 4, ["a", "a", None, None]])
def test_with_nothing_to_learn_from_the_rest_stays_blank(labels):
    result = dc.self_label(np.eye(4), labels)
    assert result.labels.isna().tolist() == [label is None for label in labels]
    assert result.sources.isna().tolist() == result.labels.isna().tolist()
    assert "Nothing was inferred" in result.notes[0]
    assert "blank" in repr(result)


def test_complete_labels_come_back_as_they_are():
    result = dc.self_label(np.eye(3), [2, 1, 2])
    assert (result.labels.tolist(), set(result.sources)) == ([2, 1, 2], {"given"})


def test_the_wrong_kind_of_target_names_the_methods_that_fit():
    x, _, y = problem("number")
    with pytest.raises(dc.InputError, match=r"'tri_training' cannot .* 'coreg'"):
        dc.self_label(x, y, "tri_training")


def test_the_result_shows_sources_and_escapes_class_names():
    x, truth = blobs(20, classes=2)
    labels = pd.Series(only(truth, [0, 1])).map({0: "<b>", 1: "plain"})
    result = dc.self_label(x, labels, "self_training")
    assert "by self_training: 18 model, 2 given" in repr(result)
    assert "&lt;b&gt;" in result._repr_html_()


def test_the_labels_own_column_is_no_feature():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 3)), columns=list("abc"))
    frame["y"] = frame["a"].gt(0).map({True: "high", False: "low"}).where(frame.index < 30)
    alone = dc.self_label(frame.drop(columns="y"), frame["y"], "self_training")
    assert dc.self_label(frame, frame["y"], "self_training").proba.equals(alone.proba)
