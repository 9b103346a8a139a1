"""`dc.word_vectors`: vectors for words and documents, learned from the user's own texts.

Word2vec's skip-gram implicitly factorizes the pointwise mutual information of words and their
neighbors (Levy and Goldberg, 2014). Here that matrix is factorized directly.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from datacollect.core.errors import InputError, counted, require_count
from datacollect.core.limits import require_within
from datacollect.core.progress import chunks
from datacollect.models.encoders import corpus

_WINDOW = 10
_SMOOTHING = 0.75
_TEXTS_AT_ONCE = 10_000


@dataclass(frozen=True, eq=False, repr=False)
class WordVectors(corpus.Fitted):
    vectors: pd.DataFrame  # a unit vector for each word, commonest first
    _vocabulary: dict[str, int]
    _weighted: np.ndarray  # what each word adds to a text

    def similar(self, word: str, k: int = 10) -> pd.Series:
        """The `k` words that are used most like `word`, with their cosines."""
        require_count("k", k)
        if (known := str(word).lower()) not in self._vocabulary:
            raise InputError(f"{word!r} is in fewer than two of the texts. Try a commoner word.")
        return (self.vectors @ self.vectors.loc[known]).drop(known).nlargest(k).rename("cosine")

    def __call__(self, column: pd.Series) -> np.ndarray:
        vectors = np.empty((len(column), self.vectors.shape[1]), np.float32)
        for part in chunks(len(column), _TEXTS_AT_ONCE, "Reading texts"):
            counts = corpus.counts_of(corpus.words_in(column.iloc[part]), self._vocabulary)
            vectors[part] = corpus.unit(counts.sqrt() @ self._weighted)
        return vectors

    def _headline(self) -> str:
        return (
            f"Vectors of {self.vectors.shape[1]} numbers for {counted(len(self.vectors), 'word')}"
        )


def word_vectors(texts: Any, dimensions: int = 100, *, seed: int = 0) -> WordVectors:
    """Learn a vector for each word from its neighbors. `dc.embed(texts, model)` does documents.

    >>> model = word_vectors(["my cat eats", "my dog eats", "rain falls today"] * 2)
    >>> model.similar("cat", 1).index.tolist()
    ['dog']
    """
    require_count("dimensions", dimensions)
    require_within(dimensions, 2000, "dimensions", "Pass fewer: 100 to 300 is usual.")
    model = fit_words(corpus.as_texts(texts), dimensions, seed)
    if len(model.vectors) < 2:
        raise InputError("Fewer than two words are in more than one text. Pass more texts.")
    return model


def fit_words(column: pd.Series, dimensions: int = 100, seed: int = 0) -> WordVectors:
    from sklearn.utils.extmath import randomized_svd

    texts = corpus.words_in(column)
    vocabulary = corpus.vocabulary_of(texts)
    vectors = np.zeros((len(vocabulary), dimensions), np.float32)
    pairs = _neighbors(*corpus.numbered(texts, vocabulary), len(vocabulary))
    if pairs.nnz:
        left, strengths, _ = randomized_svd(
            _information(pairs), min(dimensions, len(vocabulary)), n_iter=3, random_state=seed
        )
        vectors[:, : len(strengths)] = corpus.unit(left * np.sqrt(strengths))
    holders = (corpus.counts_of(texts, vocabulary) > 0).sum(axis=0)
    weights = np.log((len(texts) + 1) / holders)
    # What all texts have in common would make them all look alike.
    common = (holders * weights) @ vectors / max(holders @ weights, 1e-9)
    frame = pd.DataFrame(vectors, index=pd.Index(list(vocabulary), name="word"))
    return WordVectors(frame, vocabulary, ((vectors - common) * weights[:, None]).astype("f4"))


def _neighbors(owners: np.ndarray, words: np.ndarray, size: int) -> sparse.csr_array:
    """How often two words are close in a text. Nearer ones count for more, as in word2vec."""
    pairs = sparse.csr_array((size, size), dtype=np.float32)
    for step in chunks(_WINDOW, 1, "Counting neighbors"):
        gap = step.stop
        together = owners[gap:] == owners[:-gap]
        weights = np.full(together.sum(), 1 - step.start / _WINDOW, np.float32)
        pairs += sparse.csr_array(
            (weights, (words[gap:][together], words[:-gap][together])), pairs.shape
        )
    return pairs + pairs.T


def _information(pairs: sparse.csr_array) -> sparse.csr_array:
    """Positive pointwise mutual information, with rare neighbors made to look less rare."""
    totals, cells = pairs.sum(axis=1), pairs.tocoo()
    chance = totals**_SMOOTHING / (totals**_SMOOTHING).sum()
    cells.data = np.log(cells.data / (totals[cells.row] * chance[cells.col])).clip(0)
    cells.eliminate_zeros()
    return cells.tocsr()
