"""Nothing is paid for twice. Never regenerate format_1_purchases.sql."""

import json
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date
from decimal import Decimal
from pathlib import Path

import datacollect as dc
import numpy as np
import pandas as pd
import pytest
from budget.markets import Seller, blobs
from datacollect.acquisition.budget.acquiring.deliveries import restored, stored
from PIL import Image
from stored import restore

pytestmark = pytest.mark.usefixtures("here", "bill")


def test_a_refused_run_goes_on_and_a_finished_one_buys_nothing():
    def buy(budget, own=None):
        own = blobs(40).assign(day=day) if own is None else own
        return dc.acquire(own, "y", seller, budget, method="thompson")

    day = pd.Timestamp("2020-01-02 03:04", tz="UTC")
    seller = Seller(blobs(200, 1).assign(day=day), dc.InputError("busy"), at=3)
    with pytest.raises(dc.InputError):
        buy(30)
    first = buy(30)
    assert first.data.equals(seller.stock.loc[seller.sold].reset_index(drop=True))
    assert buy(30).data.equals(first.data) and len(seller.sold) == 30
    assert len(buy(30, pd.concat([blobs(40).assign(day=day), first.data])).data) == 30
    assert len(seller.sold) == 60


@pytest.mark.parametrize("failure", [KeyboardInterrupt, KeyError])
def test_an_order_that_was_cut_off_is_not_placed_again(failure):
    seller = Seller(blobs(200, 1), failure(), at=2)
    with pytest.raises(failure):
        dc.acquire(blobs(40), "y", seller, 30, method="thompson")

    def with_ids(predicate, count, order):  # the seller never saw the id of the order cut off
        return seller(predicate, count)

    bought = dc.acquire(blobs(40), "y", with_ids, 30, name="y from Seller")
    assert len(seller.sold) == 24 and bought.cost == 30 and "add 6 to the budget" in repr(bought)


def test_an_order_is_repeated_under_its_id():
    seller, charged = Seller(blobs(200, 1)), {}

    def provider(predicate, count, order):
        if order not in charged:
            charged[order] = seller(predicate, count)
            if len(charged) == 2:
                raise KeyboardInterrupt
        return charged[order]

    with pytest.raises(KeyboardInterrupt):
        dc.acquire(blobs(40), "y", provider, 30)
    assert len(dc.acquire(blobs(40), "y", provider, 30).data) == len(seller.sold) == 30


class ById:
    """A seller that charges once for each id. Its first answer is lost."""

    def __init__(self):
        self.seller, self.charged = Seller(blobs(200, 1)), {}

    def __call__(self, predicate, count, order):
        if order not in self.charged:
            self.charged[order] = self.seller(predicate, count)
            if len(self.charged) == 1:
                raise KeyboardInterrupt
        return self.charged[order]


def cut_off():
    provider = ById()
    with pytest.raises(KeyboardInterrupt):
        dc.acquire(blobs(40), "y", provider, 30)
    return provider


def forge(change):
    for file in Path(".datacollect").glob("purchases/*/*.sqlite"):
        with closing(sqlite3.connect(file)) as db, db:
            db.execute(change)


@pytest.mark.parametrize(
    "change", ["id = 'forged'", "value = json_set(value, '$.count', 99, '$.price', 1)"]
)
def test_an_order_that_the_user_never_made_is_not_placed(change):
    provider = cut_off()
    forge(f"UPDATE events SET {change}")
    bought = dc.acquire(blobs(40), "y", provider, 30)
    assert "resume=" in repr(bought) and "forged" not in provider.charged
    assert len(provider.seller.sold) <= 30 and len(bought.data) < 30


def test_an_order_that_was_answered_cannot_be_brought_back():
    dc.acquire(blobs(40), "y", cut_off(), 30)
    forge("DELETE FROM events WHERE action = 'delivery'")
    other = ById()
    assert dc.acquire(blobs(40), "y", other, 30).data.empty and not other.charged


def test_a_forged_price_adds_nothing_to_the_budget():
    provider = cut_off()
    forge("UPDATE events SET value = json_set(value, '$.price', -9, '$.sent_id', 0)")
    with pytest.raises(dc.InputError, match="impossible"):
        dc.acquire(blobs(40), "y", provider, 30)


def test_an_order_without_a_note_as_from_release_0_2_waits_and_is_paid_once(here, monkeypatch):
    provider = cut_off()
    monkeypatch.setenv("DATACOLLECT_DATA", str(here / "no notes"))
    waiting = dc.acquire(blobs(40), "y", provider, 30)
    assert len(waiting.data) < waiting.cost == len(provider.seller.sold) == 30
    mark = re.search(r"resume='(\w+)'", repr(waiting))[1]
    for resume in (mark, None):
        bought = dc.acquire(blobs(40), "y", provider, 30, resume=resume)
        assert len(bought.data) == len(provider.seller.sold) == 30


def test_one_purchase_runs_in_one_place_at_a_time():
    seller = Seller(blobs(200, 1))

    def provider(predicate, count):
        with ThreadPoolExecutor() as other:
            again = other.submit(dc.acquire, blobs(40), "y", seller, 10, name="run")
            assert "under way elsewhere" in str(again.exception())
        return seller(predicate, count)

    dc.acquire(blobs(40), "y", provider, 10, name="run")
    assert len(dc.acquire(blobs(40), "y", seller, 10, name="run").data) == len(seller.sold) == 10


