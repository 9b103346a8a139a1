from dataclasses import replace

import numpy as np

from datacollect.advisor.memory import kept
from datacollect.advisor.proposal import LEAST_MINUTES, TASK, Estimate, Priority, Proposal
from datacollect.advisor.snapshot import Snapshot
from datacollect.advisor.trials import Lab, lab_of
from datacollect.models.evaluation import evaluate
from datacollect.models.gain import gain_between
from datacollect.models.metrics import Metric
from datacollect.models.prediction import Prediction

TITLE = "Find a signal"
SLOW = True
_FEWEST_LABELS = 200
_RANKED = {"class": ("roc_auc", 0.5, 0.58), "number": ("r2", 0, 0.03)}  # by chance, and at most
_MENDING = ("add_columns", "clean", "improve_model", "self_train", "add_rows", "generate")


def probe(snapshot: Snapshot) -> Proposal | None:
    """Labels that the features cannot predict. If another step is known to help, it is the cure."""
    study = snapshot.study
    if study.recipe.kind not in _RANKED or len(study.labeled) < _FEWEST_LABELS:
        return None
    # Rows that a model picked are hard to predict by design, so the held-out ones must agree.
    score, sign = snapshot.score, study.metric.sign
    if not study.learnable or min(sign * score.low, sign * score.high) > sign * score.baseline:
        return None
    evidence = kept(snapshot, "signal", lambda: _chance(lab_of(snapshot)), study.recipe)
    if evidence is None or any(map(snapshot.proposal, _MENDING)):
        return None
    check = "Check too that a sort or a merge has not parted the labels from their rows."
    return Proposal(
        "Find columns that predict the target",
        f"These columns predict {snapshot.target!r} no better than chance.",
        f"{TASK}task_rows = task.data\n%dc search task_rows",
        5 * LEAST_MINUTES,
        Estimate(evidence=(evidence, check)),
        priority=Priority.MEASUREMENT,
    )


def _chance(lab: Lab) -> str | None:
    if not lab.splits:
        return None
    name, chance, most = _RANKED[lab.study.recipe.kind]
    value, low, high = _scored(lab, replace(lab.study.metric, name=name))
    if not (low <= chance and high < most):
        return None
    return (
        f"In cross-validation on {len(lab.rows):,} labels, {name.replace('_', ' ')} is {value:.2f} "
        f"({low:.2f} to {high:.2f}); chance gives {chance:g}."
    )


def _scored(lab: Lab, metric: Metric) -> tuple[float, float, float]:
    """Classes are judged by rank, since a weak signal may not move a model off the largest one.

    An r2 is the gain over the mean. Paired with that row by row, it is far surer than on its own.
    """
    y, units = lab.study.y[lab.rows], lab.study.bench.units[lab.rows]
    if metric.kind == "number":
        mean = Prediction.of_values(np.full(len(y), y.mean()))
        paired = gain_between(mean, lab.base, y, units, metric)
        return paired.gain, paired.low, paired.high
    seen = evaluate(y, lab.base, units, metric, ())
    return seen.value, seen.low, seen.high
