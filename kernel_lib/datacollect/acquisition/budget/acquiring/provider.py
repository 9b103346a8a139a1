"""Buying unseen rows from a function. An order is on disk before it is placed."""

from collections.abc import Callable, Iterator, Mapping
from inspect import signature
from typing import Any

import numpy as np
import pandas as pd

from datacollect.acquisition.budget.acquiring.deliveries import restored, stored
from datacollect.acquisition.budget.acquiring.intake import Intake
from datacollect.acquisition.budget.acquiring.market import Market
from datacollect.acquisition.budget.acquiring.receipts import Receipts
from datacollect.acquisition.budget.sample import Sample
from datacollect.acquisition.budget.slices import checked_budget
from datacollect.core.errors import InputError, counted
from datacollect.core.frames import as_frame
from datacollect.store.events import Event


class Provider(Market):
    renumbers = True

    def __init__(
        self,
        intake: Intake,
        budget: float,
        sliced: bool,
        sell: Callable[..., Any],
        costs: Any,
        accepted: list[str],
    ) -> None:
        super().__init__(intake, budget, sliced)
        self._accepted = accepted
        self._sell, self._prices = sell, intake.slices.prices(costs)
        self.budget = checked_budget(budget, self._prices)
        self._columns = [str(name) for name in intake.frame if name != intake.target]
        self._repeatable = "order" in signature(sell).parameters
        try:
            signature(sell).bind({}, 1, **({"order": ""} if self._repeatable else {}))
        except TypeError:
            raise InputError("Write the provider as provider(predicate, count) -> rows.") from None

    @property
    def prices(self) -> np.ndarray:
        return self._prices

    def resume(self, receipts: Receipts) -> None:
        """Count every order of this round against the budget, but for those refused."""
        if any(event.action == "take" for event in receipts.earlier):
            raise InputError("That name has a pool's purchases. Pass another name=.")
        frame = self.intake.frame
        ends = {event.key: event for event in receipts.earlier if event.action != "order"}
        orders = [event for event in receipts.earlier if event.action == "order"]
        if orders and not _alike(orders[-1].value["columns"], self._columns):
            raise InputError(
                "Rows were bought under this name for a table with other columns. To buy for this "
                "table too, pass another name=."
            )
        if not all(order.value["count"] > 0 and order.value["price"] >= 0 for order in orders):
            raise InputError(  # it would add to the budget
                "The workspace has an order under this name whose count or price is impossible, "
                "so nothing was bought. Pass another name=."
            )
        given = {key: restored(end.value or {}, frame) for key, end in ends.items()}
        marks = [self.intake.marks(given.get(order.id, frame.iloc[:0])) for order in orders]
        for order in self.join(receipts, list(zip(orders, marks, strict=True))):
            if (end := ends.get(order.id)) is None:
                self._go_on_with(order)
            elif end.action == "delivery":
                self._accept(order, given[order.id], earlier=True)

    def _go_on_with(self, order: Event) -> None:
        """An order without an answer is repeated only under its id, and if the user placed it."""
        terms, mark = order.value, self._receipts.mark(order)
        cost = terms["count"] * terms["price"]
        remedy = f"If it was not, add {cost:g} to the budget."
        if self._repeatable and terms["sent_id"] and terms["slice"] in self.intake.slices.names:
            if self._receipts.is_own(order) or mark in self._accepted:
                self._place(order)
                return
            remedy = (
                "This machine has no note that you placed it. If you did, pass "
                f"resume={mark!r} to repeat it under its id."
            )
        self.spent += cost
        self.notes.append(
            f"An order for {counted(terms['count'], 'row')} of {terms['slice']!r} was not "
            f"answered and may have been paid, so it counts as spent. {remedy}"
        )

    def order(self, at: int, count: int) -> Sample:
        if (count := min(count, int(self.left / self._prices[at]))) <= 0:
            return self.have[:0]
        terms = {"slice": self.intake.slices.names[at], "count": count, "price": self._prices[at]}
        terms |= {"sent_id": self._repeatable, "columns": self._columns}
        return self._place(self.record("order", **terms))

    def _place(self, order: Event) -> Sample:
        slices, terms = self.intake.slices, order.value
        predicate = dict(slices.predicates[slices.names.index(terms["slice"])])
        extra = {"order": order.id} if self._repeatable else {}
        try:
            answer = self._sell(predicate, terms["count"], **extra)
        except InputError:  # after any other error, the seller may have charged
            self._receipts.end(order, "refusal")
            raise
        if answer is None or isinstance(answer, Mapping | Iterator):
            answer = pd.DataFrame(answer)
        given = as_frame(answer, "The provider's answer")
        delivery = self._receipts.end(order, "delivery", stored(given))
        if len(given) and self.intake.target not in given:
            raise InputError(
                f"The provider's rows have no column {self.intake.target!r}. They are kept in "
                "the workspace. Have it return the columns of df, and run this again."
            )
        return self._accept(order, restored(delivery.value, self.intake.frame), earlier=False)

    def _accept(self, order: Event, rows: pd.DataFrame, earlier: bool) -> Sample:
        terms, names = order.value, self.intake.slices.names
        # Asking again after an empty delivery costs nothing, so a later run does.
        if int(earlier) <= len(rows) < terms["count"] and terms["slice"] in names:
            self._prices[names.index(terms["slice"])] = np.inf
        if not len(rows):
            return self.have[:0]
        try:
            new = self.intake.sample(rows)
        except InputError as error:
            if not earlier:
                raise InputError(f"The provider's rows are kept, but are unfit. {error}") from None
            self.notes.append(f"A delivery is in the data, but was not learned from. {error}")
            new = self.have[:0]
        cost = min(len(rows), terms["count"]) * terms["price"]
        return self.receive(rows, new, cost, slice=terms["slice"], earlier=earlier)


def _alike(then: list[str], now: list[str]) -> bool:
    return 2 * len({*then} & {*now}) >= min(len(then), len(now))
