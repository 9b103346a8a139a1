"""The audited rows with their table, for the questions that counts cannot answer."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.errors import InputError, unknown
from datacollect.core.frames import as_list, picked, require_columns
from datacollect.core.kinds import Kind, kind_of
from datacollect.improvement.fairness.auditing.cases import Cases
from datacollect.improvement.fairness.auditing.grouping import Grouping, Levels, bands, levels
from datacollect.improvement.fairness.auditing.inputs import Inputs
from datacollect.improvement.fairness.auditing.measures import NO, UNKNOWN, YES
from datacollect.improvement.fairness.auditing.tables import CELLS
from datacollect.models import encoders
from datacollect.models.columns import as_numbers, as_seconds
from datacollect.models.features import Featurizer, default_encoders, usable_kinds

_ANY = (NO, YES, UNKNOWN)
# The truths and the decisions that each named cell takes in.
_CELLS = {
    "selected": (_ANY, (YES,)),
    "rejected": (_ANY, (NO,)),
    "positives": ((YES,), _ANY),
    "negatives": ((NO,), _ANY),
    **{name: ((truth,), (decision,)) for name, (truth, decision) in CELLS.items()},
    "unknown_outcomes": ((UNKNOWN,), _ANY),
}
_FITTED_ON = 3000


@dataclass(frozen=True, eq=False)
class Sample:
    cases: Cases
    data: pd.DataFrame  # it has no columns if the caller gave no table
    features: list[Hashable]
    whole: pd.DataFrame | None = None  # the table that `data` was drawn from
    notes: tuple[str, ...] = ()

    @staticmethod
    def of(inputs: Inputs, cases: Cases) -> "Sample":
        data = pd.DataFrame(index=inputs.index) if inputs.data is None else inputs.data
        return Sample(cases, data, inputs.features)

    def by(self, attributes: Any) -> "Sample":
        """The same rows, grouped by only some of the attributes."""
        grouping = self.cases.grouping
        names = as_list(attributes)
        require_columns(pd.DataFrame(columns=grouping.index.names), names or [None])
        listed = grouping.index.droplevel([n for n in grouping.index.names if n not in names])
        index = listed.unique()
        fewer = Grouping(index.get_indexer(listed)[grouping.codes], index, grouping.notes)
        return replace(self, cases=replace(self.cases, grouping=fewer))

    def positions(self, group: int | None, cell: str | None) -> np.ndarray:
        """The rows of a group in a cell, the furthest from the threshold or the truth first."""
        cases = self.cases
        chosen = np.full(len(cases), True) if group is None else cases.grouping.codes == group
        if cell is not None:
            if cell not in _CELLS or cases.basis.outcomes is None:
                raise unknown("cell", cell, _CELLS if cases.basis.outcomes else [])
            chosen &= np.isin(cases.truth, _CELLS[cell][0])
            chosen &= np.isin(cases.decisions, _CELLS[cell][1])
        rows = np.flatnonzero(chosen)
        mark = cases.truth[rows] if cases.basis.outcomes is None else cases.basis.threshold
        if mark is None:
            return rows
        return rows[np.argsort(-abs(cases.predicted[rows] - mark), kind="stable")]

    def rows(self, positions: np.ndarray) -> pd.DataFrame:
        """The table's rows; without a table, what the audit was given."""
        shown = self.data.iloc[positions]
        if len(shown.columns):
            return shown
        cases = self.cases[positions]
        columns = dict(cases.grouping.index[cases.grouping.codes].to_frame(index=False).items())
        basis, outcomes = cases.basis, cases.basis.outcomes
        for name, values in (("y_true", cases.truth), ("y_pred", cases.predicted)):
            if basis.labeled if name == "y_true" else basis.predicted:
                coded = outcomes is not None and values.dtype.kind == "i"
                columns[name] = outcomes.decode(values) if outcomes and coded else values
        return pd.DataFrame(columns).set_axis(shown.index)

    def kinds(self, columns: Any = None) -> dict[Hashable, Kind]:
        """The kinds of the named columns, else of the features."""
        require_columns(self.data, as_list(columns))
        kinds = {name: kind_of(self.data[name]) for name in as_list(columns)}
        if not (kinds := kinds or usable_kinds(picked(self.data, self.features))):
            raise InputError("This needs the rows' other columns. Pass their table as data=.")
        return kinds

    def plain_features(self) -> list[Hashable]:
        """The features that are numbers, categories or dates."""
        kinds = usable_kinds(picked(self.data, self.features))
        return [name for name, kind in kinds.items() if kind not in ("text", "image")]

    def matrix(self, rows: np.ndarray, kinds: dict[Hashable, Kind]) -> np.ndarray:
        """Standardized numbers, flags for categories, TF-IDF for text, and embedded images."""
        frame = self.data.iloc[rows]
        models = default_encoders({n: kind for n, kind in kinds.items() if kind == "image"})[0]
        fitted_on = frame.iloc[:: 1 + len(frame) // _FITTED_ON]
        return Featurizer(fitted_on, kinds, {"text": encoders.TFIDF, **models}).dense(frame)


def coarse(column: pd.Series, count: int) -> Levels:
    """A column's values, with numbers and dates in at most about `count` ranges."""
    kind = kind_of(column)
    if kind == "date":
        return bands(pd.Series(1970 + as_seconds(column) / (365.2425 * 86_400)), count)
    if kind == "number":
        return bands(column if column.dtype.kind in "iuf" else pd.Series(as_numbers(column)), count)
    return levels(column)
