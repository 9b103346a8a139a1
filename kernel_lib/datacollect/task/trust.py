"""Which of the models and files that a log names may be used. Anyone may have written the log."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NoReturn

from datacollect.core.errors import InputError, listing
from datacollect.models.encoders import FITTED, IMAGE, PIXELS, TEXT, TFIDF, catalog
from datacollect.models.recipe import Recipe
from datacollect.store.vectors import cache_folder
from datacollect.store.workspace import digest, is_noted, leave_note
from datacollect.task.custody import Custody
from datacollect.task.record import Record

Named = str | Path  # a model, or a file
_USUAL = (*FITTED, PIXELS, TEXT, IMAGE)  # what any new task may use


@dataclass(frozen=True)
class Waiting:
    """A repair that refuses to be fitted, in a recipe that has lost all that `whole` names."""

    message: str
    whole: Recipe = field(compare=False, repr=False)

    def __call__(self, training: Any) -> NoReturn:
        raise InputError(self.message)


def waiting_in(recipe: Recipe) -> Waiting | None:
    return next((one for one in recipe.inputs.repairs if isinstance(one, Waiting)), None)


def whole(recipe: Recipe) -> Recipe:
    """As the log has it, for steps to change. It is not to be fitted."""
    return waiting.whole if (waiting := waiting_in(recipe)) else recipe


def named_in(recipe: Recipe) -> list[Named]:
    """Its encoders, the one that it fine-tunes, and the files that it joins."""
    options = getattr(getattr(recipe.model, "method", None), "options", {})
    models = filter(None, [*recipe.inputs.encoders.values(), options.get("encoder")])
    places = (
        place for one in recipe.inputs.repairs for place in getattr(one, "files", {}).values()
    )
    return [*map(str, models), *(Path(str(place[0])) for place in places if place)]


def named_by(rule: Any) -> list[Named]:
    """The model of a template that compares by one."""
    model = getattr(rule, "arguments", {}).get("model")
    return [model] if model else []


def bare(recipe: Recipe, *repairs: Waiting) -> Recipe:
    """With nothing in it that names a model or a file."""
    encoders = {kind: PIXELS if kind == "image" else TFIDF for kind in recipe.inputs.encoders}
    inputs = replace(recipe.inputs, encoders=encoders, repairs=repairs)
    return replace(recipe, inputs=inputs, model="auto")


class Trust:
    """What the user chose for a task is noted in their data folder, where no workspace reaches."""

    def __init__(self, record: Record, custody: Custody) -> None:
        self._custody, self._workspace = custody, record.log.folder.parents[1]
        self._chosen: set[str] = set()
        self.lake: Any = None

    def choose(self, named: Iterable[Named]) -> None:
        for name in {_spelled(one) for one in named if one not in _USUAL} - self._chosen:
            self._chosen.add(name)
            leave_note(self._notes(name)[0])

    def refusal(self, named: Iterable[Named]) -> str:
        """Why some of these must wait, or nothing."""
        names = list(dict.fromkeys(_spelled(one) for one in named if not self._allows(one)))
        if not names:
            return ""
        return (
            f"The workspace names {listing(names)}, which you have not chosen on this machine, so "
            f"nothing is fetched or read. To accept, run task.trust({', '.join(map(repr, names))})."
        )

    def require(self, named: Iterable[Named]) -> None:
        if refusal := self.refusal(named):
            raise InputError(refusal)

    def checked(self, recipe: Recipe) -> Recipe:
        """The recipe, or one that no fit gets past: a model without a step would be another."""
        refusal = self.refusal(named_in(recipe))
        return bare(recipe, Waiting(refusal, recipe)) if refusal else recipe

    def _allows(self, one: Named) -> bool:
        if one in _USUAL or (name := _spelled(one)) in self._chosen:
            return True
        at_hand = self._is_near(Path(name)) if isinstance(one, Path) else _was_fetched(one)
        return at_hand or any(map(is_noted, self._notes(name)))

    def _notes(self, name: str) -> list[Path]:
        return [folder / digest(name) for folder in self._custody.folders("trusted")]

    def _is_near(self, file: Path) -> bool:
        """Whether it is in the project or the lake, or is a table that was saved for a join."""
        from datacollect.acquisition.lake.portal import fetched_folder
        from datacollect.acquisition.lake.shared import path_for

        project = self._workspace.parent
        folders = [
            *([] if Path.home().resolve().is_relative_to(project) else [project]),
            *(one for one in (getattr(self.lake, "sources", ())) if isinstance(one, Path)),
            *(fetched_folder(self._workspace), cache_folder() / "joined"),
            path_for(self._workspace, "").parent,
        ]
        above = (one for one in map(Path.resolve, folders) if file.is_relative_to(one))
        plain = any(not any(p[0] == "." for p in file.relative_to(one).parts) for one in above)
        return plain and not file.is_dir()


def _spelled(one: Named) -> str:
    """A file by where its links lead. A path to another machine is not looked up."""
    if isinstance(one, str) or one.drive.startswith("\\\\") or "\0" in str(one):
        return str(one)
    return os.path.realpath(one.expanduser())


def _was_fetched(model: str) -> bool:
    """Whether it is a model of the Hub that the user has downloaded."""
    on_hub = re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", model) and not Path(model).is_dir()
    return bool(on_hub) and catalog.on_hand(model)
