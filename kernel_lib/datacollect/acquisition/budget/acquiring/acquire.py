"""`dc.acquire`: spend a budget on the rows that help most."""

from collections.abc import Hashable
from os import PathLike
from typing import Any

from datacollect.acquisition.budget.acquiring.intake import Intake
from datacollect.acquisition.budget.acquiring.pool import Pool, rows_in
from datacollect.acquisition.budget.acquiring.provider import Provider
from datacollect.acquisition.budget.acquiring.receipts import receipts_of
from datacollect.acquisition.budget.acquiring.result import Acquisition, measured
from datacollect.acquisition.budget.sample import study_for
from datacollect.acquisition.budget.slices import Slices
from datacollect.acquisition.lake.lake import Lake
from datacollect.core.errors import counted
from datacollect.core.frames import as_frame, as_list
from datacollect.core.registry import Method, name_of, resolve

_UNSPENT = 0.02  # a smaller share of the budget is not worth a note


def acquire(
    df: Any,
    target: Hashable,
    pool: Any,
    budget: float,
    *,
    by: Any = None,
    costs: Any = None,
    method: str | Method = "auto",
    owned: Any = None,
    features: Any = None,
    kind: str | None = None,
    metric: str | None = None,
    time: Hashable | None = None,
    group: Hashable | None = None,
    name: str | None = None,
    resume: Any = None,
    workspace: str | PathLike[str] | None = None,
    seed: int = 0,
) -> Acquisition:
    """Buy rows from `pool`: a table, a `dc.Lake`, or a function `provider(predicate, count)`.

    Slices are the values of `by`, by default of the target, and a predicate is one of them as
    `{column: value}`. `costs` is a row's price: a number, a mapping from slices, or a pool's
    column. `owned` has more rows of yours, such as a test set, which are neither bought nor
    learned from. Purchases are recorded in the workspace, and those of an earlier run of the same
    `name` are part of the result and of the budget, so nothing is paid for twice. `resume` accepts
    unanswered orders from elsewhere as yours, as a note has spelled them.
    """
    frame, notes = as_frame(df), list[str]()
    buy, sliced = resolve("acquire", method), by is not None
    roles: dict[str, Any] = {"features": features, "kind": kind, "time": time, "group": group}
    study = study_for(frame, target, notes, metric=metric, seed=seed, **roles)
    slices = Slices(frame, by if sliced else [target])
    owned = frame.iloc[:0] if owned is None else as_frame(owned, "owned")
    intake = Intake(frame, target, study, slices, time, group, owned)
    market: Pool | Provider
    if callable(pool):
        market = Provider(intake, budget, sliced, pool, costs, as_list(resume))
        seller = getattr(getattr(pool, "func", pool), "__name__", type(pool).__name__)
        name = name or f"{target} from {seller}"
    else:
        rows = rows_in(pool, intake) if isinstance(pool, Lake) else as_frame(pool, "pool")
        market = Pool(intake, budget, sliced, rows, costs)
        name = name or f"{target} by {method} on {slices.by} with {seed} from {market.mark}"
    with receipts_of(name, workspace) as receipts:
        market.resume(receipts)
        if market.affordable:
            buy(market)
    if earlier := sum(one["rows"] for one in market.purchases if one["earlier"]):
        notes.append(
            f"Bought earlier, and not paid for again: {counted(earlier, 'row')}. To add to them, "
            "raise the budget; to start anew, pass another name=."
        )
    if market.left < 0:
        notes.append(f"Earlier purchases cost {market.spent:g}, which is over this budget.")
    elif (unspent := market.budget - market.spent) > _UNSPENT * market.budget:
        why = "no more rows seemed to help" if market.affordable else "no more can be had for it"
        notes.append(f"{unspent:,.10g} of the budget is unspent: {why}.")
    return measured(market, name_of(method), [*notes, *market.notes])
