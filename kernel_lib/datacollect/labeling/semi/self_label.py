"""`dc.self_label`: labels for the unlabeled rows, from the labeled ones."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, diags_array

from datacollect.core.errors import require_count
from datacollect.core.registry import Method, name_of, resolve
from datacollect.labeling.consensus import Consensus, consensus_of
from datacollect.labeling.inputs import read_column, read_features, read_target, without
from datacollect.labeling.partly_labeled import PartlyLabeled
from datacollect.labeling.semi.guesses import MANY_CLASSES, Guesses
from datacollect.labeling.traits import require_kind, traits_of


def self_label(
    data: Any, labels: Any, method: str | Method = "auto", *, kind: str | None = None, seed: int = 0
) -> Consensus:
    """Fill the blanks in `labels` by learning from both the labeled and the unlabeled rows.

    `data` is an array, texts or a raw frame, and `kind` is "class" or "number". Given labels are
    never changed, and `sources` tells them from the model's.

    >>> x = np.array([[0.0], [1.0], [9.0], [10.0]])
    >>> result = self_label(x, ["low", None, None, "high"], "self_training")
    >>> result.labels.tolist(), result.sources.tolist()
    (['low', 'low', 'high', 'high'], ['given', 'model', 'model', 'given'])
    """
    column = read_column(labels, data, "labels")
    target = read_target(column, kind, traits_of("self_label", method).kinds)
    # This comes before the features, since embedding texts can take minutes.
    require_kind("self_label", method, "class" if target.n_classes else "number")
    features = read_features(without(column, data))
    guesses = infer(PartlyLabeled(features, target.y, target.n_classes), method, seed)
    sources = pd.Series(np.where(np.isnan(target.y), "model", "given"), index=column.index)
    result = consensus_of(guesses.y, guesses.proba, target.classes, sources)
    named = result.labels.rename("label" if column.name is None else column.name)
    return replace(result, labels=named, method=guesses.method, notes=target.notes + guesses.notes)


def infer(data: PartlyLabeled, method: str | Method = "auto", seed: int = 0) -> Guesses:
    """`self_label` on arrays that are already checked. Labeled rows keep their labels."""
    require_kind("self_label", method, data.kind)
    require_count("seed", seed, least=0)
    if not len(data.unlabeled):
        guesses = Guesses(data.y, notes=("Every row already has a label.",))
    elif not data.learnable:
        note = "Nothing was inferred. Label at least two rows differently, then try again."
        guesses = Guesses(data.y, notes=(note,))
    else:
        guesses = resolve("self_label", method)(data, seed=seed)
    return Guesses(
        np.where(np.isnan(data.y), guesses.y, data.y),
        _with_given(data, guesses.proba) if data.n_classes else None,
        guesses.notes,
        guesses.method or name_of(method),
    )


def _with_given(
    data: PartlyLabeled, proba: np.ndarray | csr_array | None
) -> np.ndarray | csr_array:
    """`proba` with each labeled row certain of its label."""
    places = data.labeled, data.y[data.labeled].astype(np.intp)
    given = csr_array((np.ones(len(data.labeled)), places), shape=(len(data.y), data.n_classes))
    if proba is None:
        return given if data.n_classes > MANY_CLASSES else given.toarray()
    return diags_array(np.isnan(data.y).astype(float)) @ proba + given
