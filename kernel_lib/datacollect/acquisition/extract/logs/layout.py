"""The table that a log becomes: its templates, its columns, and where each shape has them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from datacollect.acquisition.extract.logs.reading import Reading, read
from datacollect.acquisition.extract.logs.records import Batch, Structure
from datacollect.acquisition.extract.logs.shapes import NUMBER, VALUE, ZONE
from datacollect.acquisition.extract.logs.templates import Templates, Words, words_of
from datacollect.acquisition.extract.logs.tokens import (
    WIDE_COLON,
    Token,
    is_time,
    is_word,
    readable,
)

LINE, TEMPLATE, DETAIL = "line", "template", "detail"
_MOST_NAMES = 100  # rarer fields share the columns called value
_STUDIED_BYTES = 5_000_000  # of distinct shapes; later ones are matched with what those showed
_STUDIED_AT_ONCE = 3000
_CACHED = 50_000

Slot = tuple[str, bool, int]  # a field's name, whether it is a number, and how many such precede it


class Plan(NamedTuple):
    """What to take from records of one shape."""

    template: str | None
    spans: list[int]  # a column's number, a start and a stop, and so on


class Layout:
    def __init__(self, structure: Structure, batches: Iterable[Batch]) -> None:
        counts = _studied(batches)
        readings = {shape: read(shape, structure) for shape in counts}
        messages = {s: r.message for s, r in readings.items() if r.message is not None}
        self._templates = Templates(messages.values())
        self.columns: list[str] = [DETAIL]
        self._numbers: dict[Slot, int] = {}
        self._heads: dict[tuple[str, ...], list[int]] = {}
        self._pattern = lru_cache(_CACHED)(self._templates.pattern)
        for reading in sorted(readings.values(), key=lambda reading: -len(reading.header)):
            self._header_columns(reading)
        self._forms: dict[Words, tuple[str, list[tuple[int, int]]]] = {}
        examples: dict[Words, list[tuple[str, list[Token]]]] = {}
        totals = Counter[Words]()
        for shape, whole in messages.items():
            message = self._templates.folded(whole)
            pattern = self._pattern(words_of(message))
            examples.setdefault(pattern, []).append((shape, message))
            totals[pattern] += counts[shape]
        for pattern, _ in totals.most_common():
            self._forms[pattern] = self._form(pattern, examples[pattern])
        self._plans = {shape: self._planned(shape, one) for shape, one in readings.items()}
        self._later = lru_cache(_CACHED)(lambda s: self._planned(s, read(s, structure)))

    def plan(self, shape: str) -> Plan:
        if len(shape) > 1000 and shape not in self._plans:
            return self._later.__wrapped__(shape)
        return self._plans.get(shape) or self._later(shape)

    def _planned(self, shape: str, reading: Reading) -> Plan:
        spans = [0, *reading.detail] if reading.detail else []
        if reading.message is None:
            return Plan(None, spans)
        for column, field in zip(self._header_columns(reading), reading.header, strict=True):
            if field[2] > field[1]:
                spans += column, field[1], field[2]
        message = self._templates.folded(reading.message)
        pattern = self._pattern(words_of(message))
        template, fields = self._forms.get(pattern) or self._form(pattern, [(shape, message)])
        for place, column in fields:
            _, start, stop = message[place]
            if stop > start:
                spans += column, start, stop
        return Plan(template, spans)

    def _header_columns(self, reading: Reading) -> list[int]:
        names = tuple([field[0] for field in reading.header])
        if names not in self._heads:
            slots = [(name, False, -1 - names[:n].count(name)) for n, name in enumerate(names)]
            self._heads[names] = [self._column(slot) for slot in slots]
        return self._heads[names]

    def _form(
        self, pattern: Words, examples: list[tuple[str, list[Token]]]
    ) -> tuple[str, list[tuple[int, int]]]:
        """The template's text, and the place and column of each field."""
        shape, message = examples[0]
        fields, used, parts, end = [], Counter[tuple[str, bool]](), [], 0
        for place, (word, (_, start, stop)) in enumerate(zip(pattern, message, strict=True)):
            gap = shape[end:start] if place else ""
            parts.append("\n" if "\n" in gap else " " * bool(gap and stop > start))
            text, end = readable(word), max(stop, end) if stop > start else end
            if word == VALUE or (_is_assigned(pattern, place) and not gap):
                values = {s[m[place][1] : m[place][2]] for s, m in examples} - {"", "-"}
                name = _name(pattern, place, all(map(is_time, values)) and bool(values))
                kind = name, bool(values) and values <= {NUMBER, ZONE}
                if (*kind, used[kind]) not in self._numbers and len(self.columns) > _MOST_NAMES:
                    kind = "value", kind[1]
                fields.append((place, column := self._column((*kind, used[kind]))))
                used[kind] += 1
                text = f"<{self.columns[column]}>" if word == VALUE else text
            parts.append(text)
        return "".join(parts), fields

    def _column(self, slot: Slot) -> int:
        if slot not in self._numbers:
            names = (f"{slot[0]}_{n}" if n > 1 else slot[0] for n in count(1))
            taken = {LINE, TEMPLATE, *self.columns}
            self._numbers[slot] = len(self.columns)
            self.columns.append(next(name for name in names if name not in taken))
        return self._numbers[slot]


def _studied(batches: Iterable[Batch]) -> Counter[str]:
    """How often each shape occurs. No part of a long log can use up the room."""
    counts, room = Counter[str](), _STUDIED_BYTES
    for batch in batches:
        found = dict(zip(batch.shapes, np.bincount(batch.codes).tolist(), strict=True))
        for shape in islice((s for s in found if s not in counts), _STUDIED_AT_ONCE):
            if len(shape) <= room:
                counts[shape], room = 0, room - len(shape)
        counts.update({shape: times for shape, times in found.items() if shape in counts})
        if room < _STUDIED_BYTES // 1000:
            break
    return counts


def _is_assigned(pattern: Words, place: int) -> bool:
    """Whether it is the word in key=word or "key": "word", which a column holds in any case."""
    before = pattern[max(place - 3, 0) : place]
    keyed = before[-1:] == ("=",) or before[-2:] in (("=", '"'), ('"', ":"))
    return (keyed or before == ('"', ":", '"')) and is_word(pattern[place]) is not None


def _name(pattern: Words, place: int, time: bool) -> str:
    """A field is named by its key, or else by the word before it."""
    before = list(_preceding(pattern, place))
    keyed = "=" in before or ":" in before or WIDE_COLON in before
    if not (before and is_word(before[-1])) or (time and not keyed):
        return "time" if time else "value"
    return re.sub(r"\W+", "_", readable(before[-1]).lower()).strip("_")[-40:] or "value"


def _preceding(pattern: Words, place: int) -> Iterator[str]:
    for word in reversed(pattern[max(place - 4, 0) : place]):
        yield word
        if word not in ("=", ":", WIDE_COLON, '"', "'", "(", "[", "#"):
            return
