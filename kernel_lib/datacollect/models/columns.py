"""How each kind of column becomes numbers. Each is fitted on training rows, without labels."""

import numpy as np
import pandas as pd

from datacollect.core.canon import spell_all
from datacollect.core.errors import InputError
from datacollect.core.frames import is_blank
from datacollect.core.kinds import kind_of
from datacollect.models.embed import vectors_of

_MOST_CATEGORIES = 100
_TOPICS = 128
_DAY = 86_400


def as_numbers(column: pd.Series) -> np.ndarray:
    """A column as floats, with NaN for blanks. Durations are in seconds."""
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    parsed = pd.to_numeric(column, errors="coerce")
    numbers = parsed.to_numpy(dtype=float, na_value=np.nan)
    _require_parsed(column, np.isnan(numbers), "a number")
    return np.where(np.isfinite(numbers), numbers, np.nan)


def as_seconds(column: pd.Series) -> np.ndarray:
    """Dates as seconds since 1970, with NaN for blanks. Text must have the year first."""
    texts = column.dtype.kind != "M"  # the cache would make an object of each date
    dates = pd.to_datetime(column, errors="coerce", utc=True, format="ISO8601", cache=texts)
    _require_parsed(column, dates.isna().to_numpy(), "a date such as 2024-12-31")
    return as_numbers(dates - pd.Timestamp(0, tz="UTC").as_unit("s"))  # nanoseconds end in 1677


def as_times(column: pd.Series) -> np.ndarray:
    """Dates, or numbers such as years, as floats in the same order."""
    return as_numbers(column) if kind_of(column.rename(None)) == "number" else as_seconds(column)


def _require_parsed(column: pd.Series, failed: np.ndarray, expected: str) -> None:
    if not failed.any():
        return
    rest = column[failed]
    if len(bad := rest[~is_blank(rest)]):
        raise InputError(
            f"Column {column.name!r} has {bad.iloc[0]!r} in row {bad.index.tolist()[0]!r}, which "
            f"is not {expected}. Convert the column, or correct or blank that cell."
        )


class Numbers:
    """Standard scores, with far outliers drawn in, and a flag for blanks."""

    def __init__(self, column: pd.Series) -> None:
        values = self._read(column)
        known = values[~np.isnan(values)]
        self.flagged = len(known) < len(values)
        self.center, self.scale = 0.0, 1.0
        if len(known):
            inner = known.clip(*np.quantile(known, [0.005, 0.995], method="nearest"))
            self.center, self.scale = inner.mean(), inner.std() or known.std() or 1.0

    def _read(self, column: pd.Series) -> np.ndarray:
        return as_numbers(column)

    def __call__(self, column: pd.Series) -> np.ndarray:
        scores = (self._read(column) - self.center) / self.scale
        inner = scores.clip(-4, 4)
        scores = inner + np.arcsinh(scores - inner)
        return np.column_stack([np.nan_to_num(scores), *[np.isnan(scores)][: self.flagged]])


class Dates(Numbers):
    """Time itself, and the place in the day, the week and the year."""

    def _read(self, column: pd.Series) -> np.ndarray:
        return as_seconds(column)

    def __call__(self, column: pd.Series) -> np.ndarray:
        angles = 2 * np.pi * as_seconds(column)[:, None] / (_DAY * np.array([1, 7, 365.2425]))
        cycles = np.nan_to_num(np.hstack([np.sin(angles), np.cos(angles)]))
        return np.hstack([super().__call__(column), cycles])


class Categories:
    """A flag for each common value. Blank is a value too."""

    def __init__(self, column: pd.Series) -> None:
        values, counts = np.unique(spell_all(column), return_counts=True)
        self.values = pd.Index(values[np.argsort(-counts, kind="stable")[:_MOST_CATEGORIES]])

    def __call__(self, column: pd.Series) -> np.ndarray:
        return self.values.get_indexer(spell_all(column))[:, None] == np.arange(len(self.values))


class Embedded:
    """A pretrained encoder's vectors."""

    def __init__(self, model: str, images: bool) -> None:
        self.model, self.images = model, images

    def __call__(self, column: pd.Series) -> np.ndarray:
        return vectors_of(column, self.model, self.images)


class Topics:
    """TF-IDF reduced to its main directions: the stand-in for a pretrained text encoder."""

    def __init__(self, column: pd.Series) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.utils.extmath import randomized_svd

        self.tfidf = TfidfVectorizer(
            analyzer="char_wb", ngram_range=(3, 4), sublinear_tf=True, max_features=20_000
        )
        counts = self.tfidf.fit_transform([*spell_all(column), "blank"]).astype(np.float32)
        self.axes = randomized_svd(counts, _TOPICS, n_iter=2, random_state=0)[2].T

    def __call__(self, column: pd.Series) -> np.ndarray:
        from sklearn.preprocessing import normalize

        return normalize(self.tfidf.transform(spell_all(column)).astype(np.float32) @ self.axes)
