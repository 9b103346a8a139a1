"""A survey's findings as one table, and which of them a person's decisions leave standing."""

from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from datacollect.improvement.clean.cells import Edits, blank_of, edited
from datacollect.improvement.clean.columns import text_of
from datacollect.improvement.clean.findings import Finding, Rule
from datacollect.improvement.clean.given import Labels
from datacollect.improvement.clean.lookups import stored
from datacollect.improvement.clean.recipe import (
    CleaningRecipe,
    remembered,
    replayed,
    with_conversions,
)
from datacollect.improvement.clean.survey import Survey
from datacollect.models.prediction import objects

Cell = tuple[int, Hashable]
Target = str | tuple[tuple[int, ...], Hashable]  # a pattern, or some cells of a column
Decision = tuple[bool, Target]  # True for accepted
DUPLICATES = "drop duplicate rows"
OPEN, APPLIED, REJECTED, SETTLED = range(4)
FIELDS = ["position", "column", "old", "new", "reason", "kind", "pattern", "confidence"]


def named(finding: Finding, target: Target) -> np.ndarray:
    """Which of a finding's cells a decision is about."""
    if isinstance(target, str):
        return np.full(len(finding.positions), finding.pattern == target)
    if finding.column != target[1] or finding.offered:
        return np.zeros(len(finding.positions), bool)
    return np.isin(finding.positions, target[0])


def overruled(decisions: Iterable[Decision], corrected: Collection[Cell]) -> Iterator[Decision]:
    """What is left of decisions once these cells have been corrected."""
    for accepted, target in decisions:
        if not isinstance(target, str):
            positions, name = target
            target = tuple(p for p in positions if (p, name) not in corrected), name
        yield accepted, target


