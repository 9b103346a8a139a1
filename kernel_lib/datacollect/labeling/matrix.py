"""The features of a table in chunks, made where the rows are."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from datacollect.core.chunked import Chunks
from datacollect.labeling.inputs import read_features
from datacollect.models.features import featurizer_for, fitted_on


@dataclass(frozen=True, eq=False)
class Matrix:
    table: Chunks
    read: Callable[[Any], np.ndarray]  # the features of a chunk, or of some of its rows

    def take(self, positions: np.ndarray) -> np.ndarray:
        """The features of one or more rows, at rising positions."""
        read = self.read

        def some(chunk: Any, start: int) -> list[np.ndarray]:
            first, last = np.searchsorted(positions, [start, start + len(chunk)])
            rows = positions[first:last] - start
            return [read(chunk.take(rows, axis=0))] if len(rows) else []

        found = self.table.fold(
            some, lambda parts: [b for part in parts for b in part], "Reading features"
        )
        return np.concatenate(found)


def matrix_of(table: Chunks) -> Matrix:
    """Rows in memory are read once, now. Others are read whenever they are needed."""
    if not table.spread:
        return Matrix(table.mapped(lambda data, _: read_features(data)), np.asarray)
    return Matrix(table, featurizer_for(table.take(fitted_on(len(table)))).dense)
