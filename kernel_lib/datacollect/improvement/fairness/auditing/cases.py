"""The audited rows as arrays."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from datacollect.improvement.fairness.auditing.basis import Basis
from datacollect.improvement.fairness.auditing.grouping import BLANK, Grouping, levels
from datacollect.improvement.fairness.auditing.inputs import Inputs
from datacollect.improvement.fairness.auditing.measures import NO, UNKNOWN, YES
from datacollect.improvement.fairness.auditing.outcomes import class_key
from datacollect.models.columns import as_numbers


@dataclass(frozen=True, eq=False)
class Cases:
    basis: Basis
    grouping: Grouping
    truth: np.ndarray  # NO, YES or UNKNOWN; for a quantity, its value or NaN
    predicted: np.ndarray  # the same, or scores
    weights: np.ndarray | None = None
    squares: np.ndarray | None = None  # each row's part in a variance: by default its weight²

    @staticmethod
    def of(inputs: Inputs, basis: Basis) -> "Cases":
        rows, weights = len(inputs), inputs.weights
        truth = _encoded(inputs.truth, "y_true", basis, rows)
        if basis.threshold is None or inputs.predicted is None:
            predicted = _encoded(inputs.predicted, "y_pred", basis, rows)
        else:
            # As float64, a float32 score of 0.7 would fall short of a threshold of 0.7.
            width = np.float32 if inputs.predicted.dtype == np.float32 else float
            predicted = inputs.predicted.to_numpy(dtype=width, na_value=np.nan, copy=True)
        squares = None if weights is None else weights**2
        return Cases(basis, inputs.grouping, truth, predicted, weights, squares)

    def __len__(self) -> int:
        return len(self.truth)

    def __getitem__(self, rows: slice | np.ndarray) -> "Cases":
        grouping = replace(self.grouping, codes=self.grouping.codes[rows])
        extras = (None if one is None else one[rows] for one in (self.weights, self.squares))
        return Cases(self.basis, grouping, self.truth[rows], self.predicted[rows], *extras)

    @property
    def decisions(self) -> np.ndarray:
        if self.basis.threshold is None:
            return self.predicted
        selected = (self.predicted >= self.basis.threshold).astype(np.int8)
        return np.where(np.isnan(self.predicted), np.int8(UNKNOWN), selected)

    @property
    def treatment(self) -> np.ndarray:
        """What each row gets: 1 for the favorable prediction, or else label, or the quantity."""
        given = self.decisions if self.basis.predicted else self.truth
        if self.basis.outcomes is None:
            return given
        return np.where(
            given == UNKNOWN, np.nan, given == (YES if self.basis.favors_positive else NO)
        )

    @property
    def mass(self) -> np.ndarray:
        return np.ones(len(self)) if self.weights is None else self.weights

    def clustered(self, units: np.ndarray) -> "Cases":
        """Allow for rows of one unit, such as a patient's visits, telling less than separate ones.

        Each variance grows by the design effect, at the highest correlation within units among the
        outcomes, the predictions and the errors.
        """
        codes = pd.factorize(
            units.astype(np.int64) * len(self.grouping.index) + self.grouping.codes
        )[0]
        truth, decisions = self.truth.astype(float), self.decisions.astype(float)
        if self.basis.outcomes is not None:
            truth[truth == UNKNOWN] = decisions[decisions == UNKNOWN] = np.nan
        alike = max(_correlation(codes, v) for v in (truth, decisions, abs(truth - decisions)))
        weights = self.mass
        others = np.bincount(codes, weights)[codes] - weights
        return replace(self, weights=weights, squares=weights * (weights + alike * others))


def _correlation(units: np.ndarray, values: np.ndarray) -> float:
    """Between two rows of one unit, from 0 to 1."""
    known = ~np.isnan(values)
    units, values = units[known], values[known]
    sizes = np.bincount(units)
    if not (pairs := (sizes * (sizes - 1)).sum()) or not values.var():
        return 0
    values = values - values.mean()
    products = (np.bincount(units, values) ** 2).sum() - (values**2).sum()
    return float(np.clip(products / pairs / values.var(), 0, 1))


def _encoded(column: pd.Series | None, role: str, basis: Basis, rows: int) -> np.ndarray:
    if basis.outcomes is None:
        return np.full(rows, np.nan) if column is None else as_numbers(column.rename(role))
    if column is None:
        return np.full(rows, UNKNOWN, dtype=np.int8)
    codes, labels = levels(column)
    positive = class_key(basis.outcomes.positive)
    meanings = [UNKNOWN if one == BLANK else class_key(one) == positive for one in labels]
    return np.array(meanings, dtype=np.int8)[codes]
