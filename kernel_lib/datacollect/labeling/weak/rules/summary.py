"""`dc.summarize_lfs`: a row of figures for each rule."""

from collections.abc import Hashable
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.canon import spell_all
from datacollect.labeling.inputs import read_column
from datacollect.labeling.weak import arguments
from datacollect.labeling.weak.rules.groups import group_differences
from datacollect.labeling.weak.rules.inspection import Inspection
from datacollect.labeling.weak.span_votes import read_marks
from datacollect.labeling.weak.votes import ABSTAIN, Hierarchy, read_votes
from datacollect.models.columns import as_numbers

Figures = dict[str, Any]


def summarize_lfs(
    votes: Any,
    gold: Any = None,
    *,
    classes: Any = None,
    abstain: Any = None,
    hierarchy: Hierarchy | None = None,
    groups: Any = None,
    kind: str | None = None,
) -> pd.DataFrame:
    """A row per rule. `coverage`, `overlap`, `conflict` and `alone` are shares of all rows.

    With `gold`, a rule is `right` on some of the votes that can be `checked`. With `groups`, a
    value per row, `differs_by_group` says where it treats one group unlike the others. The other
    arguments are those of `dc.combine_lfs`; docs/rules.md describes every column.

    >>> votes = pd.DataFrame({"promo": ["s", "s", None, "h", "s"]})
    >>> summary = summarize_lfs(votes, gold=["s", "h", "s", "h", None])
    >>> summary[["coverage", "right", "checked"]].to_dict("records")
    [{'coverage': 0.8, 'right': 2, 'checked': 3}]
    """
    frame = arguments.indexed_votes(votes, gold, groups)
    kind = arguments.read_kind(frame, kind, classes is not None)
    gold = None if gold is None else arguments.read_gold(gold, frame, abstain)
    if kind == "class":
        coded, codes = arguments.read_class_votes(frame, gold, classes, abstain, hierarchy)
        seen = Inspection(coded, codes)
        figures = summary_figures(seen)
    else:
        cast = frame.notna() if abstain is None else frame.notna() & (frame != abstain)
        seen = Inspection(read_votes(cast.astype(np.int8) - 1, [0], ABSTAIN))
        figures = {name: _share(seen, name) for name in ("coverage", "overlap", "alone")}
        cells = frame.where(cast)
        if gold is not None:
            figures |= (_numbers_on_gold if kind == "number" else _spans_on_gold)(cells, gold)
        twin = pd.factorize(np.array([hash(tuple(spell_all(c))) for _, c in cells.items()]))[0]
        figures["duplicates"] = _twins(frame.columns, twin, figures["coverage"] > 0)
    if groups is not None:
        found = group_differences(seen, read_column(groups, frame, "groups"))
        figures["differs_by_group"] = [_described(found, name) for name in frame.columns]
    if faults := frame.attrs.get("faults"):
        figures["faults"] = [faults.get(name, {}).get("count", 0) for name in frame.columns]
    return pd.DataFrame(figures, index=frame.columns.rename("rule"), copy=False)


def summary_figures(seen: Inspection) -> Figures:
    """The summary of class votes, as a value per rule under each column's name."""
    names, dependence = seen.votes.names, seen.evidence.dependence
    figures: Figures = {n: _share(seen, n) for n in ("coverage", "overlap", "conflict", "alone")}
    figures["estimated_accuracy"] = seen.estimated_accuracy()
    figures |= _on_gold(seen.counts("right"), seen.counts("checked"))
    figures["accuracy_gain"] = seen.accuracy_gain()
    figures["duplicates"] = _twins(names, dependence.original, figures["coverage"] > 0)
    linked = (dependence.strength > 0) & (dependence.original[:, None] != dependence.original)
    figures["correlated"] = _named(names, linked)
    return figures


def _share(seen: Inspection, figure: str) -> np.ndarray:
    return seen.counts(figure) / (len(seen.votes.index) or np.nan)


def _on_gold(right: np.ndarray, checked: np.ndarray) -> Figures:
    accuracy = right / np.where(checked, checked, np.nan)
    return {"right": right, "checked": checked, "accuracy": accuracy}


def _twins(names: pd.Index, twin: np.ndarray, votes: np.ndarray) -> list[tuple[Hashable, ...]]:
    """For each rule that `votes`, the others that have its number in `twin`."""
    same = (twin[:, None] == twin) & ~np.eye(len(twin), dtype=bool) & votes
    return _named(names, same)


def _named(names: pd.Index, linked: np.ndarray) -> list[tuple[Hashable, ...]]:
    listed = names.tolist()
    return [tuple(compress(listed, others)) for others in linked.tolist()]


def _numbers_on_gold(cells: pd.DataFrame, gold: pd.Series) -> Figures:
    truth = as_numbers(gold)
    errors = [pd.Series(abs(as_numbers(column) - truth)) for _, column in cells.items()]
    return {"checked": [e.count() for e in errors], "mean_error": [e.mean() for e in errors]}


def _spans_on_gold(cells: pd.DataFrame, gold: pd.Series) -> Figures:
    """Counts of spans, not of rows."""
    known = gold.notna().to_numpy()
    truth, counts = read_marks(gold[known]), []
    for _, column in cells[known].items():
        verdicts = [
            (true or {}).get(place) == name
            for marks, true in zip(read_marks(column), truth, strict=True)
            for place, name in (marks or {}).items()
        ]
        counts.append((sum(verdicts), len(verdicts)))
    return _on_gold(*np.array(counts).T)


def _described(differences: pd.DataFrame, rule: Hashable) -> tuple[str, ...]:
    return tuple(
        f"{f'share of {row.vote!r}' if row.measure == 'share' else row.measure} is "
        f"{row.value:.0%} in {row.group!r} and {row.others:.0%} elsewhere"
        for row in differences.itertuples()
        if row.rule == rule
    )
