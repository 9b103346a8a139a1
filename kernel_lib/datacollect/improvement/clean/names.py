"""Telling a slip of the hand from another name: Pittsbrugh reads badly, and Pittsburg does not."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import starmap
from typing import Literal

import numpy as np

from datacollect.improvement.clean.likeness import differing, english, folded, is_word, undoubled

# From a sure slip to what reads as well as the usual name, or as well as the usual everyday word.
Reading = Literal["garbled", "odd", "name", "word"]
_EVERYDAY = 3000  # uses in the word list, in which even large cities have under half as many
_GARBLED, _ODD = -2.5, -0.75  # log10 of the likelihood of a spelling over that of the usual one
_SWAPPED, _DOUBLED, _REPLACED = -2.5, -1.0, 0.75  # real names mostly differ in the last way
_SLOPPY: dict[Reading, int] = {"odd": 10, "name": 100, "word": 100}  # garbled values
_PLAIN = 0.4  # with fewer everyday words a column holds names, and Reading is one beside Redding
_CALENDAR = re.compile(  # everyday words, though the word list seldom has them
    "(mon|tues|wednes|thurs|fri|satur|sun)day|(jan|febr)uary|(septem|octo|novem|decem)ber"
)
_SMOOTHING = 20
_LETTERS = 27  # 0 stands for the ends of a word


@lru_cache(maxsize=2**16)
def reading(text: str, usual: str) -> Reading | None:
    """How `text` reads beside `usual`. None if they differ in anything but letters and spaces.

    >>> [reading(text, "Kingston") for text in ("Kingsotn", "Kinston", "Kingst0n")]
    ['garbled', 'name', None]
    """
    ours, theirs = differing(_words(text), _words(usual))
    word, meant = "".join(ours), "".join(theirs)
    if not (word.isalpha() and meant.isalpha()):
        return None
    ease = _ease(ours) - _ease(theirs) if (word + meant).isascii() else 0.0
    if word == meant:  # NewYork has lost a space, and Southgate has not
        ease += _GARBLED * bool(re.search("[a-z][A-Z]", text))
    elif sorted(word) == sorted(meant):  # but Centre and Center are both right
        moved = {a for a, b in zip(word, meant, strict=True) if a != b}
        ease += 0 if moved in ({"e", "r"}, {"e", "l"}, {"e", "i"}) else _SWAPPED
    elif len(word) == len(meant):
        ease += _REPLACED
    elif len(word) > len(meant) and undoubled(word) == undoubled(meant):
        ease += _DOUBLED
    if all(map(_is_everyday, theirs)):
        return "garbled" if ease <= _ODD else "word"
    return "garbled" if ease <= _GARBLED else "odd" if ease <= _ODD else "name"


def doubted(rare: Mapping[str, str], usual: list[str], valid: int) -> list[Reading]:
    """The readings that spelling alone does not settle, given the usual value of each `rare` one.

    About half of all slips are garbled, so those tell how many of the others are slips too.
    Where `valid` rare values show that the names are an open set, any of them may be real.
    """
    counts = Counter(starmap(reading, rare.items()))
    garbled, fluent = counts["garbled"], counts["odd"] + counts["name"]
    closed = garbled >= max(fluent / 4, 4 * valid)
    found = [kind for kind, least in _SLOPPY.items() if garbled < least or not closed]
    everyday = [_is_everyday(word) for word in _words(" ".join(usual)) if word.isalpha()]
    if "word" in found and sum(everyday) >= _PLAIN * len(everyday):
        found.remove("word")
    return ["garbled", *found] if fluent > 8 * max(garbled, 1) else found


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", folded(text))


def _is_everyday(word: str) -> bool:
    if _CALENDAR.fullmatch(word):
        return True
    stem = re.sub("(s|ed|ing|ly)$", "", word)
    return english()[word] >= _EVERYDAY or (is_word(word) and english()[stem] >= _EVERYDAY)


def _ease(words: list[str]) -> float:
    """The log10 chance of these letters, each given the two before it."""
    letters = _coded(f"  {'  '.join(words)} ")
    chances = _chances()[letters[:-2], letters[1:-1], letters[2:]]
    return float(chances[letters[1:-1] + letters[2:] > 0].sum())


def _coded(text: str) -> np.ndarray:
    points = np.frombuffer(text.encode("ascii", "ignore"), np.uint8).astype(np.int32) - ord("a") + 1
    return np.where((points > 0) & (points < _LETTERS), points, 0)


@cache
def _chances() -> np.ndarray:
    """From the English word list. A rare context leans on the shorter one."""
    letters = _coded("  ".join(word for word in english().word_frequency if "'" not in word))
    runs = (letters[:-2] * _LETTERS + letters[1:-1]) * _LETTERS + letters[2:]
    triples = np.bincount(runs, minlength=_LETTERS**3).reshape((_LETTERS,) * 3)
    chances = np.full(_LETTERS, 1 / _LETTERS)
    for counts in (triples.sum(axis=(0, 1)), triples.sum(axis=0), triples):
        chances = (counts + _SMOOTHING * chances) / (counts.sum(-1, keepdims=True) + _SMOOTHING)
    return np.log10(chances)
