"""How alike two spellings are, and how easily two valid values could be that alike."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import takewhile

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA
from spellchecker import SpellChecker

UNLIKELY = 0.06  # a `coincidence` below this speaks for a typo
_MOST_COMPARISONS = 60_000_000
_BLOCK = 4_000_000
_KEYBOARD = {
    key: (row, place + row / 2)
    for row, keys in enumerate(["qwertyuiop", "asdfghjkl", "zxcvbnm"])
    for place, key in enumerate(keys)
}


def shape(text: str) -> str:
    """Each digit as 9 and each run of letters as a.

    >>> shape("AB-123"), shape("7:10 a.m.")
    ('a-999', '9:99 a.a.')
    """
    return re.sub(r"\d", "9", re.sub(r"[^\W\d_]+", "a", text))


def folded(text: str) -> str:
    """What is left without case, Latin accents, spacing, and punctuation between words.

    >>> folded(" São-Paulo."), folded("A-"), folded("1.5")
    ('sao paulo', 'a-', '1.5')
    """
    text = text.casefold()
    if not text.isascii():
        text = re.sub(r"(?<=[a-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", text))
    text = re.sub(r"(?<=[a-z])(?:[-_]|, ?)(?=[a-z]{2})", " ", text)
    return " ".join(re.sub(r"(?<=[a-z])[.'\u2019](?!\d)", "", text).split())


def may_differ(text: str, usual: str) -> bool:
    """Whether spellings that are alike once `folded` could still mean different things.

    >>> may_differ("MBps", "Mbps"), may_differ("we're", "were"), may_differ("PARIS", "Paris")
    (True, True, False)
    """
    if text.casefold().split() != usual.casefold().split():
        return not text.isascii() or is_word(text.casefold())
    if len(usual) > 6 or " " in usual:
        return False
    regular = text in (text.lower(), text.upper(), text.capitalize())
    return not regular or bool(re.search(r"\d", usual) and re.search("[a-z]", usual))


def restyled(texts: list[str], usual: list[str]) -> dict[str, str]:
    """The texts that are one of `usual`, the commonest first, in another style."""
    known = {folded(text): text for text in reversed(usual)}
    found = {text: known[key] for text in texts if (key := folded(text)) in known}
    return {text: other for text, other in found.items() if not may_differ(text, other)}


def is_near(text: str, other: str) -> bool:
    """Whether enough of `other` is left in `text` for it to be a mistyped copy."""
    theirs = " ".join(differing(text.split(" "), other.split(" "))[1])
    most = max(1, min(int(0.45 * len(theirs)), max(3, len(other) // 4)))
    return len(other) > 1 and OSA.distance(text, other, score_cutoff=most) <= most


def differing(ours: list[str], theirs: list[str]) -> tuple[list[str], list[str]]:
    """What is left of two lists without the start and the end that they share."""
    start = sum(takewhile(bool, map(str.__eq__, ours, theirs)))
    ours, theirs = ours[start:], theirs[start:]
    end = sum(takewhile(bool, map(str.__eq__, ours[::-1], theirs[::-1])))
    return ours[: len(ours) - end], theirs[: len(theirs) - end]


def neighbors(texts: list[str], known: list[str]) -> Iterator[tuple[int, int]]:
    """The pairs within two slips of each other. Among very many, the first `known` are tried."""
    known = known[: max(50, _MOST_COMPARISONS // max(len(texts), 1))]
    most = np.array([1 if len(text) < 7 else 2 for text in known])
    step = max(1, _BLOCK // max(len(known), 1))
    for start in range(0, len(texts) if known else 0, step):
        block = texts[start : start + step]
        distance = process.cdist(block, known, scorer=OSA.distance, score_cutoff=2, dtype=np.uint8)
        rows, places = np.nonzero(distance <= most)
        yield from zip((rows + start).tolist(), places.tolist(), strict=True)


@lru_cache(maxsize=2**16)
def coincidence(text: str, usual: str) -> float:
    """The rough chance that a valid value is as close to another as `text` is to `usual`.

    >>> coincidence("Chicgao", "Chicago") < UNLIKELY < coincidence("Room 12", "Room 13")
    True
    """
    if folded(text) == folded(usual) and may_differ(text, usual):
        return 0.9
    text, usual = text.casefold(), usual.casefold()
    if re.findall(r"\d+", text) != re.findall(r"\d+", usual):
        slips = [(a, b) for a, b in zip(text, usual, strict=False) if a != b]
        struck = len(text) == len(usual) and all(a.isalpha() for a, _ in slips)
        return 0.1 if struck else 1.0
    ours, theirs = differing(*(re.findall(r"[^\W\d_]+|\S", each) for each in (text, usual)))
    if not ours and not theirs:  # case or spacing, which carries meaning only in a short code
        return 0.02 if len(usual) > 3 else 1.0
    if not ours or not theirs:  # a sign or a short word more or less, as in C and C#
        return 0.9
    if "".join(ours) != "".join(theirs) and all(map(is_word, ours)):
        return 1.0
    if len(ours) == len(theirs) > 1 and OSA.distance(text, usual) > 1:  # each word is judged alone
        chances = [_between_words(a, b) for a, b in zip(ours, theirs, strict=True) if a != b]
        return 1.0 if max(chances) == 1 else min(0.9, 2 * max(chances))
    return _between_words("".join(ours), "".join(theirs))


def _between_words(word: str, usual: str) -> float:
    if word == usual:  # only a space has moved
        return 0.01
    if not usual.isascii() and max(map(ord, usual)) >= 0x2E80:  # a character is a whole word
        return 1.0
    if len(usual) <= 2:
        return 0.9
    chance = {3: 0.4, 4: 0.12, 5: 0.04, 6: 0.025}.get(len(usual), 0.01)
    if is_word(usual):  # a word turned into none, in a language that the list covers
        chance /= 2
    if word[0] != usual[0]:
        chance *= 4
    if OSA.distance(word, usual) > 1:
        return 1.0 if word.endswith(usual) or usual.endswith(word) else min(0.9, chance * 10)
    if sorted(word) == sorted(usual) or undoubled(word) == undoubled(usual):
        return chance if set(usual) <= set("ivx") else chance / 4
    if word[:-1] == usual or usual[:-1] == word or word[:-1] == usual[:-1]:  # as endings differ
        chance *= 12 if max(word, usual, key=len)[-1] in "saeon" else 3
    if len(word) == len(usual):
        typed, meant = next((a, b) for a, b in zip(word, usual, strict=True) if a != b)
        if (typed in "aeiouy") == (meant in "aeiouy") and not _adjacent(typed, meant):
            chance *= 3
    return min(0.9, chance)


@cache
def english() -> SpellChecker:
    return SpellChecker("en")


def is_word(text: str) -> bool:
    """Words of a letter or two are so many that a slip would often make one."""
    return len(text) > 2 and text in english()


def undoubled(word: str) -> str:
    return re.sub(r"(.)\1+", r"\1", word)


def _adjacent(key: str, other: str) -> bool:
    if key not in _KEYBOARD or other not in _KEYBOARD:
        return False
    return all(abs(a - b) <= 1 for a, b in zip(_KEYBOARD[key], _KEYBOARD[other], strict=True))
