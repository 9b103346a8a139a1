"""Features for any mix of columns."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.canon import spell_all
from datacollect.core.errors import InputError, listing
from datacollect.core.frames import as_frame, picked, require_columns
from datacollect.core.kinds import GENERATED, Kind, infer_kinds
from datacollect.core.lots import drawn
from datacollect.models import encoders
from datacollect.models.columns import Categories, Dates, Embedded, Numbers
from datacollect.models.encoders.fitting import fitted

_FITTED_ON = 5000
_TABLE: dict[str, Any] = {"number": Numbers, "date": Dates, "category": Categories}


@dataclass(frozen=True)
class Features:
    """Rows as a model sees them."""

    dense: np.ndarray  # embeddings first, then the other columns
    texts: np.ndarray  # rows x text columns, as they stand
    rows: np.ndarray  # each row's position in its trainer's table, or -1

    def __len__(self) -> int:
        return len(self.dense)

    def __getitem__(self, rows: Any) -> "Features":
        return Features(self.dense[rows], self.texts[rows], self.rows[rows])

    @property
    def wording(self) -> list[str]:
        """Each row's text columns as one text."""
        return [" ".join(map(str, texts)) for texts in self.texts]

    @staticmethod
    def stack(parts: Sequence["Features"]) -> "Features":
        columns = zip(*((part.dense, part.texts, part.rows) for part in parts), strict=True)
        return Features(*map(np.concatenate, columns))


class Featurizer:
    """Learns scales and vocabularies from `frame`, then turns any frame like it into features."""

    def __init__(
        self, frame: pd.DataFrame, kinds: Mapping[Hashable, Kind], models: Mapping[str, str]
    ) -> None:
        self.texts = [name for name, kind in kinds.items() if kind == "text"]
        self.embedded: dict[Hashable, Callable[[pd.Series], np.ndarray]] = {
            name: fitted(models[kind], frame[name])
            if models[kind] in encoders.FITTED
            else Embedded(models[kind], kind == "image")
            for name, kind in sorted(kinds.items(), key=lambda item: item[1] != "text")
            if kind in models
        }
        self.table = {
            name: _TABLE.get(kind, Categories)(frame[name])
            for name, kind in kinds.items()
            if kind not in models
        }

    def dense(self, frame: pd.DataFrame) -> np.ndarray:
        """Each embedding, and the other columns together, have a length of about 1."""
        require_columns(frame, [*self.embedded, *self.table])
        share = np.float32(max(len(self.table), 1) ** -0.5)
        blocks = [encode(frame[name]) for name, encode in self.embedded.items()]
        blocks += [encode(frame[name]) * share for name, encode in self.table.items()]
        return np.hstack(blocks, dtype=np.float32)

    def __call__(self, frame: pd.DataFrame) -> Features:
        return self._beside_texts(self.dense(frame), frame)

    def words(self, frame: pd.DataFrame) -> Features:
        """The texts alone, which is all that a tagger reads. Nothing is embedded."""
        require_columns(frame, self.texts)
        return self._beside_texts(np.empty((len(frame), 0), np.float32), frame)

    def _beside_texts(self, dense: np.ndarray, frame: pd.DataFrame) -> Features:
        texts = picked(frame, self.texts).astype(object)
        return Features(dense, texts.where(texts.notna(), "").to_numpy(), np.full(len(frame), -1))


def usable_kinds(frame: pd.DataFrame) -> dict[Hashable, Kind]:
    """The columns to learn from by default: all but ids, file paths' text and our own marker."""
    kinds = infer_kinds(frame)
    kinds.pop(GENERATED, None)
    paths = [frame[name] for name, kind in kinds.items() if kind == "image"]
    return {
        name: kind
        for name, kind in kinds.items()
        if kind == "image" or (kind != "id" and not any(is_part_of(frame[name], p) for p in paths))
    }


def is_part_of(column: pd.Series, paths: pd.Series) -> bool:
    """Whether a column only repeats folders or file names from `paths`."""
    sample = slice(None, None, max(len(paths) // 200, 1))
    if column.dtype.kind in "fb" or not isinstance(paths.dropna().iloc[0], str):
        return False
    pairs = zip(spell_all(column.iloc[sample]), spell_all(paths.iloc[sample]), strict=True)
    slashed = ((f"/{part}", "/" + path.replace("\\", "/")) for part, path in pairs if part and path)
    return all(f"{part}/" in f"{path}/" or f"{part}." in path for part, path in slashed)


def default_encoders(kinds: Mapping[Hashable, Kind]) -> tuple[dict[str, str], tuple[str, ...]]:
    """An encoder for each of "text" and "image" that is among the kinds, and notes on them."""
    picks = {k: encoders.default(k == "image") for k in ("text", "image") if k in kinds.values()}
    notes = tuple(note for _, notes in picks.values() for note in notes)
    return {kind: name for kind, (name, _) in picks.items()}, notes


def as_rows(data: Any) -> Any:
    """A matrix as it is, and anything else as a frame."""
    if isinstance(data, np.ndarray) and data.ndim == 2 and data.dtype.kind in "biuf":
        return data
    if isinstance(data, np.ndarray | list) and len(data) and np.ndim(data[0]) > 1:
        data = pd.Series(list(data))
    return as_frame(data, "data")


def as_matrix(data: Any) -> np.ndarray:
    """A raw frame, texts or images as a matrix. A numeric 2-D array passes through."""
    rows = as_rows(data)
    if isinstance(rows, np.ndarray):
        return rows.astype(np.float32, copy=False)
    return featurizer_for(rows.take(fitted_on(len(rows)))).dense(rows)


def fitted_on(rows: int) -> np.ndarray:
    """The positions from which a bare table's kinds, scales and vocabularies are learned."""
    return drawn(rows, _FITTED_ON)


def learnable_kinds(frame: pd.DataFrame) -> dict[Hashable, Kind]:
    """`usable_kinds`, of which there must be one."""
    kinds = usable_kinds(frame)
    if not kinds or frame.empty:
        raise InputError(
            f"There is nothing to learn from in {len(frame)} rows with the columns "
            f"[{listing(frame.columns)}]. Pass rows with numbers, categories, text or images."
        )
    return kinds


def featurizer_for(frame: pd.DataFrame) -> Featurizer:
    kinds = learnable_kinds(frame)
    return Featurizer(frame.sample(frac=1, random_state=0), kinds, default_encoders(kinds)[0])
