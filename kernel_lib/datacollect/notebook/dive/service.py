"""The operations that the dive's view calls. The page gets points, and rows on demand."""

from base64 import b64encode
from collections.abc import Hashable
from threading import Lock
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from datacollect.core.errors import InputError
from datacollect.core.images import thumbnail
from datacollect.improvement.validate.dive.dive import Dive, arrange
from datacollect.improvement.validate.dive.picture import colors_of
from datacollect.improvement.validate.dive.table import Arrangement, Groups, Table
from datacollect.notebook.dive import opening, picking
from datacollect.notebook.dive.source import Source
from datacollect.notebook.labeler.rows import text_of
from datacollect.notebook.service import Message, slow
from datacollect.notebook.work import Stoppable, Work

if TYPE_CHECKING:
    from datacollect.notebook.dive.topics import Browsing

_MOST_FIELDS = 60
_MOST_CHARACTERS = 600
_PORTRAIT = 256


class Diver(Stoppable):
    """What `%dc dive` returns: `selection` has the chosen rows, and `code` chooses them again."""

    bundle = "dive"

    def __init__(
        self,
        source: Source,
        table: Table,
        how: Arrangement,
        target: Hashable,
        image: Hashable,
        browsing: "Browsing | None" = None,
    ) -> None:
        self._browsing = browsing
        self._source, self._table, self._image = source, table, image
        self._names: list[Hashable] = list(table.frame.columns)
        self._embedded = how.embed or opening.embedded(table, target)
        self._dive = arrange(table, how)
        self._picked: picking.Picked | None = None
        self._work, self._lock = Work(), Lock()
        self._drawn: tuple[Dive, str] | None = None

    @property
    def selection(self) -> pd.DataFrame:
        frame = self._table.frame
        return (frame.iloc[:0] if self._picked is None else frame[self._picked.rows]).copy()

    @property
    def code(self) -> str | None:
        return self._source.cells(self._picked.condition)["rows"] if self._picked else None

    def __repr__(self) -> str:
        return self.summary()[0]

    def summary(self) -> tuple[str, pd.DataFrame | None]:
        chosen = f"; {self._picked.rows.sum():,} selected" if self._picked else ""
        return f"{self._source.title}: {self._dive._headline()}{chosen}", None

    def drawing(self) -> str:
        dive = self._dive
        if self._drawn is None or self._drawn[0] is not dive:
            self._drawn = dive, dive._repr_html_()
        return self._drawn[1]

    def op_open(self) -> Message:
        table, place = self._table, opening.coordinates(self._table)
        return {
            "title": self._source.title,
            "rows": len(table.frame),
            "columns": [{"name": text_of(n), "kind": kind} for n, kind in table.kinds.items()],
            "coordinates": place and [self._names.index(name) for name in place],
            "images": self._image is not None,
            "scene": self._scene(self._dive),
            "selection": self._selected(),
        }

    @slow
    def op_arrange(self, how: Message, turn: int) -> Message:
        """Columns are given by position, and `embed` as true for the usual ones."""

        def tell(what: str, done: int, total: int) -> None:
            self.push({"turn": turn, "what": what, "done": done, "total": total})

        self._work.stop()
        with self._work.running(tell):
            return self._scene(arrange(self._table, self._arrangement(how)))

    def op_show(self, how: Message) -> None:
        """The page says which arrangement it has taken up, since replies can cross."""
        if (wanted := self._arrangement(how)) != self._dive.arrangement:
            self._dive = arrange(self._table, wanted)

    def op_select(self, how: Message, pick: Message, join: str | None = None) -> Message | None:
        self.op_show(how)
        dive, table = self._dive, self._source.variable
        if "lasso" in pick:
            picked = picking.lasso(dive, table, self._names, pick["lasso"])
        elif "row" in pick:
            picked = picking.single(dive, table, pick["row"])
        else:
            picked = picking.groups(dive, table, pick)
        picked = self._picked.join(picked, join) if self._picked and join else picked
        self._picked = picked if picked.rows.any() else None
        return self._selected()

    def op_clear(self) -> None:
        self._picked = None

    def op_row(self, position: int) -> Message:
        frame = self._table.frame
        names = [name for name in self._names if name != self._image][:_MOST_FIELDS]
        cells = [(text_of(n), text_of(frame[n].array[position])[:_MOST_CHARACTERS]) for n in names]
        image = None if self._image is None else self.op_thumbnails([position], _PORTRAIT)[0]
        return {"name": text_of(frame.index[position]), "cells": cells, "image": image}

    @slow
    def op_thumbnails(self, positions: list[int], size: int) -> list[str | None]:
        def shrink(value: Any) -> str | None:
            try:
                return thumbnail(value, size)
            except InputError:
                return None

        return [shrink(value) for value in self._table.frame[self._image].array[positions]]

    def _arrangement(self, how: Message) -> Arrangement:
        places = {role: at for role, at in how.items() if role != "embed" and at is not None}
        named = {role: self._names[at] for role, at in places.items()}
        return Arrangement(**named, embed=self._embedded if how["embed"] else ())

    def _scene(self, dive: Dive) -> Message:
        how, layout = dive.arrangement, dive.layout
        named = {role: name for role, name in vars(how).items() if role != "embed"}
        roles = {role: None if n is None else self._names.index(n) for role, n in named.items()}
        return {
            "how": {**roles, "embed": bool(how.embed)},
            "points": _packed(layout.points),
            "codes": _packed(dive.color.codes),
            "unit": layout.unit,
            "columns": layout.columns.tolist(),
            "bands": layout.bands.tolist(),
            "domain": None if layout.domain is None else np.nan_to_num(layout.domain).tolist(),
            "across": _described(dive.across),
            "down": _described(dive.down),
            "color": {**_described(dive.color), "shades": colors_of(dive.color)},
            "notes": dive.notes,
        }

    def _selected(self) -> Message | None:
        if (picked := self._picked) is None:
            return None
        return {
            "count": int(picked.rows.sum()),
            "bits": _packed(np.packbits(picked.rows, bitorder="little")),
            "line": f"{self._source.variable}[{picked.condition}]",
            "cells": self._source.cells(picked.condition),
            "topic": self._browsing and self._browsing.offer(picked.rows),
        }


def _described(groups: Groups) -> Message:
    return {"labels": groups.labels, "counts": np.bincount(groups.codes).tolist()}


def _packed(array: np.ndarray) -> str:
    return b64encode(array.tobytes()).decode()
