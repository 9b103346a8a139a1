import re
from collections.abc import Hashable

import numpy as np
import pandas as pd

from datacollect.acquisition.generate.augmenting.source import (
    Made,
    Source,
    require_up_to,
)
from datacollect.acquisition.generate.augmenting.text import paraphraser
from datacollect.acquisition.generate.augmenting.text.meaning import judge, texts_of
from datacollect.core.errors import require_between
from datacollect.core.registry import register


@register(paper="in the role of Iyyer et al., 2018")
def paraphrase(
    source: Source,
    *,
    column: Hashable | None = None,
    model: str = paraphraser.MODEL,
    prompt: str = paraphraser.PROMPT,
    similarity: float = 0.8,
    tries: int = 4,
    fetch: bool = True,
) -> Made:
    """Reword texts with a pretrained model, and keep the wordings that still mean the same."""
    require_between("similarity", similarity, 0, 1)
    require_up_to("tries", tries, 100)
    column = source.column("text", column)
    texts, agree = texts_of(source, column), judge(source, column, similarity)
    short = [0 < len(text.strip()) <= paraphraser.MOST_CHARACTERS for text in texts]
    drawn = source.draw(np.flatnonzero(short))
    old = [texts[row] for row in drawn]
    samples = paraphraser.paraphrases(old, tries, source.recipe.seed, model, prompt, fetch)
    faithful = agree([text for text in old for _ in range(tries)], [t for s in samples for t in s])
    seen, origins, new = {(), *map(_words, texts)}, [], []
    for row, options, kept in zip(drawn, samples, faithful.reshape(-1, tries), strict=True):
        fresh = (t for t, ok in zip(options, kept, strict=True) if ok and _words(t) not in seen)
        if text := next(fresh, None):
            seen.add(_words(text))
            origins.append(row)
            new.append(text)
    notes = []
    if lost := len(drawn) - len(new):
        notes.append(f"For {lost:,} of {len(drawn):,}, no try was both new and faithful.")
    if long := sum(len(text.strip()) > paraphraser.MOST_CHARACTERS for text in texts):
        notes.append(f"Texts over {paraphraser.MOST_CHARACTERS} characters are skipped ({long:,}).")
    return Made(np.array(origins, int), {column: pd.Series(new, dtype=object)}, notes=tuple(notes))


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text.lower()))
