"""Where records start and end, and which lines are noise.

As in Datamaran, boundaries are not given. Each common way for a line to open is tried as the start
of a record, and the one whose repeating structure covers most of the log is kept.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from datacollect.acquisition.extract.logs.header import LEVEL, Header
from datacollect.acquisition.extract.logs.shapes import CLOCK, MARKS, VALUE, Shaped, shaped
from datacollect.acquisition.extract.logs.source import PIECE
from datacollect.acquisition.extract.logs.tokens import TIME

START, PART, INDENTED, BLANK, STRAY = range(5)
KEYED = re.compile(r"[ \t]*[A-Za-z][\w .-]{0,40}?(?::| =)[ \t]+(?=\S)", re.ASCII)
_STAMPED = re.compile(rf"[ \t]*\[?(?:{TIME}|{LEVEL})", re.ASCII)
_FIRST = re.compile(rf"[ \t]*(?:[\w{MARKS}-]+|\S)", re.ASCII)
_MARK = re.compile(f"[{MARKS}]")
_COVERAGE = 0.1  # of the lines, for a kind of record without the header
_REGULAR = 0.9  # of the records, for a line that belongs to each
_CHANCE_GAP = 0.25  # lines for each record
_OPENING = 400  # characters, which decide a line's role
_CANDIDATES = 20
_SAMPLE = 5000
_FOR_HEADER = 200
_LONGEST_RECORD = 4 * PIECE


class Batch(NamedTuple):
    """Whole records."""

    piece: Shaped
    lines: np.ndarray  # each record's first, counted in the piece
    before: int  # lines of the log
    shapes: list[str]
    codes: np.ndarray  # each record's place in `shapes`


class Structure:
    """The roles of lines, learned from the start of a log."""

    def __init__(self, text: bytes) -> None:
        self._start = shaped(text, leading=False)
        shapes, codes = self._start.distinct(_SAMPLE)
        openings = [_opening(shape) for shape in shapes]
        self._first, self._parts = _block(openings, codes)
        self._keyed = any(KEYED.match(f"{part}x") for part in self._parts)
        filled = _among(codes, map(bool, openings))
        flush = _among(filled, (shape[0] not in " \t" for shape in shapes))
        self._aligned = len(flush) <= _COVERAGE * len(filled) and not any(
            openings[code] == CLOCK for code in flush
        )
        heads = filled if self._aligned else flush
        if self._first:
            heads = _among(codes, (opening == self._first for opening in openings))
        unheaded = KEYED.match(f"{self._first}x")
        heads = heads[:: len(heads) // _FOR_HEADER + 1]
        self.header = Header([] if unheaded else [shapes[code] for code in heads.tolist()])
        self._common: set[str] = set()
        self._cached = lru_cache(2**16)(self._role)
        loose = self._roles(shapes, codes) == STRAY
        counts = Counter(openings[code] for code in codes[loose])
        least = max(_COVERAGE * len(filled), 3)
        if common := {opening for opening, count in counts.items() if count >= least}:
            self._common = common
            self._cached.cache_clear()
        # What is a name differs between pieces, so a word that decides a role is never one.
        self._leading = not (self._first or self._common)
        if self._leading and self._start.varied:
            self._start = shaped(text, leading=True)

    def opens_block(self, shape: str) -> bool:
        return bool(self._first) and _opening(shape) == self._first

    def role(self, shape: str) -> int:
        return self._cached(shape[:_OPENING])

    def _role(self, shape: str) -> int:
        if not shape.strip():
            return BLANK
        if self.header and not self._first and self.header.opens(shape):
            return INDENTED if shape[0] in " \t" and not self._stands_alone(shape) else START
        opening = _opening(shape)
        if opening == self._first:
            return START
        if opening in self._parts or (self._keyed and opening != CLOCK and KEYED.match(shape)):
            return PART
        if shape[0] in " \t" and not self._aligned:
            return INDENTED
        return START if opening in self._common or not (self.header or self._first) else STRAY

    def _stands_alone(self, shape: str) -> bool:
        return self._aligned or _STAMPED.match(shape) is not None

    def _roles(self, shapes: list[str], codes: np.ndarray) -> np.ndarray:
        """A stray line beside an indented one is of a stack trace, and none splits a block."""
        roles = np.array([self.role(shape) for shape in shapes], np.int8)[codes]
        indented = np.concatenate([[False], roles == INDENTED, [False]])
        known = np.flatnonzero(roles <= PART)
        strays = np.flatnonzero(roles == STRAY)
        following = np.append(roles[known], START)[np.searchsorted(known, strays)]
        roles[strays[indented[strays] | indented[strays + 2] | (following == PART)]] = INDENTED
        return roles

    def batches(self, pieces: Iterable[bytes]) -> Iterator[Batch]:
        """The last record of a piece may go on in the next, so it waits."""
        rest, before, following = b"", 0, iter(pieces)
        text = next(following, b"")
        for after in chain(following, [b""]):
            if not (text := rest + text):
                return
            piece = self._start if text == self._start.text else shaped(text, self._leading)
            shapes, codes = piece.distinct(len(piece.coded))
            roles = self._roles(shapes, codes)
            last = int(np.flatnonzero(roles == START).max(initial=0))
            end = last if after and (last or len(text) < _LONGEST_RECORD) else len(roles)
            opens = (roles[:end] == START) | (roles[:end] == STRAY)
            opens[:1] = True
            if end:
                lines = np.flatnonzero(opens)
                if len(lines) < end:
                    shapes, codes = piece.distinct(np.append(lines, end))
                yield Batch(piece, lines, before, shapes[: codes[:end].max() + 1], codes[:end])
            rest, before, text = text[piece.origin[piece.lines[end]] :], before + end, after


def _among(codes: np.ndarray, wanted: Iterable[bool]) -> np.ndarray:
    return codes[np.fromiter(wanted, bool)[codes]]


def _opening(shape: str) -> str:
    if _STAMPED.match(shape):
        return CLOCK
    found = KEYED.match(shape) or _FIRST.match(shape)
    return _MARK.sub(VALUE, found[0].rstrip() + " ") if found else ""


def _block(openings: list[str], codes: np.ndarray) -> tuple[str, set[str]]:
    """How the first line and the others open, if records are regular blocks of lines."""
    counts = Counter[str]()
    for opening, count in zip(openings, np.bincount(codes).tolist(), strict=True):
        counts[opening] += count
    del counts[""]
    common = [opening for opening, count in counts.most_common(_CANDIDATES) if count > 2]
    if len(common) < 2:
        return "", set()
    places = {
        one: np.flatnonzero(np.equal(np.array(openings, object), one)[codes]) for one in common
    }

    def regular(first: str) -> list[str]:
        between = {o: np.diff(np.searchsorted(at, places[first])) for o, at in places.items()}
        return [opening for opening in common if (between[opening] == 1).mean() >= _REGULAR]

    blocks = [block for block in map(regular, common) if len(block) > 1]
    best = max(blocks, key=lambda block: sum(map(counts.__getitem__, block)), default=[])
    keyed = any(KEYED.match(f"{opening}x") for opening in best)
    own = {o for o in counts if o in best or o[0] in " \t" or (keyed and KEYED.match(f"{o}x"))}
    if sum(counts[o] for o in best) <= sum(counts[o] for o in counts if o not in own):
        return "", set()
    inside = np.flatnonzero(np.array([opening in own for opening in openings])[codes])
    filled = np.array(openings, object).astype(bool)[codes].cumsum()
    gaps, others = np.zeros((2, len(codes)))  # the lines above each, and those that are not blank
    gaps[inside[1:]], others[inside[1:]] = np.diff(inside) - 1, np.diff(filled[inside]) - 1

    def precedence(opening: str) -> tuple[bool, bool, float, int]:
        """Blank lines and noise lie between records. With none, the log starts with a record."""
        at = places[opening]
        steady = (others[at] == 1).mean() >= _REGULAR  # a line that each record has is no noise
        gap = (gaps[at] - steady * others[at]).mean()
        return opening != CLOCK, opening[0] in " \t", -gap * (gap > _CHANCE_GAP), at[0]

    first = min(best, key=precedence)
    return first, set(best) - {first}
