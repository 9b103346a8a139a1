"""Labeled rows as plain arrays: what the search for wrong labels starts from."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from datacollect.models import encoders
from datacollect.models.embed import vectors_of
from datacollect.models.linear import unit
from datacollect.models.splits import Split, folds

_FOLDS = 5
_PER_ROW = ("x", "y", "units", "checked", "texts", "named", "predicted")


@dataclass(frozen=True, eq=False)
class Labeled:
    x: np.ndarray  # rows x features; no columns if there is only `predicted`
    y: np.ndarray  # class codes or numbers, as first given
    n_classes: int  # 0 for numbers
    units: np.ndarray  # rows of one unit never vouch for each other
    checked: np.ndarray  # the label that a person settled on; NaN where nobody has
    embedded: bool = False
    texts: np.ndarray | None = None
    named: np.ndarray | None = None  # rows x classes: how like each class's name a row is
    predicted: np.ndarray | None = None  # the caller's probabilities, or a column of numbers
    seed: int = 0

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, rows: np.ndarray) -> "Labeled":
        parts = {name: getattr(self, name) for name in _PER_ROW}
        return replace(self, **{name: v[rows] for name, v in parts.items() if v is not None})

    def of_classes(self, kept: np.ndarray) -> "Labeled":
        """The same rows, knowing only the classes `kept`, which are numbered anew."""
        checked = np.where(np.isnan(self.checked), np.nan, np.searchsorted(kept, self.checked))
        return replace(
            self,
            y=np.searchsorted(kept, self.y),
            n_classes=len(kept),
            checked=checked,
            named=None if self.named is None else self.named[:, kept],
            predicted=None if self.predicted is None else self.predicted[:, kept],
        )

    @cached_property
    def best(self) -> np.ndarray:
        """The labels with people's corrections."""
        return np.where(np.isnan(self.checked), self.y, self.checked).astype(self.y.dtype)

    @cached_property
    def targets(self) -> np.ndarray:
        """`best` as a column per class, or as one column of numbers."""
        column = self.best[:, None]
        return (column == np.arange(self.n_classes) if self.n_classes else column).astype("f4")

    @cached_property
    def points(self) -> np.ndarray:
        return centered(self.x, self.embedded)

    def folds(self, count: int = _FOLDS) -> list[Split]:
        return folds(np.arange(len(self)), self.units, None, count, self.seed)


def centered(x: np.ndarray, embedded: bool) -> np.ndarray:
    """Rows around the origin: each of length 1 if they are embeddings, else so on average."""
    x = x - x.mean(axis=0)
    return unit(x) if embedded else x / np.float32(np.sqrt(np.square(x).sum() / len(x)) or 1)


def likeness_to_names(x: np.ndarray, names: list[str], encoder: str | None) -> np.ndarray | None:
    """`x` starts with a text's embedding by `encoder`."""
    if encoder in (None, *encoders.FITTED) or not names:
        return None
    vectors = centered(vectors_of(pd.Series(names), str(encoder), images=False), True)
    return centered(x[:, : vectors.shape[1]], True) @ vectors.T
