"""A table's numbers and categories as one matrix of floats, in which a blank is NaN."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from datacollect.core.canon import spell_all
from datacollect.core.frames import is_blank
from datacollect.core.kinds import Kind
from datacollect.models.columns import as_numbers

Filler = Callable[[np.ndarray], np.ndarray]  # fills every blank; no closure, so joblib saves it
_MOST_CATEGORIES = 200


@dataclass(frozen=True)
class Known:
    """The rows that a method learns from. Each column has some value."""

    x: np.ndarray
    sizes: np.ndarray  # how many categories each column has; 0 for numbers

    @property
    def typical(self) -> np.ndarray:
        """Each column's median, or its commonest category, which has the code 0."""
        return np.where(self.sizes > 0, 0, np.nanmedian(self.x, axis=0))


class Grid:
    """Categories are numbered from the commonest. Rare and unseen ones share the next number."""

    def __init__(self, frame: pd.DataFrame, kinds: Mapping[Hashable, Kind]) -> None:
        self.names = list(kinds)
        self._categories: dict[Hashable, pd.Series] = {}  # values by their spelling
        self._whole: dict[Hashable, bool] = {}
        for name, kind in kinds.items():
            given = frame[name][~is_blank(frame[name])]
            if kind == "number":
                self._whole[name] = bool((as_numbers(given) % 1 == 0).all())
            else:
                values = pd.Series(given.to_numpy(dtype=object), index=spell_all(given))
                common = values.index.value_counts().index[:_MOST_CATEGORIES]
                self._categories[name] = values[~values.index.duplicated()][common]
        self.sizes = np.array([len(self._categories.get(name, ())) for name in kinds], dtype=int)

    def __call__(self, frame: pd.DataFrame) -> np.ndarray:
        x = np.empty((len(frame), len(self.names)))
        for place, name in enumerate(self.names):
            if (values := self._categories.get(name)) is None:
                x[:, place] = as_numbers(frame[name])
            else:
                codes = values.index.get_indexer(spell_all(frame[name]))
                x[:, place] = np.where(is_blank(frame[name]), np.nan, codes % (len(values) + 1))
        return x

    def written(self, column: pd.Series, rows: np.ndarray, filled: np.ndarray) -> pd.Series:
        """A copy of the column, in its own type, with the matrix's values at `rows`."""
        column = column.copy()
        if (values := self._categories.get(column.name)) is not None:
            new = values.to_numpy()[filled.astype(int) % len(values)]
            if isinstance(column.dtype, pd.CategoricalDtype):
                column = column.cat.add_categories(pd.Index(new).difference(column.cat.categories))
            elif column.dtype.kind == "f" and isinstance(new[0], str):  # blank throughout
                column = column.astype(object)
        else:
            new = (
                filled.round() if self._whole[column.name] or column.dtype.kind in "iu" else filled
            )
            if pd.api.types.infer_dtype(column) == "string":
                new = spell_all(pd.Series(new))
        column.iloc[rows] = pd.Series(new).astype(column.dtype).array
        return column
