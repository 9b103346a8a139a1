"""Union search: tables with more rows of the same kind."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process
from scipy.optimize import linear_sum_assignment

from datacollect.acquisition.lake import keys
from datacollect.acquisition.lake.gist import Gists, embedded, gists_of, grams_of
from datacollect.acquisition.lake.joins import SAME_DATA, SAME_WEIGHT, keys_in
from datacollect.core.errors import listing

_WEIGHTS = np.array([1, 0.5, 2, 0.4]) / 3.9  # sample's vector, names' vector, words, names' letters
_LEADERS = 5
_SHORTLIST = 30
_ALIGNED_WEIGHT = 0.1
_LEAST_LIKENESS = 0.05
_MATCHING = 0.6  # two columns this alike are called a match
_SHOWN = 4


class Union(NamedTuple):
    place: int
    score: float
    columns: dict[Hashable, str]  # the table's column for each of the query's that has one
    why: str


def unionable(gists: Gists, frame: pd.DataFrame, k: int) -> list[Union]:
    """Whole tables are compared first. The likeliest are then aligned, column by column."""
    index = gists.index
    (gist,) = gists_of(iter([frame]), gists.able)
    words, grams = gists.words.cosines(gist.words), gists.grams.cosines(grams_of([*frame.columns]))
    likeness = _likeness(gists, gists.center(gist.vectors), words, grams)
    same = index.same_as(frame)
    likeness[same] = 0
    likeness[index.rows == 0] = 0
    scores = (likeness + _company(gists, likeness)) / 2
    order = np.argsort(-scores, kind="stable")
    shortlist = order[likeness[order] >= _LEAST_LIKENESS][: max(k, _SHORTLIST)].tolist()
    found = []
    for place, (columns, fit) in zip(shortlist, aligned(gists, frame, shortlist), strict=True):
        score = (1 - _ALIGNED_WEIGHT) * scores[place] + _ALIGNED_WEIGHT * fit
        found.append(Union(place, float(score), columns, _why(columns, frame.shape[1])))
    found.sort(key=lambda union: -union.score)
    itself = {name: str(name) for name in frame.columns}
    found += [Union(at, SAME_WEIGHT, itself, SAME_DATA) for at in same if index.entries[at].path]
    return found[:k]


def _likeness(
    gists: Gists, vectors: np.ndarray, words: np.ndarray, grams: np.ndarray
) -> np.ndarray:
    meanings = [gists.centered[:, view] @ vectors[view] for view in range(2)]
    weights = _WEIGHTS if gists.able else _WEIGHTS / _WEIGHTS[2:].sum()
    return (weights @ np.array([*meanings, words, grams])).clip(0, 1)


def _company(gists: Gists, likeness: np.ndarray) -> np.ndarray:
    """How like the best hits each table is. Tables of one kind resemble each other too."""
    leaders = np.argsort(-likeness, kind="stable")[:_LEADERS].tolist()
    total = np.zeros(len(likeness))
    for place in leaders:
        like = _likeness(
            gists, gists.centered[place], gists.words.like(place), gists.grams.like(place)
        )
        like[place] = likeness[place]
        total += likeness[place] ** 2 * like
    # Copies of a middling table must not lift each other above a better one.
    return np.minimum(total / max((likeness[leaders] ** 2).sum(), 1e-9), 2 * likeness)


def aligned(
    gists: Gists, frame: pd.DataFrame, places: list[int]
) -> Iterator[tuple[dict[Hashable, str], float]]:
    """For each table, the best one-to-one pairing: its clear matches, and its average likeness."""
    for place, alike in zip(places, _alike(gists, frame, places), strict=True):
        own, other = linear_sum_assignment(alike, maximize=True)
        names = gists.index.entries[place].profile.names
        pairs = [(i, j) for i, j in zip(own, other, strict=True) if alike[i, j] >= _MATCHING]
        yield {frame.columns[i]: names[j] for i, j in pairs}, alike[own, other].mean()


def _alike(gists: Gists, frame: pd.DataFrame, places: list[int]) -> list[np.ndarray]:
    """For each table, how alike the query's columns and its own are, by names and by values."""
    index = gists.index
    spans = [np.arange(index.starts[place], index.starts[place + 1]) for place in places]
    if not spans:
        return []
    columns = np.concatenate(spans)
    alike = _by_name([*frame.columns], [index.names[at] for at in columns], gists.able)
    for key in keys_in(frame, None):
        holders, shared = index.overlaps(key.hashes)
        counts = np.zeros(len(index.names))
        counts[holders] = shared
        overlap = counts[columns] / np.minimum(index.distinct[columns], len(key.hashes)).clip(5)
        row = frame.columns.get_loc(key.name)
        alike[row] = 1 - (1 - alike[row]) * (1 - overlap * (0.2 if key.common else 0.8))
    return np.split(alike, np.cumsum([len(span) for span in spans])[:-1], axis=1)


def _by_name(own: list[Hashable], other: list[str], able: bool) -> np.ndarray:
    """From 0 to 1, by spelling or by meaning, whichever says more."""
    texts = [keys.readable(name) for name in [*own, *other]]
    split = len(own)
    spelled = process.cdist(texts[:split], texts[split:], scorer=fuzz.ratio, score_cutoff=80) / 100
    vectors = embedded(texts, able)
    named = np.array([bool(text) for text in texts[:split]])[:, None]
    return np.maximum(spelled * named, vectors[:split] @ vectors[split:].T).clip(0, 1)


def _why(columns: dict[Hashable, str], width: int) -> str:
    if not columns:
        return "Has similar words and subject, but no column clearly matches."
    pairs = [b if str(a) == b else f"{b} for {a}" for a, b in columns.items()]
    return f"Matches {len(pairs)} of {width} columns: {listing(pairs, _SHOWN, str)}."
