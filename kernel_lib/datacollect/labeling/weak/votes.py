"""The vote matrix, where rules and the models that combine them meet."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.errors import InputError, listing, unknown
from datacollect.core.frames import as_frame, as_list, is_blank, plain
from datacollect.core.limits import require_few_classes

ABSTAIN = -1
KINDS = ("class", "number", "spans")
OUTSIDE = "not a span"  # the class of a proposed span that is rejected
_BLOCK = 2048
Hierarchy = Mapping[Any, Iterable[Any]]


@dataclass(frozen=True, eq=False)
class Votes:
    codes: np.ndarray  # rows x rules: a position in `classes`, or ABSTAIN
    classes: pd.Index
    names: pd.Index  # of the rules
    index: pd.Index  # of the rows
    coarse: tuple[tuple[int, ...], ...] = ()  # the code len(classes) + i means any of coarse[i]

    @property
    def meaning(self) -> np.ndarray:
        """Codes x classes: whether a vote with that code is right for that class."""
        every = np.arange(len(self.classes))
        return np.vstack([every[:, None] == every, *(np.isin(every, fine) for fine in self.coarse)])


def read_votes(
    votes: Any, classes: Any = None, abstain: Any = None, hierarchy: Hierarchy | None = None
) -> Votes:
    """A table with a column per rule as `Votes`. Blank cells and `abstain` are not votes.

    With `abstain=-1`, whole numbers are positions in `classes` unless they are among them.

    >>> read_votes(pd.DataFrame({"promo": ["spam", None, "ham"]})).codes.T.tolist()
    [[1, -1, 0]]
    >>> read_votes(np.array([[0, -1]]), ["spam", "ham"], abstain=-1).codes.tolist()
    [[0, -1]]
    """
    if isinstance(votes, Votes):
        return votes
    frame = vote_table(votes)
    columns = [_compact(column) for _, column in frame.items()]
    cast = dict(zip(frame.columns, _cast(columns, abstain), strict=True))
    below = _leaves(hierarchy or {})
    known = _classes(cast, below) if classes is None else _stated(classes, below)
    require_few_classes(len(known))
    code_of = {value: code for code, value in enumerate([*known, *below])}
    if abstain == ABSTAIN and not any(_is_number(value) for value in code_of):
        code_of |= {code: code for code in range(len(known))}
    codes = np.empty(frame.shape, np.min_scalar_type(-len(code_of) - 1), order="F")
    for rule, (name, column) in enumerate(zip(frame.columns, columns, strict=True)):
        lookup = np.full(len(column.categories) + 1, ABSTAIN, dtype=codes.dtype)
        for place, value in cast[name].items():
            if value not in code_of and (rows := np.flatnonzero(column.codes == place)).size:
                where = f"Rule {name!r} votes it on row {plain(frame.index[rows[0]])!r}."
                remedy = "Correct the rule, add it to classes=, or name it in abstain=."
                raise unknown("class", value, known, f"{where} {remedy}")
            lookup[place] = code_of.get(value, ABSTAIN)
        codes[:, rule] = recoded(column.codes, lookup)
    coarse = tuple(tuple(code_of[leaf] for leaf in leaves) for leaves in below.values())
    return Votes(codes, pd.Index(known, tupleize_cols=False), frame.columns, frame.index, coarse)


def vote_table(votes: Any) -> pd.DataFrame:
    """The caller's votes as a frame. The columns of a bare matrix are named lf_0, lf_1, ..."""
    if isinstance(votes, np.ndarray) and votes.ndim == 2 and votes.dtype.kind in "iu":
        frame = pd.DataFrame(_narrowed(votes), copy=False)
    else:
        frame = as_frame(votes, "votes")
    if not len(frame.columns):
        raise InputError("votes has no columns. Pass a column per rule, as dc.apply_lfs gives.")
    if isinstance(frame.columns, pd.MultiIndex):  # as a pivot leaves them
        frame = frame.set_axis(frame.columns.to_flat_index(), axis=1)
    return frame.add_prefix("lf_") if isinstance(votes, np.ndarray) else frame


def recoded(codes: np.ndarray, places: np.ndarray) -> np.ndarray:
    """`places[codes]`, where the last place is that of an abstention."""
    if places.tolist() == [*range(len(places) - 1), ABSTAIN]:
        return codes
    if codes.dtype != np.int8 or places.dtype != np.int8 or len(places) > 128:
        return places.take(codes)
    return _translated(codes, np.pad(places, (0, 256 - len(places)), mode="edge"))


