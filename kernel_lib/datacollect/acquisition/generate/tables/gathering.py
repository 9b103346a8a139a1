"""Draw rows until enough of them meet every rule, or say why that cannot be."""

from collections import Counter
from collections.abc import Callable

import numpy as np
import pandas as pd

from datacollect.acquisition.generate.tables.rules import Slice
from datacollect.core.conditions import groups
from datacollect.core.constraints import Condition, Constraint, Dependency
from datacollect.core.errors import InputError
from datacollect.core.frames import picked
from datacollect.core.progress import chunks

# Gives about so many rows, and for each the number of real rows that it equals.
Source = Callable[[int], tuple[pd.DataFrame, np.ndarray]]

_ROWS_AT_ONCE = 100_000
_LEAST_YIELD = 0.001
_COPIES = "were copies of real rows. Pass allow_copies=True if that is fine"


def gather(
    source: Source, n: int, rules: list[Constraint], wanted: Slice, copies: float, patience: int
) -> pd.DataFrame:
    """At most the share `copies` equal a real row. `patience` draws may pass with next to none."""
    parts: list[pd.DataFrame] = []
    twins, quota = np.zeros(0, int), int(copies * n)
    have, rate, barren, lost = 0, 1.0, 0, Counter[str]()
    for goal in chunks(n, _ROWS_AT_ONCE, "Generating rows"):
        while have < goal.stop:
            frame, equals = source(min(int(np.ceil((n - have) / rate)), _ROWS_AT_ONCE))
            good = _admitted(frame, parts, rules, wanted, lost)
            parts.append(frame[good])
            twins = np.append(twins, equals[good])
            copied = int((twins > 0).sum())
            gained = len(twins) - max(copied - quota, 0) - have
            lost[_COPIES] += int(good.sum()) - gained
            have += gained
            rate = max(0.9 * gained / len(frame), rate / 10, _LEAST_YIELD / 10)
            barren = barren + len(frame) if gained <= _LEAST_YIELD * len(frame) else 0
            if have < n and barren >= patience:
                raise InputError(
                    f"Only {have:,} of the {n:,} rows could be generated, {n - have:,} short: "
                    f"most of the others {lost.most_common(1)[0][0]}, or ask for fewer rows."
                )
            if not barren:
                lost.clear()
    counted = np.cumsum(twins == 0) + np.minimum(np.cumsum(twins > 0), quota)
    rows = np.arange(np.searchsorted(counted, n) + 1)
    # Where copies are too many, those of the rarest real rows go: they tell most about a person.
    copied_rows = rows[twins[rows] > 0]
    surplus = copied_rows[np.argsort(twins[copied_rows], kind="stable")[: len(rows) - n]]
    return pd.concat(parts).iloc[np.delete(rows, surplus)].reset_index(drop=True)


def _admitted(
    frame: pd.DataFrame,
    earlier: list[pd.DataFrame],
    rules: list[Constraint],
    wanted: Slice,
    lost: Counter[str],
) -> np.ndarray:
    good = wanted.holds(frame).copy()
    lost[f"were not within where={wanted.where!r}. Widen it"] += int((~good).sum())
    for rule in sorted(rules, key=lambda rule: not isinstance(rule, Condition)):
        rows, names = np.flatnonzero(good), rule.columns(frame)
        past = [] if isinstance(rule, Condition) else [part[names] for part in earlier]
        both = pd.concat([*past, picked(frame, names).iloc[rows]], ignore_index=True)
        if len(rows):
            broken = _against_first(both) if isinstance(rule, Dependency) else rule.violations(both)
            good[rows[broken - (len(both) - len(rows))]] = False
            reason = f"broke the constraint {rule!r} within the values on offer. Loosen it"
            lost[reason] += len(broken)
    return good


def _against_first(frame: pd.DataFrame) -> np.ndarray:
    """The rows whose last column differs from that of the first row that is like them."""
    columns = [frame[name] for name in frame.columns]
    pairs = groups(columns)
    rows = np.flatnonzero(pairs >= 0)
    first = pd.Series(pairs[rows]).groupby(groups(columns[:-1])[rows]).transform("first")
    return rows[pairs[rows] != first.to_numpy()]
