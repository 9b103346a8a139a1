"""What would make the data pass. A likely cause, such as a changed unit, beats dropping rows."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process, utils

from datacollect.core.chunked import Chunks
from datacollect.core.errors import counted, listing
from datacollect.core.frames import private_copy
from datacollect.improvement.validate.schemas.cells import Cells, Draw
from datacollect.improvement.validate.schemas.checks import Check, Checker
from datacollect.improvement.validate.schemas.column import Column
from datacollect.improvement.validate.schemas.facts import Facts, facts_of
from datacollect.improvement.validate.schemas.schema import Schema

_MOST_SUSPECTS = 8
_TRIAL_ROWS = 5000
_FEWEST_FOR_A_CAUSE = 10  # one age of 900 is no evidence of a changed unit
_NOT_OF_VALUES = ("missing", "extra", "mismatch")


@dataclass(frozen=True)
class Fix:
    """`change` edits a copy of the table in place. Without it, the failing rows are dropped."""

    text: str
    columns: tuple[Hashable, ...] = ()
    change: Callable[[pd.DataFrame], Any] | None = field(default=None, compare=False)


def apply(frame: pd.DataFrame, checks: Iterable[Check], start: int = 0) -> pd.DataFrame:
    """`frame` is the table, or its rows from the position `start` on."""
    fixed, kept, done = private_copy(frame), np.ones(len(frame), bool), set()
    for check in checks:
        if check.fix and check.fix.change is None:
            first, last = np.searchsorted(check.positions, [start, start + len(frame)])
            kept[check.positions[first:last] - start] = False
        elif check.fix and check.fix.change and check.fix not in done:
            check.fix.change(fixed)
            done.add(check.fix)
    return fixed if kept.all() else fixed.take(np.flatnonzero(kept))


def with_fixes(
    checks: list[Check], table: Chunks, facts: Mapping[Hashable, Facts], schema: Schema, risk: float
) -> list[Check]:
    failed = [check for check in checks if check.status == "failed"]
    own = (c for c in failed if c.rule.isidentifier() and c.rule not in _NOT_OF_VALUES)
    suspects = list(dict.fromkeys(c.column for c in own if str(c.column) in schema.columns))
    spaced = np.arange(0, len(table), len(table) // _TRIAL_ROWS + 1)
    trial = table.take(spaced) if suspects else table.head

    def passes(values: pd.Series, label: Hashable) -> bool:
        column = schema.columns[str(label)]
        tried = facts_of(values, column, Draw(0, len(values)))
        found = Checker(label, tried, column, risk).run()
        return tried.known >= _FEWEST_FOR_A_CAUSE and all(c.status != "failed" for c in found)

    causes = _renames(failed)
    for a, b in combinations(suspects[:_MOST_SUSPECTS], 2):
        if not {a, b} & causes.keys() and passes(trial[a], b) and passes(trial[b], a):
            causes[a] = causes[b] = _swap(a, b)
    for label in suspects:
        column = schema.columns[str(label)]
        power = 0 if label in causes else _likely_power(trial[label], column)
        if power and passes(_scaled(trial[label], power), label):
            causes[label] = _rescale(label, power)
    rules = {rule.text: rule.names for rule in schema.all_rules}
    named = {str(label): fix for label, fix in causes.items()}

    def fix_for(check: Check) -> Fix | None:
        names = rules.get(check.rule, (str(check.column),))
        cause = next((named[name] for name in names if name in named), None)
        return cause or _direct(check, len(table), facts, schema)

    fixes = {check: fix_for(check) for check in checks if check.status in ("failed", "tolerated")}
    # Where cells are misspelled or mistyped, the drift of their column may be no more than that.
    edits = {check.column: fix for check in failed if (fix := fixes[check]) and fix.change}
    return [replace(c, fix=fixes[c] or edits.get(c.column)) if c in fixes else c for c in checks]


def _direct(check: Check, rows: int, facts: Mapping[Hashable, Facts], schema: Schema) -> Fix | None:
    label = check.column
    if check.rule == "extra":
        return Fix("Drop the column", (label,), lambda fixed: fixed.pop(label))
    if check.rule == "type":
        return _convert(label, facts[label])
    if check.rule == "values" and (
        fix := _respell(check, facts[label], schema.columns[str(label)])
    ):
        return fix
    # What most rows break is a fault of the column, and dropping them would lose the others too.
    most = len(check.positions) > max(rows / 2, _FEWEST_FOR_A_CAUSE)
    if most or not 0 < len(check.positions) < rows:
        return None
    return Fix(f"Drop {counted(check.count, 'row')}")


def _setting(text: str, label: Hashable, make: Callable[[pd.Series], Any]) -> Fix:
    def change(fixed: pd.DataFrame) -> None:
        fixed[label] = make(fixed[label])

    return Fix(text, (label,), change)


def _renames(failed: list[Check]) -> dict[Hashable, Fix]:
    extra = {check.column: str(check.column) for check in failed if check.rule == "extra"}
    causes = {}
    for name in (str(check.column) for check in failed if check.rule == "missing"):
        options = {"scorer": fuzz.ratio, "processor": utils.default_process, "score_cutoff": 75}
        if found := process.extractOne(name, extra, **options):  # type: ignore[call-overload]
            causes[name] = causes[found[2]] = _rename(found[2], name)
            del extra[found[2]]
    return causes


def _rename(old: Hashable, new: str) -> Fix:
    def change(fixed: pd.DataFrame) -> None:
        fixed.columns = [new if label == old else label for label in fixed.columns]

    return Fix(f"Rename {listing([old])} to {new!r}", (old,), change)


def _swap(a: Hashable, b: Hashable) -> Fix:
    def change(fixed: pd.DataFrame) -> None:
        fixed[a], fixed[b] = fixed[b].array.copy(), fixed[a].array.copy()

    return Fix(f"Swap {listing([a])} and {listing([b])}", (a, b), change)


def _likely_power(values: pd.Series, column: Column) -> int:
    """The power of ten that brings the middle value back to the reference's."""
    seen = column.reference
    if column.type != "number" or values.dtype.kind not in "iuf" or not (seen and seen.edges):
        return 0
    sizes, counts = seen.sizes(Cells(values).tally())
    if not len(sizes):
        return 0
    middle = float(sizes[np.searchsorted(np.cumsum(counts), counts.sum() / 2)])
    half = np.searchsorted(np.cumsum(seen.counts[:-1]), sum(seen.counts[:-1]) / 2)
    ratio = seen.edges[half] / middle if middle else 0
    return round(float(np.log10(ratio))) if 1e-13 < ratio < 1e13 else 0


