"""Accuracy against the gap on held-out rows, for each method that applies."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from importlib.util import find_spec
from inspect import getdoc
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from datacollect.core.errors import InputError
from datacollect.core.frames import as_frame, as_list, plain, require_columns, without_nan
from datacollect.core.registry import Method, load, name_of, names
from datacollect.core.results import Result
from datacollect.improvement.fairness.classifier import FairClassifier
from datacollect.improvement.fairness.gaps import gap_of
from datacollect.improvement.fairness.groups import TOLERANCE, Groups, check_goal
from datacollect.improvement.fairness.posing import Posed, read_classes
from datacollect.improvement.fairness.problem import FAMILY, traits_of
from datacollect.labeling.inputs import read_column
from datacollect.models.columns import as_times
from datacollect.models.splits import NEW, TEST, TRAIN, assign_roles, cutoff_of, ties_of, units_of


@dataclass(frozen=True, eq=False, repr=False)
class Outcome(Result):
    """One method's figures on the held-out rows, with 95% intervals. NaN if it could not run."""

    method: str
    stage: str
    summary: str
    code: str
    needs_sensitive: bool
    randomized: bool
    accuracy: float = np.nan
    accuracy_low: float = np.nan
    accuracy_high: float = np.nan
    gap: float = np.nan
    low: float = np.nan
    high: float = np.nan
    n: int = 0
    seconds: float = 0.0
    model: Any = None

    def scored(self, right: np.ndarray, gap: tuple[float, float, float]) -> "Outcome":
        """With the figures, given which rows were answered rightly."""
        low, high = binomtest(int(right.sum()), len(right)).proportion_ci()
        figures = float(right.mean()), float(low), float(high), *gap, len(right)
        named = ("accuracy", "accuracy_low", "accuracy_high", "gap", "low", "high", "n")
        return replace(self, **dict[str, Any](zip(named, figures, strict=True)))

    def to_dict(self) -> dict[str, Any]:
        """All but the model, ready for JSON."""
        return without_nan(
            {f.name: getattr(self, f.name) for f in fields(self) if f.name != "model"}
        )

    def _headline(self) -> str:
        if not self.n:
            return f"{self.method}: could not run"
        return (
            f"{self.method}: accuracy {self.accuracy:.3f}, gap {self.gap:.3f} "
            f"({self.low:.3f} to {self.high:.3f}) on {self.n:,} rows"
        )


def applicable(criterion: str, admissible: Any = None) -> list[str]:
    """The methods that can serve a criterion here, quick ones first."""
    check_goal(criterion, TOLERANCE)
    found = {name: traits_of(name) for name in names(FAMILY)}
    able = [
        name
        for name, known in found.items()
        if criterion in known.criteria
        and (not known.neural or find_spec("torch"))
        and (name != "capuchin" or as_list(admissible))
    ]
    return sorted(able, key=lambda name: (name != "none", name != "auto", found[name].cost))


def compare_methods(
    X: Any,
    y: Any,
    *,
    sensitive: Any,
    criterion: str = "demographic_parity",
    tolerance: float = TOLERANCE,
    positive: Any = None,
    favorable: Any = None,
    estimator: Any = None,
    methods: Sequence[str | Method] | None = None,
    admissible: Any = None,
    held_out: Any = None,
    time: Hashable | None = None,
    group: Hashable | None = None,
    seed: int = 0,
) -> Iterator[Outcome]:
    """Fit each method on the same rows, and yield its `Outcome` on the rest as it is ready.

    `held_out` flags the rows to score on. Without it a fifth is drawn, the latest by the column
    `time`, keeping the rows of each `group` on one side. `admissible` columns bring in Capuchin.
    """
    frame = as_frame(X, "X")
    labels = read_column(y, frame if isinstance(X, pd.DataFrame) else frame.index, "y")
    codes, classes = read_classes(labels)
    train, test = _split(frame, held_out, time, group, seed)
    if not (test := test & (codes >= 0)).any():
        raise InputError("No labeled row is held out to compare on. Pass more labeled rows.")
    unused = [name for name in [group] if name is not None and name not in as_list(sensitive)]
    frame = frame.drop(columns=unused)
    settings: dict[str, Any] = {"criterion": criterion, "tolerance": tolerance, "seed": seed}
    settings |= {"sensitive": sensitive, "positive": positive, "favorable": favorable}
    chosen = applicable(criterion, admissible) if methods is None else as_list(methods)
    configured = Method("capuchin", {"admissible": as_list(admissible)})
    models = [
        FairClassifier(estimator, method=configured if one == "capuchin" else one, **settings)
        for one in chosen
    ]
    for model in models:
        model._check()
    labels = labels.set_axis(frame.index)
    posed = FairClassifier(estimator, **settings)._pose(frame[train], labels[train])
    return _outcomes(models, posed, frame[test], classes[codes[test]], unused)


