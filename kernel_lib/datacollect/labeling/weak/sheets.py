"""The votes, gold and data of `dc.combine_lfs` in chunks, and the rows to learn from."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from datacollect.core.chunked import Chunks, chunks_of, columns_of, stacked
from datacollect.core.errors import InputError
from datacollect.core.frames import as_frame, is_blank, is_spread, require_columns
from datacollect.core.lots import hashed
from datacollect.labeling.matrix import matrix_of
from datacollect.labeling.weak import arguments
from datacollect.labeling.weak.span_votes import read_marks
from datacollect.labeling.weak.tally import fitted_on
from datacollect.labeling.weak.view import TAUGHT_ON
from datacollect.models.targets import COLLECTIONS

T = TypeVar("T")
_MOST_GOLD = 1_000_000
_MOST_VALUES = 2000  # of one rule; with more they are numbers, which need no example of each


@dataclass(frozen=True, eq=False)
class Sheet:
    """Some rows of the arguments."""

    votes: pd.DataFrame
    positions: pd.Index  # in the whole table, rising
    gold: pd.Series | None = None
    features: Callable[[], np.ndarray] | None = None  # called only if needed: it can take minutes
    _arrays: list[Any] = field(default_factory=list, init=False)

    def __len__(self) -> int:
        return len(self.votes)

    @property
    def index(self) -> pd.Index:
        return self.votes.index

    def once(self, read: Callable[["Sheet"], T]) -> T:
        """The rows as arrays. Those that were read to learn from are not read again to label."""
        if not self._arrays:
            self._arrays.append(read(self))
        return self._arrays[0]


@dataclass(frozen=True, eq=False)
class Sample:
    """Which rows of a table are learned from, however it is cut."""

    positions: np.ndarray  # rising
    abstain: Any
    with_data: bool

    def among(self, sheet: Sheet) -> np.ndarray:
        """Its places in a sheet that holds all of it."""
        return sheet.positions.get_indexer(self.positions)

    def studied(self, sheet: Sheet) -> np.ndarray:
        """Per row, whether it is in the sample, has gold, or is among some with a vote.

        Where votes are scarce, the sample alone has too few to teach a model of the features.
        """
        kept = np.zeros(len(sheet), dtype=bool)
        places = self.among(sheet)
        kept[places[places >= 0]] = True
        if kept.all():
            return kept
        if sheet.gold is not None:
            kept |= ~is_blank(sheet.gold)
        if self.with_data:
            cast = sheet.votes.notna()
            cast = cast if self.abstain is None else cast & ~sheet.votes.isin([self.abstain])
            voted = np.flatnonzero(cast.to_numpy().any(axis=1))
            if len(voted) > TAUGHT_ON:
                lots = pd.util.hash_array(sheet.positions.to_numpy()[voted])
                voted = voted[lots.argpartition(TAUGHT_ON)[:TAUGHT_ON]]
            kept[voted] = True
        return kept


def sheets_of(
    votes: Any, gold: Any, data: Any, abstain: Any, seed: int
) -> tuple[Chunks, Sheet, Sample]:
    """All rows, those at hand to learn from, and the sample, which is among these."""
    target = getattr(gold, "name", None) if isinstance(gold, pd.Series) or is_spread(gold) else None
    target = gold if isinstance(gold, str) else target

    def with_gold(sheet: Sheet, given: Any) -> Sheet:
        return replace(sheet, gold=arguments.read_gold(given, sheet.votes, abstain))

    def sample_of(rows: int) -> Sample:
        return Sample(fitted_on(rows, seed), abstain, data is not None)

    if not is_spread(votes):
        if isinstance(gold, str) and data is not None:
            data = as_frame(data, "data")
            require_columns(data, [gold])
            gold = data[gold]
        sheet = _sheet(arguments.indexed_votes(votes, data, gold), 0)
        sheet = sheet if gold is None else with_gold(sheet, gold)
        if data is not None:
            sheet = replace(sheet, features=partial(arguments.read_data, data, sheet.votes, target))
        return Chunks(sheet.votes.iloc[:0], [sheet]), sheet, sample_of(len(sheet))
    if data is not None and not is_spread(data):
        raise InputError(
            f"data is a {type(data).__name__}, beside votes that are not in memory. "
            "Pass the Dask DataFrame or Parquet folder that the rules were applied to."
        )
    table = chunks_of(votes, "votes").mapped(_sheet)
    if gold is not None:
        given = columns_of({"gold": gold}, data)
        table = table.along(given, "gold", lambda sheet, rows: with_gold(sheet, rows["gold"]))
    sample = sample_of(len(table))
    needed = partial(_needed, sample)
    known = table.fold(
        lambda one, _: needed(one), lambda parts: needed(_joined(parts)), "Reading votes"
    )
    if data is None:
        return table, known, sample
    rows = chunks_of(data, "data")
    hidden = arguments.target_in(rows.head, target)
    matrix = matrix_of(table.along(rows, "data", lambda _, some: some.drop(columns=hidden)))
    read = matrix.read
    table = table.along(rows, "data", lambda one, some: replace(one, features=partial(read, some)))
    return table, replace(known, features=partial(matrix.take, known.positions.to_numpy())), sample


def _sheet(votes: pd.DataFrame, start: int) -> Sheet:
    return Sheet(votes, pd.RangeIndex(start, start + len(votes)))


def _joined(sheets: list[Sheet]) -> Sheet:
    positions = pd.Index(np.concatenate([sheet.positions for sheet in sheets]))
    gold = None if sheets[0].gold is None else stacked([sheet.gold for sheet in sheets])
    return Sheet(stacked([sheet.votes for sheet in sheets]), positions, gold)


def _needed(sample: Sample, sheet: Sheet) -> Sheet:
    """The rows to study, and those that show every vote and which rules are no duplicates."""
    if sheet.gold is not None and (~is_blank(sheet.gold)).sum() > _MOST_GOLD:
        raise InputError(f"Over {_MOST_GOLD:,} rows have gold. Blank some, and fill them in.")
    kept, varied = sample.studied(sheet), []
    for at, (_, column) in enumerate(sheet.votes.items()):
        spans = column.dtype == object and isinstance(
            next(iter(column.dropna()), None), COLLECTIONS
        )
        examples = _first_spans(column) if spans else _first_votes(column)
        kept[examples] = True
        varied += [at] if len(examples) > 1 and not spans else []
    kept[_differences(sheet.votes, varied, kept)] = True
    gold = None if sheet.gold is None else sheet.gold[kept]
    return Sheet(sheet.votes[kept], sheet.positions[kept], gold)


def _first_votes(column: pd.Series) -> list[int]:
    mixed = column.dtype == object and pd.api.types.infer_dtype(column) == "mixed"
    repeated = (column.map(repr) if mixed else column).duplicated()
    return np.flatnonzero(~repeated)[:_MOST_VALUES].tolist()


def _first_spans(column: pd.Series) -> list[int]:
    """The first row with each class of span."""
    cells = reversed(list(enumerate(read_marks(column))))
    return list({name: row for row, cell in cells for name in (cell or {}).values()}.values())


def _differences(votes: pd.DataFrame, rules: list[int], kept: np.ndarray) -> list[int]:
    """A row for any two of `rules` that vote alike on the `kept` rows, but not on all."""
    some, alike = votes[kept], defaultdict(list)
    for rule in rules:
        alike[hashed(some.iloc[:, [rule]]).tobytes()].append(rule)
    found = []
    for twins in (twins for twins in alike.values() if len(twins) > 1):
        marks = [hashed(votes.iloc[:, [rule]]) for rule in twins]
        found += [int((a != b).argmax()) for a, b in combinations(marks, 2) if (a != b).any()]
    return found
