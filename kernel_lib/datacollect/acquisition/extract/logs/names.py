"""Names, such as those of users: words of which many fill one place in lines otherwise alike.

Each would make a shape of its own. They are found with hashes, so that no shape is read in Python.
"""

import numpy as np
import pandas as pd

SCATTERED = 20  # so many words in one place are a field even where no word around them is fixed
_ODD = np.uint64(0x9E3779B97F4A7C15)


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
    eights = np.ndarray(len(chars) - 7, "<u8", chars, strides=(1,))
    ends = np.minimum(np.append(starts[1:], len(chars)), lines[1:].take(line))
    gaps, words = _packed(eights, stops, ends), _mixed(_packed(eights, starts, stops))
    long = np.flatnonzero(stops - starts > 8)
    words[long] += eights[stops[long] - 8]
    placed = _mixed(words + place)
    free = np.flatnonzero(~_keys(chars, word, lines, line, stops))
    whole = np.diff(np.append(np.uint64(0), np.cumsum(_mixed(gaps + place) + placed))[firsts])
    named = np.zeros(len(starts), bool)
    named[_scattered(free, line, place, placed, whole)] = True
    # A word that is a name after "user" in one kind of line is so in all.
    after = np.flatnonzero((gaps[:-1] == ord(" ") << 56) & ~named[:-1]) + 1
    pairs, known = _mixed(words[after - 1]) + words[after], named[after]
    named[after[~known][pd.Index(pairs[~known]).isin(pairs[known])]] = True
    found = free[named[free]]
    return line[found], starts[found], stops[found]


def _scattered(
    free: np.ndarray, line: np.ndarray, place: np.ndarray, placed: np.ndarray, whole: np.ndarray
) -> np.ndarray:
    """Of the `free` words, in which alike lines may differ, drop those with few rivals."""
    while True:
        own, words, rest = line.take(free), placed.take(free), whole.copy()
        np.subtract.at(rest, own, words)
        slots = rest.take(own) + place.take(free)
        codes, seen = pd.factorize(slots)
        counts = np.bincount(codes[~pd.Index(slots + words).duplicated()], minlength=len(seen))
        if (counts >= SCATTERED).all():
            return free
        free = free[(counts >= SCATTERED).take(codes)]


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


def _packed(eights: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """Up to eight bytes from each start, as a number."""
    return eights[starts] << (np.maximum(starts + 8 - stops, 0) * 8).view(np.uint64)


def _mixed(numbers: np.ndarray) -> np.ndarray:
    numbers = (numbers ^ (numbers >> 32)) * _ODD
    return numbers ^ (numbers >> 29)