def codes_in(column: np.ndarray, possible: range) -> np.ndarray:
    """Those of the `possible` codes that occur."""
    if len(possible) > 16:
        return np.intersect1d(pd.unique(column), possible)
    return np.array([code for code in possible if (column == code).any()], dtype=np.intp)


def as_class(value: Any) -> Any:
    """1.0 is the class 1: a column with blanks holds whole numbers as floats."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _translated(codes: np.ndarray, table: np.ndarray) -> np.ndarray:
    """`table[codes]` for single bytes, several times quicker than by indexing."""
    return np.frombuffer(bytearray(codes.data).translate(table.data), dtype=np.int8)


def _narrowed(matrix: np.ndarray) -> np.ndarray:
    """A byte per vote, rule by rule, if they fit. Blocks stay in the processor's cache."""
    narrow = np.empty(matrix.shape, dtype=np.int8, order="F")
    for start in range(0, len(matrix) if matrix.size else 0, _BLOCK):
        block = matrix[start : start + _BLOCK]
        if block.min() < ABSTAIN or block.max() > 127:
            return matrix
        narrow[start : start + _BLOCK] = block.astype(np.int8)
    return narrow


def _compact(column: pd.Series) -> pd.Categorical:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array
    if column.dtype == np.int8 and len(column):  # small codes need no hashing
        values = column.to_numpy()
        present = codes_in(values, range(int(values.min()), int(values.max()) + 1))
        if len(present) < 128:
            places = np.zeros(256, dtype=np.int8)
            places[present] = np.arange(len(present))
            return pd.Categorical.from_codes(_translated(values, places), present, validate=False)
    try:
        return pd.Categorical.from_codes(*pd.factorize(column), validate=False)
    except TypeError as error:
        raise InputError(
            f"The votes of rule {column.name!r} cannot be classes ({error}). "
            "Let it vote one string or number per row."
        ) from error


def _cast(columns: list[pd.Categorical], abstain: Any) -> Iterator[dict[int, Any]]:
    """For each column the values that are votes, by their place among its categories."""
    listed = [column.categories.tolist() for column in columns]
    every = [value for values in listed for value in values]
    silent = {*compress(every, is_blank(pd.Series(every, dtype=object))), abstain}
    for values in listed:
        yield {place: as_class(value) for place, value in enumerate(values) if value not in silent}


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _classes(cast: Mapping[Hashable, dict[int, Any]], below: dict[Any, list[Any]]) -> list[Any]:
    for name, values in cast.items():
        if ABSTAIN in values.values():
            raise InputError(
                f"Rule {name!r} votes -1, which could be a class or no vote. Pass abstain=-1 if "
                "it means no vote, as in Snorkel, or list it in classes= if it is a class."
            )
    voted = [value for values in cast.values() for value in values.values() if value not in below]
    found = {*voted, *(leaf for leaves in below.values() for leaf in leaves)}
    return sorted(found, key=lambda value: (0, value) if _is_number(value) else (1, str(value)))


def _stated(classes: Any, below: dict[Any, list[Any]]) -> list[Any]:
    known = [plain(value) for value in as_list(classes)]
    if len(set(known)) < len(known) or not known:
        raise InputError(f"classes=[{listing(known)}] is empty or repeats one. List each once.")
    for coarse, leaves in below.items():
        if coarse in known:
            raise InputError(f"{coarse!r} is a coarse class. List only the finest in classes=.")
        for leaf in leaves:
            if leaf not in known:
                raise unknown("class", leaf, known, f"hierarchy= has it under {coarse!r}.")
    return known


def _leaves(hierarchy: Hierarchy) -> dict[Any, list[Any]]:
    """The finest classes under each coarse class, through any number of levels."""
    if not isinstance(hierarchy, Mapping):
        raise InputError(
            f'hierarchy is a {type(hierarchy).__name__}. Pass {{"coarse": ["fine", ...]}}.'
        )

    def under(name: Any, path: tuple[Any, ...]) -> list[Any]:
        if name not in hierarchy:
            return [name]
        children = as_list(hierarchy[name])
        if name in path or not children:
            raise InputError(
                f"In hierarchy=, {name!r} is empty or lies under itself. List its finer classes."
            )
        return [leaf for child in children for leaf in under(child, (*path, name))]

    return {name: under(name, ()) for name in hierarchy}
