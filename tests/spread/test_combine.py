"""Votes in chunks are combined as in memory, with features and as spans too."""

import dask
import dask.dataframe as dd
import datacollect as dc
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

ROWS = 3000


@pytest.fixture(autouse=True)
def _on_the_workers(cluster):
    settings = {"scheduler": cluster, "dataframe.convert-string": False}
    with dask.config.set(settings), cluster.as_current():
        yield


@pytest.fixture(autouse=True)
def _small_sample(monkeypatch):
    monkeypatch.setattr("datacollect.labeling.weak.tally._SEARCHED", ROWS // 3)


def cut(rows, parts=3):
    return dd.from_pandas(rows, npartitions=parts)


def planted():
    """Rules that vote on a fifth of the rows each, and features that know the class."""
    rng = np.random.default_rng(0)
    truth = rng.integers(2, size=ROWS)
    said = np.array(["ham", "spam"])[truth[:, None] ^ (rng.random((ROWS, 4)) < 0.1)]
    votes = pd.DataFrame(said, columns=list("abcd")).where(rng.random((ROWS, 4)) < 0.2)
    data = pd.DataFrame(rng.normal(size=(ROWS, 4)) + 2 * truth[:, None], columns=list("abcd"))
    return votes, data.assign(y=np.where(data.index % 100, None, said[:, 0]))


def spans():
    rng = np.random.default_rng(0)
    starts = rng.integers(20, size=ROWS).tolist()

    def marks(start):
        luck = rng.random()
        return (
            None if luck < 0.2 else [] if luck < 0.3 else [(start, start + 4 + (luck > 0.95), "x")]
        )

    return pd.DataFrame({name: list(map(marks, starts)) for name in "abc"})


def same(ours, theirs):
    labels, proba, sources = dask.compute(ours.labels, ours.proba, ours.sources)
    assert_series_equal(labels, theirs.labels, check_dtype=False)
    assert_series_equal(sources, theirs.sources)
    assert_frame_equal(proba, theirs.proba, check_column_type=False, atol=1e-6)
    assert_frame_equal(ours.rules, theirs.rules)
    assert (ours.notes, ours.trust) == (theirs.notes, theirs.trust)


@pytest.mark.parametrize("method", ["auto", "end_model"])
def test_features_label_every_row_alike_and_gold_is_not_among_them(method):
    votes, data = planted()
    ours = dc.combine_lfs(cut(votes), data=cut(data, 2), gold=cut(data, 4)["y"], method=method)
    theirs = dc.combine_lfs(votes, data=data, gold=data["y"], method=method)
    assert theirs.trust and theirs.labels.notna().all()
    same(ours, theirs)


def test_gold_may_name_a_column_of_a_folder(tmp_path):
    votes, data = planted()
    cut(data.astype({"y": "string"}), 2).to_parquet(tmp_path, write_index=False)
    theirs = dc.combine_lfs(votes, data=data, gold=data["y"])
    same(dc.combine_lfs(cut(votes), data=tmp_path, gold="y"), theirs)
    same(dc.combine_lfs(votes, data=data, gold="y"), theirs)


def test_features_refine_numbers_alike():
    rng, data = np.random.default_rng(0), planted()[1][["a", "b"]]
    votes = pd.DataFrame(data[["a"]].to_numpy() + rng.normal(size=(ROWS, 3)))
    votes = votes.where(rng.random((ROWS, 3)) < 0.4)
    same(dc.combine_lfs(cut(votes), data=cut(data, 2)), dc.combine_lfs(votes, data=data))


def test_spans_combine_alike_even_of_a_class_that_the_sample_lacks():
    votes = spans()
    votes.loc[ROWS - 1] = [[(0, 3, "rare")]] * 3
    gold = votes["a"].where(votes.index % 100 == 0)
    theirs = dc.combine_lfs(votes, gold=gold)
    assert theirs.labels.iloc[-1] == [(0, 3, "rare")]
    same(dc.combine_lfs(cut(votes), gold=cut(gold)), theirs)


def test_scarce_votes_teach_the_features_from_beyond_the_sample(monkeypatch):
    monkeypatch.setattr("datacollect.labeling.weak.tally._SEARCHED", 60)
    votes, data = planted()
    votes, data = votes.where(votes.index.to_series() % 10 == 0, axis=0), data.drop(columns="y")
    theirs = dc.combine_lfs(votes, data=data)
    assert theirs.trust and ((theirs.labels == "spam") == (data.sum(axis=1) > 4)).mean() > 0.95
    same(dc.combine_lfs(cut(votes), data=cut(data)), theirs)


def test_rules_that_differ_on_one_row_are_no_duplicates_and_faults_are_told_beside_gold():
    votes, data = planted()
    votes["twin"] = votes["a"]
    votes.loc[votes["a"].last_valid_index(), "twin"] = None
    votes.attrs["faults"] = {"b": {"count": 1}}
    theirs = dc.combine_lfs(votes, gold=data["y"])
    assert "failed" in theirs.notes[0] and "duplicates" not in " ".join(theirs.notes)
    same(dc.combine_lfs(cut(votes), gold=cut(data)["y"]), theirs)


def test_data_must_be_the_rows_of_the_votes():
    votes, data = planted()
    for wrong, message in [
        (data, "not in memory"),
        (cut(data[:9]), "3,000 rows but 9"),
        (cut(data.set_axis(data.index + 1)), "another index"),
    ]:
        with pytest.raises(dc.InputError, match=message):
            dc.combine_lfs(cut(votes), data=wrong)
