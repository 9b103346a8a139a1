"""The columns that a lake offers for a table's rows, and which of them mean the same."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from datacollect.acquisition.enrich.joining.discovery import Finder
from datacollect.acquisition.enrich.joining.joiner import Joiner
from datacollect.acquisition.enrich.joining.keys import words
from datacollect.acquisition.enrich.joining.plan import Feature, Join
from datacollect.acquisition.enrich.joining.table import Table, Tables
from datacollect.core.canon import spell_coded
from datacollect.core.frames import as_list, picked, plain, require_columns
from datacollect.core.kinds import is_counter

_FEWEST_SHARED = 3
_SYNONYMS_AGREE = 0.9
_CONSISTENT = 0.8  # of the keys with several rows must have one value, or it is no attribute
_COMPARED = 2000


@dataclass(frozen=True, eq=False)
class Offer:
    table: str
    column: Any
    on: tuple[Any, ...]
    values: pd.Series  # a value or a blank for each row, by position

    @cached_property
    def texts(self) -> np.ndarray:
        spellings, places = spell_coded(self.values)
        return np.array([" ".join(text.casefold().split()) for text in spellings], object)[places]

    @cached_property
    def marks(self) -> np.ndarray:
        """A hash of the text in each of the rows that are compared, or 0 for a blank."""
        texts = self.texts[:: len(self.texts) // _COMPARED + 1]
        return np.array([hash(text) if text else 0 for text in texts], np.int64)

    @cached_property
    def name(self) -> str:
        return "".join(words(self.column))

    def agreement(self, other: "Offer") -> float | None:
        """The share of equal values beyond chance, if enough rows have both."""
        ours, theirs = self.marks, other.marks
        both = (ours != 0) & (theirs != 0)
        if both.sum() < _FEWEST_SHARED:
            return None
        if (equal := float((ours == theirs)[both].mean())) == 0 or self.name == other.name:
            return equal
        chance = np.square(np.bincount(pd.factorize(ours[both])[0]) / both.sum()).sum()
        return 0.0 if chance ** both.sum() > 0.05 else max((equal - chance) / (1 - chance), 0)

    def affinity(self, other: "Offer") -> float:
        """How surely two columns are one attribute: by their values, or failing that by name."""
        agreement = self.agreement(other)
        if self.name == other.name:
            return 0.8 if agreement is None else agreement * (agreement >= 0.5)
        return agreement if agreement and agreement >= _SYNONYMS_AGREE else 0.0


def offers_for(
    lake: Any, frame: pd.DataFrame, on: Any, time: Hashable | None, hops: int, hidden: Any = None
) -> list[Offer]:
    """`hidden` is a column that may not serve as a key."""
    require_columns(frame, [*as_list(on), *as_list(time)])
    keys = dict.fromkeys([*as_list(on), *as_list(time)] if on is not None else frame.columns)
    tables, base, offers = Tables(lake.load), Table(frame), []
    finder = Finder(picked(frame, (name for name in keys if name != hidden)), tables, time)
    for found in finder.search(lake, hops):
        join, last = found.join, found.join.hops[-1]
        if (found.weak and on is None) or join.pivot < len(join.hops) - 1:
            continue
        how: Any = "mode" if last.many and not last.clock else "last"
        names = [plain(name) for name in _attributes_of(join, tables[last.table], how)]
        features = tuple(Feature(name, name, how, "category") for name in names)
        values = Joiner(replace(join, features=features), tables).columns(base)
        values = values.reset_index(drop=True).dropna(axis=1, how="all")
        offers += [Offer(last.table, name, join.hops[0].on, values[name]) for name in values]
    return offers


def _attributes_of(join: Join, table: Table, how: str) -> list[Any]:
    to = join.hops[-1].to
    names = [name for name in table.frame.columns if name not in to and not is_counter(name)]
    if how == "last":
        return names
    keys = [table.key(name) for name in to]
    spelled = pd.DataFrame({name: table.key(name) for name in names}).replace("", None)
    steady = (spelled.groupby(keys).nunique() <= 1).mean()
    return [name for name in names if steady[name] >= _CONSISTENT]


def affinities(offers: list[Offer]) -> np.ndarray:
    """Between columns of different tables, reached by the same key."""
    links = np.zeros((len(offers), len(offers)))
    if not offers:
        return links
    for one, other in zip(*np.nonzero(np.tril(_may_agree(offers), -1)), strict=True):
        if offers[other].table != offers[one].table and offers[other].on == offers[one].on:
            links[one, other] = links[other, one] = offers[one].affinity(offers[other])
    return links


def _may_agree(offers: list[Offer]) -> np.ndarray:
    """The pairs that share a name, or nearly all of the cells that both have."""
    marks = np.array([offer.marks for offer in offers])
    holders, rows = np.nonzero(marks)
    cells = pd.factorize(pd.factorize(marks[holders, rows])[0] * marks.shape[1] + rows)[0]
    shape = len(offers), len(cells)
    held = sparse.csr_array((np.ones(len(cells), np.float32), (holders, cells)), shape=shape)
    filled = (marks != 0).astype(np.float32)
    equal, both = (held @ held.T).toarray(), filled @ filled.T
    names = pd.factorize(np.array([offer.name for offer in offers], object))[0]
    return (names == names[:, None]) | (equal > np.maximum(_SYNONYMS_AGREE * both - 1, 0))
