from typing import cast

import numpy as np

from datacollect.core.errors import InputError
from datacollect.core.registry import register
from datacollect.labeling.traits import handles
from datacollect.labeling.weak.agreement import rule_model
from datacollect.labeling.weak.evidence import Evidence, Fit
from datacollect.labeling.weak.teaching import teachers
from datacollect.labeling.weak.view import View
from datacollect.models.linear import fit_logistic


@register(paper="Ratner et al., 2016")
@handles("class")
def end_model(evidence: Evidence) -> Fit:
    """Logistic regression on the features, trained on the label model's soft labels."""
    tally, view = evidence.tally, evidence.view
    if view is None:
        raise InputError("end_model learns from the rows' features. Pass data= whose rows differ.")
    soft = rule_model(evidence)[0].fit(tally)

    def lessons(rows: Evidence) -> np.ndarray:
        proba = soft.proba(rows)
        proba[rows.labeled] = rows.truth
        return proba

    informed = evidence.covered.copy()
    informed[evidence.labeled] = True
    taught = teachers(view, informed, evidence.seed)
    if not len(taught):
        raise InputError("No row has both a vote and features. Add a rule for rows that have data.")
    model = fit_logistic(view.x[taught], lessons(evidence.take(taught)), tally.n_classes, c=1.0)

    def proba(rows: Evidence) -> np.ndarray:
        seen = cast(View, rows.view)
        return np.where(seen.present[:, None], model.proba(seen.x), lessons(rows))

    return Fit(proba, soft.weights, trust=1.0)
