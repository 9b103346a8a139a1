from dataclasses import replace
from functools import partial
from typing import Any

from datacollect.advisor.memory import kept
from datacollect.advisor.outlook import widening
from datacollect.advisor.proposal import LEAST_MINUTES, TASK, Estimate, Proposal, Sizes
from datacollect.advisor.snapshot import Snapshot
from datacollect.advisor.trials import Lab, judged, lab_of
from datacollect.core.cluster import spread
from datacollect.core.errors import InputError, counted
from datacollect.core.words import quote
from datacollect.models.prediction import Prediction
from datacollect.models.splits import HELD_OUT

TITLE = "Add rows"
SLOW = True
_KINDS = ("class", "number")
_MOST_ROWS = 3000


def probe(snapshot: Snapshot) -> Proposal | None:
    return _from_lake(snapshot) or _by_slice(snapshot)


def _by_slice(snapshot: Snapshot) -> Proposal | None:
    """Once every row is labeled and the curve still climbs: which slices to get more of."""
    study, frame = snapshot.study, snapshot.study.bench.frame
    reply, by = snapshot.replies.get("existing_data"), list(snapshot.sensitive)
    if not by and reply == "yes" and snapshot.target in frame:
        by = [snapshot.target]
    if not by or reply == "no" or snapshot.open_rows or study.recipe.kind not in _KINDS:
        return None
    rows = snapshot.usual_round
    forecast = snapshot.forecast(rows)
    if forecast is None or forecast.gain < snapshot.worthwhile or snapshot.plateau:
        return None
    from datacollect.acquisition.budget.allocating.allocate import allocation_of
    from datacollect.acquisition.budget.slices import Slices

    def search() -> str | None:
        labeled = study.labeled[:_MOST_ROWS]
        try:
            slices = Slices(frame, by)
        except InputError:  # too many
            return None
        budget = rows * len(labeled) / len(study.labeled)
        plan = allocation_of(study, labeled, slices, max(budget, 1), None, "auto", []).plan
        return slices.names[plan.argmax()]

    first = kept(snapshot, "slices", search, tuple(by))
    return None if first is None else _sized(snapshot, by, first, rows)


def _sized(snapshot: Snapshot, by: list[Any], first: str, rows: int) -> Proposal:
    forecast, each = snapshot.forecast(rows), snapshot.pace / 60
    assert forecast is not None
    evidence = "The gain extends the learning curve. A new row is taken to cost what a label does."
    columns = " ".join(quote(name, '"') for name in by)
    return Proposal(
        f"Get more rows of {first}",
        f"Of {counted(rows, 'more row')}, the slices' learning curves give most to {first!r}.",
        f"%dc acquire --budget {rows} --by {columns}",
        rows * each,
        Estimate(forecast.gain, forecast.low, forecast.high, (evidence,), widening(snapshot)),
        amount=rows,
        sizes=Sizes(partial(_sized, snapshot, by, first), 2 * snapshot.labels, each),
    )


def _from_lake(snapshot: Snapshot) -> Proposal | None:
    study = snapshot.study
    if snapshot.lake is None or not study.learnable:
        return None
    from datacollect.acquisition.enrich.more_rows import rows_for

    def search() -> Proposal | None:
        lab = lab_of(snapshot)
        tables = rows_for(snapshot.lake, lab.study, snapshot.target, snapshot.time, snapshot.group)
        offers = [offer for rows in tables if (offer := _offer(snapshot, lab, rows))]
        return max(offers, key=lambda offer: offer.found.gain, default=None)

    return kept(snapshot, "rows", search, study.recipe, snapshot.lake_state, snapshot.sensitive)


def _offer(snapshot: Snapshot, lab: Lab, rows: Any) -> Proposal | None:
    """The hope is that the rows are like the task's own, whose worth the learning curve tells."""

    def run() -> Prediction:
        return Prediction.stack(spread(rows.answers, lab.splits, "Cross-validating", lab.cluster))

    alike = snapshot.forecast(round(rows.count * (1 - HELD_OUT)))
    left = abs(snapshot.study.metric.best - snapshot.score.value)
    found = judged(snapshot, lab, run, hope=alike.gain / left if alike and left > 0 else 0)
    # Beside a sample of the labels, new rows count for more than they will beside all.
    seen = len(lab.study.labeled)
    part = (seen + rows.count) / (snapshot.labels + rows.count) * (seen / snapshot.labels) ** 0.5
    found = replace(found, gain=part * found.gain, low=part * found.low, high=part * found.high)
    if not found.gain > snapshot.worthwhile:
        return None
    title = f"Add the rows of {rows.table}"
    reason = f"It has {counted(rows.count, 'labeled row')} like yours."
    code = f"{TASK}task.update(task.lake.union(task.data, {rows.table!r}).data)"
    return Proposal(title, reason, code, LEAST_MINUTES, found, amount=rows.count)
