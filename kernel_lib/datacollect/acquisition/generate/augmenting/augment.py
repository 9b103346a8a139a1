"""`dc.augment`."""

from collections.abc import Hashable
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from datacollect.acquisition.generate.augmenting.augmentation import Augmentation
from datacollect.acquisition.generate.augmenting.images.cells import saved
from datacollect.acquisition.generate.augmenting.maker import Augmenter
from datacollect.acquisition.generate.augmenting.methods.auto import suited
from datacollect.acquisition.generate.augmenting.source import Source
from datacollect.acquisition.generate.request import real_rows, require_room
from datacollect.acquisition.generate.tables.columns import stand_ins
from datacollect.core.errors import InputError, counted, require_count
from datacollect.core.frames import as_frame, is_blank, private_copy, require_columns
from datacollect.core.images import is_image
from datacollect.core.kinds import GENERATED, kind_of
from datacollect.core.registry import Method, resolve
from datacollect.models.studying import study_of
from datacollect.store.vectors import cache_folder


def augment(
    df: Any,
    target: Hashable,
    method: str | Method = "auto",
    *,
    n: int | None = None,
    balance: bool | None = None,
    features: Any = None,
    kind: str | None = None,
    metric: str | None = None,
    time: Hashable | None = None,
    group: Hashable | None = None,
    folder: str | PathLike[str] | None = None,
    seed: int = 0,
) -> Augmentation:
    """Add changed copies of the labeled rows: of a table, of texts or of images.

    There is one for each row, or `n` in all. With `balance`, which is SMOTE's default, they fill up
    the small classes. Images that are files get new files, in `folder`. `metric`, `time` and
    `group` decide how the result's `gain` is measured.

    >>> real = pd.DataFrame({"size": [1, 2, 3, 8, 8], "fits": list("yyynn")})
    >>> augment(real, "fits").generated
       size fits  is_generated
    5     8    n          True
    """
    run, real, notes = resolve("augment", method), private_copy(as_frame(df)), list[str]()
    require_count("seed", seed, 0)
    require_columns(real, [target])
    if target == GENERATED:
        raise InputError(f"{GENERATED!r} is the name that marks new rows. Rename the target.")
    if n is not None:
        require_room(n, real)
    real = real_rows(real, notes)
    labeled = np.flatnonzero(~is_blank(real[target]))
    if len(labeled) < 2:
        raise InputError(f"{target!r} has {counted(len(labeled), 'label')}. Pass at least 2.")
    study = study_of(real, target, time, group, features, kind, metric, seed, notes)
    if not set(study.recipe.inputs.columns) <= set(real):
        raise InputError("There is no column to change but ids. Name some in features=.")
    source = Source(real.iloc[labeled], target, study.y[labeled], study.recipe, n, balance)

    made = run(source)
    new = made.rows(source.frame)
    for name in real.columns.difference([target, group, time, *study.recipe.inputs.columns], False):
        if name not in made.cells and kind_of(real[name]) == "id" and real[name].is_unique:
            new[name] = stand_ins(real[name], len(new))
    for name in set(source.named("image")) & set(made.cells):
        drawn = new[name][~is_blank(new[name])]
        if len(drawn) and not is_image(real[name].dropna().iloc[0]):
            home = Path(folder or cache_folder() / "augmented").expanduser().resolve()
            new[name] = pd.Series(saved(drawn, home), drawn.index)
            notes.append(f"The new images are in {home}.")
    if n is not None and len(new) < n:
        notes.append(f"Only {len(new):,} of the {n:,} rows could be made.")

    chosen = method if isinstance(method, Method) else Method(method)
    name = suited(source) if chosen.name == "auto" else chosen.name
    maker = Augmenter(Method(name, chosen.options), n and n / len(labeled), balance)
    parts = {"source": source, "made": made, "labeled": labeled, "maker": maker}
    data, said = _joined(real, new), (*notes, *made.notes)
    return Augmentation(data, real, name, target, time, group, metric, notes=said, **parts)


def _joined(real: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """The new rows get labels of their own in the index, and the real columns' string dtypes."""
    labels = pd.Series(real.index.to_flat_index(), name="generated")
    labels = stand_ins(labels if labels.dtype.kind in "iu" else labels.astype(str), len(new))
    strings = {name: t for name, t in real.dtypes.items() if t.type is str}
    new = new.astype(strings).set_axis(pd.Index(labels).rename(real.index.name))
    return pd.concat([real.assign(**{GENERATED: False}), new.assign(**{GENERATED: True})])
