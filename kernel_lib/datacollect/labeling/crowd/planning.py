"""The next answers to buy."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from datacollect.core.errors import (
    InputError,
    counted,
    require_between,
    require_count,
    require_share,
    unknown,
)
from datacollect.core.frames import as_list, require_columns
from datacollect.core.results import Result
from datacollect.labeling.crowd.assigning import assign, candidates
from datacollect.labeling.crowd.choosing import CHOICES
from datacollect.labeling.crowd.crowd import Crowd, Fit
from datacollect.labeling.crowd.em import class_balance
from datacollect.labeling.crowd.stopping import STOPS

_TOLERANCE = 0.5  # for numbers, in standard deviations of the answers
_MOST_ANSWERS = 200


@dataclass(frozen=True, eq=False, repr=False)
class Plan(Result):
    asks: pd.DataFrame  # a row per answer to get, the most useful first; a blank worker is anyone
    status: pd.Series  # per item: "settled", "open", or "exhausted" after the most answers allowed
    cost: float  # of `asks`; NaN without a price

    def _headline(self) -> str:
        counts = ", ".join(f"{n:,} {name}" for name, n in self.status.value_counts().items())
        cost = f" for {self.cost:,.2f}" if self.cost > 0 else ""
        return f"Ask for {counted(len(self.asks), 'more answer')}{cost}. Items: {counts or 'none'}"

    def _table(self) -> pd.DataFrame | None:
        return self.asks if len(self.asks) else None


@dataclass(frozen=True)
class Terms:
    """The arguments of `Aggregation.plan`."""

    n: int | None
    confidence: float
    tolerance: float | None
    most: int
    budget: float | None
    price: float | None
    choose: str
    stop: str

    def __post_init__(self) -> None:
        require_count("n", 0 if self.n is None else self.n, least=0)
        require_count("most", self.most)
        require_share("confidence", self.confidence)
        if self.most > _MOST_ANSWERS:
            raise InputError(f"most={self.most} is too many. Pass {_MOST_ANSWERS} or fewer.")
        for name in ("tolerance", "budget", "price"):
            value = getattr(self, name)
            if value is not None:
                require_between(name, value, 0)
        if self.budget is not None and not self.price:
            raise InputError("budget= needs the cost of one answer. Pass price= too, above 0.")
        for name, choices in [("choose", [*CHOICES]), ("stop", [*STOPS])]:
            if getattr(self, name) not in choices:
                raise unknown(f"{name}=", getattr(self, name), choices)


def plan_of(
    crowd: Crowd,
    fit: Fit,
    terms: Terms,
    items: Any,
    workers: Any,
    skills: pd.DataFrame,
    unsure: pd.DataFrame,
) -> Plan:
    """`skills` is the table of workers, best first. Nobody is asked again about an `unsure`."""
    table, names = None, [crowd.items.name, crowd.workers.name]
    if isinstance(workers, pd.DataFrame):
        require_columns(table := workers, names)
        workers = table[names[1]].unique()
    named = skills.index[skills["answers"] > 0] if workers is None else _index(workers)
    crowd, fit = _extended(crowd, fit, _index(items), named)
    need, doubt = _needs(crowd, fit, terms)
    status = np.where(need == 0, "settled", np.where(crowd.sizes < terms.most, "open", "exhausted"))
    need = np.minimum(need, terms.most - crowd.sizes).clip(0)
    count, notes = int(need.sum()), []
    count = count if terms.n is None else min(count, terms.n)
    if terms.budget is not None and terms.price:
        left = max(int(terms.budget / terms.price + 1e-9) - len(crowd.item), 0)
        if left < count:
            count = left
            notes.append(f"The budget leaves room for {counted(left, 'more answer')}.")
    able = skills.index[~skills["spammer"] & skills.index.isin(named)]
    pool = crowd.workers.get_indexer(named.difference(skills.index, sort=False).append(able))
    item, worker = candidates(crowd, need, pool, table, unsure)
    by_rule = crowd.n_classes > 1
    scores = CHOICES[terms.choose](crowd, fit, item, worker) if by_rule else doubt[item]
    anyone = np.argsort(-doubt, kind="stable") if workers is None else item[:0]
    item, worker = assign(item, worker, scores, need, count, anyone)
    asks = {
        names[0]: crowd.items[item],
        names[1]: pd.Series([*crowd.workers, None], dtype=object).to_numpy()[worker],
        "answers": crowd.sizes[item],
        "confidence": 1 - doubt[item] if crowd.n_classes else np.nan,
    }
    cost = np.nan if terms.price is None else terms.price * len(item)
    status_of = pd.Series(status, crowd.items, name="status")
    return Plan(pd.DataFrame(asks), status_of, cost, notes=tuple(notes))


def _index(names: Any) -> pd.Index:
    return pd.Index(as_list(names), tupleize_cols=False).dropna().unique()


def _followed(known: pd.Index, named: pd.Index) -> pd.Index:
    if named.isin(known).all():
        return known
    new = named.difference(known, sort=False)
    return (known.append(new) if len(known) else new).rename(known.name)


def _extended(crowd: Crowd, fit: Fit, items: pd.Index, workers: pd.Index) -> tuple[Crowd, Fit]:
    """With items and workers that have no answer yet. Each is taken to be an average one."""
    items, workers = _followed(crowd.items, items), _followed(crowd.workers, workers)

    def padded(values: np.ndarray, size: int, filler: Any) -> np.ndarray:
        more = np.broadcast_to(filler, (size - len(values), *values.shape[1:]))
        return np.concatenate([values, more])

    n, view = len(items), crowd.view
    if view is not None:
        view = replace(view, x=padded(view.x, n, 0), present=padded(view.present, n, False))
    gold = padded(crowd.gold, n, np.nan)
    wider = replace(crowd, items=items, workers=workers, gold=gold, view=view)
    if not crowd.n_classes:
        return wider, replace(fit, items={"error": padded(fit.items["error"], n, np.nan)})
    counts = crowd.counts(fit.posterior).sum(axis=0) + np.eye(crowd.n_classes) + 0.5
    balance = class_balance(crowd, fit.posterior)
    belief, raw = (padded(proba, n, balance) for proba in (fit.belief, fit.posterior))
    return wider, Fit(belief, padded(fit.matrices, len(workers), counts / counts.sum(0)), raw=raw)


def _needs(crowd: Crowd, fit: Fit, terms: Terms) -> tuple[np.ndarray, np.ndarray]:
    """Per item, how many more answers it wants, and how doubtful it is."""
    if crowd.n_classes > 1:
        need = STOPS[terms.stop](crowd, fit, terms.confidence, terms.most)
        doubt = 1 - fit.belief.max(axis=1)
    elif crowd.n_classes:
        need = doubt = (crowd.sizes == 0).astype(int)
    else:
        if (terms.choose, terms.stop) != ("auto", "confidence"):
            raise InputError("choose= and stop= are for classes. For numbers, pass tolerance=.")
        doubt = np.nan_to_num(fit.items["error"], nan=1e100)
        spread = crowd.said.std() if len(crowd.said) else 0
        tolerance = _TOLERANCE * spread if terms.tolerance is None else terms.tolerance
        need = (doubt * ndtri((1 + terms.confidence) / 2) > tolerance).astype(int)
    need[crowd.known] = 0
    return need, doubt
