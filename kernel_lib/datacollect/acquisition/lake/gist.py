"""What each table is about: its words, and vectors of its columns' names and of a sample."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from datacollect.acquisition.lake import keys
from datacollect.acquisition.lake.cache import Cache
from datacollect.acquisition.lake.files import is_current
from datacollect.acquisition.lake.index import Index
from datacollect.acquisition.lake.terms import Terms, term_set
from datacollect.core.errors import InputError
from datacollect.core.progress import chunks, listening
from datacollect.models import encoders
from datacollect.models.embed import vectors_of
from datacollect.models.linear import unit
from datacollect.store.vectors import STORED

_WORDS_FROM = 20_000  # distinct cells of a column
_SAMPLED_COLUMNS = 8
_SAMPLED_CELLS = 16
_TABLES_AT_ONCE = 16
_PRIOR_TABLES = 20  # the average of fewer tables than this is not yet what all have in common
_GRAM = 4


class Gist(NamedTuple):
    words: np.ndarray
    vectors: np.ndarray  # two rows: of names and sampled cells together, and of names


def can_embed() -> bool:
    """Whether the encoder is at hand. Without it, search goes by words alone."""
    return encoders.default(images=False)[0] == encoders.TEXT


def embedded(texts: list[str], able: bool) -> np.ndarray:
    if not able:
        return np.zeros((len(texts), 0), np.float32)
    with listening(lambda *_: None):  # callers report progress in tables
        return vectors_of(pd.Series(texts, dtype=object), encoders.TEXT, images=False)


def spread(count: int, most: int) -> np.ndarray:
    return np.linspace(0, count - 1, min(count, most)).astype(int)


def sampled(column: keys.Coded, most: int) -> str:
    cells = column.values.take(spread(len(column.values), most)).to_pylist()
    return ", ".join(" ".join(html.unescape(cell[:200]).split())[:40] for cell in cells)


def header_of(names: list[str]) -> str:
    return ", ".join(filter(None, map(keys.readable, names)))


def grams_of(names: list[str]) -> np.ndarray:
    """Runs of letters in names, which survive other spellings of them."""
    words = [f"<{word}>" for name in names for word in keys.readable(name).split()]
    return term_set(w[at : at + _GRAM] for w in words for at in range(max(len(w) - _GRAM, 0) + 1))


def gists_of(frames: Iterator[pd.DataFrame], able: bool) -> list[Gist]:
    sets, texts = [], []
    for frame in frames:
        columns = (keys.coded(c) for _, c in frame.items() if c.dtype.kind not in "biufmM")
        worded = [column for column in columns if column.holds == "text"]
        header = header_of(list(frame.columns))
        words = set(keys.words_of(header))
        for column in worded:
            cells = column.values.take(spread(len(column.values), _WORDS_FROM)).to_pylist()
            text = html.unescape(" ".join(cell[:1000] for cell in cells)).lower()
            words.update(map(keys.singular, set(re.findall(r"[^\W_]{2,}", text))))
        sets.append(term_set(words))
        shown = worded[:_SAMPLED_COLUMNS]
        sample = "; ".join(sampled(column, _SAMPLED_CELLS // len(shown)) for column in shown)
        texts += [f"{header[:200]}. {sample}"[:500], header]
    vectors = embedded(texts, able)
    return [Gist(words, vectors[2 * at : 2 * at + 2]) for at, words in enumerate(sets)]


class Gists:
    """The gist of every table. It is made for the first search that needs it, and stored."""

    def __init__(self, index: Index, cache: Cache) -> None:
        self.index, self.able = index, can_embed()
        width = embedded([""], self.able).shape[1]
        digests = [entry.profile.digest for entry in index.entries]
        found = {"": Gist(np.empty(0, np.uint64), np.zeros((2, width), np.float32))}
        for digest, (words, vectors) in cache.gists(set(digests)).items():
            with suppress(TypeError, ValueError):  # damaged, or stored with no encoder at hand
                both = np.frombuffer(vectors, STORED).reshape(2, len(vectors) // 4)[:, :width]
                found[digest] = Gist(np.frombuffer(words, "<u8"), both.reshape(2, width))
        missing = list({d: place for place, d in enumerate(digests) if d not in found}.values())
        for step in chunks(len(missing), _TABLES_AT_ONCE, "Reading tables"):
            read: list[int] = []
            made = gists_of(self._frames(missing[step], read), self.able)
            found |= {digests[place]: gist for place, gist in zip(read, made, strict=True)}
            cache.add_gists(
                [
                    (
                        digests[place],
                        words.astype("<u8").tobytes(),
                        vectors.astype(STORED).tobytes(),
                    )
                    for place, (words, vectors) in zip(read, made, strict=True)
                    if is_current(index.entries[place])
                ]
            )
        gists = [found.get(digest, found[""]) for digest in digests]
        self.words = Terms([gist.words for gist in gists])
        stacked = np.array([gist.vectors for gist in gists], np.float32)
        self.vectors = stacked.reshape(len(gists), 2, width)

    def _frames(self, places: list[int], read: list[int]) -> Iterator[pd.DataFrame]:
        """The tables that can still be read, one at a time. Their places are added to `read`."""
        for place in places:
            with suppress(InputError):
                frame = self.index.load(place)
                read.append(place)
                yield frame

    @cached_property
    def grams(self) -> Terms:
        return Terms([grams_of(entry.profile.names) for entry in self.index.entries])

    @cached_property
    def centered(self) -> np.ndarray:
        return self.center(self.vectors)

    def center(self, vectors: np.ndarray) -> np.ndarray:
        """Unit vectors without what all tables have in common, which is mostly being a table."""
        return unit((vectors - self._average) * vectors.any(axis=-1, keepdims=True))

    @cached_property
    def _average(self) -> np.ndarray:
        return self.vectors.sum(axis=0) / (len(self.vectors) + _PRIOR_TABLES)
