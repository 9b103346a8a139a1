"""`task.advise()`: run the probes, rank or plan the steps, and walk the flowchart."""

from dataclasses import dataclass, field, replace
from math import hypot, isfinite
from typing import Any

import pandas as pd

from datacollect.advisor import plan
from datacollect.advisor.drawing import chart
from datacollect.advisor.flowchart import QUESTIONS, walk
from datacollect.advisor.memory import kept
from datacollect.advisor.probes import drop_leak, relabel, stop
from datacollect.advisor.proposal import Priority, Proposal
from datacollect.advisor.snapshot import ACTIONS, Snapshot
from datacollect.core.cluster import spread
from datacollect.core.frames import without_nan
from datacollect.core.results import Result

_COLUMNS = ["action", "gain", "low", "high", "cost", "reason", "code"]
_COLUMNS += ["money", "amount", "step", "evidence", "warning"]
_PLAN = ["action", "title", "cost", "money", "gain", "total"]
_FIRST_LOOK = {False: (480, 3000, 2000), True: (300, 400, 200)}  # labels, training, scoring rows


@dataclass(frozen=True, eq=False, repr=False)
class Advice(Result):
    steps: pd.DataFrame  # best first; `cost` is in minutes, and `low` to `high` holds 90%
    answers: pd.DataFrame  # the path through the flowchart
    plan: pd.DataFrame  # given a budget, the steps with the `total` gain after each
    _view: dict[str, Any] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        """The steps, the score, the learning curve and the whole flowchart, ready for JSON."""
        notes = [note for note in self.notes if note not in self._view["warnings"]]
        return without_nan(self._view | {"notes": notes})

    def _headline(self) -> str:
        first, *rest = self._view["steps"]
        figures = "Gain {gain:.3f} ({low:.3f} to {high:.3f}). ".format(**first)
        measured = isfinite(first["gain"]) and first["action"] != "stop"
        then = [f"Then: {step['title']}." for step in rest if len(self.plan)]
        words = [f"{first['title']}. {figures * measured}{first['reason']}", *first["warnings"]]
        return " ".join([*words, *then])

    def _table(self) -> pd.DataFrame:
        return self.answers.set_index("question").rename_axis(None).fillna("?")


def first_look(snapshot: Snapshot) -> Advice:
    """Advice from the quick probes, and on a sample if the task is large."""
    study = snapshot.study
    labels, rows, scored = _FIRST_LOOK[bool(study.recipe.inputs.encoders)]
    if len(study.labeled) > 2 * labels or len(study.bench.training) > 3 * rows:
        bench = kept(snapshot, "first look", lambda: study.narrowed(labels, rows).bench)
        study = replace(
            study, bench=bench, labeled=study.labeled[:labels], scored=study.scored[:scored]
        )
    unseen = len(snapshot.study.labeled) - len(study.labeled)
    return advise(replace(snapshot, study=study, hurried=True, unseen=unseen))


def advise(snapshot: Snapshot) -> Advice:
    steps, study = _steps(snapshot), snapshot.study
    path = walk(snapshot)
    answers = pd.DataFrame(
        {"question": QUESTIONS[name].text, "answer": found.answer, "evidence": found.evidence}
        for name, found in path.items()
    ).set_axis(list(path))
    rows = [_row(action, step) for action, step in steps.items()]
    table = pd.DataFrame(rows).assign(
        evidence=[" ".join(row["evidence"]) for row in rows],
        warning=[" ".join(row["warnings"]) for row in rows],
        total=plan.together(snapshot, steps),
    )
    planned = table[_PLAN][: len(table) if snapshot.budgeted and "stop" not in steps else 0]
    told = snapshot.score if snapshot.hurried or not snapshot.told else snapshot.told()
    score = {name: getattr(told, name) for name in ("value", "low", "high", "n", "baseline")}
    withheld = told.notes[len(snapshot.score.notes) :]
    curve = None if withheld else study.curve
    leaks = drop_leak.warnings(snapshot)
    view = {
        "task": snapshot.name,
        "metric": study.metric.name,
        "warnings": leaks,
        "score": score,
        "rows": len(study.y),
        "labeled": snapshot.labeled,
        "curve": curve.points() if curve else [],
        "forecast": curve and _forecast_point(snapshot, steps.get("label")),
        "steps": rows,
        "plan": _summary(planned),
        "first_look": snapshot.hurried,
        **chart(path),
    }
    notes = (*leaks, *snapshot.notes, *withheld, *_remarks(snapshot, steps))
    return Advice(table[_COLUMNS], answers, planned, view, notes=notes)


def _steps(snapshot: Snapshot) -> plan.Steps:
    actions = [action for action in ACTIONS if action != "stop"]
    found = zip(actions, spread(snapshot.proposal, actions, "Trying each step"), strict=True)
    most = Priority.FAIRNESS if snapshot.replies.get("trust") == "yes" else Priority.MEASUREMENT
    offered = {action: step for action, step in found if step and step.priority <= most}
    offered = dict(plan.ranked(snapshot, offered))
    steps = plan.planned(snapshot, offered) if snapshot.budgeted else offered
    return steps or {"stop": stop.probe(snapshot, next(iter(offered.values()), None))}


def _row(action: str, step: Proposal) -> dict[str, Any]:
    own = ("title", "reason", "code", "cost", "money", "amount", "step")
    found = ("gain", "low", "high", "evidence", "warnings")
    row = {"action": action, "priority": step.priority.name.lower()}
    return row | {n: getattr(step, n) for n in own} | {n: getattr(step.found, n) for n in found}


def _summary(planned: pd.DataFrame) -> dict[str, float | None] | None:
    if planned.empty:
        return None
    gain = float(planned["total"].iloc[-1]) if planned["gain"].notna().any() else None
    return {"gain": gain, **{name: float(planned[name].sum()) for name in ("cost", "money")}}


def _remarks(snapshot: Snapshot, steps: plan.Steps) -> list[str]:
    notes = relabel.notes(snapshot)
    if snapshot.unseen:
        notes.append(f"This is a first look, at {len(snapshot.study.labeled):,} of the labels.")
    if snapshot.seconds_per_label is None and {"label", "relabel"} & set(steps):
        notes.append(f"Costs assume {snapshot.pace:g} seconds a label until your pace is known.")
    if any(step.money for step in steps.values()) and not (snapshot.minutes and snapshot.money):
        notes.append(
            f"An hour of yours counts as {plan.HOURLY:g} in money, until a budget has both."
        )
    return notes


def _forecast_point(snapshot: Snapshot, labeling: Proposal | None) -> dict[str, float] | None:
    outlook, study = snapshot.outlook_for(labeling.amount) if labeling else None, snapshot.study
    if outlook is None or not outlook.more or snapshot.unseen:
        return None
    score, metric = snapshot.score, study.metric
    value = score.value + metric.sign * outlook.gain
    down, up = (outlook.gain - outlook.low, outlook.high - outlook.gain)[:: int(metric.sign)]
    # It is as unsure as today's score and the gain together.
    low, high = (
        value - hypot(score.value - score.low, down),
        value + hypot(score.high - score.value, up),
    )
    ends = (low, min(high, metric.best)) if metric.sign > 0 else (max(low, metric.best), high)
    labels = len(study.labeled) + outlook.more
    return {"labels": labels, "value": value, "low": ends[0], "high": ends[1]}
