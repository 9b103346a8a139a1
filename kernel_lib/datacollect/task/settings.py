"""A task's settings: what the caller asked for, checked and completed from the table."""

from collections.abc import Hashable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

import pandas as pd

from datacollect.core.canon import spell_all
from datacollect.core.errors import InputError, StorageError, listing, require_count, unknown
from datacollect.core.frames import as_list, is_blank, picked, plain, require_columns
from datacollect.core.kinds import GENERATED, KINDS, Kind, is_counter, kind_of
from datacollect.models.columns import as_times
from datacollect.models.encoders import require as require_encoders
from datacollect.models.features import default_encoders, is_part_of, usable_kinds
from datacollect.models.metrics import Metric
from datacollect.models.prediction import TARGET_KINDS, TargetKind
from datacollect.models.splits import cutoff_of
from datacollect.models.targets import kind_of_target
from datacollect.task.encoder_choice import encoded_kind

EXPORTED = ("dc_status", "dc_suggestion", "dc_check", "dc_key")  # the columns that export adds
_KIND_ALIASES = {"classification": "class", "regression": "number", "multilabel": "set"}


@dataclass(frozen=True)
class Request:
    """The arguments of `Task`. None means not given: a stored task then keeps its own."""

    target: Any
    classes: Any = None
    kind: str | None = None
    metric: str | None = None
    features: Any = None
    id: Any = None
    time: Any = None
    group: Any = None
    sensitive: Any = None
    positive: Any = None
    favorable: Any = None
    encoder: str | None = None
    seed: int | None = None

    def checked(self, frame: pd.DataFrame) -> "Request":
        for name in [self.target, *frame.columns]:
            if not isinstance(plain(name), str | int):
                raise InputError(
                    "A task stores the names of its columns, so they must be text or whole "
                    f"numbers, and {name!r} is not. Rename them: df.columns = df.columns.map(str)."
                )
        roles = [name for name in (self.id, self.time, self.group) if name is not None]
        used = [*roles, *as_list(self.sensitive), *as_list(self.features)]
        require_columns(frame, used)
        if self.target in used:
            raise InputError(f"{self.target!r} is the target, so it can have no other role.")
        kind = _KIND_ALIASES.get(self.kind or "", self.kind)
        if kind is not None and kind not in TARGET_KINDS:
            raise unknown("kind", kind, TARGET_KINDS)
        if self.seed is not None:
            require_count("seed", self.seed, least=0)
        return replace(self, kind=kind)

    def conflicts(self, stored: "Settings") -> list[str]:
        """The arguments that differ from what a stored task has fixed."""
        return [
            name
            for name in ("target", "kind", "id", "group", "time")
            if getattr(self, name) not in (None, getattr(stored, name))
        ]


@dataclass(frozen=True)
class Settings:
    """The stored form, in JSON's types."""

    name: str
    target: Any
    kind: TargetKind
    id: Any
    identity: list[Any]  # the columns that tell rows apart
    images: list[Any]  # those of them that go by a file's content
    group: Any
    time: Any
    cutoff: float | None
    features: list[list[Any]]  # pairs of a column and its kind
    encoders: dict[str, str]
    open_classes: bool  # whether a label may bring a new class
    sensitive: list[Any]
    metric: str | None = None
    positive: Any = None
    favorable: Any = None
    seed: int = 0

    @staticmethod
    def stored(settings: Mapping[str, Any]) -> "Settings":
        try:
            return Settings(**settings)
        except TypeError as error:
            raise StorageError(
                f"The task {settings.get('name')!r} has settings that this release cannot read "
                f"({error}). Upgrade datacollect, or restore the workspace from a copy."
            ) from None

    @property
    def columns(self) -> dict[Hashable, Kind]:
        return {name: kind for name, kind in self.features}

    @property
    def span_column(self) -> Any:
        """The text that spans point into."""
        return next((name for name, kind in self.features if kind == "text"), None)

    def changes_from(self, stored: Mapping[str, Any]) -> dict[str, Any]:
        return {k: v for k, v in asdict(self).items() if k not in stored or stored[k] != v}


