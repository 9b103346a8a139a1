"""`dc.audit`."""

from dataclasses import replace
from functools import partial
from typing import Any

from datacollect.improvement.fairness.auditing.basis import basis_of
from datacollect.improvement.fairness.auditing.cases import Cases
from datacollect.improvement.fairness.auditing.chunking import chunked_inputs
from datacollect.improvement.fairness.auditing.counts import count, merge
from datacollect.improvement.fairness.auditing.measures import TOLERANCE
from datacollect.improvement.fairness.auditing.result import Audit
from datacollect.improvement.fairness.auditing.sample import Sample


def audit(
    y_true: Any,
    y_pred: Any,
    groups: Any,
    *,
    positive: Any = None,
    favorable: Any = None,
    reference: Any = None,
    weights: Any = None,
    threshold: float | None = None,
    tolerance: float = TOLERANCE,
    kind: str | None = None,
    data: Any = None,
    features: Any = None,
) -> Audit:
    """Each group's rates, and the gaps between groups with 95% intervals.

    `y_pred` holds classes, scores or quantities. It or `y_true` may be None, and blanks are
    unknown. `groups` is one attribute, or a table of several, whose combinations are the groups.
    `positive` is the class that scores and true positives are about, and `favorable` the one that
    people would want. With a `reference` group, gaps are measured from it. `data` is the rows'
    table: the other arguments may then name its columns, and the result can look for proxies,
    similar rows and holes among its `features`. docs/fairness.md has the details.

    >>> found = audit([1, 0, 1, 0], [1, 0, 1, 1], ["a", "a", "b", "b"])
    >>> found.groups["selection_rate"].tolist(), found.verdict
    ([0.5, 1.0], 'cannot tell')
    """
    table, telling = chunked_inputs(y_true, y_pred, groups, weights, data, features)
    basis = basis_of(
        telling.truth,
        telling.predicted,
        kind=kind,
        positive=positive,
        favorable=favorable,
        threshold=threshold,
    )
    cases = table.mapped(lambda inputs, _: Cases.of(inputs, basis))
    grouping = telling.grouping
    counts = cases.fold(lambda some, _: count(some), partial(merge, grouping.index), "Counting")
    found = Audit.of_counts(counts, reference, tolerance)
    sample = None if table.spread else Sample.of(telling, cases.parts[0])
    return replace(found, _sample=sample, notes=(*grouping.notes, *found.notes))
