from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import Bounds, minimize

from datacollect.core.progress import chunks
from datacollect.core.registry import register
from datacollect.labeling.traits import handles
from datacollect.labeling.weak.agreement import rule_model
from datacollect.labeling.weak.evidence import Evidence, Fit
from datacollect.labeling.weak.factors import Group, groups_of, read_relations
from datacollect.models.linear import softmax

_PRIOR_ROWS = 2.0


@register(paper="Shin et al., 2015; Ratner et al., 2016")
@handles("class", "spans")
def deepdive(evidence: Evidence, *, relations: Sequence[tuple[Any, str, Any]] = ()) -> Fit:
    """A factor graph with stated `relations`: one rule fixes, reinforces or resembles another."""
    tally = evidence.tally
    groups = groups_of(tally, read_relations(relations, evidence.votes.names.tolist()))
    bias = np.log(rule_model(evidence)[1])
    learned = _learn(evidence, groups, bias)
    weights = np.empty(tally.n_rules)
    for group, own in zip(groups, learned, strict=True):
        weights[group.rules] = 2 * own[: len(group.rules)]

    def proba(rows: Evidence) -> np.ndarray:
        scores = np.tile(bias, (len(rows.votes.codes), 1))
        for part in chunks(len(groups), 1, "Combining votes"):
            group, own = groups[part.start], learned[part.start]
            scores += group.log_likelihood(own)[group.states(rows.votes.codes)]
        return softmax(scores)

    return Fit(proba, tally.rule_mean(weights[tally.rule]))


def _learn(evidence: Evidence, groups: list[Group], bias: np.ndarray) -> list[np.ndarray]:
    """The weights that make the votes likeliest, with the class observed where there is gold."""
    tally = evidence.tally
    codes = np.vstack([tally.codes, evidence.votes.codes[evidence.labeled]])
    counts = np.append(tally.counts, np.ones(len(evidence.labeled)))
    possible = np.vstack([np.ones((len(tally.codes), len(bias))), evidence.truth])
    start = np.where(possible, bias, -np.inf)
    states = [group.states(codes) for group in groups]
    prior = np.concatenate([group.prior for group in groups])
    ends = np.cumsum([len(group.prior) for group in groups])[:-1]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        own = np.split(weights, ends)
        tables = [group.log_likelihood(w) for group, w in zip(groups, own, strict=True)]
        joint = start + sum(table[at] for table, at in zip(tables, states, strict=True))
        total = np.logaddexp.reduce(joint, axis=1)
        expected = np.exp(joint - total[:, None]) * counts[:, None]
        slopes = []
        for group, table, at in zip(groups, tables, states, strict=True):
            seen = np.column_stack([np.bincount(at, mass, len(table)) for mass in expected.T])
            slopes.append(np.tensordot(np.exp(table) * seen.sum(axis=0) - seen, group.factors))
        drift = weights - prior
        value = _PRIOR_ROWS * drift @ drift / 2 - counts @ total
        return value / tally.total, (np.concatenate(slopes) + _PRIOR_ROWS * drift) / tally.total

    # Accuracies are held at first, so that relations, not the class, explain what they can.
    held = np.concatenate([np.arange(len(group.prior)) < len(group.rules) for group in groups])
    found = prior
    for bounds in (Bounds(np.where(held, prior, -np.inf), np.where(held, prior, np.inf)), None):
        options = {"maxiter": 200, "ftol": 1e-11}
        found = minimize(loss, found, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x
    return np.split(found, ends)
