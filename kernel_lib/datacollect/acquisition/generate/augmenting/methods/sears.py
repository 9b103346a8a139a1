from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from difflib import SequenceMatcher
from typing import Any

import numpy as np
import pandas as pd

from datacollect.acquisition.generate.augmenting.source import Made, Source
from datacollect.acquisition.generate.augmenting.text import meaning, paraphraser
from datacollect.acquisition.generate.augmenting.text.meaning import Rewrite
from datacollect.core.canon import spell_all
from datacollect.core.errors import InputError, require_between, require_count
from datacollect.core.progress import chunks
from datacollect.core.registry import register
from datacollect.models.splits import folds
from datacollect.models.targets import Codec
from datacollect.models.trainer import Trainer

# Class codes for changed rows, given the positions of the rows that they were made from.
Answer = Callable[[pd.DataFrame, np.ndarray], np.ndarray]
_MOST_TEXTS, _MOST_PARAPHRASED, _MOST_MINED, _MOST_PER_RULE = 2000, 200, 100, 100
_MOST_WORDS = 3
_FAITHFUL = 0.9  # of a rule's rewrites must keep the meaning
_MARKS = [Rewrite("?", "??"), Rewrite("!", "!!"), Rewrite(", ", " "), Rewrite(". ", "; ")]
_COLUMNS = ["old", "new", "tried", "flips", "before", "after"]


@register(paper="Ribeiro et al., 2018")
def sears(
    source: Source,
    *,
    column: Hashable | None = None,
    predict: Any = None,
    model: str | None = None,
    rules: Any = None,
    most: int = 10,
    similarity: float = 0.8,
) -> Made:
    """Find rewrite rules that keep a text's meaning but flip a model's answer, and apply them.

    `predict` maps a list of texts to classes. With `model`, its paraphrases suggest more rules.
    """
    require_count("most", most)
    require_between("similarity", similarity, 0, 1)
    if source.recipe.kind != "class":
        raise InputError('Only a class can flip. For this target, use method="edits".')
    column = source.column("text", column)
    texts, agree = meaning.texts_of(source, column), meaning.judge(source, column, similarity)
    rows = source.rng.permutation(source.filled(column))[:_MOST_TEXTS]
    answer = _quick(source, column, rows) if predict is None else _theirs(source, column, predict)
    right = rows[answer(source.frame.iloc[rows], rows) == source.y[rows]]

    def flipped(at: np.ndarray, new: list[str]) -> np.ndarray:
        changed = Made(at, {column: pd.Series(new, dtype=object)}).rows(source.frame)
        return answer(changed, at) != source.y[at]

    candidates = [*meaning.rewrites(rules, "rules"), *meaning.EQUIVALENTS, *_MARKS]
    short = [row for row in right if len(texts[row]) <= paraphraser.MOST_CHARACTERS]
    if model is not None and short:
        some = short[:_MOST_PARAPHRASED]
        samples = paraphraser.paraphrases([texts[r] for r in some], 4, source.recipe.seed, model)
        at, new = np.repeat(some, 4), [text for sample in samples for text in sample]
        adversaries = np.flatnonzero(agree([texts[row] for row in at], new) & flipped(at, new))
        mined = Counter(rule for i in adversaries for rule in differences(texts[at[i]], new[i]))
        candidates += [rule for rule, _ in mined.most_common(_MOST_MINED)]

    candidates, flips, tried = list(dict.fromkeys(candidates)), {}, {}
    for part in chunks(len(candidates), 1, "Trying rewrite rules"):
        rule = candidates[part.start]
        at = np.array([row for row in right if rule.pattern.search(texts[row])][:_MOST_PER_RULE])
        old = [texts[row] for row in at]
        if old and (same := agree(old, new := list(map(rule, old)))).mean() >= _FAITHFUL:
            flips[rule], tried[rule] = set(at[same & flipped(at, new)].tolist()), len(at)

    chosen, found = _covering(flips, most), []
    for rule in chosen:
        text = texts[min(flips[rule])]
        found.append((rule.old, rule.new, tried[rule], len(flips[rule]), text, rule(text)))
    pairs = [(r, rule(t)) for rule in chosen for r, t in enumerate(texts) if rule.pattern.search(t)]
    same = agree([texts[row] for row, _ in pairs], [text for _, text in pairs])
    kept = np.sort(source.rng.permutation(np.flatnonzero(same))[: source.n])
    cells = {column: pd.Series([pairs[i][1] for i in kept], dtype=object)}
    notes = () if chosen else ("No rule that keeps the meaning flips a right answer.",)
    origins = np.array([pairs[i][0] for i in kept], int)
    return Made(origins, cells, pd.DataFrame(found, columns=_COLUMNS), notes=notes)


def differences(old: str, new: str) -> Iterator[Rewrite]:
    """Each short change from one text to another, alone and with a word of its context.

    >>> [(rule.old, rule.new) for rule in differences("a fine film", "a fine movie")]
    [('film', 'movie'), ('fine film', 'fine movie')]
    """
    a, b = old.lower().split(), new.lower().split()
    for change, i, j, k, m in SequenceMatcher(None, a, b).get_opcodes():
        if change != "equal" and max(j - i, m - k) <= _MOST_WORDS:
            for left, right in ((0, 0), (1, 0), (0, 1)):
                if left <= min(i, k) and j + right <= len(a) and i - left < j + right:
                    yield Rewrite(
                        " ".join(a[i - left : j + right]), " ".join(b[k - left : m + right])
                    )


def _covering(flips: dict[Rewrite, set[int]], most: int) -> list[Rewrite]:
    """Greedily, the rules that flip the most rows which no earlier rule does."""
    chosen: list[Rewrite] = []
    while len(chosen) < most and any(flips.values()):
        chosen.append(best := max(flips, key=lambda rule: len(flips[rule])))
        flips = {rule: rows - flips[best] for rule, rows in flips.items()}
    return chosen


def _theirs(source: Source, column: Hashable, predict: Any) -> Answer:
    if not callable(predict):
        raise InputError("predict= takes a function from texts to classes, such as model.predict.")
    codec = Codec("class", source.recipe.classes)

    def answer(frame: pd.DataFrame, _: np.ndarray) -> np.ndarray:
        said = pd.Series(list(predict(frame[column].tolist())))
        if len(said) != len(frame):
            raise InputError(f"predict= gave {len(said)} answers for {len(frame)} texts. Mend it.")
        return codec.encode_all(said)

    return answer


def _quick(source: Source, column: Hashable, rows: np.ndarray) -> Answer:
    """Each row is answered by a model that did not learn from it, or it would never flip."""
    trainer = Trainer(source.frame, rows, source.recipe.inputs)
    units = pd.factorize(spell_all(source.frame[column]))[0]
    splits = folds(rows, units, None, seed=source.recipe.seed)
    heads = [(trainer.fit(train, source.y, source.recipe), test) for train, test in splits]

    def answer(frame: pd.DataFrame, at: np.ndarray) -> np.ndarray:
        features, said = trainer.reader(frame), np.full(len(at), np.nan)
        for head, test in heads:
            if (own := np.isin(at, test)).any():
                said[own] = head.predict(features[own]).values
        return said

    return answer
