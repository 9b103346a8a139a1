"""`dc.suggest_lfs`: rules worth a look, each with its evidence."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from datacollect.core.errors import InputError, require_count
from datacollect.core.frames import (
    as_frame,
    as_list,
    is_blank,
    is_name,
    picked,
    plain,
    require_columns,
)
from datacollect.core.kinds import Kind
from datacollect.core.results import Result
from datacollect.labeling.inputs import read_target
from datacollect.labeling.weak.arguments import read_gold
from datacollect.labeling.weak.rules.batch import Table
from datacollect.labeling.weak.rules.phrases import tokens_of
from datacollect.labeling.weak.rules.suggest.candidates import (
    Candidates,
    candidates_in,
    variants_of,
)
from datacollect.labeling.weak.rules.suggest.ranking import Sample, ranked
from datacollect.labeling.weak.rules.suggest.sample import drawn, known_of
from datacollect.labeling.weak.rules.templates.keyword import PhraseRule
from datacollect.labeling.weak.rules.templates.template import Template
from datacollect.models.targets import Codec

_FIGURES = ("label", "coverage", "new", "right", "checked", "code")


@dataclass(frozen=True, eq=False)
class Suggestion:
    rule: Template
    label: Any
    coverage: float  # the share of rows on which it votes
    new: float  # the share of rows on which it votes and no existing rule votes its class
    right: int
    checked: int  # its votes on labeled rows

    @property
    def code(self) -> str:
        return self.rule.code


@dataclass(frozen=True, eq=False, repr=False)
class Suggestions(Result):
    """A sequence of `Suggestion`, best first."""

    found: tuple[Suggestion, ...]

    @property
    def rules(self) -> list[Template]:
        return [suggestion.rule for suggestion in self.found]

    @property
    def table(self) -> pd.DataFrame:
        figures = {name: [getattr(s, name) for s in self.found] for name in _FIGURES}
        return pd.DataFrame(figures, index=pd.Index([r.name for r in self.rules], name="rule"))

    def __len__(self) -> int:
        return len(self.found)

    def __getitem__(self, place: int) -> Suggestion:
        return self.found[place]

    def __iter__(self) -> Iterator[Suggestion]:
        return iter(self.found)

    def _headline(self) -> str:
        return f"Suggested rules: {len(self) or 'none'}"

    def _table(self) -> pd.DataFrame | None:
        return self.table.reset_index(drop=True) if self.found else None


def suggest_lfs(
    df: Any,
    labels: Any = None,
    n: int = 10,
    *,
    columns: Any = None,
    classes: Any = None,
    proba: Any = None,
    existing: Any = None,
    rejected: Any = None,
    phrase: str | None = None,
    label: Any = None,
    seed: int = 0,
) -> Suggestions:
    """Up to `n` template rules that fit `labels`: a value per row, or the name of a column.

    They test `columns` (names, or a dict from name to kind) for words, phrases, first words,
    values and ranges. A model's `proba` and the names of the `classes` are further evidence.
    `existing` and `rejected`, each rules or their votes, are not offered again. With `phrase`,
    the rules are that phrase and its variants. With `label`, they all vote that class.

    >>> texts = ["free gift", "free cash", "free tickets", "see you", "at home", "so late"]
    >>> suggest_lfs(pd.DataFrame({"text": texts}), ["spam"] * 3 + ["ham"] * 3, n=1).rules
    [dc.keyword_lf('spam', ['free'], column='text')]
    """
    frame = as_frame(df)
    require_count("n", n)
    require_count("seed", seed, least=0)
    if frame.empty:
        raise InputError(f"df has the shape {frame.shape}. Pass a table with rows and columns.")
    if is_name(labels, frame):
        require_columns(frame, [labels])
        labels = frame[labels]
    given = read_gold(labels, frame, None)
    kinds = _kinds(frame, columns, labels.name if isinstance(labels, pd.Series) else None)
    names = _classes(given, classes, proba, label)
    codec = Codec("class", names)
    y = codec.encode_all(given)
    texts = [column for column, kind in kinds.items() if kind == "text"]
    rows, weight = drawn(frame, ~np.isnan(y), texts, seed)
    sample = known_of(frame, rows, weight, y, names, proba, existing, rejected)
    wanted = np.arange(len(names)) if label is None else np.array([codec.code(label)])
    if phrase is None:
        groups = [candidates_in(frame[c].iloc[rows], c, kind) for c, kind in kinds.items()]
        found = _best([group for group in groups if group], sample, names, wanted)
    else:
        column = Table(picked(frame, kinds)).column(None, PhraseRule.reads, phrase, "columns")
        found = _around(variants_of(str(phrase), frame.iloc[rows], column), sample, names, wanted)
    best = tuple(islice(found, n))
    notes = []
    if not best:
        notes.append("No new rule stands out. Label more rows, or select a phrase.")
    elif phrase is None and sample.gold.any():
        notes.append("These rules were chosen on the labels that check them, which flatters them.")
    if len(rows) < len(frame):
        notes.append(f"The figures come from {len(rows):,} of the {len(frame):,} rows.")
    return Suggestions(best, notes=tuple(notes))


def _kinds(frame: pd.DataFrame, columns: Any, target: Hashable) -> dict[Hashable, Kind]:
    names = [c for c in frame.columns if c != target] if columns is None else as_list(columns)
    require_columns(frame, names)
    if not names:
        raise InputError("There is no column to make rules of. Pass one besides the labels.")
    return dict(columns) if isinstance(columns, Mapping) else Table(picked(frame, names)).kinds


def _classes(given: pd.Series, classes: Any, proba: Any, label: Any) -> list[Any]:
    names = as_list(classes)
    if classes is None:
        known = read_target(given[~is_blank(given)], None, ("class", "number")).classes
        if known is None:
            raise InputError(
                "The labels are numbers with fractions, and rules are suggested for classes. "
                "Cut them into classes with pd.cut, or list them in classes=."
            )
        names = [*known, *getattr(proba, "columns", ()), *([] if label is None else [label])]
    if not names:
        raise InputError("There are no classes yet. Label some rows, or pass classes= or label=.")
    return list(dict.fromkeys(map(plain, names)))


def _best(
    groups: list[Candidates], sample: Sample, classes: list[Any], wanted: np.ndarray
) -> Iterator[Suggestion]:
    if not groups:
        return
    starts = np.cumsum([0, *(group.hits.shape[1] for group in groups)])
    words = [set(tokens_of(str(name).replace("_", " "))) for name in classes]
    owner = {
        word: code
        for code, own in enumerate(words)
        for word in own
        if word.isalpha() and sum(word in other for other in words) == 1
    }
    named = [
        (start + number, owner[word])
        for start, group in zip(starts, groups, strict=False)
        for number, word in enumerate(group.words)
        if word in owner
    ]
    hits = sparse.hstack([group.hits for group in groups], format="csc")
    bland = [start + n for start, group in zip(starts, groups, strict=False) for n in group.bland]
    for condition, code in ranked(hits, sample, named, bland, wanted):
        at = int(np.searchsorted(starts, condition, side="right")) - 1
        yield _suggestion(groups[at], condition - starts[at], code, sample, classes)


def _around(
    variants: Candidates, sample: Sample, classes: list[Any], wanted: np.ndarray
) -> Iterator[Suggestion]:
    """The selected phrase, whatever the evidence, then variants that vote on other rows."""
    hits = variants.hits
    support = (hits.T @ (sample.gold + 0.1 * sample.guess))[:, wanted]
    if len(wanted) > 1 and not support.any():
        raise InputError("No labeled row has this phrase. Pass label= with the class it shows.")
    code = int(wanted[(support[0] if support[0].any() else support.sum(axis=0)).argmax()])
    offers = [_suggestion(variants, n, code, sample, classes) for n in range(hits.shape[1])]
    accuracy = [(offer.right + sample.balance[code]) / (offer.checked + 2) for offer in offers]
    shown = {rows.tobytes() for of, rows in sample.rejected if of == code}
    for number in [0, *(1 + np.argsort(np.negative(accuracy[1:]), kind="stable"))]:
        rows = hits[:, [number]].toarray().astype(bool).tobytes()
        if not number or (rows not in shown and offers[number].new):
            yield offers[number]
        shown.add(rows)


def _suggestion(
    group: Candidates, condition: int, code: int, sample: Sample, classes: list[Any]
) -> Suggestion:
    rows = group.hits[:, [condition]].indices
    return Suggestion(
        group.rule(condition, classes[code]),
        classes[code],
        coverage=float(sample.weight[rows].sum()),
        new=float(sample.weight[rows] @ ~sample.voted[rows, code]),
        right=int(sample.gold[rows, code].sum()),
        checked=int(sample.gold[rows].sum()),
    )
