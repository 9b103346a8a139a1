"""Names, such as those of users: words of which many fill one place in lines otherwise alike.

Each would make a shape of its own. They are found with hashes, so that no shape is read in Python.
"""

import numpy as np
import pandas as pd

SCATTERED = 20  # so many words in one place are a field even where no word around them is fixed
_WORD_BITS = 20  # of a hash; the others tell the place and the rest of the line
_ODD = np.uint64(0x9E3779B97F4A7C15)
_ONE_SPACE = ord(" ") << 56  # as it is packed


def names_in(chars: np.ndarray, word: np.ndarray, lines: np.ndarray) -> tuple[np.ndarray, ...]:
    """The line, start and stop of each name.

    `word` is whether each byte is in a word. `lines` has where each starts and the last ends, eight
    bytes or more before `chars` does.
    """
    edges = np.flatnonzero(word[1:] != word[:-1]) + 1
    starts, stops = edges[::2].copy(), edges[1::2].copy()
    firsts = np.searchsorted(starts, lines)
    line = np.repeat(np.arange(len(lines) - 1), np.diff(firsts))
    place = (np.arange(len(starts)) - firsts.take(line)).view(np.uint64) * _ODD
    words, gaps = _hashed(chars, starts, stops, lines[1:].take(line))
    placed = _mixed(words + place)
    whole = np.diff(np.append(np.uint64(0), np.cumsum(_mixed(gaps + place) + placed))[firsts])
    free = ~_keys(chars, word, lines, line, stops)
    named = np.zeros(len(starts), bool)
    found = _scattered(np.flatnonzero(free), line, place, placed, whole)
    while len(alone := _alone(found, gaps)) < len(found):
        found = _scattered(alone, line, place, placed, whole)
    named[found] = True
    named[_named_elsewhere(words, gaps, named)] = True
    found = np.flatnonzero(named & free)
    return line[found], starts[found], stops[found]


def _hashed(
    chars: np.ndarray, starts: np.ndarray, stops: np.ndarray, line_ends: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A hash of each word's first and last eight bytes, and the start of the gap after it."""
    eights = np.ndarray(len(chars) - 7, "<u8", chars, strides=(1,))

    def packed(lefts: np.ndarray, rights: np.ndarray) -> np.ndarray:
        return eights[lefts] << ((8 - np.minimum(rights - lefts, 8)) << 3).view(np.uint64)

    words, long = _mixed(packed(starts, stops)), np.flatnonzero(stops - starts > 8)
    words[long] += eights[stops[long] - 8]
    return words, packed(stops, np.minimum(np.append(starts[1:], len(chars)), line_ends))


def _scattered(
    free: np.ndarray, line: np.ndarray, place: np.ndarray, placed: np.ndarray, whole: np.ndarray
) -> np.ndarray:
    """Of the `free` words, in which alike lines may differ, drop those with few rivals.

    A line's hash, `whole`, is a sum, so its free words can be taken out of it.
    """
    while True:
        own, words, rest = line.take(free), placed.take(free), whole.copy()
        np.subtract.at(rest, own, words)
        slots = (rest.take(own) + place.take(free)) >> _WORD_BITS
        rivals = _distinct(slots << _WORD_BITS | words >> (64 - _WORD_BITS)) >> _WORD_BITS
        later = rivals[SCATTERED - 1 :]  # in order, so a slot that is still there has enough
        crowded = np.isin(slots, _distinct(later[later == rivals[: len(later)]]))
        if crowded.all():
            return free
        free = free.compress(crowded)


def _alone(found: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """Words that vary side by side may be different messages, so they are left to be studied."""
    joined = np.flatnonzero((np.diff(found) == 1) & (gaps.take(found[:-1]) == _ONE_SPACE))
    return np.delete(found, np.append(joined, joined + 1))


def _named_elsewhere(words: np.ndarray, gaps: np.ndarray, named: np.ndarray) -> np.ndarray:
    """A word that is a name after "user" in one kind of line is so in all."""
    leads = (gaps[:-1] == _ONE_SPACE) & ~named[:-1]
    known = np.flatnonzero(leads & named[1:])
    asked = np.flatnonzero(leads & ~named[1:] & np.isin(words[:-1], _distinct(words[known])))
    pairs = [pd.Index(_mixed(words[at]) + words[at + 1]) for at in (asked, known)]
    return asked[pairs[0].isin(pairs[1])] + 1


def _keys(
    chars: np.ndarray, word: np.ndarray, lines: np.ndarray, line: np.ndarray, stops: np.ndarray
) -> np.ndarray:
    """Whether each word is the key in key=, in "key": or in a line that starts "The key:"."""
    signs = np.flatnonzero(~word & (chars != ord(" ")) & (chars != ord("\t")))
    first = signs.take(np.searchsorted(signs, lines[:-1]))
    first *= (chars[first] == ord(":")) | (chars[first] == ord("="))
    following = chars.take(stops)
    quoted = (following == ord('"')) & (chars[1:].take(stops) == ord(":"))
    return (following == ord("=")) | quoted | (stops <= first.take(line))


def _distinct(hashes: np.ndarray) -> np.ndarray:
    """In order. `np.unique` takes many times as long."""
    hashes = np.sort(hashes)
    return np.append(hashes[:1], hashes[1:].compress(hashes[1:] != hashes[:-1]))


def _mixed(numbers: np.ndarray) -> np.ndarray:
    mixed = numbers ^ (numbers >> 32)
    mixed *= _ODD
    mixed ^= mixed >> 29
    return mixed
