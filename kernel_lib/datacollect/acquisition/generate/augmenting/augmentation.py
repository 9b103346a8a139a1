"""The result of `dc.augment`. What needs a model is worked out when it is first read."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from datacollect.acquisition.generate.augmenting.consistency import Classifier, fitted
from datacollect.acquisition.generate.augmenting.maker import Augmenter
from datacollect.acquisition.generate.augmenting.source import FEWEST_WORDS, Made, Source
from datacollect.acquisition.generate.result import Generation
from datacollect.core.canon import spell_all
from datacollect.core.errors import InputError, require_between
from datacollect.core.frames import is_blank
from datacollect.core.images import content_of, is_image
from datacollect.models.gain import Gain
from datacollect.models.splits import units_of
from datacollect.models.study import Study
from datacollect.models.studying import study_of

_UNIT = "\0unit"
_CONSISTENCY = 5.0


@dataclass(frozen=True, eq=False, repr=False)
class Augmentation(Generation):
    """`data` holds the real rows and then the new ones."""

    source: Source = field(kw_only=True)
    made: Made = field(kw_only=True)
    labeled: np.ndarray = field(kw_only=True)  # the source's rows, as positions in `real`
    maker: Augmenter = field(kw_only=True)
    time: Hashable | None = None
    group: Hashable | None = None
    metric: str | None = None
    judge: Study | None = None  # a task's, if `real` are its training rows

    @property
    def origins(self) -> pd.Series:
        return pd.Series(self.labeled[self.made.origins], self.generated.index, name="origin")

    @property
    def findings(self) -> pd.DataFrame | None:
        """The policy that a search chose, or the rewrite rules that flip answers."""
        return self.made.findings

    @property
    def soft_labels(self) -> pd.DataFrame:
        """Each class's share in each new row. Only Mixup gives a row two classes."""
        recipe, origins = self.source.recipe, self.made.origins
        if recipe.kind != "class":
            raise InputError("Only classes have shares. Read the target's own column.")
        partners, share = self.made.mixed or (origins, np.zeros(len(origins)))
        own, other = (
            self.source.y[rows, None] == np.arange(len(recipe.classes))
            for rows in (origins, partners)
        )
        shares = own * (1 - share[:, None]) + other * share[:, None]
        return pd.DataFrame(shares, self.generated.index, list(recipe.classes))

    def train(self, consistency: float = _CONSISTENCY, **options: Any) -> Classifier:
        """A network that is pushed to answer alike for each row and those made from it.

        After patching, it also learns most from each class's worst subgroup. `options` are
        `epochs`, `batch`, `rate` and a torch `module` that reads the features.
        """
        require_between("consistency", consistency, 0)
        new = self.made.rows(self.source.frame)
        return fitted(self.source, new, self.made.origins, self._by, consistency, **options)

    def _table(self) -> pd.DataFrame:
        return super()._table().map(lambda cell: "(image)" if is_image(cell) else cell)

    @property
    def _by(self) -> Any:
        return self.maker.method.options.get("by")

    @cached_property
    def _study(self) -> Study:
        """Rows that share an image or a sentence stay on one side, whatever else differs."""
        if self.judge is not None:
            return self.judge
        real, source = self.real, self.source
        worded = [name for name in source.named("text") if source.words_in(name) >= FEWEST_WORDS]
        marks = {name: real[name].map(content_of) for name in source.named("image")}
        marks |= {name: pd.Series(spell_all(real[name])).str.casefold() for name in worded}
        marks |= {} if self.group is None else {self.group: spell_all(real[self.group])}
        ties = [np.where(is_blank(real[name]), np.nan, mark) for name, mark in marks.items()]
        features, options = list(source.recipe.inputs.columns), self.maker.method.options
        read = [*features, self.target, self.time, *map(options.get, ("by", "mask", "text"))]
        frame = real if "translate" in options else real[[name for name in real if name in read]]
        frame, group = (frame.assign(**{_UNIT: units_of(ties)}), _UNIT) if ties else (frame, None)
        kind, seed = source.recipe.kind, source.recipe.seed
        return study_of(frame, self.target, self.time, group, features, kind, self.metric, seed, [])

    @cached_property
    def gain(self) -> Gain:
        try:
            return self._study.compare(self.maker.added_to(self._study.recipe))
        except InputError as error:
            return Gain("score", notes=(f"The gain could not be measured. {error}",))

    def _worst_subgroups(self) -> tuple[float, ...]:
        study = self._study
        frame, y, test = study.bench.frame, study.y, study.bench.frame.iloc[study.scored]
        source, made = self.maker.run(frame.iloc[study.labeled], y[study.labeled], study.recipe)
        cells, scores = [y[study.scored], spell_all(test[self._by])], []
        for weight in (_CONSISTENCY, None):
            model = fitted(source, made.rows(source.frame), made.origins, self._by, weight)
            right = pd.Series(model.predict_proba(test).argmax(axis=1) == y[study.scored])
            scores.append(float(right.groupby(cells).mean().min()))
        return tuple(scores)

    @cached_property
    def report(self) -> pd.DataFrame:
        """A row per measure: its `aspect`, `value`, the same for `real` rows, and `meaning`."""
        gain = self.gain
        added = f"Held-out {gain.metric} of a model trained on real and generated rows"
        rows: dict[str, tuple] = {"added": ("usefulness", gain.after, gain.before, added)}
        if self._by is not None and gain.n:
            worst = "Held-out accuracy in the worst subgroup of a class, with the consistency loss"
            try:
                rows["worst_subgroup"] = ("usefulness", *self._worst_subgroups(), worst)
            except InputError as error:
                rows["worst_subgroup"] = ("usefulness", np.nan, np.nan, str(error))
        return pd.DataFrame(rows.values(), list(rows), ["aspect", "value", "real", "meaning"])
