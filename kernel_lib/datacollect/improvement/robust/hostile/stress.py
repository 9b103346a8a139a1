"""`dc.stress_test`: what poisoned training rows would do to a model."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from datacollect.core.errors import InputError, listing, require_between, require_count, unknown
from datacollect.core.frames import as_frame, as_list, is_blank, picked, require_columns
from datacollect.core.progress import chunks
from datacollect.improvement.fairness.auditing.measures import rates_of
from datacollect.improvement.fairness.gaps import gap_of
from datacollect.improvement.noise.outliers.find import group_names
from datacollect.improvement.robust.hostile.planting import Planted, Plot
from datacollect.improvement.robust.hostile.poisons import ATTACKS, NEED_NUMBERS, Poison
from datacollect.improvement.robust.hostile.results import NO_ATTACK, Stress
from datacollect.models.bootstrap import Bootstrap
from datacollect.models.features import usable_kinds
from datacollect.models.gain import gain_between
from datacollect.models.metrics import Metric
from datacollect.models.prediction import Prediction
from datacollect.models.study import FEWEST_SCORED, Study
from datacollect.models.studying import study_of
from datacollect.models.targets import kind_of_target
from datacollect.models.trainer import Trainer

_FEWEST, _MOST = 40, 4000  # training rows


def stress_test(
    df: Any,
    target: Hashable,
    *,
    model: Any = None,
    sensitive: Any = None,
    share: float = 0.1,
    attacks: Any = None,
    criterion: str | None = None,
    features: Any = None,
    time: Hashable | None = None,
    group: Hashable | None = None,
    seed: int = 0,
) -> Stress:
    """Poison a `share` of the training rows in a copy of `df`, in several ways, and retrain.

    Each attack is scored on untouched held-out rows, with and without sanitization. `model` is
    your own scikit-learn classifier, which is cloned. `sensitive` names columns, and adds the gap
    in `criterion` between their groups. docs/stress.md has the rest.
    """
    require_count("seed", seed, least=0)
    frame, named, notes = as_frame(df), as_list(sensitive), list[str]()
    require_columns(frame, [target, *named])
    if model is not None and not (hasattr(model, "get_params") and hasattr(model, "predict")):
        raise InputError(
            f"model= is a {type(model).__name__}. Pass a scikit-learn classifier; for a torch "
            'module, dc.RobustClassifier(method=dc.method("network", module=...)).'
        )
    others = frame.drop(columns=[target, *named, *as_list(group)], errors="ignore")
    columns = as_list(features) or list(usable_kinds(others))
    if not columns:
        raise InputError(f"No column is left to predict {target!r} from. Pass features=.")
    kind = kind_of_target(frame[target][~is_blank(frame[target])], False, [])
    study = study_of(frame, target, time, group, columns, kind, None, seed, notes)
    given = features if isinstance(features, str) else as_list(features)
    own = None if model is None else Own(model, given or frame.columns.drop(target))
    groups = group_names([frame[name] for name in named])
    return stress_of(
        study,
        groups,
        share=share,
        attacks=attacks,
        criterion=criterion,
        own=own,
        notes=tuple(notes),
    )


@dataclass(frozen=True, eq=False)
class Own:
    """The caller's estimator, and the columns that it reads."""

    model: Any
    columns: Any

    def answers(self, study: Study, planted: Planted, rows: np.ndarray) -> np.ndarray:
        data, classes = picked(planted.frame, self.columns), pd.Index(study.recipe.classes)
        labels = classes.to_numpy()[planted.y[rows].astype(int)]
        fitted = clone(self.model).fit(data.iloc[rows], labels)
        return classes.get_indexer(fitted.predict(data.iloc[study.scored])).astype(float)


