"""What more labels would gain, whoever gives them."""

from dataclasses import replace

from datacollect.advisor.memory import kept
from datacollect.advisor.proposal import Estimate
from datacollect.advisor.snapshot import Snapshot
from datacollect.advisor.thin import Thin, thin_slice
from datacollect.improvement.fairness.watching import watches
from datacollect.models.heads import FEW_LABELS

_MENDED = 0.2, 1.0, 2.5  # of the error that a thin slice hides: the least, the usual, the most
_LARGE = 40  # times the least worthwhile gain; more than that is mostly a misjudged share
_HALF_MENDED = 30  # labels
_SWITCH = 0.1  # of the error: what a change of learner may lose


def thin(snapshot: Snapshot) -> Thin | None:
    return kept(snapshot, "thin", lambda: thin_slice(snapshot), snapshot.study.recipe)


def outlook(snapshot: Snapshot, labels: int, least: int = 0, most: int = 0) -> Estimate:
    """The gain of as many labels, or of something that is worth from `least` to `most` of them."""
    counts = least or labels, labels, most or labels
    fewest, usual, many = (snapshot.forecast(max(count, 1)) for count in counts)
    if not (fewest and usual and many):
        return Estimate()
    earlier, changed = snapshot.study.churn
    evidence = f"The gain extends the learning curve of {snapshot.metric}."
    found = Estimate(
        usual.gain, min(fewest.low, usual.low), max(many.high, usual.high), (evidence,)
    )
    if snapshot.study.recipe.kind != "number" and earlier:
        latest = len(snapshot.study.labeled) - earlier
        moved = f"The last {latest:,} labels changed {changed:.1%} of the model's answers."
        found = replace(found, evidence=(evidence, moved))
    limit = FEW_LABELS if snapshot.study.recipe.model == "auto" else 0
    if snapshot.labels <= limit < snapshot.labels + labels:
        risk = _SWITCH * abs(snapshot.study.metric.best - snapshot.score.value)
        switch = f"Past {limit:,} labels the model is another kind of learner, which may lose some."
        found = Estimate(
            found.gain - risk / 8, found.low - risk, found.high, (*found.evidence, switch)
        )
    if short := thin(snapshot):
        reach = short.hidden / (1 + short.hidden / (_LARGE * snapshot.worthwhile))
        shares = zip(_MENDED, counts, strict=True)
        low, gain, high = (reach * part * n / (n + _HALF_MENDED) for part, n in shares)
        evidence = f"{short.evidence} Held-out labels that are as uneven will hide this gain."
        figures = found.gain + gain, found.low + low, found.high + high
        found = Estimate(*figures, (*found.evidence, evidence))
    return replace(found, warnings=widening(snapshot))


def widening(snapshot: Snapshot) -> tuple[str, ...]:
    """Rows not yet seen cannot be tried, so the warning goes by what the latest ones did."""
    study = snapshot.study
    if not snapshot.sensitive or study.recipe.adjuster or not (curve := study.curve):
        return ()

    def search() -> tuple[str, ...]:
        earlier = curve.labels[curve.labels <= len(study.labeled) / 2]
        if not len(earlier):
            return ()
        before, after = (study.after(count, study.scored).values for count in (earlier[-1], None))
        roles = snapshot.sensitive, snapshot.positive, snapshot.favorable
        return tuple(
            f"More such rows may widen the {watch}: the last {len(study.labeled) - earlier[-1]:,} "
            f"took it from {gaps[0]:.3f} to {gaps[1]:.3f}."
            for watch in watches(study, *roles)
            if (gaps := watch.widened(before, after))
        )

    return kept(snapshot, "widening", search, study.recipe, snapshot.sensitive)
