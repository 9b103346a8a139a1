"""What every method of dc.combine_lfs promises."""

import datacollect as dc
import numpy as np
import pandas as pd
import pytest
from datacollect.core import registry
from datacollect.labeling.weak.tally import tally_of
from datacollect.labeling.weak.votes import read_votes
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from weak.voters import accuracy, combined, features_of, planted

METHODS = registry.names("combine_lfs")
OF_VOTES_ALONE = [name for name in METHODS if name != "end_model"]
any_votes = arrays(
    int, st.tuples(st.integers(0, 30), st.integers(1, 5)), elements=st.integers(-1, 2)
)


@pytest.mark.parametrize("method", METHODS)
def test_recovers_the_truth_repeatably_and_changes_nothing(method):
    votes, truth = planted(600, [0.9, 0.85, 0.8, 0.75], coverage=0.9, balance=(0.4, 0.3, 0.3))
    x = features_of(truth)
    votes.flags.writeable = x.flags.writeable = False
    state = np.random.get_state()[1:3]  # noqa: NPY002
    first, again = (combined(votes, method, data=x, seed=2) for _ in range(2))
    assert accuracy(first, truth) > 0.88
    pd.testing.assert_frame_equal(first.proba, again.proba)
    np.testing.assert_equal(np.random.get_state()[1:3], state)  # noqa: NPY002
    assert method in repr(first) and "lf_0" in first._repr_html_()


@pytest.mark.parametrize("method", METHODS)
def test_keeps_the_callers_index_classes_and_gold(method):
    codes, truth = planted(90, [0.9, 0.9, 0.9])
    index = pd.Index([f"r{i}" for i in range(90)])
    votes = pd.DataFrame(np.array(["owl", "cat"])[codes], index, ["a", "b", "c"])
    against = "cat" if votes.iloc[5].tolist().count("owl") > 1 else "owl"
    result = dc.combine_lfs(votes, data=features_of(truth), gold={"r5": against}, method=method)
    for part in (result.labels, result.proba, result.sources, result.confidence):
        assert part.index.equals(index)
    assert (result.labels["r5"], result.sources["r5"]) == (against, "given")
    assert result.rules.index.tolist() == ["a", "b", "c"]
    assert result.proba.columns.tolist() == ["cat", "owl"]


@pytest.mark.parametrize("method", OF_VOTES_ALONE)
@settings(max_examples=15)
@given(votes=any_votes)
def test_exactly_the_rows_with_a_vote_get_a_label(method, votes):
    result, voted = combined(votes, method, classes=[0, 1, 2]), (votes >= 0).any(axis=1)
    assert result.labels.notna().tolist() == voted.tolist()
    np.testing.assert_allclose(result.proba[voted].sum(axis=1), 1)


@settings(max_examples=15)
@given(votes=any_votes.filter(lambda votes: (votes >= 0).any()), seed=st.integers(0, 9))
def test_with_data_every_row_gets_a_label(votes, seed):
    x = np.random.default_rng(seed).standard_normal((len(votes), 3))
    assert combined(votes, classes=[0, 1, 2], data=x).labels.notna().all()


@pytest.mark.parametrize("method", OF_VOTES_ALONE)
def test_the_order_of_rows_rules_and_classes_does_not_matter(method):
    votes, _ = planted(400, [0.9, 0.7, 0.7, 0.6], coverage=0.8, balance=(0.6, 0.4))
    first = combined(votes, method, classes=[0, 1]).proba
    turned = combined(votes[::-1, ::-1], method, classes=[1, 0]).proba
    np.testing.assert_allclose(first, turned[[0, 1]][::-1], atol=0.01)


@given(votes=any_votes, label=st.integers(0, 1))
def test_rules_that_all_vote_one_class_never_give_the_other(votes, label):
    labels = combined(np.where(votes > 0, label, -1), classes=[0, 1]).labels
    assert set(labels.dropna()) <= {label}


@given(votes=any_votes)
def test_scores_looked_up_by_groups_of_rules_equal_plain_sums(votes):
    tally = tally_of(read_votes(np.tile(votes, 3), [0, 1, 2], -1))
    scores = np.random.default_rng(0).random((len(tally.rule), 3))
    codes = tally.votes.codes
    np.testing.assert_allclose(tally.add_up(scores, codes), tally.ballots_in(codes) @ scores)


def test_a_snorkel_matrix_takes_class_names_by_position():
    matrix = np.array([[0, -1], [-1, -1], [1, 1]])
    result = combined(matrix, classes=["spam", "ham"], gold=np.array([-1, 0, -1]))
    assert result.labels.tolist() == ["spam", "spam", "ham"]


def test_gold_may_name_a_class_that_no_rule_votes():
    result = combined(np.array([[0], [-1], [0]]), gold=[np.nan, 1.0, np.nan])
    assert result.labels.tolist() == [0, 1, 0]
    assert result.labels.dtype.kind == "i"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"votes": np.array([[0, -1]])}, "Pass abstain=-1"),
        ({"votes": pd.DataFrame()}, "no columns"),
        ({"classes": ["a", "c"]}, "Rule 'r' votes it on row 1"),
        ({"classes": ["a", "b"], "gold": ["a", "bb"]}, "gold"),
        ({"gold": [0, 1]}, "but gold holds 0, 1"),
        ({"gold": ["a"]}, "2 rows but 1 values"),
        ({"gold": {7: "a"}}, "gold names the rows 7"),
        ({"data": np.ones((3, 2))}, "2 rows of votes but 3"),
        ({"data": pd.DataFrame({"x": [1, 2]}, index=[1, 0])}, "different indexes"),
        ({"balance": [1, 0]}, "share above 0"),
        ({"method": "snorkle"}, "snorkel"),
        ({"method": "end_model"}, "Pass data="),
        ({"metric": "auc"}, "accuracy"),
        ({"hierarchy": {"x": ["y"], "y": ["x"]}}, "under itself"),
        ({"method": dc.method("deepdive", relations=[("r", "fixes", "q")])}, "rule 'q'"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(dc.InputError, match=message):
        dc.combine_lfs(**{"votes": pd.DataFrame({"r": ["a", "b"]})} | options)
