"""`dc.reuse_rows`: learn from a related table too, whose columns and classes may be others."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from datacollect.acquisition.enrich.joining.keys import words
from datacollect.acquisition.enrich.schemas import check_answers, match_columns
from datacollect.core.canon import row_marks, spell
from datacollect.core.errors import InputError, counted, listing, unknown
from datacollect.core.frames import as_frame, is_blank, picked, require_columns
from datacollect.core.results import Result
from datacollect.improvement.robust.transfer.reweighting import Source, borrow, density_ratio
from datacollect.models.columns import as_numbers
from datacollect.models.gain import Gain, measure_gain
from datacollect.models.quick import QuickModel
from datacollect.models.study import Study
from datacollect.models.studying import study_of
from datacollect.models.targets import Codec

_FEWEST = 10
_MOST_BORROWED = 20_000
_FEWEST_DISTINCT = 0.5  # of the rows; with fewer, equal rows are no copies


@dataclass(frozen=True, eq=False, repr=False)
class Reuse(Result):
    """`data` are the related rows that are used, in your columns and classes, with `weights`.

    `model` has learned from them and from your training rows, and `gain` is its lead on your
    held-out rows. `columns` and `classes` tell how theirs were paired with yours.
    """

    data: pd.DataFrame
    weights: pd.Series
    columns: pd.DataFrame
    classes: dict[Any, Any]
    model: QuickModel
    gain: Gain

    def _headline(self) -> str:
        if self.data.empty:
            return "The related rows did not help in cross-validation, so none is used"
        rows = counted(len(self.data), "related row")
        return f"{rows} count as {self.weights.sum():,.0f} of yours. {self.gain._headline()}"

    def _table(self) -> pd.DataFrame:
        return self.columns.set_index("theirs")[["ours", "status", "why"]]


def reuse_rows(
    df: Any,
    target: Hashable,
    related: Any,
    *,
    columns: Mapping[Hashable, Any] | None = None,
    classes: Mapping[Any, Any] | None = None,
    kind: str | None = None,
    metric: str | None = None,
    time: Hashable | None = None,
    group: Hashable | None = None,
    seed: int = 0,
) -> Reuse:
    """Weigh the rows of a `related` table so that a model of `df` can learn from them too.

    Columns are paired by names and values, and classes by names or else by the rows that they
    resemble. `columns` and `classes` map theirs to yours, or to None, where you know better.
    """
    frame, related = as_frame(df), as_frame(related, "related")
    notes: list[str] = []
    study = study_of(frame, target, time, group, None, kind, metric, seed, notes)
    recipe, answers = study.recipe, dict(columns or {})
    if (
        recipe.kind not in ("class", "number")
        or len(study.labeled) < _FEWEST
        or not study.learnable
    ):
        raise InputError(
            f"Reuse needs {_FEWEST} training rows with a class or number in {target!r}, not all "
            f"alike; there are {len(study.labeled)} of kind {recipe.kind!r}. Label more rows."
        )
    features = [name for name in recipe.inputs.columns if name in frame]
    require_columns(related, list(answers))
    require_columns(frame, [name for name in answers.values() if name is not None])
    for name in related.columns:  # by its name alone, since its classes may be any
        if words(name) == words(target) and target not in answers.values():
            answers.setdefault(name, target)
    check_answers(answers)
    table = match_columns(frame.iloc[study.bench.training][[*features, target]], related, answers)
    sure = table[table["status"].isin(["matched", "answered"]) & table["ours"].notna()]
    theirs = related[sure["theirs"].tolist()].set_axis(sure["ours"].tolist(), axis=1)
    shared = [name for name in features if name in theirs]
    if target not in theirs or not shared:
        lacking = [target] if target not in theirs else features
        raise InputError(
            f"No column of the related table is known to be any of {listing(lacking)}. "
            f"Pass columns={{'their name': {lacking[0]!r}}}."
        )
    if missing := [name for name in features if name not in shared]:
        notes.append(f"Their rows are blank in {listing(missing)}. columns= can pair more.")
    theirs = _usable(theirs[~is_blank(theirs[target])], study, shared, notes)
    labels, theirs = theirs[target], theirs.reindex(columns=features)

    if recipe.kind == "class":
        y, foreign = pd.factorize(labels)
        pairs = _pairs(list(foreign), recipe.classes, classes or {})
    else:
        y, foreign, pairs = as_numbers(labels), [], np.empty(0)
    trainer = study.trainer
    # Both sides are blank in the same columns, or the blanks would tell them apart.
    ours = picked(frame.iloc[trainer.context_rows], shared).reindex(columns=features)
    read = trainer.reader(theirs)
    found = borrow(
        study, Source(read, y, pairs, density_ratio(trainer.reader.dense(ours), read.dense))
    )
    gain = measure_gain(
        lambda _, test: study.predict(test),
        lambda _, test: trainer.predict(found.head, test),
        [(study.labeled, study.scored)] if len(study.scored) else [],
        study.y,
        study.bench.units,
        study.metric,
        seed,
    )
    codec, used = Codec(recipe.kind, recipe.classes), found.weights > 0
    data = theirs[used].copy()
    data[target] = codec.decode(found.y[used])
    return Reuse(
        data,
        pd.Series(found.weights[used], index=data.index, name="weight"),
        table,
        dict(zip(foreign, codec.decode(found.pairs).tolist(), strict=True)),
        QuickModel(recipe).adopt(trainer.reader, found.head),
        gain,
        notes=(*notes, *(gain.notes if used.any() else ())),
    )


def _usable(
    theirs: pd.DataFrame, study: Study, shared: list[Hashable], notes: list[str]
) -> pd.DataFrame:
    """Without copies of one's own rows, which would give the test rows' labels away."""
    own, marks = row_marks(study.bench.frame, shared), row_marks(theirs, shared)
    if len(pd.unique(own)) >= _FEWEST_DISTINCT * len(own) and (copies := np.isin(marks, own)).any():
        notes.append(f"Left out {counted(int(copies.sum()), 'related row')} that you have too.")
        theirs = theirs[~copies]
    if len(theirs) < _FEWEST:
        raise InputError(
            f"The related table has {counted(len(theirs), 'labeled row')} that yours lacks. "
            f"Pass one with {_FEWEST} or more."
        )
    if len(theirs) > _MOST_BORROWED:
        notes.append(f"A sample of {_MOST_BORROWED:,} of the {len(theirs):,} related rows is used.")
    return theirs.sample(min(len(theirs), _MOST_BORROWED), random_state=study.recipe.seed)


def _pairs(theirs: list[Any], ours: tuple[Any, ...], given: Mapping[Any, Any]) -> np.ndarray:
    """Each of their classes as a code of ours, NaN if it is to go, or -1 if that is to be found."""
    codec, spelled = Codec("class", ours), [spell(name) for name in theirs]
    # Numbers are taken as names only where both tables use just the same ones.
    words = {spell(name).casefold(): code for code, name in enumerate(ours)}
    same = set(spelled) == set(map(spell, ours))
    pairs = np.array(
        [words.get(name.casefold(), -1) if same or not name.isdigit() else -1 for name in spelled],
        dtype=float,
    )
    for name, to in given.items():
        if spell(name) not in spelled:
            raise unknown("class of the related table:", name, theirs)
        pairs[spelled.index(spell(name))] = np.nan if to is None else codec.code(to)
    return pairs
