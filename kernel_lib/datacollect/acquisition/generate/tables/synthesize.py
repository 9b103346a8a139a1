"""`dc.synthesize`."""

from collections.abc import Hashable
from typing import Any

import pandas as pd

from datacollect.acquisition.generate.request import real_rows, require_room
from datacollect.acquisition.generate.tables.plan import Plan
from datacollect.acquisition.generate.tables.rules import Slice
from datacollect.acquisition.generate.tables.synthesis import Synthesis
from datacollect.acquisition.generate.tables.table import table_of
from datacollect.core.constraints import parse_all
from datacollect.core.errors import InputError, listing, require_count
from datacollect.core.frames import as_frame, as_list, private_copy, require_columns
from datacollect.core.kinds import GENERATED
from datacollect.core.registry import Method, name_of, resolve

_MOST_COLUMNS = 500
_FEWEST_ROWS = 5


def synthesize(
    df: Any,
    n: int | None = None,
    method: str | Method = "auto",
    *,
    target: Hashable | None = None,
    where: Any = None,
    constraints: Any = None,
    unbiased: Any = None,
    keep: Any = None,
    hide: Any = None,
    allow_copies: bool = False,
    time: Hashable | None = None,
    group: Hashable | None = None,
    seed: int = 0,
) -> Synthesis:
    """Generate `n` rows like those of `df`, by default as many as it has.

    `target` is what a model will predict: it is learned with more care, and the report then says
    whether the rows help. `where` is a class or slice, as `{"plan": "free"}` or `"age > 60"`.
    `unbiased` is a small fair sample, whose population the rows should follow. Ids, names and
    free text get stand-ins, unless named in `keep`; `hide` names more such columns. `time` and
    `group` decide which rows the report holds out. With a simulator, `df` may be None.

    >>> real = pd.DataFrame({"id": range(60), "age": [20, 31, 47] * 20})
    >>> synthesize(real, 2, where="age > 40").data
       id  age  is_generated
    0  60   47          True
    1  61   47          True
    """
    resolve("synthesize", method)
    require_count("seed", seed, 0)
    simulated, notes = name_of(method) == "simulator", list[str]()
    real = pd.DataFrame() if df is None and simulated else private_copy(as_frame(df))
    real = real_rows(real, notes)
    if not simulated:
        _require_size(real)
    n = len(real) if n is None else n
    require_room(n, real)
    keep, hide, wanted = as_list(keep), as_list(hide), Slice(where)
    roles = [name for name in (target, time, group) if name is not None]
    if df is not None:
        require_columns(real, [*keep, *hide, *roles])
    keep += [target] * (target is not None)
    sliced = [] if simulated else [name for name in wanted.columns(real) if name not in keep]
    if bared := table_of(real[sliced], (), ()).hidden if sliced else ():
        raise InputError(
            f"where= would reproduce the ids, names or free text in {listing(bared)}. "
            "Filter the table first, or allow it with keep=."
        )
    keep += sliced
    if both := [name for name in hide if name in keep]:
        raise InputError(
            f"{listing(both)} cannot be hidden and also be in keep=, where= or target=. Choose one."
        )
    sample = None if unbiased is None else private_copy(as_frame(unbiased, "unbiased"))
    rules = tuple(parse_all(constraints))
    plan = Plan(method, target, wanted, rules, sample, tuple(keep), tuple(hide), allow_copies, seed)
    data, said = plan.run(real, n)
    data[GENERATED] = True
    name = "trees" if name_of(method) == "auto" else name_of(method)
    return Synthesis(data, real, name, target, plan, time, group, notes=(*notes, *said))


def _require_size(real: pd.DataFrame) -> None:
    rows, columns = real.shape
    if rows < _FEWEST_ROWS or not 0 < columns <= _MOST_COLUMNS:
        raise InputError(
            f"df has {rows:,} real rows and {columns:,} columns. Pass at least {_FEWEST_ROWS} "
            f"rows, and 1 to {_MOST_COLUMNS} columns."
        )
