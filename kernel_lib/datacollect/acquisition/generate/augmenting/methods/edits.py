import re
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from datacollect.acquisition.generate.augmenting.source import Made, Source
from datacollect.acquisition.generate.augmenting.text import meaning
from datacollect.core.errors import require_between
from datacollect.core.progress import chunks
from datacollect.core.registry import register

_WORD = re.compile(r"\w+")
_TRIES = 6


@register(paper="after Wei and Zou, 2019")
def edits(
    source: Source, *, column: Hashable | None = None, rate: float = 0.1, synonyms: Any = None
) -> Made:
    """Swap, drop, misspell or replace a few words, but none that the label may rest on."""
    require_between("rate", rate, 0, 1)
    column = source.column("text", column)
    texts = meaning.texts_of(source, column)
    rules: dict[str, list[meaning.Rewrite]] = {}
    for rule in [*meaning.EQUIVALENTS, *meaning.both_ways(meaning.rewrites(synonyms, "synonyms"))]:
        rules.setdefault(_key(rule.old), []).append(rule)
    telling, drawn = _telling(texts, source.targets), source.draw(source.filled(column))
    seen, origins, new = set(texts), [], []
    for part in chunks(len(drawn), 500, "Editing texts"):
        for row in drawn[part]:
            tries = (_edited(texts[row], telling, rules, rate, source.rng) for _ in range(_TRIES))
            fresh = (t for t in tries if t not in seen and meaning.same_facts(texts[row], t))
            if text := next(fresh, None):
                seen.add(text)
                origins.append(row)
                new.append(text)
    lost = len(drawn) - len(new)
    notes = (f"For {lost:,} of {len(drawn):,}, no safe edit gave a new text.",) * bool(lost)
    return Made(np.array(origins, int), {column: pd.Series(new, dtype=object)}, notes=notes)


def _key(token: str) -> str:
    found = _WORD.search(token)
    return found[0].lower() if found else ""


def _telling(texts: list[str], targets: np.ndarray) -> dict[str, float]:
    """How far the labels of the texts with each word lie from the rest, weighed by their number."""
    from sklearn.feature_extraction.text import CountVectorizer

    counter = CountVectorizer(analyzer=lambda text: list(map(_key, text.split())), binary=True)
    has = counter.fit_transform(texts)
    scores = np.square(has.T @ targets).sum(axis=1) / np.asarray(has.sum(axis=0)).ravel()
    return {word: scores[place] for word, place in counter.vocabulary_.items()}


def _edited(
    text: str,
    telling: Mapping[str, float],
    rules: Mapping[str, list[meaning.Rewrite]],
    rate: float,
    rng: np.random.Generator,
) -> str:
    parts = re.split(r"(\s+)", text.strip())
    words, gaps = parts[::2], [*parts[1::2], ""]
    scores = np.array([telling[_key(word)] for word in words])
    free = (scores <= np.quantile(scores, 2 / 3)) & (scores < scores.max())
    for at, word in enumerate(words):
        if meaning.NEGATION.search(word):
            free[at : at + 2] = False  # with the word that it turns round
        free[at] &= word.isalpha()
    for at in rng.permutation(np.flatnonzero(free))[: max(round(rate * len(words)), 1)]:
        word, edit = words[at], rng.integers(3)
        if edit == 0 and at + 1 < len(words) and free[at + 1] and word and words[at + 1]:
            words[at], words[at + 1] = words[at + 1], word
        elif edit == 1 and len(word) > 3:
            cut = rng.integers(1, len(word) - 2)
            words[at] = word[:cut] + word[cut + 1] + word[cut] + word[cut + 2 :]
        elif len(words) > 3:
            words[at] = gaps[at] = ""
    keys = dict.fromkeys(map(_key, words))
    replacements = [r for key in keys for r in rules.get(key, ()) if r.pattern.search(text)]
    text = "".join(word + gap for word, gap in zip(words, gaps, strict=True)).strip()
    if replacements and rng.random() < 0.5:
        text = replacements[rng.integers(len(replacements))](text)
    return text