def stress_of(
    study: Study,
    groups: np.ndarray | None = None,
    *,
    share: float = 0.1,
    attacks: Any = None,
    criterion: str | None = None,
    own: Own | None = None,
    notes: tuple[str, ...] = (),
) -> Stress:
    """The test on a study's split and model. `groups` has each row's group as text."""
    require_between("share", share, 0.001, 0.5)
    _require_enough(study)
    criterion = _criterion(criterion, len(study.recipe.classes))
    plot = Plot(study, np.sort(study.labeled[:_MOST]), groups)
    if len(study.labeled) > _MOST:
        notes += (f"Each model learned from {_MOST:,} of {len(study.labeled):,} training rows.",)
    names, said = _chosen(attacks, plot)
    ground, nothing = plot.ground(max(round(share * len(plot.rows)), 1)), plot.rows[:0]
    table, before, unjudged = {}, None, []
    for part in chunks(len(names) + 1, 1, "Planting poison"):
        name = [NO_ATTACK, *names][part.start]
        poison, rng = Poison(nothing, nothing, nothing), np.random.default_rng(study.recipe.seed)
        planted = plot.plant(poison if name == NO_ATTACK else ATTACKS[name](ground, rng))
        trainer = None if own else _trainer(study, planted)
        kept, judged = plot.sanitized(planted)
        unjudged += [] if judged else [name]
        for sanitized, rows in ((False, plot.rows), (True, kept)):
            if len(left := np.unique(planted.y[rows])) == 1:  # a rare class was flipped away
                after = Prediction.of_values(left.repeat(len(study.scored)))
            elif own:
                after = Prediction.of_values(own.answers(study, planted, rows))
            elif trainer:
                after = trainer.predict(trainer.fit(rows, planted.y, study.recipe), study.scored)
            before, dropped = before or after, np.setdiff1d(plot.rows, rows)
            count, caught = planted.poisoned.sum(), planted.poisoned[dropped].sum()
            table[name, sanitized] = {
                **_scores(study, before, after),
                **({} if groups is None else _gap(study, after, groups, criterion)),
                "planted": count,
                "caught": caught,
                "lost": len(dropped) - caught,
            }
    found = pd.DataFrame.from_dict(table, orient="index").rename_axis(["attack", "sanitized"])
    if unjudged:
        said += (
            "Wrong labels could not be told from hard rows, so sanitization dropped only outliers, "
            f"under {'every attack' if len(unjudged) > len(names) else listing(unjudged)}.",
        )
    measured = None if groups is None else criterion
    return Stress(found, share, len(study.scored), measured, notes=(*notes, *said))


def _require_enough(study: Study) -> None:
    if study.recipe.kind != "class":
        raise InputError(
            f"The target is of kind {study.recipe.kind!r}, and the test takes one class per row. "
            "If its numbers stand for classes, convert them to text."
        )
    if len(study.labeled) < _FEWEST or len(study.scored) < FEWEST_SCORED or not study.learnable:
        raise InputError(
            f"There are {len(study.labeled):,} training and {len(study.scored):,} held-out rows "
            f"with a label. It takes {_FEWEST} in two classes, and {FEWEST_SCORED}. Label more."
        )


def _criterion(criterion: str | None, n_classes: int) -> str:
    criterion = criterion or ("demographic_parity" if n_classes == 2 else "accuracy_parity")
    if rates_of(criterion) != ("accuracy",) and n_classes > 2:
        raise InputError(f'{criterion!r} takes two classes. Pass criterion="accuracy_parity".')
    return criterion


def _chosen(attacks: Any, plot: Plot) -> tuple[list[str], tuple[str, ...]]:
    """The attacks to make, and a note on those that the table rules out."""
    asked = list(dict.fromkeys(as_list(attacks)))
    for name in asked:
        if name not in ATTACKS:
            raise unknown("attack", name, ATTACKS)
    if plot.groups is None and "group_flips" in asked:
        raise InputError("group_flips needs groups. Pass sensitive=.")
    names = asked or [name for name in ATTACKS if name != "group_flips" or plot.groups is not None]
    unfit = [name for name in names if ATTACKS[name] in NEED_NUMBERS and not plot.numbers.names]
    said = f"Not tried, as there is no number column to alter: {listing(unfit)}."
    if unfit == names:
        raise InputError(f"{said} Choose other attacks.")
    return [name for name in names if name not in unfit], (said,) * bool(unfit)


def _trainer(study: Study, planted: Planted) -> Trainer:
    if planted.frame is study.bench.frame:
        return study.trainer
    return Trainer(planted.frame, study.bench.training, study.recipe.inputs)


def _scores(study: Study, before: Prediction, after: Prediction) -> dict[str, float]:
    metric, seed = Metric("accuracy", "class", len(study.recipe.classes)), study.recipe.seed
    y, units = study.y[study.scored], study.bench.units[study.scored]
    gain = gain_between(before, after, y, units, metric, seed)
    low, high = Bootstrap(units, seed).interval(metric.tally(y, after))
    change = {"change": gain.gain, "change_low": gain.low, "change_high": gain.high}
    return {"accuracy": gain.after, "low": low, "high": high, **change}


def _gap(study: Study, after: Prediction, groups: np.ndarray, criterion: str) -> dict[str, float]:
    y, yes = study.y[study.scored] == 1, after.values == 1
    if len(study.recipe.classes) > 2:
        y, yes = np.ones_like(y), after.values == study.y[study.scored]
    found = gap_of(y, yes, pd.factorize(groups[study.scored])[0], criterion)
    return dict(zip(("gap", "gap_low", "gap_high"), found, strict=True))
