"""The checks on one column."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from math import inf, nan
from typing import TYPE_CHECKING, Literal

import numpy as np

from datacollect.core.errors import counted
from datacollect.improvement.validate.schemas.chance import chance
from datacollect.improvement.validate.schemas.column import GUESSES, Column
from datacollect.improvement.validate.schemas.drift import percent, shift, shown
from datacollect.improvement.validate.schemas.facts import Breach, Facts

if TYPE_CHECKING:
    from datacollect.improvement.validate.schemas.fixes import Fix

Status = Literal["passed", "failed", "tolerated", "skipped"]
NOTHING = "Nothing to check."
_NOUNS = {"number": "numbers", "date": "dates", "boolean": "true or false", "any": "mixed values"}
# A column with no blanks or no rare values seldom hides some, so less evidence will do.
_ATTESTED = 5
_SETTLED = 30
# Less still will do for a frequent new code among few, or a burst of blanks where none were.
_GLARING = 500
_FEW_CODES = 20
_NEW_CODE_ROWS = 3
_NEW_CODE_SHARE = 0.08
_BURST_ROWS = 3
_BURST_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class Check:
    column: Hashable
    rule: str
    status: Status = "passed"
    message: str = ""
    count: int = 0
    positions: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    distance: float = nan
    fix: "Fix | None" = None


def rules_of(column: Column) -> list[str]:
    settings = column.settings()
    named = [rule for rule in (*GUESSES, "drift") if rule in settings]
    return named if column.type == "any" else ["type", *named]


class Checker:
    """`risk` is the chance of a false alarm that each inferred check may take."""

    def __init__(self, label: Hashable, facts: Facts, column: Column, risk: float) -> None:
        self.label, self.facts, self.column, self.risk = label, facts, column, risk

    def run(self) -> Iterator[Check]:
        facts = self.facts
        for rule in rules_of(self.column):
            if rule != "blanks" and not (facts.known or (rule == "type" and facts.stored)):
                yield Check(self.label, rule, "skipped", NOTHING)
            elif rule in ("type", "blanks", "drift"):
                yield getattr(self, f"_{rule}")()
            elif rule in facts.breaches:
                yield getattr(self, f"_{rule}")(facts.breaches[rule])
            else:
                yield Check(self.label, rule)

    def _judged(
        self, rule: str, broken: Breach, message: str, seen_hits: float = 0, doubt: float = 1
    ) -> Check:
        """`seen_hits` rows of the reference broke the check too. `doubt` scales the chance."""
        facts, count, seen = self.facts, len(broken.positions), self.column.reference
        if not count:
            return Check(self.label, rule)
        status: Status = "failed"
        if rule in self.column.inferred and seen and seen.rows:
            every = rule == "blanks" or not seen.known
            rows, seen_rows = (facts.rows, seen.rows) if every else (facts.known, seen.known)
            usual = seen_hits / seen_rows
            slight = count / rows <= usual + min(usual, 1 - usual) / 4
            if slight or doubt * chance(count, rows, seen_hits, seen_rows) >= self.risk:
                status = "tolerated"
        return Check(self.label, rule, status, message, count, broken.positions)

    def _examples(self, broken: Breach) -> str:
        top = ", ".join(shown(value, self.facts.type) for value in broken.tally.index[:3])
        return top + (" and others" if len(broken.tally) > 3 else "")

    def _type(self) -> Check:
        facts, stored = self.facts, str(self.facts.stored)
        wanted = _NOUNS.get(facts.type, facts.type)
        if facts.unreadable is not None:
            message = f"Expected {wanted}, but found values such as {facts.unreadable!r}."
            return self._judged("type", facts.breaches["unreadable"], message)
        if "type" not in facts.breaches:
            return Check(self.label, "type")
        message = f"Expected {wanted}, but stored as {_NOUNS.get(stored, stored)}."
        return self._judged("type", facts.breaches["type"], message)

    def _blanks(self) -> Check:
        facts, limit, seen = self.facts, self.column.blanks or 0, self.column.reference
        share = facts.blanks / facts.rows
        if share <= limit:
            return Check(self.label, "blanks")
        message = f"Blank in {percent(share)} of rows, where {percent(limit)} may be."
        if "blanks" in self.column.inferred:
            message = f"Blanks rose from {percent(limit)} to {percent(share)}."
        seen_hits = limit * seen.rows if seen else 0
        burst = share >= _BURST_SHARE and facts.blanks >= _BURST_ROWS
        doubt = 1 if limit else 1 / (_GLARING if burst else _SETTLED)
        return self._judged("blanks", Breach(facts.blank_positions), message, seen_hits, doubt)

    def _min(self, broken: Breach) -> Check:
        return self._beyond("min", broken, -1, "Below")

    def _max(self, broken: Breach) -> Check:
        return self._beyond("max", broken, 1, "Above")

    def _beyond(self, rule: str, broken: Breach, sign: int, word: str) -> Check:
        kind, bound, seen = self.facts.type, self.column.bound(rule), self.column.reference
        farthest = self.facts.extremes[sign > 0]
        far = sign * farthest >= (sign * seen.fence[sign > 0] if seen else inf)
        message = f"{word} {shown(bound, kind)}, as far as {shown(farthest, kind)}."
        return self._judged(rule, broken, message, doubt=0 if far else 1)

    def _whole(self, broken: Breach) -> Check:
        return self._judged("whole", broken, f"Not whole numbers: {self._examples(broken)}.")

    def _values(self, broken: Breach) -> Check:
        facts, seen = self.facts, self.column.reference
        word = "Unseen" if "values" in self.column.inferred else "Unlisted"
        share = percent(len(broken.positions) / facts.rows)
        message = f"{word} values on {share} of rows: {self._examples(broken)}."
        if seen is None:
            return self._judged("values", broken, message)
        repeats = broken.tally.max()
        fewest = _NEW_CODE_ROWS * (2 if seen.once else 1)
        enough = max(fewest, _NEW_CODE_SHARE * facts.known)
        frequent = len(self.column.values or ()) <= _FEW_CODES and repeats >= enough
        doubt = 1 / _SETTLED if seen.rarest >= _ATTESTED else 1
        alone = chance(repeats, facts.known, 0, seen.known)
        if alone * (1 / _GLARING if frequent else doubt * (seen.once + 1)) < self.risk:
            return self._judged("values", broken, message, doubt=0)
        # Each value seen once would have been new to the rest of the reference (Good, Turing).
        return self._judged("values", broken, message, seen.once, doubt)

    def _pattern(self, broken: Breach) -> Check:
        message = f"Not like {self.column.pattern}: {self._examples(broken)}."
        return self._judged("pattern", broken, message)

    def _unique(self, broken: Breach) -> Check:
        return self._judged("unique", broken, f"Repeats an earlier row: {self._examples(broken)}.")

    def _drift(self) -> Check:
        facts, seen = self.facts, self.column.reference
        if not (seen and seen.known):
            return Check(self.label, "drift", "skipped", "The schema has no reference values.")
        moved = shift(facts.sample, seen, facts.type, self.column.drift or 0, self.risk)
        if moved.message is None:
            return Check(self.label, "drift", distance=moved.distance)
        rule, message = "drift", moved.message
        varied = seen.known not in dict(seen.common).values()
        if varied and len(facts.sample) == 1 and facts.flat:
            value = shown(facts.sample.index[0], facts.type)
            rule, message = "constant", f"Gone constant: {value} in {counted(facts.known, 'row')}."
        return Check(self.label, rule, "failed", message, facts.known, distance=moved.distance)
