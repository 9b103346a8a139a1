"""One column across all tables: its kind, its chart's bins, its summaries and its findings."""

from collections.abc import Hashable
from dataclasses import dataclass
from math import nan

import numpy as np

from datacollect.core.kinds import Kind
from datacollect.improvement.validate.overview import findings, scales
from datacollect.improvement.validate.overview.findings import Finding
from datacollect.improvement.validate.overview.reading import Reading
from datacollect.improvement.validate.overview.sources import Form
from datacollect.improvement.validate.overview.summaries import Summary, summarize
from datacollect.improvement.validate.overview.tallies import Tally

_FEW_NUMBERS = 10
_MOST_CLASSES = 20  # of a target that holds numbers


@dataclass(frozen=True, eq=False)
class Column:
    """Its lists have an item per table, which is None where the table lacks the column."""

    name: Hashable
    kind: Kind
    form: Form
    dtype: str
    scale: scales.Scale
    summaries: list[Summary | None]
    skews: list[float]
    findings: list[Finding]
    role: str | None = None  # "class" or "number" for the target
    is_estimated: bool = False

    @property
    def attention(self) -> float:
        return max((finding.score for finding in self.findings), default=0)

    @property
    def skew(self) -> float:
        return float(np.fmax.reduce(self.skews))


def study(
    name: Hashable, tables: list[str], reading: Reading, is_target: bool, alpha: float
) -> Column:
    """`alpha` is the chance allowed for reporting a difference between tables that is luck."""
    kind, sources, tallies = reading.kind, reading.sources, reading.tallies
    (reference, source), *later = sources.items()
    form, first = source.form, tallies[reference]
    is_class = is_target and form != "image" and (form == "word" or first.distinct <= _MOST_CLASSES)
    scale = _scale(kind, form, list(tallies.values()))
    found = [
        finding
        for table, tally in tallies.items()
        for finding in findings.within(table, sources[table], tally, kind, is_class)
    ]
    if not is_target:  # rows to predict have none
        absent = (table for table in tables if table not in sources)
        found += [Finding("absent", table, 1, "The table has no such column") for table in absent]
    skews = dict.fromkeys(tables, nan)
    by_value = isinstance(scale, scales.Values) and bool(scale.values)
    for table, other in later:
        pair = first, tallies[table]
        skews[table], more = findings.between(
            (reference, table), (source, other), pair, kind, by_value, alpha
        )
        found += more
    summaries = [summarize(tallies[t], kind, scale) if t in tallies else None for t in tables]
    role = ("class" if is_class else "number") if is_target else None
    found.sort(key=lambda finding: -finding.score)
    dtype = str(source.column.dtype)
    figures = summaries, [*skews.values()], found
    return Column(name, kind, form, dtype, scale, *figures, role, reading.is_estimated)


def _scale(kind: Kind, form: Form, tallies: list[Tally]) -> scales.Scale:
    if kind == "category":
        return scales.commonest(tallies, form)
    if not any(len(tally.ordered) for tally in tallies):
        return scales.Values([], False, form)
    if form == "number" and max(tally.distinct for tally in tallies) <= _FEW_NUMBERS:
        scale = scales.every_value(tallies, form)
        if len(scale.values) <= _FEW_NUMBERS:
            return scale
    return scales.ranges(tallies, form)
