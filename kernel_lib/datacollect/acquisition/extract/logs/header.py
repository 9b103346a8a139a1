"""What most records begin with, such as a time, a level and a source."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from datacollect.acquisition.extract.logs.shapes import NUMBER
from datacollect.acquisition.extract.logs.tokens import TIME, has_mark, is_word

Field = tuple[str, int, int]
Kinds = tuple[str, ...]  # of a line's items
Item = tuple[str, int, int, int]  # its kind, where its content starts and stops, and its own end

LEVEL = (
    r"(?:(?i:trace|debug|verbose|fine|info|notice|warn(?:ing)?|err(?:or)?|severe|crit(?:ical)?"
    r"|alert|emerg|fatal|panic)|[VDIWEF](?= ))\b"
)
_ITEM = re.compile(
    rf"[ \t|]*+(?:(?P<time>{TIME})(?:[,;:]|(?![^\s|\[]))|\[(?P<time_>{TIME})\]:?"
    rf"|(?P<level>{LEVEL})(?::|(?![^\s|]))|\[ *(?P<level_>{LEVEL}) *\]:?"
    r"|\[ *(?P<tag>(?:[^\[\]\n]|\[[^\[\]\n]*+\])*+)\]:?"
    r'|(?P<source>[^\s|:="{]++):|(?P<plain>[^\s|:="{]++|:)(?![^\s|]))',
    re.ASCII,
)
_PROCESS = re.compile(rf"\[{NUMBER}\]$")
_PLAIN = ("value", "word", "mark")
_MOST_ITEMS = 12
_AGREEING = 0.9


class Header:
    """The kinds of item that nine in ten of the lines agree on, up to the last that is no word."""

    def __init__(self, shapes: Sequence[str]) -> None:
        rows = Counter[Kinds]()
        for shape, times in Counter(shapes).items():
            end = len(shape.rstrip())  # what ends a line is its message
            rows[tuple([item[0] for item in _items(shape) if item[3] < end])] += times
        firsts = _at(rows, 0)
        timed = Counter({r: n for r, n in rows.items() if "time" in r[:5] and r[0] != "word"})
        if 5 * timed.total() >= rows.total():
            rows = timed
        elif firsts and 2 * firsts[first := firsts.most_common(1)[0][0]] > rows.total():
            rows = Counter({row: n for row, n in rows.items() if row[:1] == (first,)})
        self._kinds = _agreed(rows)
        self._needed = next((n for n, k in enumerate(self._kinds, 1) if k not in _PLAIN), 0)
        self._names = ["field" if kind in _PLAIN else kind for kind in self._kinds]
        if self._names == ["time", "field", "source"]:  # syslog
            self._names[1] = "host"

    def __bool__(self) -> bool:
        return self._needed > 0

    def opens(self, shape: str) -> bool:
        return sum(1 for _ in islice(self._matched(shape), self._needed)) == self._needed

    def read(self, shape: str) -> tuple[list[Field], int]:
        """Its fields, as far as the shape follows it, and where the message starts."""
        fields, matched = [], list(self._matched(shape))
        if not 0 < self._needed <= len(matched):
            return [], 0
        for kind, name, (_, start, stop, _) in matched:
            if kind == "source" and _PROCESS.search(shape, start, stop):
                fields += [(name, start, stop - 3), ("pid", stop - 2, stop - 1)]
            elif kind != "mark":
                fields.append((name, start, stop))
        end = matched[-1][2][3]
        return fields, end + shape.startswith("|", end)

    def _matched(self, shape: str) -> Iterator[tuple[str, str, Item]]:
        for kind, name, item in zip(self._kinds, self._names, _items(shape), strict=False):
            if item[0] != kind and not (kind in ("value", "word") and item[0] in _PLAIN):
                return
            yield kind, name, item


def _items(shape: str) -> Iterator[Item]:
    end = 0
    for _ in range(_MOST_ITEMS):
        if not (found := _ITEM.match(shape, end)):
            return
        group, end = found.lastgroup or "", found.end()
        kind = group.rstrip("_")
        if kind == "plain":
            text = found[group]
            kind = "value" if has_mark(text) else "word" if is_word(text) else "mark"
        yield kind, found.start(group), found.end(group), end


def _at(rows: Counter[Kinds], place: int) -> Counter[str]:
    counts = Counter[str]()
    for row, times in rows.items():
        if len(row) > place:
            counts[row[place]] += times
    return counts


def _agreed(rows: Counter[Kinds]) -> list[str]:
    kinds: list[str] = []
    sure = 0
    while rows and "source" not in kinds:
        counts, enough = _at(rows, len(kinds)), _AGREEING * rows.total()
        kind, count = next(iter(counts.most_common(1)), ("", 0))
        if count < enough or (kind == "mark" and counts["word"] + counts["value"]):
            if sum(counts[plain] for plain in _PLAIN) < enough:
                break
            kind = "word"
        words = kinds[sure:].count("word")
        if words > (2 if kind in ("word", "level") else 1):
            break
        kinds.append(kind)
        if kind not in ("value", "word"):
            sure = len(kinds)
    return kinds[:sure] if set(kinds[:sure]) - {"mark"} else []