def first_settings(frame: pd.DataFrame, request: Request, notes: list[str]) -> Settings:
    """What a new task fixes, all but its name. `completed` adds the rest."""
    labels = given_labels(frame, request.target)
    others = picked(frame, (c for c in frame if c != request.target and c not in EXPORTED))
    declared = request.features if isinstance(request.features, Mapping) else {}
    images = [c for c in others.columns if (declared.get(c) or kind_of(others[c])) == "image"]
    identity = [
        plain(name)
        for name in others.columns
        if name in images
        or not (
            name == request.id
            or is_counter(name)
            or any(is_part_of(others[name], others[image]) for image in images)
        )
    ]
    times = None if request.time is None else as_times(frame[request.time])
    return Settings(
        name="",
        target=plain(request.target),
        kind=request.kind or kind_of_target(labels, request.classes is not None, notes),  # type: ignore[arg-type]
        id=plain(request.id),
        identity=identity,
        images=[plain(name) for name in images],
        group=plain(request.group),
        time=plain(request.time),
        cutoff=None if times is None else cutoff_of(times, request.time),
        features=[],
        encoders={},
        open_classes=labels.empty,
        sensitive=[],
    )


def completed(
    settings: Settings, frame: pd.DataFrame, request: Request, notes: list[str]
) -> Settings:
    """Apply the arguments that may change over a task's life."""
    given = {n: plain(getattr(request, n)) for n in ("metric", "positive", "favorable", "seed")}
    settings = replace(settings, **{name: v for name, v in given.items() if v is not None})
    if settings.metric is not None:
        Metric(settings.metric, settings.kind)
    if request.classes is not None:
        if settings.kind == "number":
            raise InputError('A target of kind "number" has no classes. Drop classes= or kind=.')
        settings = replace(settings, open_classes=False)
    if request.sensitive is not None:
        settings = replace(settings, sensitive=[plain(c) for c in as_list(request.sensitive)])
    columns = _features(settings, frame, request, notes)
    if settings.kind == "spans" and "text" not in columns.values():
        raise InputError('Spans need a text column. Name it with features={"column": "text"}.')
    name = request.encoder
    chosen = {} if name is None else {encoded_kind(name, list(columns.values())): name}
    require_encoders({kind: name for kind, name in chosen.items() if kind not in settings.encoders})
    known = chosen | settings.encoders
    encoders, said = default_encoders({c: k for c, k in columns.items() if k not in known})
    notes += said
    features = [[plain(name), kind] for name, kind in columns.items()]
    return replace(settings, features=features, encoders=encoders | known)


def given_labels(frame: pd.DataFrame, target: Hashable) -> pd.Series:
    """What the target column holds besides blanks, if it is there."""
    column = frame[target] if target in frame.columns else pd.Series(dtype=object)
    return column[~is_blank(column)]


def _features(
    settings: Settings, frame: pd.DataFrame, request: Request, notes: list[str]
) -> dict[Hashable, Kind]:
    if request.features is not None:
        declared = request.features if isinstance(request.features, Mapping) else {}
        columns = {
            name: declared.get(name) or settings.columns.get(name) or kind_of(frame[name])
            for name in as_list(request.features)
        }
        for kind in columns.values():
            if kind not in KINDS:
                raise unknown("column kind", kind, KINDS)
    else:
        aside = [settings.target, settings.id, settings.group, GENERATED, *EXPORTED]
        private = settings.sensitive if request.sensitive is not None else []
        rest = picked(frame, (name for name in frame if name not in [*aside, *private]))
        columns = settings.columns or usable_kinds(rest)
        columns = {name: kind for name, kind in columns.items() if name not in private}
        unused = [c for c in rest.columns if c not in columns and c not in settings.sensitive]
        if unused := [c for c in unused if len(set(spell_all(rest[c].iloc[:1000]))) > 1]:
            notes.append(
                f"The model does not learn from {listing(unused)}. To change that, pass features=."
            )
    if not columns:
        raise InputError(
            f"There is no column to learn from among {listing(frame.columns)}. Add one, or name "
            'one and its kind, as in features={"column": "text"}.'
        )
    return columns
