from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from datacollect.advisor.memory import kept
from datacollect.advisor.proposal import Estimate, Proposal, Sizes
from datacollect.advisor.snapshot import Snapshot
from datacollect.advisor.trials import lab_of
from datacollect.core.errors import counted
from datacollect.improvement.noise.judge import judge
from datacollect.improvement.noise.studying import labeled_of

TITLE = "Review labels"
_FEWEST_LABELS, _MOST_LABELS = 40, 1000
_FEWEST_FLAGGED = 6
_HARD, _PLAIN = 0.03, 0.23  # shares flagged: hard rows explain the first, and not the second
# More are flagged among rows chosen for doubt. Between two classes, those are near coin flips.
_SOUGHT, _SOUGHT_OF_TWO = 0.22, 0.47
_EVEN = 0.7  # of the error: noise strikes the surest rows at least this often, hardness does not
_REAL = {"class": (-0.03, 0.25, 0.6), "number": (0.0, 0.6, 1.3)}  # of `moved`: least, usual, most
_FIRST_COUNT_MOST = 0.7  # the queue is best first, so a share of it gains this power of the whole


@dataclass(frozen=True)
class Noise:
    flagged: float  # the share of labels
    sure: float  # from 0 to 1: that they are wrong, and not just hard
    moved: float  # how far correcting them moves the model's answers, in the metric's unit


def probe(snapshot: Snapshot) -> Proposal | None:
    noise = _noise(snapshot)
    step = noise and _sized(snapshot, noise, round(noise.flagged * snapshot.labels))
    return step if step and step.found.gain > snapshot.worthwhile else None


def notes(snapshot: Snapshot) -> list[str]:
    """Wrong labels that do the model no harm still lower its score, if held-out rows have them."""
    noise = _noise(snapshot)
    if noise is None or noise.sure < 1 / 2 or snapshot.proposal("relabel"):
        return []
    return [
        f"About {noise.flagged:.0%} of the training labels look wrong, but the model would answer "
        "much the same without them. %dc relabel shows them, and the model's true score."
    ]


def _noise(snapshot: Snapshot) -> Noise | None:
    study = snapshot.study
    if study.recipe.kind not in ("class", "number") or len(study.labeled) < _FEWEST_LABELS:
        return None
    checked = np.zeros(len(study.y), dtype=bool) if snapshot.checked is None else snapshot.checked
    reviewed = int(checked.sum()) // _FEWEST_FLAGGED
    return kept(snapshot, "noise", lambda: _measure(snapshot, checked), study.recipe, reviewed)


def _sized(snapshot: Snapshot, noise: Noise, count: int) -> Proposal:
    suspects, each = round(noise.flagged * snapshot.labels), snapshot.pace / 60
    least, usual, most = _REAL[snapshot.study.recipe.kind]
    reach = noise.moved * (count / suspects) ** _FIRST_COUNT_MOST
    low, gain, high = least * reach, usual * noise.sure * reach, most * reach
    evidence = (
        f"Similar rows dispute about {counted(suspects, 'label')}.",
        "The gain follows from how far the model's answers move when it learns the suggested "
        "labels in their place.",
    )
    verdict = "look wrong" if noise.sure >= 1 / 2 else "are in doubt, but may just be hard"
    return Proposal(
        f"Review {counted(count, 'label')}",
        f"About {noise.flagged:.0%} of the training labels {verdict}.",
        "%dc relabel",
        count * each,
        Estimate(gain, low, high, evidence),
        amount=count,
        sizes=Sizes(partial(_sized, snapshot, noise), suspects, each),
    )


def _measure(snapshot: Snapshot, checked: np.ndarray) -> Noise | None:
    """On a sample of the training labels. Suggestions stand in for the reviewer's answers."""
    study = snapshot.study
    sample = study.labeled[:: -(-len(study.labeled) // _MOST_LABELS)]
    found = judge(labeled_of(study, sample, study.y, checked))
    if (verdict := found.verdict) is None or verdict.weakness:
        return None
    more = _SOUGHT_OF_TWO if len(study.recipe.classes) == 2 else _SOUGHT
    flagged, hard = verdict.flagged, _HARD + more * min(snapshot.sought, 1)
    if flagged.sum() < max(_FEWEST_FLAGGED, hard * len(sample)):
        return None
    y = study.y.copy()
    y[sample[found.positions[flagged]]] = found.alternatives[flagged]
    given = replace(study, labeled=sample, recipe=replace(study.recipe, adjuster=None))
    moved = given.distance(replace(given, y=y).guess(given.asked))
    share = flagged.sum() / len(sample)
    return Noise(share, min((share - hard) / (_PLAIN - _HARD), 1) * _evenness(snapshot), moved)


def _evenness(snapshot: Snapshot) -> float:
    """How nearly the model's surest quarter of answers is disputed as often as all are."""
    lab = lab_of(snapshot)
    if snapshot.study.recipe.kind == "number" or not lab.splits:
        return 1
    wrong = (lab.base.values != lab.study.y[lab.rows])[np.argsort(-lab.base.confidence)]
    return min(wrong[: len(wrong) // 4].mean() / (_EVEN * wrong.mean() or 1), 1)
