"""Rows as the view shows them."""

from typing import Any

from datacollect.acquisition.entities.answers import Answers
from datacollect.acquisition.entities.fields import Field
from datacollect.acquisition.entities.matcher import Matcher
from datacollect.core.canon import spell
from datacollect.core.errors import InputError, shortened

_MOST_OTHERS = 8
_MOST_CHARACTERS = 600


class Cards:
    """Shows the compared columns of a row, then a few others. Rows of both tables count on."""

    def __init__(self, matcher: Matcher, answers: Answers) -> None:
        self._tables, self._names = matcher.tables, answers.names
        self._lefts = len(matcher.tables[0])
        unused = [
            [c for c in names.described if not any(c in field[side] for field in matcher.fields)]
            for side, names in enumerate(self._names)
        ]
        others = [
            Field((name,) * (name in unused[0]), (name,) * (name in unused[-1]))
            for name in list(dict.fromkeys(unused[0] + unused[-1]))[:_MOST_OTHERS]
        ]
        self._fields = matcher.fields + others
        self.columns = [
            {"name": field.name, "compared": field in matcher.fields} for field in self._fields
        ]

    def side(self, row: int) -> int:
        return int(row >= self._lefts)

    def key(self, row: int) -> str:
        """Names a row by its content, so that an unsaved answer finds it after a restart."""
        side = self.side(row)
        name = self._names[side].name(row - side * self._lefts)
        return f"{side}:{name['hash']}:{name['copy']}"

    def row(self, key: str) -> int:
        place, digest, copy = key.split(":")
        side, row = int(place), None
        if side < len(self._names):
            names = self._names[side]
            row = names.find({"columns": names.columns, "hash": digest, "copy": int(copy)})
        if row is None:
            raise InputError("An answer was not saved, because its row is no longer in the table.")
        return row + side * self._lefts

    def card(self, row: int) -> dict[str, Any]:
        side = self.side(row)
        table, at = self._tables[side], row - side * self._lefts
        cells = [
            " ".join(filter(None, (spell(table[name].iloc[at]) for name in field[side])))
            for field in self._fields
        ]
        return {
            "key": self.key(row),
            "side": side,
            "name": spell(table.index[at]),
            "cells": [shortened(cell, _MOST_CHARACTERS) for cell in cells],
        }
