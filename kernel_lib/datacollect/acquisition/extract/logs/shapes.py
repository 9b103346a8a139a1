"""A line's shape: its text, with each number, id, time, path and name cut down to one mark.

A log has far fewer shapes than lines. This module makes them with array operations, so that the
rest can afford to study each shape in Python. A shape is a string with a character for each byte.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from datacollect.acquisition.extract.logs.names import names_in
from datacollect.core.packed import Packed

VALUE, NUMBER, ZONE, DATE, CLOCK, NAME = MARKS = "\x11\x12\x13\x14\x15\x16"
Bytes = np.ndarray  # a number or a truth value for each byte
_MANY_SHAPES = 50  # and one for twenty lines; with fewer, it costs less to study each
_LONG_LINE = 2**20  # the search for names takes some fifty bytes for each of its own
_MARGIN = 8  # so that looking ahead and behind needs no check
_COLONS = np.arange(2, 17, 3)  # in an address such as 00:15:5d:01:ca:05, which holds no time
_PAIRS = np.setdiff1d(np.arange(17), _COLONS)


class Shaped(NamedTuple):
    text: bytes
    masked: np.ndarray
    origin: np.ndarray  # where in `text` each byte of `masked` starts, and the end of the last
    lines: np.ndarray  # where in `masked` each line starts, and the end of the last
    coded: pa.DictionaryArray  # each line's shape

    @property
    def varied(self) -> bool:
        return len(self.coded.dictionary) > max(_MANY_SHAPES, len(self.coded) / 20)

    def distinct(self, lines: np.ndarray | int) -> tuple[list[str], np.ndarray]:
        """The shapes of the first lines, or between these, and the number of each one's shape."""
        coded = (
            self.coded[:lines] if isinstance(lines, int) else _coded(self.masked, self.lines[lines])
        )
        codes = coded.indices.to_numpy().astype(np.intp)
        shapes = coded.dictionary[: codes.max() + 1].to_pylist()
        return [shape.decode("latin-1") for shape in shapes], codes


def shaped(text: bytes, leading: bool) -> Shaped:
    """`leading` is whether a line's first word may be taken for a name."""
    chars = _padded(text)
    digit, colon, slash, word = _classes(chars)
    edges = np.flatnonzero(word[1:] != word[:-1]) + 1
    starts, stops = edges[::2].copy(), edges[1::2]
    weight = np.add.reduceat((digit | slash).view(np.uint8), starts, dtype=np.uint8)
    # One digit or slash after a letter, as in ssh2 and I/O, does not make a value of a word.
    varies = np.flatnonzero((weight > _is_letter(chars.take(starts))) | (stops - starts > 255))
    starts, stops = starts.take(varies), stops.take(varies)
    marks = _marks(chars, digit, colon, starts, stops, weight.take(varies))
    piece = _cut(text, chars[_MARGIN:-_MARGIN], starts - _MARGIN, stops - _MARGIN, marks)
    if piece.varied and np.diff(piece.lines).max() < _LONG_LINE:
        return _without_names(piece, leading)
    return piece


