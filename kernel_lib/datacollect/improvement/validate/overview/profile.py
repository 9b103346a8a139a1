"""`dc.profile`: what each column holds, and what needs attention."""

from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd

from datacollect.core.errors import InputError
from datacollect.core.frames import as_frame
from datacollect.improvement.validate.overview.result import Profile
from datacollect.improvement.validate.overview.survey import Survey

_MOST_TABLES = 8


def profile(df: Any, other: Any = None, *, target: Hashable | None = None) -> Profile:
    """Summarize each column of a table, or of several tables side by side.

    `df` and `other` are each a table, or a dict of tables by name. Later tables are compared with
    the first. With a `target`, columns that give it away are found too.

    >>> people = pd.DataFrame({"age": [30, 40, None]})
    >>> profile(people).columns[["missing", "mean"]].to_dict("index")
    {'age': {'missing': 1, 'mean': 35.0}}
    """
    return Survey(_named(df, other), target).profile


def named_frames(df: Any, other: Any = None) -> dict[str, pd.DataFrame]:
    return {name: as_frame(table, name) for name, table in _named(df, other).items()}


def _named(df: Any, other: Any) -> dict[str, Any]:
    given = list((df if isinstance(df, Mapping) else {"df": df}).items())
    if other is not None:
        given += (other if isinstance(other, Mapping) else {"other": other}).items()
    for name, table in given:
        if isinstance(table, list | tuple) and (name not in ("df", "other") or _has_tables(table)):
            raise InputError(
                'Pass a table, or several by name, as in {"train": train, "test": test}.'
            )
    frames = {str(name): table for name, table in given}
    if len(frames) < len(given):
        raise InputError("Two tables have the same name. Name each table once.")
    if not 1 <= len(frames) <= _MOST_TABLES:
        raise InputError(f"Cannot show {len(frames)} tables. Pass 1 to {_MOST_TABLES}.")
    return frames


def _has_tables(items: Any) -> bool:
    return any(hasattr(item, "columns") for item in items[:1])