@dataclass(frozen=True, eq=False)
class Review:
    survey: Survey
    decisions: tuple[Decision, ...] = ()

    @cached_property
    def states(self) -> list[np.ndarray]:
        """For each finding, whether each of its cells is open, applied or rejected."""
        findings = self.survey.findings
        states = [finding.sure.astype(np.int8) for finding in findings]
        for accepted, target in self.decisions:
            for finding, state in zip(findings, states, strict=True):
                if not accepted or finding.new is not None:
                    state[named(finding, target)] = APPLIED if accepted else REJECTED
        # A doubt ends when a later repair replaces its cell, or a person accepts one.
        for name in dict.fromkeys(finding.column for finding in findings):
            pairs = [(f, s) for f, s in zip(findings, states, strict=True) if f.column == name]
            settled = np.zeros(len(self.survey.given.frame), bool)
            for finding, state in pairs:
                settled[finding.positions[(state == APPLIED) & ~finding.sure]] = True
            for finding, state in reversed(pairs):
                if not finding.offered:
                    state[(state == OPEN) & settled[finding.positions]] = SETTLED
                settled[finding.positions[state == APPLIED]] = True
        return states

    def relearned(self, labels: Labels, corrected: set[Cell]) -> "Review":
        """A new survey with more labels, under those decisions that still have a subject."""
        fresh = Review(Survey(replace(self.survey.given, labels=labels)))
        return fresh.under(overruled(self.decisions, corrected))

    def under(self, decisions: Iterable[Decision]) -> "Review":
        """The same survey under those of the decisions that have a subject in it."""
        offers = {DUPLICATES, *(name for name, (_, each) in self.conversions.items() if each.rule)}
        kept: list[Decision] = []
        for accepted, target in decisions:
            usable = [each for each in self.survey.findings if each.new is not None or not accepted]
            if isinstance(target, str):
                if target in offers or any(each.pattern == target for each in usable):
                    kept.append((accepted, target))
            elif found := {int(p) for each in usable for p in each.positions[named(each, target)]}:
                kept.append((accepted, (tuple(sorted(found)), target[1])))
        return Review(self.survey, tuple(kept))

    def verdict(self, pattern: str) -> bool | None:
        """The last decision on a whole pattern."""
        return next((ok for ok, target in reversed(self.decisions) if target == pattern), None)

    @cached_property
    def blank(self) -> str | None:
        return blank_of(self.survey.given.frame)

    def cells(self, state: int) -> pd.DataFrame:
        """The cells in a state, each under the last finding that concerns it."""
        frame, parts = self.survey.given.frame, []
        for finding, states in zip(self.survey.findings, self.states, strict=True):
            if state == APPLIED or not finding.offered:
                parts.append(self._listed(finding.only(states == state)))
        found = pd.concat([self._listed(None), *filter(len, parts)], ignore_index=True)
        found = found.sort_values("repairs", kind="stable")  # a repair says more than a doubt
        found = found.drop_duplicates(["position", "place"], keep="last")
        found = found.sort_values(["position", "place"], kind="stable", ignore_index=True)
        old = np.full(len(found), None, object)
        for place, at in found.groupby("place").indices.items():
            old[at] = frame.iloc[found["position"].to_numpy()[at], place].to_numpy(object)
        found["old"] = pd.Series(old, dtype=object)
        found["column"] = pd.Series(objects(frame.columns)[found["place"]], dtype=object)
        blank = found["old"].isna() & found["new"].isna()
        undone = found["repairs"] & (
            blank | (found["old"].map(text_of) == found["new"].map(text_of))
        )
        return found[~undone].reset_index(drop=True)

    def _listed(self, finding: Finding | None) -> pd.DataFrame:
        if finding is None:
            types = {"position": int, "place": int, "confidence": float, "repairs": bool}
            names = ["new", "reason", "kind", "pattern", *types]
            return pd.DataFrame({name: pd.Series(dtype=types.get(name, object)) for name in names})
        frame, size = self.survey.given.frame, len(finding.positions)
        new = np.full(size, None) if finding.new is None else finding.new.copy()
        if finding.new is not None and pd.api.types.is_string_dtype(frame[finding.column].dtype):
            new[pd.isna(new)] = self.blank
        texts = {
            "new": new,
            "reason": finding.reasons,
            "kind": finding.kind,
            "pattern": finding.pattern,
        }
        return pd.DataFrame(texts, range(size), dtype=object).assign(
            position=finding.positions,
            place=frame.columns.get_loc(finding.column),
            confidence=finding.confidence,
            repairs=finding.new is not None,
        )

    @cached_property
    def edits(self) -> Edits:
        parts: dict[Hashable, list[pd.Series]] = {}
        for finding, state in zip(self.survey.findings, self.states, strict=True):
            if finding.new is not None and (at := state == APPLIED).any():
                cells = pd.Series(finding.new[at], finding.positions[at], object)
                parts.setdefault(finding.column, []).append(cells)
        joined = {name: pd.concat(each) for name, each in parts.items()}
        last = {name: cells[~cells.index.duplicated("last")] for name, cells in joined.items()}
        return {name: (cells.index.to_numpy(), cells.to_numpy()) for name, cells in last.items()}

    @cached_property
    def conversions(self) -> dict[str, tuple[Hashable, Any]]:
        found = self.survey.conversions.items()
        return {f"{name}: convert to {each.to}": (name, each) for name, each in found}

    def _converting(self) -> list[Rule]:
        return [
            {"column": stored(name)} | conversion.rule
            for pattern, (name, conversion) in self.conversions.items()
            if self.verdict(pattern)
        ]

    def data(self) -> pd.DataFrame:
        frame = edited(self.survey.given.frame, self.edits, self.blank)
        frame = with_conversions(frame, self._converting())
        if self.verdict(DUPLICATES):
            frame = frame.iloc[np.delete(np.arange(len(frame)), self._repeats(frame))]
        return frame

    def _repeats(self, frame: pd.DataFrame) -> np.ndarray:
        """The duplicates, but for rows that a rejected repair has left different."""
        rows, firsts = self.survey.duplicates.to_numpy().T
        same = np.ones(len(rows), bool)
        for finding, state in zip(self.survey.findings, self.states, strict=True):
            if (state == REJECTED).any():
                codes = pd.factorize(frame[finding.column])[0]
                same &= codes[rows] == codes[firsts]
        return rows[same]

    def recipe(self) -> CleaningRecipe:
        """The rules that stand, then what is needed beyond them to give the same table."""
        survey = self.survey
        early: list[tuple[Hashable, Rule]] = []
        late: list[tuple[Hashable, Rule]] = []
        hints: dict[Hashable, list[Hashable]] = {name: [] for name in survey.raw}
        refused = set()
        for finding, state in zip(survey.findings, self.states, strict=True):
            if finding.rule and (state == APPLIED).mean() > 0.5:
                (late if finding.kind == "transform" else early).append(
                    (finding.column, finding.rule)
                )
            if finding.given is not None and finding.given not in hints[finding.column]:
                hints[finding.column].append(finding.given)
            if finding.kind in ("typo", "dependency", "constraint") and (state == REJECTED).all():
                refused.add(finding.column)
        standing = [(name, rule) for name, rule in survey.standing if name not in refused]
        steps = [{"column": stored(name)} | rule for name, rule in [*early, *standing, *late]]
        ruled = replayed(steps, survey.given.frame, survey.raw)
        for name, column in survey.raw.items():
            wanted = column.with_cells(*self.edits[name]) if name in self.edits else column
            if wanted is not ruled[name]:
                steps += remembered(
                    survey.raw, ruled[name], wanted, hints[name], survey.given.checked(name)[0]
                )
        return CleaningRecipe([*steps, *self._converting()], self.blank)
