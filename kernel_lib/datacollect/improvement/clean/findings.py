"""What a detector reports: some cells of one column that are wrong in the same way."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from datacollect.core.errors import shortened
from datacollect.improvement.clean.columns import Column
from datacollect.models.prediction import objects

SURE = 0.9  # the least confidence at which a cell is changed unasked
DOUBTFUL = 0.2  # the least at which it is worth a person's look

Kind = Literal[
    "typo",
    "variant",
    "format",
    "unit",
    "blank",
    "dependency",
    "constraint",
    "outlier",
    "correction",
    "transform",
]
Rule = dict[str, Any]  # a step of the recipe, as JSON


@dataclass(frozen=True, eq=False)
class Finding:
    column: Hashable
    kind: Kind
    title: str
    positions: np.ndarray
    new: np.ndarray | None  # None when the cells look wrong but no repair is known
    confidence: np.ndarray
    reasons: np.ndarray
    rule: Rule | None = None  # what does the same to new rows
    given: Hashable | None = None  # the column that the repairs rest on
    offered: bool = False  # a transform to consider, which casts no doubt on its cells

    @property
    def pattern(self) -> str:
        return f"{self.column}: {self.title}"

    @property
    def sure(self) -> np.ndarray:
        return (self.confidence >= SURE) & (self.new is not None and not self.offered)

    def only(self, kept: np.ndarray) -> "Finding":
        return replace(
            self,
            positions=self.positions[kept],
            new=None if self.new is None else self.new[kept],
            confidence=self.confidence[kept],
            reasons=self.reasons[kept],
        )

    def doubting(self, cells: np.ndarray) -> "Finding":
        """With these of its cells left for a person to decide."""
        lowered = np.where(cells, np.minimum(self.confidence, 0.5), self.confidence)
        return replace(self, confidence=lowered)


def of_values(
    column: Column,
    kind: Kind,
    title: str,
    verdicts: Mapping[Any, tuple[Any, float, str]],
    rule: Rule | None = None,
    repairs: bool = True,
) -> list[Finding]:
    """The finding, if any, for values that each have a new value, a confidence and a reason."""
    if not verdicts:
        return []
    _, codes = column.coded(objects(verdicts))
    positions = column.where(codes)
    places = np.zeros(len(column.values), int)
    places[codes] = np.arange(len(codes))
    new, confidence, reasons = (
        objects(part)[places[column.codes[positions]]]
        for part in zip(*verdicts.values(), strict=True)
    )
    fixes = new if repairs else None
    return [
        Finding(column.name, kind, title, positions, fixes, confidence.astype(float), reasons, rule)
    ]


def of_cells(
    column: Hashable,
    kind: Kind,
    title: str,
    positions: np.ndarray,
    new: np.ndarray | None,
    confidence: float,
    reason: str,
) -> Finding:
    """The finding for cells that share a confidence and a reason."""
    size = len(positions)
    reasons = objects([reason]).repeat(size)
    return Finding(column, kind, title, positions, new, np.full(size, confidence), reasons)


def quoted(value: Any, most: int = 40) -> str:
    """
    >>> quoted("New York"), quoted(5.0), quoted("abcdef", most=4)
    ("'New York'", '5', "'abc…'")
    """
    if isinstance(value, str):
        return repr(shortened(value, most))
    return f"{value:.15g}" if isinstance(value, float) else str(value)
