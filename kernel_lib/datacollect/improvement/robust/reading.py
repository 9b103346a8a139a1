"""From the caller's frame or array, and labels, to a `Problem`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_array, column_or_1d

from datacollect.core.canon import spell_all
from datacollect.core.errors import InputError, listing
from datacollect.core.frames import as_frame, is_blank
from datacollect.improvement.robust.problem import Problem, Rows, Scale
from datacollect.labeling.inputs import read_column, read_target
from datacollect.models.encoders.image import pixels_of
from datacollect.models.features import (
    Features,
    Featurizer,
    default_encoders,
    learnable_kinds,
)

_FITTED_ON = 5000
# A wider array whose columns vary about alike holds embeddings or pixels, which share one scale.
_NARROW, _ALIKE = 100, 10
_MOST_UNLABELED = 100_000


def as_data(X: Any) -> pd.DataFrame | np.ndarray:
    """Bare numbers as an array of two or more dimensions, and anything else as a frame."""
    if hasattr(X, "toarray"):
        raise InputError("X is a sparse matrix. Pass the texts themselves, or X.toarray().")
    if isinstance(X, pd.Series) or hasattr(X, "columns"):
        frame = as_frame(X, "X")
    else:
        try:
            array = np.asarray(X, dtype=object if isinstance(X, list | tuple) else None)
            cells = () if array.dtype.kind in "biuf" else array.flat[:_FITTED_ON]
            if not any(isinstance(cell, str) for cell in cells):
                return check_array(array, dtype=np.float32, ensure_all_finite=False, allow_nd=True)
        except ValueError as error:
            raise InputError(f"X is not a table or an array of numbers. {error}") from error
        frame = as_frame(array, "X").infer_objects()
    if not len(frame):
        raise InputError("X has no rows. Pass at least one.")
    return frame


class Encoder:
    """Learns scales and vocabularies from the training data, then reads any data like it."""

    def __init__(self, data: pd.DataFrame | np.ndarray, side: int) -> None:
        self.side, self.shape = side, None if isinstance(data, pd.DataFrame) else data.shape[1:]
        self.notes: tuple[str, ...] = ()
        self.featurizer, self.images, self.embedded = None, [], True
        sample = np.random.default_rng(0).permutation(len(data))[:_FITTED_ON]
        if isinstance(data, np.ndarray):
            self._fit_array(data[sample])
            return
        frame = data.iloc[sample]
        kinds = learnable_kinds(frame)
        models, self.notes = default_encoders(kinds)
        self.featurizer, self.embedded = Featurizer(frame, kinds, models), bool(models)
        self.images = [name for name, kind in kinds.items() if kind == "image"]

    def _fit_array(self, sample: np.ndarray) -> None:
        """A table's columns become standard scores, and its flags 0 or 1. It spoils `sample`."""
        cells = sample.reshape(len(sample), -1)
        blank = ~np.isfinite(cells)
        counts = (len(cells) - np.count_nonzero(blank, axis=0)).clip(1)
        cells[blank] = 0
        self.fill = (cells.sum(axis=0, dtype=float) / counts).astype(np.float32)
        cells -= self.fill
        cells[blank] = 0
        spread = np.sqrt(np.einsum("ij,ij->j", cells, cells, dtype=float) / counts)
        low, high = cells.min(axis=0), cells.max(axis=0)
        flags = ((cells == low) | (cells == high) | blank).all(axis=0)
        alike = spread.max() < _ALIKE * np.quantile(spread, 0.75) and flags.mean() < 0.5
        self.embedded = sample.ndim > 2 or bool(len(spread) > _NARROW and alike)
        units = np.where(flags, high - low, spread)
        self.units = np.where(self.embedded | (units == 0), 1, units).astype(np.float32)

    def rows(self, data: pd.DataFrame | np.ndarray, scale: Scale | None = None) -> Rows:
        source: Callable[[], np.ndarray] | None
        if self.shape is not None:
            array = as_data(np.asarray(data))
            if not isinstance(array, np.ndarray) or array.shape[1:] != self.shape:
                raise InputError(
                    f"X has {array.shape[1]} features, but RobustClassifier is expecting "
                    f"{self.shape[0]} features as input. Pass rows of shape {self.shape}."
                )
            features, source = self._features(array), partial(np.asarray, array)
        else:
            assert self.featurizer is not None
            frame = pd.DataFrame(data)
            features = self.featurizer(frame)
            source = partial(_pixels, frame[self.images[0]], self.side) if self.images else None
        return Rows(features, scale or Scale.of(features.dense), source)

    def _features(self, array: np.ndarray) -> Features:
        dense = array.reshape(len(array), -1)
        dense = np.where(np.isfinite(dense), dense, self.fill)
        if not self.embedded:
            dense = _drawn_in((dense - self.fill) / self.units) / len(self.units) ** 0.5
        return Features(dense, np.empty((len(array), 0), dtype=object), np.full(len(array), -1))