def expanded(sizes: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A line and an item for each item of each line's shape. Shapes have `sizes` items, in turn."""
    counts = sizes.take(codes)
    lines = np.arange(len(codes)).repeat(counts)
    return lines, (sizes.cumsum().take(codes) - counts.cumsum()).take(lines) + np.arange(len(lines))


def _cut(
    text: bytes, chars: Bytes, starts: np.ndarray, stops: np.ndarray, marks: Bytes | int
) -> Shaped:
    """With a mark in place of each of these stretches."""
    sizes = stops - starts
    origin = np.ones(len(chars) + 1 + len(sizes) - sizes.sum(), np.int32)
    places = stops - 1 - np.cumsum(sizes - 1)
    origin[0], origin[places + 1] = 0, sizes
    masked = chars.take(origin.cumsum(out=origin)[:-1])
    masked[places] = marks
    lines = np.append(0, np.flatnonzero(masked == ord("\n")) + 1)
    return Shaped(text, masked, origin, lines, _coded(masked, lines))


def _without_names(piece: Shaped, leading: bool) -> Shaped:
    shapes = Packed(piece.coded.dictionary)
    chars, lines = _padded(shapes.bytes.tobytes()), np.append(0, shapes.ends) + _MARGIN
    wide = chars - 0xE3 < 11  # starts a Chinese or Japanese character, which is no part of a name
    wide[:-1] |= (chars[:-1] == 0xEF) & (chars[1:] == 0xBC)  # nor is their punctuation
    word = _classes(chars)[-1] | (chars > 127) & ~(wide | np.roll(wide, 1) | np.roll(wide, 2))
    owners, starts, stops = names_in(chars, word, lines)
    if not leading:
        indents = np.asarray(pc.find_substring_regex(piece.coded.dictionary, r"[^ \t]"))
        inner = starts > (lines[:-1] + indents).take(owners)
        owners, starts, stops = owners[inner], starts[inner], stops[inner]
    rows, names = expanded(
        np.bincount(owners, minlength=len(lines)), piece.coded.indices.to_numpy()
    )
    shift = piece.lines.take(rows) - lines.take(owners.take(names))
    cut = _cut(piece.text, piece.masked, starts[names] + shift, stops[names] + shift, ord(NAME))
    return cut._replace(origin=piece.origin.take(cut.origin))


def _coded(masked: Bytes, bounds: np.ndarray) -> pa.DictionaryArray:
    buffers = [None, pa.py_buffer(bounds), pa.py_buffer(masked)]
    return pa.Array.from_buffers(pa.large_binary(), len(bounds) - 1, buffers).dictionary_encode()


def _padded(text: bytes) -> Bytes:
    return np.frombuffer(b"".join([b" " * _MARGIN, text, b" " * _MARGIN]), np.uint8)


def _is_letter(chars: np.ndarray) -> np.ndarray:
    return (chars | 32) - ord("a") < 26


def _classes(chars: Bytes) -> tuple[Bytes, Bytes, Bytes, Bytes]:
    """Digits, colons, slashes, and all that is in a word, as are the stops in 1.5 and http://a."""
    digit, colon = chars - ord("0") < 10, chars == ord(":")
    slash = (chars == ord("/")) | (chars == ord("\\"))
    word = _is_letter(chars) | digit | slash
    for sign in b"_-+@$%~":
        word |= chars == sign
    word[:-1] |= (chars[:-1] == ord(".")) & word[1:]
    word[1:-2] |= colon[1:-2] & ((digit[:-3] & digit[2:-1]) | (slash[2:-1] & slash[3:]))
    commas = np.flatnonzero(chars == ord(","))  # as in 12:30:00,5
    commas = commas[colon[commas - 6] & colon[commas - 3] & digit[commas - 1] & digit[commas + 1]]
    word[commas] = ~_has_point(chars, digit, commas + 1)  # but not in 12:30:00,21.5
    runs = np.flatnonzero(colon[2:-14] & colon[8:-8] & colon[14:-2])[:, None]
    pairs = word[runs + _PAIRS].all(axis=1) & colon[runs + _COLONS].all(axis=1)
    joints = runs[pairs] + _COLONS
    word[joints], colon[joints] = True, False
    return digit, colon, slash, word


def _has_point(chars: Bytes, digit: Bytes, starts: np.ndarray) -> np.ndarray:
    """Whether a decimal point follows the first digits of each of these numbers."""
    ends = starts.copy()
    for _ in range(_MARGIN):
        ends += digit.take(ends)
    return (chars.take(ends) == ord(".")) & digit.take(ends + 1)


def _marks(
    chars: Bytes, digit: Bytes, colon: Bytes, starts: np.ndarray, stops: np.ndarray, weight: Bytes
) -> Bytes:
    size, first = (stops - starts).clip(max=255).astype(np.uint8), chars.take(starts)
    others, figure = size - weight, first - ord("0") < 10
    signed = (first == ord("-")) | (first == ord("+"))
    number = (others - signed <= 1) & (figure | signed) & digit.take(stops - 1)
    marks = ord(VALUE) + number.view(np.uint8)
    marks[signed & (size == 5) & (others == 1)] = ord(ZONE)
    dated = np.flatnonzero(((size == 8) | (size == 10)) & (others <= 2) & figure)
    for place in (2, 4):
        one, two = chars[starts[dated] + place], chars[starts[dated] + place + 3]
        marks[dated[(one == two) & (one >= ord("-")) & (one <= ord("/"))]] = ord(DATE)
    clocks = np.flatnonzero(colon[1:-4] & colon[4:-1] & digit[:-5] & digit[2:-3] & digit[5:]) + 1
    holders = np.searchsorted(stops, clocks)
    marks[holders[clocks > np.append(starts, len(chars))[holders]]] = ord(CLOCK)
    return marks
