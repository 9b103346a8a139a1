"""`lake.join`: add the columns of one table, and say how well its rows matched."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from datacollect.acquisition.enrich.joining import keys
from datacollect.acquisition.enrich.joining.clock import clock_of
from datacollect.acquisition.enrich.joining.code import code_of
from datacollect.acquisition.enrich.joining.discovery import Finder
from datacollect.acquisition.enrich.joining.features import with_features
from datacollect.acquisition.enrich.joining.joiner import Joiner
from datacollect.acquisition.enrich.joining.plan import Hop, Join, named
from datacollect.acquisition.enrich.joining.table import Table, Tables, combined
from datacollect.core.errors import InputError, counted, listing
from datacollect.core.frames import as_frame, as_list, picked, plain, require_columns
from datacollect.core.results import Result

MOST_ROWS = 50_000_000
_REVIEW = ["column", "value", "partner", "score", "matched"]


@dataclass(frozen=True, eq=False, repr=False)
class Merged(Result):
    data: pd.DataFrame
    matched: pd.Series  # whether each row of `df` found a partner
    review: pd.DataFrame  # keys that are spelled otherwise: partner, score, and if it was taken
    on: str
    code: str
    _joiner: Joiner
    _multiply: bool

    @property
    def match_rate(self) -> float:
        return float(self.matched.mean())

    @property
    def unmatched(self) -> pd.Index:
        return self.matched.index[~self.matched.to_numpy()]

    def transform(self, df: Any) -> pd.DataFrame:
        """Make the same join for other rows."""
        return (_multiplied if self._multiply else Joiner.__call__)(self._joiner, as_frame(df))

    def _headline(self) -> str:
        return f"{self.matched.sum():,} of {counted(len(self.matched), 'row')} matched on {self.on}"

    def _table(self) -> pd.DataFrame:
        return self.review if len(self.review) else self.data


def join(
    lake: Any,
    df: Any,
    table: Any,
    *,
    on: Any = None,
    to: Any = None,
    time: Hashable | None = None,
    fuzzy: bool = True,
    multiply: bool = False,
) -> Merged:
    """Add the columns of `table`, a name in the lake or a frame, to the rows of `df`.

    `on` names `df`'s key columns and `to` the table's; by default they are found. Text keys match
    despite case and slips, unless `fuzzy` is False. With `time`, each row gets the latest match up
    to then. Otherwise several matches are summarized, or with `multiply` each gives a row.
    """
    frame, name = as_frame(df), table if isinstance(table, str) else "table"
    other = lake.load(table) if isinstance(table, str) else as_frame(table, "table")
    require_columns(frame, [*as_list(on), *as_list(time)])
    tables, base = Tables(lambda _: other), Table(frame)
    plan = _plan(Finder(frame, tables, time), name, as_list(on), as_list(to))
    hop, notes = plan.hops[0], list(plan.notes)

    review = _review(base, tables[name], hop) if fuzzy else pd.DataFrame(columns=_REVIEW)
    texts = [c for c, t in zip(hop.on, hop.to, strict=True) if _is_text(frame[c], other[t])]
    hop = replace(hop, fuzzy=tuple(texts) if fuzzy else (), many=hop.many and not multiply)
    (plan,) = named([with_features(replace(plan, hops=(hop,)), tables, False)], frame.columns)
    joiner = Joiner(plan, tables)
    ends = joiner.ends(base)
    data = _multiplied(joiner, frame) if multiply else joiner(frame)
    if not hop.clock and (counts := _counts(joiner, ends)).max(initial=0) > 1:
        repeated = picked(frame, hop.on)[counts > 1].drop_duplicates().to_numpy().tolist()
        shown_keys = listing([key[0] if len(key) == 1 else key for key in repeated], 5)
        ending = "" if multiply else " if you pass multiply=True. The matches were summarized"
        notes.append(
            f"The table repeats the key {shown_keys}, which turns {len(frame):,} rows into "
            f"{counts.clip(1).sum():,}{ending}."
        )
    if doubts := int((~review["matched"].astype(bool)).sum()):
        notes.append(f"{counted(doubts, 'key')} in `review` came close, but stayed unmatched.")
    source = lake.code if isinstance(table, str) else str
    code = "" if multiply else code_of([plan], tables, frame, source)
    shown = replace(hop, fuzzy=tuple(review["column"][review["matched"].astype(bool)]))
    matched = pd.Series(ends >= 0, frame.index)
    return Merged(data, matched, review, str(shown), code, joiner, multiply, notes=tuple(notes))


def _plan(finder: Finder, name: str, on: list[Any], to: list[Any]) -> Join:
    table = finder.tables[name]
    to = to or (on if all(column in table.frame.columns for column in on) else [])
    require_columns(table.frame, to)
    if on and to:
        if len(on) != len(to):
            raise InputError(
                f"on= names {len(on)} columns and to= {len(to)}. Give as many of each."
            )
        own = finder.clock
        clock = own and clock_of(table.frame, own, finder.frame)
        pairs = [(plain(a), plain(b)) for a, b in zip(on, to, strict=True)]
        pairs = [pair for pair in pairs if not (clock and pair[0] == finder.time)]
        ours, theirs = tuple(a for a, _ in pairs), tuple(b for _, b in pairs)
        many = keys.repeats(combined([table.key(column) for column in theirs], len(table)))
        return Join((Hop(name, ours, theirs, many, clock=clock),), clock=own if clock else None)
    leads = [(a, b) for a in on or finder.frame.columns for b in to or table.frame.columns]
    for found in finder.extend(Join(()), finder.base, name, leads):
        return found.join
    raise InputError(
        f"No column of df clearly matches one of {listing(table.frame.columns)}. "
        "Name the key with on= and to=."
    )


def _is_text(ours: pd.Series, theirs: pd.Series) -> bool:
    return "O" in (ours.dtype.kind, theirs.dtype.kind)


def _review(base: Table, table: Table, hop: Hop) -> pd.DataFrame:
    rows = [
        (on, *row)
        for on, to in zip(hop.on, hop.to, strict=True)
        if _is_text(base.frame[on], table.frame[to])
        for row in table.spellings(to).partners(base.key(on)).itertuples(index=False)
    ]
    return pd.DataFrame(rows, columns=_REVIEW).sort_values("score", ignore_index=True)


def _counts(joiner: Joiner, ends: np.ndarray) -> np.ndarray:
    codes = joiner.pivot.codes
    return np.where(ends < 0, 0, ends + 1 - np.searchsorted(codes, np.append(codes, -1)[ends]))


def _multiplied(joiner: Joiner, frame: pd.DataFrame) -> pd.DataFrame:
    ends = joiner.ends(Table(frame))
    counts = _counts(joiner, ends).clip(1)
    if counts.sum() > MOST_ROWS:
        raise InputError(
            f"The join would give {counts.sum():,} rows; the limit is {MOST_ROWS:,}. "
            "Add a column to the key, or drop multiply= to summarize the matches."
        )
    rows = np.repeat(np.arange(len(frame)), counts)
    places = ends[rows] - (counts.cumsum()[rows] - 1 - np.arange(len(rows)))
    left = frame.iloc[rows]
    return pd.concat([left, joiner.columns(Table(left), places)], axis=1)
