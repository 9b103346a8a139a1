"""Whether a column's distribution has moved: by enough to matter, and by more than chance."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.canon import spell
from datacollect.improvement.validate.schemas.chance import chance
from datacollect.improvement.validate.schemas.reference import Reference, binned, tidy


@dataclass(frozen=True)
class Shift:
    distance: float  # the largest change in a share of the rows
    message: str | None = None  # the change, if it counts


def percent(share: float) -> str:
    """
    >>> percent(0.4), percent(0.0123), percent(1e-6), percent(0.9999)
    ('40%', '1.2%', '<0.1%', '>99%')
    """
    if 0 < share < 0.001 or 0.99 < share < 1:
        return "<0.1%" if share < 0.5 else ">99%"
    return f"{round(100 * share, int(share < 0.1)):g}%"


def shown(value: Any, kind: str) -> str:
    if kind == "date":
        whole, part = divmod(value, 1)
        return spell(np.datetime64(int(whole), "s") + np.timedelta64(round(part * 1000), "ms"))
    if kind == "number":
        return f"{tidy(value):,}" if isinstance(tidy(value), int) else f"{value:,.8g}"
    return str(value) if kind == "boolean" else repr(str(value)[:40])


def shift(tally: pd.Series, seen: Reference, kind: str, least: float, risk: float) -> Shift:
    """Compare the share of each common value, and the share up to each edge."""
    rows, common = int(tally.sum()), dict(seen.common)
    places = tally.index.get_indexer(list(common)) if common else np.empty(0, int)
    rest = tally.to_numpy().copy()
    rest[places[places >= 0]] = 0
    values = [*common, tally.index[rest.argmax()]]
    now = [*np.where(places >= 0, tally.to_numpy()[places], 0), rest.max()]
    # The most frequent other value had at most `others` rows, so only a rise is known to be one.
    before = [*common.values(), min(seen.others, rest.max() * seen.known / rows)]
    totals = [(rows, seen.known)] * len(values)
    bins = binned(*seen.sizes(tally), seen.edges)
    if seen.edges and bins.any():
        now += np.cumsum(bins)[:-1].tolist()
        before += np.cumsum(seen.counts)[:-1].tolist()
        totals += [(bins.sum(), sum(seen.counts))] * len(seen.edges)

    hits, seen_hits, (size, seen_size) = np.array(now), np.array(before), np.array(totals).T
    up = chance(hits, size, seen_hits, seen_size)
    down = chance(seen_hits, seen_size, hits, size)
    changes = np.abs(hits / size - seen_hits / seen_size)
    counts = (np.minimum(up, down) * len(hits) < risk) & (changes >= least)
    moved = changes * np.minimum(size / rows, seen_size / seen.known)  # as shares of all rows
    if not counts.any():
        return Shift(float(moved.max()))
    telling = np.where(np.arange(len(hits)) < len(values), 1.5, 1)  # a value says more than an edge
    at = int(np.argmax(moved * telling * counts))
    old, new = percent(seen_hits[at] / seen_size[at]), percent(hits[at] / size[at])
    if at < len(values):
        what = f"The share of {shown(values[at], kind)}"
        old = f"at most {old}" if at == len(common) and seen.others else old
    else:
        edge = seen.edges[at - len(values)]
        numeric = tally.index.dtype.kind == "f"
        what = f"up to {shown(edge, kind)}" if numeric else f"with up to {edge:,} characters"
        apart = "" if seen.filler is None else f"Apart from {shown(seen.filler, kind)}, "
        what = f"{apart}{'t' if apart else 'T'}he share {what}"
    return Shift(float(moved.max()), f"{what} went from {old} to {new}.")
