"""A table in chunks gives what it gives in memory."""

import os
from pathlib import Path

import dask
import dask.dataframe as dd
import datacollect as dc
import numpy as np
import pandas as pd
import pytest
from distributed import get_task_stream
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal, assert_series_equal

RULES = [
    dc.keyword_lf(1, ["urgent"], name="urgent"),
    dc.keyword_lf(0, ["notes", "meeting"], name="calm"),
    dc.range_lf(1, 30, column="price", name="dear"),
    dc.range_lf(0, high=0.4, column="score", name="low"),
]
EXACT = ["kind", "missing", "zeros", "infinite", "disguised", "min", "max", "top", "top_share"]


@pytest.fixture(autouse=True)
def _in_this_process():
    with dask.config.set({"scheduler": "synchronous", "dataframe.convert-string": False}):
        yield


def cut(frame, *ends):
    """Chunks of unequal sizes, and an empty one."""
    ends = [0, *(ends or (len(frame) // 7, len(frame) // 7, len(frame) // 2)), len(frame)]
    parts = [frame.iloc[a:b] for a, b in zip(ends, ends[1:], strict=False)]  # noqa: RUF007
    return dd.from_delayed([dask.delayed(part) for part in parts], frame.iloc[:0])


def same_reports(ours, theirs):
    assert_frame_equal(ours.checks, theirs.checks)
    assert_frame_equal(ours.problems, theirs.problems)
    assert_frame_equal(ours.cells, theirs.cells)
    distances = [[check.distance for check in one.outcomes] for one in (ours, theirs)]
    np.testing.assert_array_equal(*distances)


def spoiled(orders):
    bad = orders.assign(price=orders["price"] * 1.5, items=orders["items"].astype(str))
    bad.loc[[5, 20_000], "order_id"] = 13_000
    bad.loc[[7, 23_000], "region"] = ["North", "SOUTH "]
    bad.loc[15_000, "items"] = "many"
    bad.loc[:4000, "day"] = pd.NaT
    return bad


def test_rules_vote_alike_and_a_fault_is_counted_over_all_chunks(orders):
    @dc.lf
    def fragile(row):
        return None if 1 / (row.order_id % 10_000) else 1

    with pytest.warns(dc.RuleWarning, match="rows 0, 10000, 20000") as told:
        ours = dc.apply_lfs([*RULES, fragile], cut(orders)).compute()
    with pytest.warns(dc.RuleWarning) as theirs:
        assert_frame_equal(ours, dc.apply_lfs([*RULES, fragile], orders))
    assert str(told[0].message) == str(theirs[0].message)


@pytest.mark.parametrize("method", ["auto", "deepdive"])
@pytest.mark.parametrize("with_gold", [False, True])
def test_votes_combine_alike_beyond_the_sample(orders, method, with_gold, monkeypatch):
    monkeypatch.setattr("datacollect.labeling.weak.tally._SEARCHED", 3000)
    votes = dc.apply_lfs(RULES, orders).assign(rare=None)
    votes.loc[23_999, "rare"] = 2  # a class that no sample holds
    gold = orders["late"].where(orders.index % 400 == 3) if with_gold else None
    theirs = dc.combine_lfs(votes, gold=gold, method=method)
    spread_gold = None if gold is None else cut(gold.to_frame(), 9000)["late"]
    ours = dc.combine_lfs(cut(votes), gold=spread_gold, method=method)
    labels, proba, sources = dask.compute(ours.labels, ours.proba, ours.sources)
    assert_series_equal(labels, theirs.labels, check_dtype=False)
    assert_series_equal(sources, theirs.sources)
    assert_frame_equal(proba, theirs.proba, check_column_type=False)
    assert_frame_equal(ours.rules, theirs.rules)
    assert ours.notes == theirs.notes and "24,000 rows" in repr(ours)


def test_number_votes_combine_alike():
    rng = np.random.default_rng(0)
    votes = pd.DataFrame(rng.normal(size=(3000, 1)) + rng.normal(size=(3000, 3)) * [0.1, 0.5, 1])
    assert_series_equal(dc.combine_lfs(cut(votes)).labels.compute(), dc.combine_lfs(votes).labels)


def test_a_profile_is_exact_in_its_counts_and_close_in_the_rest(orders):
    first = pd.concat([orders, orders[:40]], ignore_index=True)
    first.loc[100:199, "price"], first.loc[300, "score"] = -999, np.inf
    other = orders[20_000:].assign(region="west", order_id=orders["order_id"] + 3000)
    ours, theirs = (
        dc.profile(cut(first), other, target="late"),
        dc.profile(first, other, target="late"),
    )
    assert_frame_equal(ours.tables, theirs.tables)
    assert_frame_equal(ours.columns[EXACT], theirs.columns[EXACT])
    assert_frame_equal(
        ours.columns[["mean", "std", "length"]], theirs.columns[["mean", "std", "length"]]
    )
    assert_frame_equal(ours.findings, theirs.findings)
    np.testing.assert_allclose(ours.columns["distinct"], theirs.columns["distinct"], rtol=0.03)
    assert ours.duplicate_rows == 40 and ours.columns.loc["order_id", "distinct"] == 24_000
    assert "<svg" in ours.to_html()


def test_sketches_keep_their_stated_bounds():
    rng = np.random.default_rng(1)
    values = np.where(rng.random(300_000) < 0.1, 0, np.sort(rng.lognormal(0, 2, 300_000)) - 1)
    found = dc.profile(dd.from_pandas(pd.DataFrame({"x": values}), npartitions=40))
    row = found.columns.loc["x"]
    assert abs(row["distinct"] / len(np.unique(values)) - 1) < 0.03
    assert row["zeros"] == (values == 0).sum() and "0.1%" in found.notes[-1]
    for name, level in {"1%": 0.01, "25%": 0.25, "75%": 0.75, "99%": 0.99}.items():
        assert abs((values <= row[name]).mean() - level) < 0.001


def test_validation_finds_the_same_cells_and_makes_the_same_fixes(orders):
    rules = ["price < 400", "note -> region", "unique(day, region)"]
    schema = dc.infer_schema(orders).with_rules(*rules).edit("order_id", unique=True)
    bad = spoiled(orders)
    ours, theirs = dc.validate(cut(bad), schema), dc.validate(bad, schema)
    same_reports(ours, theirs)
    assert {"unique", "type", "blanks", "drift", *rules} <= set(ours.problems["rule"])
    assert_frame_equal(ours.rows(rule="unique"), theirs.rows(rule="unique"))
    assert_frame_equal(ours.fix().compute(), theirs.fix(), check_dtype=False)
    assert ours.accept("price", "drift") == theirs.accept("price", "drift")
    again = {"training": orders[:5000], "id": "order_id"}
    same_reports(dc.validate(cut(bad), schema, **again), dc.validate(bad, schema, **again))


CELLS = st.lists(st.tuples(st.sampled_from([0, 1, 2, 90, None]), st.sampled_from(["a", "b", None])))


@settings(max_examples=12, phases=["generate"])
@given(CELLS.filter(len), st.data())
def test_any_cut_of_a_small_table_validates_and_profiles_alike(cells, data):
    frame = pd.DataFrame(cells, columns=["n", "w"]).astype({"n": float, "w": "string"})
    ends = sorted(data.draw(st.lists(st.integers(0, len(frame)), min_size=1, max_size=2)))
    columns = {"n": {"max": 5, "unique": True, "blanks": 0.3}, "w": {"values": ["a"]}}
    schema, table = dc.Schema(columns, rules=["w -> n"]), cut(frame, *ends)
    same_reports(dc.validate(table, schema), dc.validate(frame, schema))
    ours, theirs = dc.profile(table), dc.profile(frame)
    assert_frame_equal(ours.columns, theirs.columns)
    assert ours.duplicate_rows == theirs.duplicate_rows


@pytest.mark.parametrize(
    "truth, said, options",
    [("late", "score", {}), ("late", None, {"weights": "items"}), ("price", "score", {})],
)
def test_audits_agree(orders, truth, said, options):
    rows = orders.assign(big=orders["items"] > 3).sort_values("region", ignore_index=True)
    ours = dc.audit(truth, said, ["region", "big"], data=cut(rows), **options)
    theirs = dc.audit(truth, said, ["region", "big"], data=rows, **options)
    assert_frame_equal(ours.groups, theirs.groups)
    assert_frame_equal(ours.gaps, theirs.gaps)
    assert ours.notes == theirs.notes


def test_a_chunk_may_weigh_nothing_but_not_a_table(orders):
    rows = orders[:700].assign(some=(orders.index[:700] > 400) * 2, none=0)
    ours, theirs = (
        dc.audit("late", "score", "region", weights="some", data=one) for one in (cut(rows), rows)
    )
    assert_frame_equal(ours.groups, theirs.groups)
    with pytest.raises(dc.InputError, match="all zero"):
        dc.audit("late", "score", "region", weights="none", data=cut(rows))


@pytest.mark.parametrize("method", ["auto", "margin", "entropy", "random"])
def test_the_same_rows_are_selected(orders, method):
    features = orders[["price", "items", "region", "score"]]
    labels = orders["late"].where(orders.index % 300 == 0)
    ours = dc.select(cut(features.assign(y=labels)), "y", 12, method)
    theirs = dc.select(features, labels, 12, method)
    assert ours.positions.tolist() == theirs.positions.tolist() and ours.notes == theirs.notes


def test_other_methods_choose_unlabeled_rows_and_no_labels_are_needed(orders):
    features = orders[["price", "score"]]
    labels = orders["late"].where(orders.index % 300 == 0)
    chosen = dc.select(cut(features), cut(labels.to_frame(), 5)["late"], 5, "coreset")
    assert labels.iloc[chosen.positions].isna().all() and len(set(chosen.positions)) == 5
    assert dc.select(cut(features), None, 5).positions.tolist() == (
        dc.select(features, None, 5).positions.tolist()
    )


def test_a_task_predicts_and_texts_are_embedded_chunk_by_chunk(orders, here):
    rows = orders[["price", "region", "score", "late"]]
    task = dc.Task(rows[:300], "late")
    assert_series_equal(task.predict(cut(rows)).compute(), task.predict(rows))
    chances = task.predict_proba(cut(rows)).compute()
    assert_frame_equal(chances, task.predict_proba(rows), rtol=0, atol=1e-5)  # 32-bit sums
    table = dd.from_pandas(rows, npartitions=3)
    assert table.assign(said=task.predict(table)).compute()["said"].equals(task.predict(rows))
    notes = orders["note"][:40]
    vectors = dc.embed(cut(notes.to_frame())["note"]).compute()
    assert (vectors * dc.embed(notes)).sum(axis=1).min() > 0.98


def test_worker_processes_read_a_parquet_folder_and_one_is_killed_midway(orders, cluster, here):
    bad, folder, flag = spoiled(orders)[::5].reset_index(drop=True), here / "orders", here / "dead"
    folder.mkdir()
    for start in range(0, len(bad), 1200):
        bad[start : start + 1200].to_parquet(folder / f"part{start}.parquet", index=False)

    @dc.lf
    def fatal(row):
        if row.order_id == 17_000 and not Path(flag).exists():
            Path(flag).write_text(str(os.getpid()))
            os.kill(os.getpid(), 9)
        return 1 if row.score > 0.8 else None

    schema = dc.infer_schema(orders)
    with dask.config.set(scheduler=cluster), cluster.as_current():
        votes = dc.apply_lfs([*RULES, fatal], folder)
        labels = dc.combine_lfs(votes).labels
        report, overview = dc.validate(folder, schema), dc.profile(str(folder))
        audit = dc.audit("late", labels, "region", data=folder)
        votes, labels = dask.compute(votes, labels)
    assert int(flag.read_text()) != os.getpid()
    assert_frame_equal(votes, dc.apply_lfs([*RULES, fatal], bad))
    assert_series_equal(labels, dc.combine_lfs(votes).labels, check_dtype=False)
    same_reports(report, dc.validate(bad, schema))
    assert_frame_equal(overview.columns[EXACT], dc.profile(bad).columns[EXACT])
    assert_frame_equal(audit.groups, dc.audit(bad["late"], labels, bad["region"]).groups)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda table: dc.clean(table), "needs its rows in memory"),
        (lambda table: dc.profile("orders.csv"), "no .parquet file"),
        (lambda table: dc.audit("late", None, "score", data=table), "Cut it into ranges"),
        (lambda table: dc.audit(table["late"], [1], table["region"]), "Pass a Dask Series"),
        (
            lambda table: dc.audit("late", table[table["late"] > 0]["score"], "region", data=table),
            "24,000 rows but",
        ),
        (lambda table: dc.audit("late", None, "region", data=table).rows(), "holds counts"),
        (lambda table: dc.select(table, table["late"]), "Pass its name"),
    ],
)
def test_what_cannot_be_spread_is_refused(orders, call, message):
    with pytest.raises(dc.InputError, match=message):
        call(cut(orders))


