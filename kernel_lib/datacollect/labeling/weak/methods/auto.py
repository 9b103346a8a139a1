from dataclasses import replace
from functools import reduce
from typing import cast

import numpy as np

from datacollect.core.registry import register
from datacollect.labeling.traits import handles
from datacollect.labeling.weak.agreement import rule_model
from datacollect.labeling.weak.correction import corrected
from datacollect.labeling.weak.evidence import Evidence, Fit, Scorer
from datacollect.labeling.weak.teaching import feature_scores, teachers
from datacollect.labeling.weak.trust import trust_in_features
from datacollect.labeling.weak.view import View
from datacollect.models.linear import softmax

_SILENCE = np.log(4)  # the odds against the only class with rules, where none of them votes


@register()
@handles("class", "number", "spans")
def auto(evidence: Evidence) -> Fit:
    """Weighs rules by their agreement, features by a test of trust, and corrects both by gold."""
    tally, view = evidence.tally, evidence.view
    model, _ = rule_model(evidence)
    voted = tally.right.any(axis=0)
    one_sided = view is not None and voted.sum() == 1

    def by_rules(rows: Evidence) -> np.ndarray:
        scores = model.on_rows(tally, rows)
        return scores - _SILENCE * np.outer(~rows.covered, voted) if one_sided else scores

    parts: list[Scorer] = [by_rules]
    trust = 0.0
    if view is not None:
        taught = teachers(view, evidence.covered | one_sided, evidence.seed)
        lesson = by_rules(evidence.take(taught))
        trust = trust_in_features(evidence, view, model, taught, softmax(lesson))
        if trust:
            by_features = feature_scores(view.x[taught], lesson, trust)
            parts.append(lambda rows: by_features(cast(View, rows.view)))

    def unchecked(rows: Evidence) -> np.ndarray:
        return reduce(np.add, (part(rows) for part in parts))

    score: Scorer = unchecked
    final, blind = model, None
    if len(evidence.labeled):
        blind = softmax(unchecked(evidence.take(evidence.labeled, viewed=True)))
        score, final = corrected(evidence, model, parts, trust)
    fit = Fit(lambda rows: softmax(score(rows)), final.weights(tally), blind=blind)
    if evidence.features is None:
        return fit
    return replace(fit, notes=(_trust_note(trust),), trust=trust)


def _trust_note(trust: float) -> str:
    if trust:
        return f"The features predict votes that they were not shown, and are trusted {trust:.0%}."
    return (
        "The features do not predict votes that they were not shown, so only gold labels teach "
        "them. Rows with no vote mostly get the likeliest class."
    )