def _scaled(values: pd.Series, power: int) -> pd.Series:
    numbers = values.astype(float)
    scaled = numbers * 10**power if power > 0 else numbers / 10**-power
    return scaled.mask(np.isclose(scaled, scaled.round(), rtol=1e-14, atol=0), scaled.round())


def _rescale(label: Hashable, power: int) -> Fix:
    text = f"{'Multiply' if power > 0 else 'Divide'} by {10 ** abs(power):,}"
    return _setting(text, label, lambda values: _scaled(values, power).array)


def _convert(label: Hashable, facts: Facts) -> Fix:
    def converted(column: pd.Series) -> Any:
        cells = Cells(column, kind)
        codes, distinct = cells.encoded
        texts = distinct.to_pandas().take(codes).mask(cells.blank | cells.unreadable)
        if kind == "text":
            return texts.array
        if kind == "date":
            zoned = texts.str.contains(r":\d\d.*(?:Z|[+-]\d\d(?::?\d\d)?)$", na=False).any()
            return pd.to_datetime(texts.str.strip(), format="ISO8601", utc=bool(zoned)).array
        if kind == "boolean":
            return pd.array(cells.numbers, "boolean")
        exact = pd.to_numeric(texts.astype(object), errors="coerce", dtype_backend="numpy_nullable")
        whole = exact.dtype.kind in "iu" and exact.count() == cells.known  # long ids stay exact
        return exact.array if whole else cells.numbers

    kind, lost = facts.type, facts.rows - facts.blanks - facts.known
    blanking = f", blanking {counted(lost, 'cell')}" if lost else ""
    return _setting(f"Convert to {kind}{blanking}", label, converted)


def _respell(check: Check, facts: Facts, column: Column) -> Fix | None:
    """For values that differ from a listed one only in case, spaces or Unicode form."""

    def loose(text: str) -> str:
        return " ".join(normalize("NFKC", text).casefold().split())

    found = facts.breaches["values"].tally
    if column.type not in ("text", "any") or facts.stored != "text" or found.sum() < check.count:
        return None
    twins: dict[str, list[str]] = {}
    for value in column.values or ():
        twins.setdefault(loose(value), []).append(value)
    spellings = {text: twins.get(loose(text), []) for text in found.index}
    if any(len(options) != 1 for options in spellings.values()):
        return None

    def respelled(values: pd.Series) -> Any:
        texts, wrong = values.to_numpy(object, copy=True), values.isin(list(spellings)).to_numpy()
        texts[wrong] = [spellings[text][0] for text in texts[wrong]]
        return (
            pd.Series(texts)
            .astype("category" if values.dtype == "category" else values.dtype)
            .array
        )

    return _setting(f"Respell {counted(check.count, 'cell')}", check.column, respelled)
