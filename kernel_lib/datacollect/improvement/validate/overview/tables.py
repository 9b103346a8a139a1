"""The tables of a survey as chunks, each with a sample that says how to read its columns."""

from collections.abc import Hashable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.chunked import Chunks, chunks_of
from datacollect.core.lots import drawn
from datacollect.improvement.validate.overview.sources import Form, Source, source_as

_SAMPLE = 100_000

Sources = Mapping[Hashable, Source]  # some columns of one chunk, or of a sample


class Tables:
    """If all are in memory, each is one chunk and its own sample, and every figure is `exact`.

    A table that `parts` names is only those positions of its frame, which is not copied.
    """

    def __init__(self, given: Mapping[str, Any], parts: Mapping[str, np.ndarray]) -> None:
        self.chunks = {name: chunks_of(one, name, any_order=True) for name, one in given.items()}
        self.parts, self.exact = parts, not any(table.spread for table in self.chunks.values())
        self.sizes = {name: len(parts.get(name, table)) for name, table in self.chunks.items()}
        self.samples: dict[str, pd.DataFrame] = {
            name: table.parts[0] if self.exact else table.take(drawn(len(table), _SAMPLE))
            for name, table in self.chunks.items()
        }
        self.columns: dict[Hashable, dict[str, pd.Series]] = {}  # of the samples that have them
        for table, sample in self.samples.items():
            for name, column in sample.items():
                self.columns.setdefault(name, {})[table] = column

    @property
    def passes(self) -> list[list[Hashable]]:
        """The columns that are read together. An exact tally is large, so few are held at once."""
        return [[name] for name in self.columns] if self.exact else [list(self.columns)]

    def cells(self, name: Hashable) -> dict[str, pd.Series]:
        return {
            table: column.iloc[self.parts[table]] if table in self.parts else column
            for table, column in self.columns[name].items()
        }

    def read_like(self, table: str, sampled: Sources) -> Chunks:
        """A table's chunks, each as the `Sources` of the same columns."""
        forms = {name: source.form for name, source in sampled.items()}
        read = (lambda *_: sampled) if self.exact else partial(_sources, forms)
        return self.chunks[table].mapped(read)


def _sources(forms: Mapping[Hashable, Form], chunk: pd.DataFrame, _: int) -> Sources:
    return {name: source_as(chunk[name], form) for name, form in forms.items()}
