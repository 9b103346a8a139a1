"""Run the detectors in order, each on the table as the sure repairs before it have left it."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from datacollect.core.constraints import Condition, Dependency
from datacollect.core.frames import picked
from datacollect.core.progress import chunks
from datacollect.improvement.clean import dependencies, lessons, sources
from datacollect.improvement.clean.cells import edited, holds
from datacollect.improvement.clean.columns import Column, Table, columns_of
from datacollect.improvement.clean.conversions import conversion_of
from datacollect.improvement.clean.dependencies import Tally
from datacollect.improvement.clean.detectors import amounts, layouts, variants
from datacollect.improvement.clean.detectors.blanks import disguised_blanks
from datacollect.improvement.clean.detectors.dates import date_formats
from datacollect.improvement.clean.detectors.duplicates import duplicates
from datacollect.improvement.clean.detectors.outliers import outliers
from datacollect.improvement.clean.detectors.spills import spills
from datacollect.improvement.clean.evidence import Link
from datacollect.improvement.clean.findings import Finding, Rule, of_cells, of_values
from datacollect.improvement.clean.given import Given, declared_links, unlisted
from datacollect.improvement.clean.inference import repairs
from datacollect.improvement.clean.lookups import lookup_rule
from datacollect.improvement.clean.spelling import spelling_of


class Survey:
    """Everything found in a table. Of two findings on a cell, the later builds on the other."""

    def __init__(self, given: Given) -> None:
        self.given = given
        frame = given.frame
        self.raw = columns_of(frame, frame.columns)
        self.findings: list[Finding] = []
        self.standing: list[tuple[Hashable, Rule]] = []  # rules for faults that new rows may bring
        self._table = dict(self.raw)
        for name in self._each("Checking formats"):
            self._tidy(name)
        self._add(list(spills(self._table)))
        found = dependencies.discover(self._table, given.seed)
        self.reports = sources.find_reports(self._table, found, given.source)
        self.dependencies = dependencies.strong(found)
        before = dict(self._table)
        for name in self._each("Weighing repairs"):
            self._add(self._inferred(before[name], before))
        for name in self._each("Looking for suspects"):
            self._finish(name)
        self._enforce()
        self.formats = {n: p for n, c in self._table.items() if (p := layouts.pattern_of(c))}
        self.conversions = {
            name: conversion
            for name, column in self._table.items()
            if (conversion := conversion_of(column, given.dayfirst))
        }
        comparable = self._table if len(self._table) == frame.shape[1] else {}
        self.duplicates = duplicates(comparable, len(frame))
        del self._table

    def _each(self, what: str) -> Iterator[Hashable]:
        names = list(self._table)
        return (names[part.start] for part in chunks(len(names), 1, what))

    def _add(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            name = finding.column
            column = self._table[name]
            finding = lessons.calibrated(finding, column, self.given)
            if finding.kind != "correction":
                finding = finding.only(~self._vouched(finding, column))
            if not len(finding.positions):
                continue
            if finding.new is not None and finding.kind != "correction":
                finding = finding.doubting(~holds(self.given.frame[name].dtype, finding.new))
                finding = finding.doubting(self._breaks_a_rule(finding))
            self.findings.append(finding)
            if finding.new is not None:
                sure = finding.sure
                self._table[name] = column.with_cells(finding.positions[sure], finding.new[sure])

    def _vouched(self, finding: Finding, column: Column) -> np.ndarray:
        """Cells that a person has checked, and spellings that a person or a reference has used."""
        checked, truth = self.given.checked(column.name)
        vouched = np.isin(finding.positions, checked)
        valid = {*truth, *(self.given.allowed(column) or ())} - {None}
        if (
            valid
            and finding.given is None
            and finding.kind in ("typo", "variant", "blank", "outlier")
        ):
            old = column.at(column.codes[finding.positions])
            vouched |= pd.Series(old, dtype=object).isin(valid).to_numpy()
        return vouched

    def _breaks_a_rule(self, finding: Finding) -> np.ndarray:
        """Which repairs would make a row break a condition that it now meets."""
        broken = np.zeros(len(finding.positions), bool)
        for rule in self.given.constraints:
            if isinstance(rule, Condition) and str(finding.column) in rule.names:
                assert finding.new is not None
                rows = self._current(rule.columns(self.given.frame), finding.positions)
                after = edited(rows, {finding.column: (np.arange(len(rows)), finding.new)}, None)
                broken[np.setdiff1d(rule.violations(after), rule.violations(rows))] = True
        return broken

    def _current(self, names: list[Hashable], rows: np.ndarray) -> pd.DataFrame:
        edits = {}
        for name in set(names) & set(self._table):
            codes = self._table[name].codes[rows]
            at = np.flatnonzero(codes != self.raw[name].codes[rows])
            edits[name] = (at, self._table[name].at(codes[at]))
        return edited(picked(self.given.frame, names).iloc[rows], edits, None)

    def _tidy(self, name: Hashable) -> None:
        textual: list[Callable[[Column], Iterable[Finding]]] = [
            variants.padding,
            disguised_blanks,
            amounts.marks,
            amounts.mismatches,
            partial(date_formats, dayfirst=self.given.dayfirst),
            layouts.layouts,
            partial(unlisted, given=self.given),
            variants.variants,
        ]
        for detect in textual if self._table[name].is_text else [disguised_blanks]:
            if self._table[name].filled:
                self._add(list(detect(self._table[name])))

    def _inferred(self, column: Column, table: Table) -> list[Finding]:
        name, reports = column.name, self.reports
        column, links = declared_links(column, table, self.given)
        if reports and name in reports.columns and not any(k.listed is not None for k in links):
            thing, source = table[reports.thing], table[reports.source]
            return sources.vote(column, thing, source, *self.given.checked(name))
        for each in self.dependencies:
            if each.column == name and not any(link.by == (each.by,) for link in links):
                links.append(Link((each.by,), column, Tally(table[each.by].codes, column)))
        dependents = [table[each.column] for each in self.dependencies if each.by == name]
        spelling = spelling_of(column)
        found = repairs(column, links, dependents[:8], spelling, table)
        self.standing += [(name, rule) for link in links[:2] if (rule := lookup_rule(link, table))]
        if spelling and spelling.common and not links and not dependents:
            self.standing.append((name, spelling.rule(self.given.allowed(column))))
        return found

    def _finish(self, name: Hashable) -> None:
        self._add(list(lessons.generalized(self.raw[name], self._table[name], self.given)))
        self._add([lessons.corrections(self.raw[name], self.given)])
        column = self._table[name]
        doubted = [f.positions for f in self.findings if f.column == name and not f.offered]
        taken = np.concatenate([np.empty(0, int), *doubted])
        found = [*outliers(column), *self._not_in_reference(column)]
        if column.is_text:
            found += [*variants.abbreviations(column), *layouts.misfits(column)]
        self._add(finding.only(~np.isin(finding.positions, taken)) for finding in found)

    def _not_in_reference(self, column: Column) -> list[Finding]:
        allowed = self.given.allowed(column)
        odd = [] if allowed is None else [v for v in column.values if v not in allowed]
        verdicts = dict.fromkeys(odd, (None, 0.5, "The reference table does not list it."))
        return of_values(column, "constraint", "not in the reference", verdicts, repairs=False)

    def _enforce(self) -> None:
        """Rows that still break a rule. Which of their cells is wrong is for a person to say."""
        for rule in self.given.constraints:
            names = rule.columns(self.given.frame)
            rows = rule.violations(self._current(names, np.arange(len(self.given.frame))))
            for name in names[-1:] if isinstance(rule, Dependency) else names:
                reason = f"The row breaks the rule {rule}."
                if len(rows):
                    found = of_cells(name, "constraint", f"breaks {rule}", rows, None, 0.5, reason)
                    self.findings.append(found)
