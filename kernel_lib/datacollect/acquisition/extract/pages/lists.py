"""Lists whose items all have the same parts, as tables."""

import re
from collections import Counter
from itertools import dropwhile, pairwise
from statistics import median

from selectolax.lexbor import LexborNode

from datacollect.acquisition.extract.pages.cells import EMPTY, Cell, meaning, texts_in
from datacollect.acquisition.extract.pages.grid import Found
from datacollect.acquisition.extract.pages.outline import (
    TEXT,
    Node,
    Outline,
    Span,
    linked_share,
    one_value,
)

_SEPARATOR = re.compile(r" [-\u2013\u2014|\u00b7\u2192] |[:,;] | \(|\)\s*$|\), ")
_FEWEST_ITEMS = 3
_FEWEST_TERMS = 2
_MOST_PARTS = 12
_SHORT_WORDS = 5


def list_in(element: LexborNode) -> Found | None:
    if element.tag == "dl":
        return _definitions(element)
    written = [item for item in element.iter() if item.tag == "li"]
    if len(written) < _FEWEST_ITEMS or any(item.css("ul, ol, dl, table") for item in written):
        return None
    if _letters([element]) == _letters(element.css('a[href]:not([href=""])')):  # a menu
        return None
    outline = Outline(element)
    items = [item for item in outline.root.children if item.tag == "li" and item.children]
    if len(items) < _FEWEST_ITEMS:
        return None
    gaps = [_gaps(item, outline) for item in items]
    shapes = [tuple(mark for mark, _ in found) for found in gaps]
    shape, times = Counter(shapes).most_common(1)[0]
    if times < 0.9 * len(items) or len(shape) > _MOST_PARTS:  # "name: a text, with commas"
        shape = shape[:1] if shape[:1] != (",",) else ()
    fitting = [found[: len(shape)] == shape for found in shapes]
    if not shape or sum(fitting) < 0.9 * len(items):
        return None
    rows = []
    for item, found, fits in zip(items, gaps, fitting, strict=True):
        cuts = [(0, item.start), *(span for _, span in found[: len(shape) * fits]), (item.end, 0)]
        cells = [_part(outline, a, b) for (_, a), (b, _) in pairwise(cuts)]
        rows.append(cells + [EMPTY] * (len(shape) + 1 - len(cells)))
    if shape == ("(",):  # the bracket closes in different places, so this is an aside
        return None
    columns = [column for column in zip(*rows, strict=True) if any(c.text for c in column)]
    words = [median(len(cell.text.split()) for cell in column) for column in columns]
    prose = [count > _SHORT_WORDS for count in words]
    if len(columns) < 2 or prose[0] or (any(prose) and {",", ";", "("} & set(shape)):
        return None
    if any(prose) and 2 * len({cell.text for cell in columns[0]}) <= len(items):  # "Fixed: ..."
        return None
    if any(cell.text.count("(") != cell.text.count(")") for cell in columns[0]):
        return None
    if linked_share(items) > 0.9:
        return None
    return Found.of("list", [""] * len(columns), [list(row) for row in zip(*columns, strict=True)])


def _letters(elements: list[LexborNode]) -> str:
    return "".join("".join([element.text() for element in elements]).split())


def _part(outline: Outline, start: int, end: int) -> Cell:
    return Cell(outline.read(start, end), span=(start, end))


def _gaps(item: Node, outline: Outline) -> list[tuple[str, Span]]:
    """Where an item divides: at punctuation outside its elements, and between two elements."""
    while len(item.children) == 1 and item.children[0].tag != TEXT:
        item = item.children[0]
    parts = [child for child in item.children if child.end > child.start]
    gaps = []
    for at, part in enumerate(parts):
        if part.tag == TEXT:
            marks = _SEPARATOR.finditer(outline.text, part.start, part.end)
            gaps += [(mark[0].strip(), mark.span()) for mark in marks]
        elif outline.text[part.end - 1] == ":":
            gaps.append((":", (part.end - 1, part.end)))
        elif at + 1 < len(parts) and parts[at + 1].tag != TEXT:
            gaps.append(("", (part.end, parts[at + 1].start)))
    return gaps


def _definitions(element: LexborNode) -> Found | None:
    """Terms that end in a colon are one record's keys. Others are rows."""
    inner = (n for one in element.iter() for n in (one.iter() if one.tag == "div" else [one]))
    parts = list(dropwhile(lambda n: n.tag != "dt", (n for n in inner if n.tag in ("dt", "dd"))))
    if len(parts) < 2 * _FEWEST_TERMS or any(n.tag == "dd" and n.css("dl, table") for n in parts):
        return None
    rows: list[list[Cell]] = []
    for part, text in zip(parts, texts_in(element, parts), strict=True):
        if part.tag == "dt":
            rows.append([Cell(text or meaning(part), part), EMPTY])
        else:
            before = rows[-1][1]
            said = one_value(f"{before.text}\n{text}")
            rows[-1][1] = Cell(said, before.element or part, part)
    if sum(bool(term.text and said.text) for term, said in rows) < max(
        0.8 * len(rows), _FEWEST_TERMS
    ):
        return None
    if all(term.text.endswith(":") for term, _ in rows):
        names = [term.text.rstrip(": ") for term, _ in rows]
        return Found.of("vertical", names, [[said for _, said in rows]])
    return Found.of("list", ["term", "description"], rows) if len(rows) >= _FEWEST_ITEMS else None
