"""A task's rules as tables for the caller. Held-out labels are kept out of all of it."""

from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.errors import InputError
from datacollect.core.frames import picked
from datacollect.labeling.weak.rules.suggest.suggestions import Suggestions, suggest_lfs
from datacollect.labeling.weak.rules.summary import summarize_lfs
from datacollect.task.state import State

_SHARES = ("coverage", "overlap", "conflict", "alone")


def sensitive_groups(state: State) -> pd.DataFrame:
    return picked(state.rows.frame, (c for c in state.settings.sensitive if c in state.rows.frame))


def summary_of(state: State) -> pd.DataFrame:
    with state.locked():
        (ledger, study), poll = state.now(), state.poll
    if not poll.casts:
        return pd.DataFrame(columns=[*_SHARES, "code"], index=pd.Index([], name="rule"))
    codec, votes = ledger.codec, poll.frame.reset_index(drop=True)
    options: dict[str, Any] = {"kind": codec.kind}
    if codec.kind == "class":
        options |= {"classes": codec.classes, "hierarchy": poll.hierarchy}
    gold = pd.Series(codec.decode(study.gold))
    table = summarize_lfs(votes, gold, **options)
    for name, groups in sensitive_groups(state).items():
        by_group = summarize_lfs(votes, gold, groups=groups.to_numpy(), **options)
        table[f"differs_by_{name}"] = by_group["differs_by_group"]
    unvoted = np.array([len(cast.unvoted) for cast in poll.casts])
    if unvoted.any():
        shares = table.columns.intersection(_SHARES)
        run_on = pd.Series(1 - unvoted / len(votes), table.index).replace(0, np.nan)
        table[shares], table["unvoted"] = table[shares].div(run_on, axis=0), unvoted
    return table.assign(code=[cast.rule.code for cast in poll.casts])


def suggest(state: State, n: int, phrase: str | None, label: Any, rejected: Any) -> Suggestions:
    with state.locked():
        (ledger, study), poll = state.now(), state.poll
    kinds = {c: kind for c, kind in study.recipe.inputs.columns.items() if c in state.sheets.frame}
    if study.recipe.kind != "class":
        raise InputError(
            f"Rules are suggested for classes, and this target is of kind {study.recipe.kind!r}. "
            "Write them with dc.lf or a template."
        )
    rows = np.union1d(study.trainer.context_rows, study.labeled)
    classes, proba = list(ledger.codec.classes), None
    if study.informed:
        proba = pd.DataFrame(study.guess(rows).proba, columns=classes)
    return suggest_lfs(
        state.sheets.frame.iloc[rows].reset_index(drop=True),
        pd.Series(ledger.codec.decode(ledger.y[rows])),
        n,
        columns=kinds,
        classes=classes,
        proba=proba,
        existing=poll.frame.iloc[rows].reset_index(drop=True) if poll.casts else None,
        rejected=rejected,
        phrase=phrase,
        label=None if label is None else classes[ledger.codec.code(label)],
        seed=study.recipe.seed,
    )