def _drawn_in(scores: np.ndarray) -> np.ndarray:
    far = np.abs(scores) > 4
    inner = scores[far].clip(-4, 4)
    scores[far] = inner + np.arcsinh(scores[far] - inner)
    return scores


def _pixels(images: pd.Series, side: int) -> np.ndarray:
    """An image that cannot be read is black."""
    return pixels_of(list(images), side)[0].transpose(0, 3, 1, 2)


def pose(
    data: pd.DataFrame | np.ndarray, y: Any, weights: Any, verified: Any, side: int
) -> tuple[Problem, Encoder, np.ndarray]:
    """The problem, the encoder of its rows, and its classes in sorted order."""
    if y is None:
        raise InputError("RobustClassifier requires y to be passed, but the target y is None.")
    shares = _read_weights(weights, data)
    labels, checked = _read_labels(y, data, "y"), _read_labels(verified, data, "verified")
    if isinstance(data, pd.DataFrame) and labels.name in data and data[labels.name].equals(labels):
        raise InputError(f"X holds the target. Pass X.drop(columns={labels.name!r}).")
    clean = ~is_blank(checked)
    given = set(spell_all(labels[~is_blank(labels)])) if clean.any() else set()
    if given and given.isdisjoint(spell_all(checked[clean])):
        raise InputError(
            f"verified has {listing(checked[clean].unique())}, which y never has. "
            "Pass the true label of each checked row, and a blank for the others."
        )
    best = (
        labels.astype(object).mask(clean, checked.convert_dtypes().astype(object))
        if clean.any()
        else labels
    )
    at = np.flatnonzero(~is_blank(best) & (shares > 0))
    target = read_target(best.iloc[at], None, ("class",))
    if target.classes is None or any(one in (np.inf, -np.inf) for one in target.classes):
        raise InputError("Unknown label type: y is continuous. Pass a class for each row.")
    if len(target.classes) < 2:
        raise InputError(
            f"y has {len(target.classes)} class(es): [{listing(target.classes)}]. "
            f"Pass rows of at least two{'' if shares.all() else ' whose sample_weight is above 0'}."
        )
    encoder = Encoder(data, side)
    rows, codes = encoder.rows(data), target.y.astype(int)
    problem = Problem(
        rows if len(at) == len(rows) else rows[at],
        codes,
        tuple(target.classes),
        shares[at] / shares[at].mean(),
        rows[np.flatnonzero(is_blank(best))[:_MOST_UNLABELED]],
        clean[at],
        target.classes.get_indexer(labels.iloc[at]) if clean.any() else codes,
        encoder.embedded,
    )
    return problem, encoder, target.classes.to_numpy()


def _read_labels(values: Any, data: Any, name: str) -> pd.Series:
    if not isinstance(values, pd.Series) and hasattr(values, "__array__"):
        values = np.asarray(values)
        values = column_or_1d(values, warn=True) if values.shape[1:] == (1,) else values
    return read_column(values, data, name)


def _read_weights(weights: Any, data: Any) -> np.ndarray:
    if weights is None:
        return np.ones(len(data))
    column = pd.to_numeric(read_column(weights, data, "sample_weight"), errors="coerce")
    numbers = column.to_numpy(dtype=float, na_value=np.nan)
    if len(bad := np.flatnonzero(~(np.isfinite(numbers) & (numbers >= 0)))):
        raise InputError(
            f"Correct sample_weight at positions {listing(bad)}: each must be 0 or more."
        )
    if not numbers.any():
        raise InputError("Every sample_weight is zero. Give some rows more.")
    return numbers
