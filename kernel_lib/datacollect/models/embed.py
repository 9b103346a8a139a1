"""`dc.embed`: vectors for texts and images, computed once and then read from the cache."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.canon import hash_all, spell, spell_all
from datacollect.core.chunked import Chunks, chunks_of
from datacollect.core.errors import InputError, listing
from datacollect.core.frames import is_spread
from datacollect.core.images import content_of
from datacollect.core.kinds import kind_of
from datacollect.core.lots import drawn
from datacollect.core.progress import chunks
from datacollect.models import encoders
from datacollect.models.encoders.corpus import Fitted
from datacollect.models.linear import unit
from datacollect.store.vectors import STORED, VectorCache

_TEXTS_PER_CHUNK = 1024
_IMAGES_PER_CHUNK = 16
_READ_AT_ONCE = 8192
_SPREAD_AT_ONCE = 50_000
_TRAINERS: dict[Any, str] = {encoders.WORDS: "word_vectors", encoders.TOPICS: "find_topics"}


def embed(values: Iterable[Any], model: str | Fitted | None = None) -> Any:
    """A unit vector for each text or image (a path or an array); zeros for a blank.

    `model` is a name on the Hugging Face Hub or a folder, or what `dc.word_vectors` or
    `dc.find_topics` has learned from your own texts. A value always gets the vector that it got
    the first time, because a pretrained model's vectors are cached on disk. A Dask Series, or a
    Parquet folder of one column, gives a Dask array.
    """
    spread = os.path.isdir(values) if isinstance(values, str) else is_spread(values)  # noqa: PTH112
    if not spread and (isinstance(values, str | bytes) or hasattr(values, "columns")):
        raise InputError('embed takes a list or one column. Pass [text] or df["column"].')
    if model == encoders.TFIDF:
        raise InputError('TF-IDF is fitted within a task. Pass encoder="tfidf" to dc.Task instead.')
    if model in _TRAINERS:  # two calls would learn two sets of vectors that cannot be compared
        raise InputError(
            f"That model is learned from your texts first. Pass model=dc.{_TRAINERS[model]}(texts)."
        )
    if spread:
        return _embed_chunks(chunks_of(values, "values"), model)
    column = pd.Series(list(values), dtype=object)
    return _embedded(column, model, kind_of(column) == "image")


def _embedded(column: pd.Series, model: str | Fitted | None, images: bool) -> np.ndarray:
    if isinstance(model, Fitted):
        places, texts = pd.factorize(spell_all(column))
        return model(pd.Series(texts, dtype=object))[places]
    vectors = vectors_of(column, model or (encoders.IMAGE if images else encoders.TEXT), images)
    if images and len(unread := np.flatnonzero(~vectors.any(axis=1))):
        warnings.warn(
            f"The images at positions {listing(unread)} cannot be read; their rows are zeros.",
            stacklevel=3,
        )
    return vectors


def _embed_chunks(table: Chunks, model: str | Fitted | None) -> Any:
    if len(names := table.head.columns) != 1:
        raise InputError(f'embed takes one column, not {listing(names)}. Pass df["column"].')
    images = kind_of(table.take(drawn(len(table), _READ_AT_ONCE)).iloc[:, 0]) == "image"

    def work(rows: pd.DataFrame, _: int = 0) -> np.ndarray:
        return _embedded(rows.iloc[:, 0], model, images)

    return table.split(_SPREAD_AT_ONCE).mapped(work).array(work(table.head))


def vectors_of(column: pd.Series, model: str, images: bool) -> np.ndarray:
    """`embed`, for callers that know what the column holds."""
    values = column.tolist()
    contents = [content_of(value) if images else spell(value) for value in values]
    keys = hash_all(contents, "vector").view(np.int64).tolist()
    cache = VectorCache(_cache_name(model))
    found = cache.get(list(set(keys)))
    inputs = values if images else contents
    missing = [(key, item) for key, item in zip(keys, inputs, strict=True) if key not in found]
    missing = list(dict(missing).items())
    if not images:
        missing.sort(key=lambda pair: len(pair[1]))
    size = _IMAGES_PER_CHUNK if images else _TEXTS_PER_CHUNK
    for part in chunks(len(missing), size, "Reading images" if images else "Reading texts"):
        some, items = zip(*missing[part], strict=True)
        vectors = _encode(list(items), model, images)
        found |= cache.add(dict(zip(some, map(np.ndarray.tobytes, vectors), strict=True)))
    if not keys:
        return _encode([""], model, images)[:0].astype(np.float32)
    matrix = np.empty((len(keys), len(found[keys[0]]) // STORED.itemsize), dtype=np.float32)
    for start in range(0, len(keys), _READ_AT_ONCE):
        block = b"".join(found[key] for key in keys[start : start + _READ_AT_ONCE])
        matrix[start : start + _READ_AT_ONCE].reshape(-1)[:] = np.frombuffer(block, dtype=STORED)
    return matrix


def _encode(items: list[Any], model: str, images: bool) -> np.ndarray:
    vectors = encoders.load(model, images)(items)
    if not images:
        vectors[[not text for text in items]] = 0
    return unit(vectors).astype(STORED)


def _cache_name(model: str) -> str:
    """A folder's weights can be replaced, so its name in the cache includes their date."""
    if not Path(model).is_dir():
        return model
    newest = max((file.stat().st_mtime_ns for file in Path(model).rglob("*")), default=0)
    return f"{Path(model).resolve()}@{newest}"