def _outcomes(
    models: list[FairClassifier], posed: Posed, frame: pd.DataFrame, y: np.ndarray, unused: list
) -> Iterator[Outcome]:
    one, groups = posed.classes[posed.one], Groups(frame, posed.groups.columns)(frame)
    for model in models:
        name, known, start = name_of(model.method), traits_of(model.method), perf_counter()
        summary = (getdoc(load(FAMILY, name)) or "").partition("\n")[0]
        flags = known.needs_sensitive, known.randomized
        outcome = Outcome(name, known.stage, summary, _code(model, unused), *flags)
        try:
            answers = model._adopt(posed).predict(frame)
        except InputError as error:
            yield replace(outcome, notes=(str(error),))
            continue
        gap = gap_of(y == one, answers == one, groups, model.criterion)
        yield replace(
            outcome.scored(answers == y, gap),
            model=model,
            needs_sensitive=model.needs_sensitive_,
            seconds=perf_counter() - start,
            notes=model.notes_,
        )
        if model.fit_.interrupted:
            return


def _code(model: FairClassifier, unused: list) -> str:
    """A cell that fits the model on `X` and `y`."""
    method = repr(model.method)
    if isinstance(model.method, Method):
        options = (f"{name}={value!r}" for name, value in model.method.options.items())
        method = f"dc.method({', '.join([repr(model.method.name), *options])})"
    given = {
        "sensitive": [plain(name) for name in as_list(model.sensitive)],
        **{name: plain(getattr(model, name)) for name in ("criterion", "tolerance")},
        **{name: plain(getattr(model, name)) for name in ("positive", "favorable")},
        "seed": model.seed or None,
    }
    lines = [] if model.estimator is None else [f"estimator,  # {type(model.estimator).__name__}"]
    lines += [f"method={method},", *(f"{k}={v!r}," for k, v in given.items() if v is not None)]
    body = "".join(f"    {line}\n" for line in lines)
    data = f"X.drop(columns={unused!r})" if unused else "X"
    return f"import datacollect as dc\n\nmodel = dc.FairClassifier(\n{body}).fit({data}, y)"


def _split(
    frame: pd.DataFrame, held_out: Any, time: Hashable | None, group: Hashable | None, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Flags for the training rows and for the test rows."""
    if held_out is not None:
        flags = read_column(held_out, frame, "held_out")
        if flags.dtype.kind != "b":
            raise InputError("held_out is not True or False for each row. Pass such a column.")
        return ~flags.to_numpy(dtype=bool), flags.to_numpy(dtype=bool)
    require_columns(frame, [name for name in (time, group) if name is not None])
    units, late = np.arange(len(frame)), None
    if group is not None:
        units = units_of([ties_of(frame[group])])
    if time is not None:
        times = as_times(frame[time])
        late = np.heaviside(times - cutoff_of(times, time), 1)
    lots = np.random.default_rng(seed).integers(2**64, size=len(frame), dtype=np.uint64)
    roles = assign_roles(np.full(len(frame), NEW), units, lots, late)
    return roles == TRAIN, roles == TEST
