"""What every method of dc.select promises."""

import datacollect as dc
import numpy as np
import pandas as pd
import pytest
from datacollect.core.progress import Cancelled, listening
from datacollect.core.registry import names
from datacollect.labeling.active.selection import check_method
from datacollect.labeling.traits import able
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from labeling.planted import blobs, only, problem

CASES = [(method, kind) for kind in ("class", "number") for method in able("select", kind)]
every_case = pytest.mark.parametrize(("method", "kind"), CASES)


def assert_valid(selection, y, n):
    rows = selection.positions
    assert len(set(rows.tolist())) == len(rows) == len(selection.scores) == n
    assert np.isnan(y[rows]).all()
    assert np.isfinite(selection.scores).all()


@every_case
def test_picks_distinct_unlabeled_rows_repeatably_and_changes_nothing(method, kind):
    x, _, y = problem(kind)
    x.flags.writeable = y.flags.writeable = False
    state = np.random.get_state()[1:3]  # noqa: NPY002
    first, again = (dc.select(x, y, 7, method, kind=kind, seed=3) for _ in range(2))
    assert_valid(first, y, 7)
    assert first.positions.tolist() == again.positions.tolist()
    np.testing.assert_equal(np.random.get_state()[1:3], state)  # noqa: NPY002


@every_case
@pytest.mark.parametrize("labeled", [[], [0, 3, 6]], ids=["no labels", "one class"])
def test_l8_answers_before_there_is_a_model(method, kind, labeled):
    x, truth = blobs(50)
    y = only(truth, labeled)
    selection = dc.select(x, y, 5, method, kind=kind)
    assert_valid(selection, y, 5)
    assert "No model guides the choice yet" in selection.notes[0]


@every_case
@settings(max_examples=12, derandomize=True, deadline=None, database=None)
@given(data=st.data())
@pytest.mark.filterwarnings("error")
def test_any_small_pool_gets_a_full_batch(method, kind, data):
    """Copies, constant columns, single columns and a batch of every unlabeled row included."""
    shape = data.draw(st.tuples(st.integers(3, 14), st.integers(1, 5)))
    x = data.draw(arrays(np.int8, shape)) * data.draw(st.sampled_from([1e-3, 1.0, 1e4]))
    y = data.draw(arrays(float, len(x), elements=st.sampled_from([np.nan, np.nan, 0, 1, 2])))
    y[:3] = np.nan, 0, 1
    n = data.draw(st.sampled_from([1, int(np.isnan(y).sum())]))
    assert_valid(dc.select(x, y, n, method, kind=kind), y, n)


@pytest.mark.parametrize("kind", ["class", "number"])
def test_the_wrong_kind_of_target_names_the_methods_that_fit(kind):
    x, _, y = problem(kind)
    fitting = able("select", kind)
    for method in set(names("select")) - set(fitting):
        with pytest.raises(dc.InputError, match=method) as up_front:
            check_method(method, kind)
        with pytest.raises(dc.InputError) as late:
            dc.select(x, y, 1, method, kind=kind)
        assert str(late.value) == str(up_front.value)
        assert all(repr(name) in str(late.value) for name in fitting)


def test_l9_near_copies_do_not_fill_the_batch():
    rng = np.random.default_rng(0)
    x = np.vstack(
        [rng.normal(size=64) + rng.normal(size=(100, 64)) / 50, rng.normal(size=(20, 64))]
    )
    proba = np.array([[0.5, 0.5]] * 100 + [[0.55, 0.45]] * 20)
    assert (dc.select(x, None, 10, proba=proba).positions < 100).sum() <= 2
    assert (dc.select(x, None, 10, "margin", proba=proba).positions < 100).all()


def test_the_first_batch_reaches_every_cluster():
    x, truth = blobs(300, classes=5, spread=0.3)
    assert set(truth[dc.select(x, None, 5, "margin").positions]) == set(range(5))


def test_long_work_can_be_cancelled():
    def stop(what, done, total):
        raise Cancelled

    x, _, y = problem("class")
    with listening(stop), pytest.raises(Cancelled):
        dc.select(x, y, 5, "bagging")


def test_the_labels_own_column_is_no_feature():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 3)), columns=list("abc"))
    frame["y"] = frame["a"].gt(0).map({True: "high", False: "low"}).where(frame.index < 30)
    alone = dc.select(frame.drop(columns="y"), frame["y"])
    assert dc.select(frame, frame["y"]).positions.tolist() == alone.positions.tolist()
