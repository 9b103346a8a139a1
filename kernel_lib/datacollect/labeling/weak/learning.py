"""For each kind of vote: learn from the rows at hand, and give what labels any chunk."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.errors import InputError
from datacollect.core.registry import Method, name_of
from datacollect.labeling.consensus import Consensus, consensus_of
from datacollect.labeling.weak import arguments, number_votes, span_votes
from datacollect.labeling.weak.combination import sources_of
from datacollect.labeling.weak.evidence import Evidence
from datacollect.labeling.weak.inference import Combiner, learned
from datacollect.labeling.weak.number_votes import Readings
from datacollect.labeling.weak.sheets import Sample, Sheet
from datacollect.labeling.weak.span_votes import Candidates, Habits, Marks
from datacollect.labeling.weak.tally import Tally, fitted_on
from datacollect.labeling.weak.view import Lens, View, view_of
from datacollect.labeling.weak.votes import Hierarchy
from datacollect.models.columns import as_numbers

Lesson = tuple[Callable[[Sheet], Consensus], dict[str, Any]]  # and the figures of a Combination


@dataclass(frozen=True, eq=False)
class Options:
    classes: Any
    abstain: Any
    method: str | Method
    hierarchy: Hierarchy | None
    balance: Any
    metric: str | None
    seed: int
    sample: Sample

    def refuse(self, kind: str, *names: str) -> None:
        for name in names:
            if getattr(self, name) is not None:
                raise InputError(f"{name}= does not apply to votes of kind {kind!r}. Leave it out.")


def _classes(known: Sheet, call: Options) -> Lesson:
    def coded(sheet: Sheet, classes: Any) -> tuple[Any, Any]:
        return arguments.read_class_votes(
            sheet.votes, sheet.gold, classes, call.abstain, call.hierarchy
        )

    votes, gold = coded(known, call.classes)
    classes = votes.classes
    balance = None if call.balance is None else arguments.read_balance(call.balance, classes)
    evidence = Evidence(votes, None, gold, balance, call.seed, call.sample.among(known))
    if known.features is not None:
        evidence = replace(evidence, features=known.features(), studied=call.sample.studied(known))
    known.once(lambda _: evidence)
    model = learned(evidence, call.method, call.metric)

    def read(sheet: Sheet) -> Evidence:
        votes, gold = coded(sheet, classes.tolist() or None)
        return Evidence(votes, gold=gold, seen=_seen(sheet, model.lens))

    def label(sheet: Sheet) -> Consensus:
        rows = sheet.once(read)
        sources = sources_of(rows.covered, rows.labeled, sheet.index)
        return consensus_of(*model.label(rows), classes, sources)

    shares = pd.Series(model.balance, index=classes, name="share")
    return label, _figures(model, evidence.tally) | {"balance": shares, "trust": model.trust}


def _numbers(known: Sheet, call: Options) -> Lesson:
    call.refuse("number", "classes", "hierarchy", "balance", "metric")

    def read(sheet: Sheet, view: Callable[[], View | None]) -> Readings:
        values = np.array([as_numbers(column) for _, column in sheet.votes.items()]).T
        values[values == call.abstain] = np.nan
        gold = np.full(len(sheet), np.nan) if sheet.gold is None else as_numbers(sheet.gold)
        return Readings(values, gold, sheet.positions, view())

    def first_view() -> View | None:
        if median or known.features is None:
            return None
        return view_of(known.features(), call.seed, call.sample.studied(known))

    median, names = name_of(call.method) == "majority", known.votes.columns
    drawn = call.sample.among(known)
    readings = known.once(lambda sheet: read(sheet, first_view))
    lens = None if readings.view is None else readings.view.lens
    if median:
        estimate = number_votes.median_of(readings)
    else:
        estimate = number_votes.weighted(readings, names, drawn, call.seed)

    def label(sheet: Sheet) -> Consensus:
        rows = sheet.once(lambda _: read(sheet, lambda: _seen(sheet, lens)))
        given = ~np.isnan(rows.gold)
        sources = sources_of(~np.isnan(rows.values).all(axis=1), given, sheet.index)
        return consensus_of(np.where(given, rows.gold, estimate.y(rows)), None, None, sources)

    coverage = (~np.isnan(readings.values[drawn])).sum(axis=0) / max(len(drawn), 1)
    rules = pd.DataFrame(estimate.rules | {"coverage": coverage}, index=names.rename("rule"))
    return label, {"notes": estimate.notes, "rules": rules}


def _spans(known: Sheet, call: Options) -> Lesson:
    call.refuse("spans", "abstain", "balance", "metric")
    hierarchy = call.hierarchy or known.votes.attrs.get("hierarchy")

    def read(
        sheet: Sheet, classes: Any, habits: Habits | np.ndarray
    ) -> tuple[Candidates, list[Marks | None], Evidence]:
        candidates = span_votes.candidates_of(sheet.votes, classes, hierarchy, habits)
        gold = pd.Series(np.nan, sheet.index) if sheet.gold is None else sheet.gold
        cells = span_votes.read_marks(gold)
        return candidates, cells, Evidence(candidates.votes, gold=candidates.gold(cells))

    drawn = call.sample.among(known)
    proposed, _, evidence = known.once(lambda sheet: read(sheet, call.classes, drawn))
    inside = np.flatnonzero(np.isin(proposed.places[:, 0], drawn))
    evidence = replace(evidence, seed=call.seed, drawn=inside[fitted_on(len(inside), call.seed)])
    model = learned(evidence, call.method, "accuracy")
    classes, habits = proposed.votes.classes[:-1].tolist() or None, proposed.habits

    def label(sheet: Sheet) -> Consensus:
        candidates, cells, rows = sheet.once(lambda _: read(sheet, classes, habits))
        found, confidence = candidates.decode(model.label(rows)[1])
        given, index = np.flatnonzero([marks is not None for marks in cells]), sheet.index
        for row in given:
            found[row] = [(*place, name) for place, name in sorted((cells[row] or {}).items())]
        confidence[given] = 1
        labels = pd.Series(found, index=index, dtype=object)
        sources = sources_of(candidates.read, given, index).where(labels.notna()).rename("source")
        sure = pd.Series(confidence, index=index, name="confidence")
        return Consensus(labels, pd.DataFrame(index=index), sources, sure)

    figures = _figures(model, evidence.tally)
    if known.features is not None:
        figures["notes"] += ("Spans are combined from the votes alone; data was not used.",)
    return label, figures


LEARN = {"class": _classes, "number": _numbers, "spans": _spans}


def _seen(sheet: Sheet, lens: Lens | None) -> View | None:
    return None if lens is None or sheet.features is None else lens.on(sheet.features())


def _figures(model: Combiner, tally: Tally) -> dict[str, Any]:
    coverage = tally.per_rule(tally.times) / tally.total
    rules = {"weight": model.weights, "accuracy": model.accuracy, "coverage": coverage}
    index = tally.votes.names.rename("rule")
    return {"notes": model.notes, "rules": pd.DataFrame(rules, index=index)}