def test_a_table_whose_rows_move_between_readings_is_only_counted(orders):
    rows, schema = orders[["items", "region", "late"]][:200], dc.Schema({"items": {"max": 3}})
    moving = dd.from_pandas(rows, npartitions=3).shuffle("items", shuffle_method="disk")
    with pytest.raises(dc.InputError, match="persist"):
        dc.validate(moving, schema)
    with pytest.raises(dc.InputError, match="persist"):
        dc.audit("late", moving["late"], "region", data=moving)
    assert dc.profile(moving).duplicate_rows == rows.duplicated().sum()
    ours, theirs = (dc.audit("late", None, "region", data=one) for one in (moving, rows))
    assert_frame_equal(ours.groups, theirs.groups)
    fixed = dc.validate(moving.persist(), schema).fix().compute()
    assert_frame_equal(fixed.sort_index(), rows[rows["items"] <= 3])


@pytest.mark.parametrize(
    "write, message",
    [
        (lambda path, rows: rows.assign(more=1).to_parquet(path), "has 'more'"),
        (lambda path, rows: rows[["a"]].to_parquet(path), "has 'b'"),
        (lambda path, rows: path.write_text("no table"), "1.parquet cannot be read"),
        (lambda path, rows: rows.rename_axis("id").to_parquet(path), "index=True"),
    ],
)
def test_a_file_unlike_the_first_is_named_unless_it_is_hidden(here, write, message):
    rows = pd.DataFrame({"a": [1, 2], "b": [3, 4]})
    rows.to_parquet(here / "0.parquet")
    (here / "_temporary").mkdir()
    write(here / "_temporary" / "1.parquet", rows)
    assert dc.profile(here).columns["mean"].tolist() == [1.5, 3.5]
    write(here / "1.parquet", rows)
    with pytest.raises(dc.InputError, match=message):
        dc.profile(here)


@pytest.mark.parametrize("text", ["", "a long text " * 40, "~no one/orders"])
def test_a_text_that_names_no_folder_is_refused(here, text):
    pd.DataFrame({"a": [1]}).to_parquet("near.parquet")
    with pytest.raises(dc.InputError, match="not a table"):
        dc.apply_lfs(RULES, text)


def test_workers_index_a_lake(orders, cluster, here):
    (here / "lake").mkdir()
    for name, rows in orders[:300].groupby("region"):
        rows.to_csv(here / "lake" / f"{name}.csv", index=False)
    (here / "lake" / "broken.parquet").write_text("no table")
    with get_task_stream(cluster) as done:
        ours = dc.Lake(here / "lake", workspace=here / "ours", cluster=cluster)
    theirs = dc.Lake(here / "lake", workspace=here / "theirs")
    assert len(done.data) >= 4
    assert_frame_equal(ours.tables, theirs.tables)
    assert_frame_equal(ours.joinable(orders[:50]), theirs.joinable(orders[:50]))
    with pytest.raises(dc.InputError, match=r"distributed\.Client"):
        dc.Lake(here / "lake", cluster="localhost")