def test_a_notebook_that_buys_twice_pays_nothing_when_run_from_the_top():
    seller = Seller(blobs(200, 1))
    for _ in range(2):
        first = dc.acquire(blobs(40), "y", seller, 10).data
        second = dc.acquire(pd.concat([blobs(40), first]), "y", seller, 12).data
        assert (len(first), len(second), len(seller.sold)) == (10, 12, 22)


def test_a_new_column_buys_nothing_and_another_table_is_refused():
    seller = Seller(blobs(200, 1))
    dc.acquire(blobs(40), "y", seller, 10)
    assert len(dc.acquire(blobs(40).assign(new=1), "y", seller, 10).data) == len(seller.sold) == 10
    with pytest.raises(dc.InputError, match="other columns"):
        dc.acquire(blobs(40).rename(columns=lambda c: c.replace("x", "z")), "y", seller, 10)
    with pytest.raises(dc.InputError, match="a provider's purchases"):
        dc.acquire(blobs(40), "y", blobs(9, 1), 5, name="y from Seller")


@pytest.mark.parametrize(
    "form", [lambda r: r.to_dict("list"), lambda r: iter(r.to_dict("records"))]
)
def test_rows_in_a_dict_or_from_a_generator_are_not_lost(form):
    seller = Seller(blobs(200, 1))
    bought = dc.acquire(blobs(40), "y", lambda *terms: form(seller(*terms)), 10)
    assert bought.data.equals(seller.stock.loc[seller.sold].reset_index(drop=True))


def test_delivered_cells_come_back_as_they_were():
    odd = [Decimal("1.10"), date(2020, 1, 2), b"\xff", {"a": [1, None]}, float("inf"), None]
    rows = pd.DataFrame({"odd": odd, "id": pd.array([2**60 + 1, None] * 3, "Int64")})
    rows["kind"] = pd.Categorical(list("abcabc"))
    rows["pixels"] = [np.eye(2, dtype="uint8")] * 6
    rows["image"] = pd.Series([Image.new("RGB", (2, 2), "red")] * 6)
    back = restored(json.loads(json.dumps(stored(rows), allow_nan=False)), rows)
    assert back[["odd", "id", "kind"]].equals(rows[["odd", "id", "kind"]])
    assert back["pixels"][0].dtype == "uint8" and back["image"][0].getpixel((0, 0)) == (255, 0, 0)
    kinds = [{"decimal": "1.10"}, {"date": "2020-01-02"}, {"bytes": "/w=="}]
    assert stored(rows)["odd"] == [*kinds, {"dict": {"a": [1, None]}}, {"float": "inf"}, None]
    assert stored(rows)["pixels"][0] == {"array": ["uint8", [[1, 0], [0, 1]]]}


def test_a_pools_purchases_outlast_changes_to_both_tables():
    def buy(own, pool, budget, **options):
        return dc.acquire(own, "y", pool, budget, method="random", name="run", **options)

    pool = blobs(200, 1)
    first = buy(blobs(40), pool, 10).data
    again = buy(blobs(40)[1:], pool[::-1].drop(index=first.index[0]), 16, costs=2)
    assert again.data[:9].equals(first[1:]) and len(again.data) == 12 and again.cost == 16
    assert "no longer in the pool: 1 row" in again.notes[-1]
    assert buy(blobs(40), pool, 11, costs=0.5).data.equals(first)  # the next had cost 2
    more = buy(pd.concat([blobs(40), first, again.data[9:]]), pool, 5).data
    assert len(more) == 5 and not more.index.isin(again.data.index).any()


def test_more_budget_adds_to_the_purchases_from_a_large_pool(monkeypatch):
    monkeypatch.setattr("datacollect.acquisition.budget.acquiring.pool._ON_SHOW", 10)
    few, more = (dc.acquire(blobs(40), "y", blobs(200, 1), n, method="random") for n in (5, 9))
    assert len(more.data) == 9 and more.data[:5].equals(few.data)


def test_format_1_is_read(here):
    dumps = Path(__file__).with_name("format_1_purchases.sql").read_text(encoding="utf-8")
    for dump in dumps.split("-- ")[1:]:
        name, script = dump.split("\n", 1)
        restore(script, here / ".datacollect/purchases" / name)
    table = pd.DataFrame({"size": [n / 2 for n in range(40)], "y": ["a", "é"] * 20})
    own, seller = table[:20], Seller(table[20:])
    first = dc.acquire(own, "y", seller, 4)
    assert first.data["size"].tolist() == [10, 11, 10.5, 11.5] and first.cost == 4
    second = dc.acquire(pd.concat([own, first.data]), "y", seller, 4)  # one order was cut off
    assert second.data["size"].tolist() == [12, 13] and second.cost == 4 and not seller.calls
    taken = dc.acquire(own, "y", table[20:], 6, method="random")  # at 2 each
    assert taken.data.index.tolist() == [24, 39, 26] and taken.cost == 6
