"""What `dc.audit` returns."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.errors import InputError, listing
from datacollect.core.results import Result
from datacollect.core.writing import write_whole
from datacollect.improvement.fairness.auditing import tables, wording
from datacollect.improvement.fairness.auditing.basis import checked_threshold
from datacollect.improvement.fairness.auditing.causal import Causal, compare_within
from datacollect.improvement.fairness.auditing.counts import Counts, count
from datacollect.improvement.fairness.auditing.coverage import Coverage, find_uncovered
from datacollect.improvement.fairness.auditing.gaps import OVER, UNSURE, WITHIN, gaps_of, unit_of
from datacollect.improvement.fairness.auditing.grouping import group_name, position_of
from datacollect.improvement.fairness.auditing.individual import Individual, compare_neighbors
from datacollect.improvement.fairness.auditing.measures import TOLERANCE
from datacollect.improvement.fairness.auditing.proxies import Proxies, find_proxies
from datacollect.improvement.fairness.auditing.sample import Sample


@dataclass(frozen=True, eq=False, repr=False)
class Audit(Result):
    """Each group's figures, and the gaps between groups with their intervals."""

    groups: pd.DataFrame
    gaps: pd.DataFrame
    reference: Any  # None if the gaps are between any two groups
    tolerance: float  # for a quantity, in standard deviations
    counts: Counts = field(kw_only=True)
    _sample: Sample | None = field(default=None, kw_only=True)

    @staticmethod
    def of_counts(counts: Counts, reference: Any = None, tolerance: float = TOLERANCE) -> "Audit":
        if not isinstance(tolerance, Real) or not 0 <= float(tolerance) <= 1:
            raise InputError(f"tolerance={tolerance!r} is not a share. Pass one, such as 0.05.")
        place = None
        if reference is not None:
            place = position_of(reference, counts.index, "reference group")
            if not counts.sizes[place]:
                raise InputError(f"The reference {listing([reference])} has no rows. Name another.")
        gaps = gaps_of(counts, place, tolerance * unit_of(counts))
        verdicts = {name: gap.verdict for name, gap in gaps.items()}
        notes = *wording.notes_on_groups(counts), *wording.notes_on_gaps(counts, verdicts)
        return Audit(
            tables.groups_table(counts),
            tables.gaps_table(gaps, counts.index),
            None if place is None else counts.index[place],
            float(tolerance),
            counts=counts,
            notes=(*counts.basis.notes, *notes),
        )

    @staticmethod
    def of_sample(sample: Sample, reference: Any = None, tolerance: float = TOLERANCE) -> "Audit":
        found = Audit.of_counts(count(sample.cases), reference, tolerance)
        notes = (*sample.notes, *sample.cases.grouping.notes, *found.notes)
        return replace(found, _sample=sample, notes=notes)

    @property
    def positive(self) -> Any:
        return getattr(self.counts.basis.outcomes, "positive", None)

    @property
    def favorable(self) -> Any:
        return getattr(self.counts.basis.outcomes, "favorable", None)

    @property
    def threshold(self) -> float | None:
        return self.counts.basis.threshold

    @property
    def verdict(self) -> str:
        """Over tolerance if any gap is, within it if all are, and otherwise "cannot tell"."""
        verdicts = set(self.gaps["verdict"])
        return OVER if OVER in verdicts else WITHIN if verdicts == {WITHIN} else UNSURE

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """Each measure and group against the reference, or else against the largest group."""
        return tables.comparisons_table(self.counts, self._baseline)

    @cached_property
    def calibration(self) -> pd.DataFrame:
        """For each group and range of scores: `size`, `score`, and the share `observed`."""
        if self.threshold is None or not self.counts.basis.labeled:
            raise InputError(
                "Calibration needs outcomes, and scores as y_pred. For predicted classes, "
                "see precision and negative_predictive_value in groups."
            )
        return tables.calibration_table(self.counts)

    @property
    def sample(self) -> Sample:
        if self._sample is None:
            raise InputError(
                "This audit holds counts, not rows. For this, audit a sample in memory."
            )
        return self._sample

    def by(self, attributes: Any, reference: Any = None) -> "Audit":
        """The audit for one or some of the attributes, in place of all their combinations."""
        return Audit.of_sample(self.sample.by(attributes), reference, self.tolerance)

    def at(self, threshold: float) -> "Audit":
        """The audit at another threshold."""
        cases = self.sample.cases
        if cases.basis.threshold is None or cases.basis.outcomes is None:
            raise InputError("A threshold needs scores. Pass them as y_pred.")
        notes = cases.basis.outcomes.notes
        basis = replace(cases.basis, threshold=checked_threshold(threshold), notes=notes)
        moved = replace(self.sample, cases=replace(cases, basis=basis))
        return Audit.of_sample(moved, self.reference, self.tolerance)

    def rows(self, group: Any = None, cell: str | None = None) -> pd.DataFrame:
        """The rows behind a figure, such as `rows("women", "false_negatives")`."""
        place = None if group is None else position_of(group, self.counts.index)
        return self.sample.rows(self.sample.positions(place, cell))

    def proxies(self, *, seed: int = 0) -> Proxies:
        """The columns that give the group away."""
        return find_proxies(self.sample, seed)

    def individual(self, features: Any = None, *, k: int = 5, seed: int = 0) -> Individual:
        """Whether rows that are alike in `features` are treated alike."""
        return compare_neighbors(self.sample, features, k, seed)

    def causal(self, admissible: Any) -> Causal:
        """What is left of each group's difference among rows equal in the `admissible` columns."""
        return compare_within(self.sample, admissible, self._baseline)

    def uncovered(
        self, columns: Any = None, *, min_rows: int = tables.FEWEST_ROWS, max_level: int = 3
    ) -> Coverage:
        """The most general combinations of values that fewer than `min_rows` rows have."""
        return find_uncovered(self.sample, columns, min_rows, max_level)

    def to_html(self, path: str | PathLike[str] | None = None, *, admissible: Any = None) -> str:
        """A report that opens offline and holds no row of the data. It is also saved to `path`."""
        from datacollect.improvement.fairness.auditing.report import page

        html = page(self, admissible)
        if path is not None:
            write_whole(Path(path).expanduser().resolve(), html)
        return html

    @property
    def _baseline(self) -> int:
        if self.reference is None:
            return int(np.argmax(self.counts.sizes))
        return position_of(self.reference, self.counts.index)

    def _headline(self) -> str:
        finding = wording.finding(dict(self.gaps["verdict"]), self.tolerance * unit_of(self.counts))
        against = "" if self.reference is None else f" Reference: {group_name(self.reference)}."
        return f"{finding} {wording.subject(self.counts)}{against}"

    def _table(self) -> pd.DataFrame:
        return self.gaps[["value", "low", "high", "ratio", "verdict"]]

    def _repr_html_(self) -> str:
        from datacollect.improvement.fairness.auditing.report import overview

        return overview(self)
