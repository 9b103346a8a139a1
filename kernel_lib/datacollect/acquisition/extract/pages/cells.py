"""The cells of a <table>. Their texts are read together, and an object is made only on demand."""

from itertools import accumulate
from typing import NamedTuple

import numpy as np
from selectolax.lexbor import LexborNode

from datacollect.acquisition.extract.pages.outline import (
    BREAK,
    CELLS,
    ENDINGS,
    Span,
    collapsed,
    one_value,
)

_BOLD = ("b", "strong")
_BREAKING = ENDINGS.keys() - {*CELLS, "tr", "thead", "tbody", "tfoot", "caption"}


class Cell(NamedTuple):
    text: str
    element: LexborNode | None = None
    last: LexborNode | None = None  # of several that were joined
    span: Span = (0, 0)  # in the outline of a list, whose parts are no elements

    @property
    def header(self) -> bool:
        return self.element is not None and self.element.tag == "th"

    @property
    def bold(self) -> bool:
        inner = self.element
        while inner and inner.tag not in _BOLD:
            parts = [n for n in inner.iter(True) if n.is_element_node or _values([n.text()])[0]]
            inner = parts[0] if len(parts) == 1 else None
        return inner is not None


EMPTY = Cell("")
Row = list[Cell]


class Cells(dict[int, Cell]):
    """By their numbers, in the page's order. Number -1 stands for none."""

    def __init__(self, table: LexborNode, rows: list[LexborNode]) -> None:
        super().__init__({-1: EMPTY})
        _mark_lines(table)
        raw, widths = list[str](), []
        for row in rows:
            raw += (texts := [cell.text() for cell in row.iter() if cell.tag in CELLS])
            widths.append(len(texts))
        self.caption = _values([n.text() for n in table.iter() if n.tag == "caption"])[0]
        self.texts = np.array(_values([*raw, ""]), object)
        self._rows, self.starts = rows, [0, *accumulate(widths)]
        self.row_of = np.repeat(np.arange(len(rows)), widths)
        blank = self.row_of[self.texts[:-1] == ""]
        if len(blank) and table.css_first("[alt], [aria-label]"):
            for at in set(blank.tolist()):
                for number, element in self.in_row(at):
                    self.texts[number] = self.texts[number] or meaning(element)
        self.said = self.texts.astype(bool)

    def in_row(self, at: int) -> list[tuple[int, LexborNode]]:
        return list(
            enumerate((n for n in self._rows[at].iter() if n.tag in CELLS), self.starts[at])
        )

    def __missing__(self, wanted: int) -> Cell:
        for number, element in self.in_row(self.row_of[wanted]):
            self[number] = Cell(self.texts[number], element)
        return self[wanted]


def texts_in(holder: LexborNode, parts: list[LexborNode]) -> list[str]:
    _mark_lines(holder)
    return _values([part.text() for part in parts])[: len(parts)]


def _mark_lines(holder: LexborNode) -> None:
    """Put a mark around each block in it, since the parser's own text runs them together."""
    nested = False
    for block in [node for node in holder.traverse() if node.tag in _BREAKING][1:]:
        block.insert_after(BREAK)
        if block.tag == "table":  # not before it, where its caption is looked for
            nested = True
            for part in block.css("caption, tr, td, th"):
                part.insert_before(" " if part.tag in CELLS else BREAK)
        elif not (nested and _opens_cell(block)):
            block.insert_before(BREAK)


def _opens_cell(node: LexborNode) -> bool:
    """An inner table's row stays one line, though its cells start with blocks."""
    while node.tag not in CELLS:
        before = node.prev
        if before and before.text().strip():
            return False
        if not (following := before or node.parent):
            return False
        node = following
    return True


def _values(raw: list[str]) -> list[str]:
    texts = collapsed("\0".join(raw), "\n").split("\0")  # the parser leaves no zero in a text
    return [one_value(text) if "\n" in text else text.strip() for text in texts]


def meaning(cell: LexborNode) -> str:
    """A tick or a flag says what it means to a screen reader."""
    given = [node.attributes for node in cell.traverse() if node.is_element_node]
    meanings = (one.get("alt") or one.get("aria-label") or "" for one in given if given[1:])
    return " ".join(" ".join(dict.fromkeys(meanings)).split())
