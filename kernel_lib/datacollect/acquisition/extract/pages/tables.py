"""`dc.extract_tables`: the tables of saved pages that hold data."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from selectolax.lexbor import LexborHTMLParser, LexborNode

from datacollect.acquisition.extract.pages.grid import Found
from datacollect.acquisition.extract.pages.lists import list_in
from datacollect.acquisition.extract.pages.outline import BREAK, HEADINGS, Outline, Span
from datacollect.acquisition.extract.pages.page import Page, each, pages_of
from datacollect.acquisition.extract.pages.relations import relation_in
from datacollect.core.errors import unknown
from datacollect.core.reading import values
from datacollect.core.reading.numbers import as_pandas
from datacollect.core.reading.read_table import naming
from datacollect.core.reading.records import unique_names

_HOLDERS = ("table", "ul", "ol", "dl")
_NUMBERED = re.compile(r"Table [\dA-Z][\d.-]*[:.] .{1,200}")
_MOST_LETTERS = 500  # of a caption
_MOST_LEVELS = 3  # of tables or lists, in one that holds data and counting it


@dataclass(frozen=True)
class WebTable:
    found: Found
    element: LexborNode
    page: str
    title: str

    def frame(
        self, typed: bool = True, decimal: str | None = None, dayfirst: bool | None = None
    ) -> pd.DataFrame:
        found = self.found
        names = [name or f"column_{place + 1}" for place, name in enumerate(found.names)]
        columns = dict(zip(unique_names(names), found.columns, strict=True))
        frame, doubts = frame_of(columns, typed, decimal, dayfirst)
        about = {"kind": found.kind, "caption": found.caption, "title": self.title}
        frame.attrs = about | {"page": self.page, "notes": (*found.notes, *doubts)}
        return frame

    def origin(self, row: int) -> tuple[str, list[Span]]:
        """The table's text, and where each cell of a row is in it. An absent one ends at 0."""
        text, at = self._located
        return text, [
            (at[c.element.mem_id][0], at[(c.last or c.element).mem_id][1]) if c.element else c.span
            for c in self.found.row(row)
        ]

    @cached_property
    def _located(self) -> tuple[str, dict[int, Span]]:
        outline = Outline(self.element)
        return outline.text, {n.element.mem_id: (n.start, n.end) for n in outline.root.below()}


def extract_tables(
    html: Any,
    *,
    lists: bool = True,
    typed: bool = True,
    decimal: str | None = None,
    dayfirst: bool | None = None,
) -> list[pd.DataFrame]:
    """The tables and regular lists that hold data, in the order of the pages. Layout is dropped.

    `html` is markup, the path of a saved page or of a folder, or a list of those. An address is
    refused: nothing is fetched. Each frame's `attrs` has its `kind` (table, vertical or list),
    `caption`, `page`, the page's `title`, and `notes`. Cells get their types as in `read_table`,
    unless `typed=False`.

    >>> extract_tables("<table><tr><th>zip<th>km<tr><td>00501<td>1,200</table>")[0]
         zip    km
    0  00501  1200
    """
    if decimal not in (None, ".", ","):
        raise unknown("decimal mark", decimal, ".,")
    found = (table for page in each(pages_of(html)) for table in tables_in(page, lists))
    return [table.frame(typed, decimal, dayfirst) for table in found]


def page_parts(path: Path) -> dict[str, pd.DataFrame]:
    """A page's tables as a lake names them, from "1"."""
    return {str(at): frame for at, frame in enumerate(extract_tables(path, lists=False), 1)}


def frame_of(
    columns: dict[str, list[str]],
    typed: bool = True,
    decimal: str | None = None,
    dayfirst: bool | None = None,
) -> tuple[pd.DataFrame, list[str]]:
    arrays = {name: pa.array(texts, pa.large_string()) for name, texts in columns.items()}
    if typed:
        return values.typed(arrays, "", decimal, dayfirst)
    return pd.DataFrame({name: as_pandas(values.as_text(a)) for name, a in arrays.items()}), []


def tables_in(page: Page, lists: bool = True) -> Iterator[WebTable]:
    tree = page.parse()
    with naming(Path(page.name if isinstance(page.source, Path) else f"page {page.name}")):
        yield from _tables(tree, page, lists)


def _tables(tree: LexborHTMLParser, page: Page, lists: bool) -> Iterator[WebTable]:
    title, heading = _words(tree.css_first("h1") or tree.css_first("title")), None
    nodes = tree.css(", ".join((*_HOLDERS, *HEADINGS)))
    levels = _levels(nodes)
    for node in nodes:
        if (tag := node.tag) in HEADINGS:
            heading = node
        elif (lists or tag == "table") and levels[node.mem_id] <= _MOST_LEVELS:
            found = relation_in(node) if tag == "table" else list_in(node)
            if found and any(found.columns):
                found = replace(found, caption=found.caption or _caption(node, heading))
                yield WebTable(found, node, page.name, title)


def _levels(nodes: list[LexborNode]) -> dict[int, int]:
    """By element, how many tables or lists are nested there, counted until they are too many."""
    levels: dict[int, int] = {}
    for start in reversed(nodes):
        node: LexborNode | None = start
        count = 0
        while node:
            count = min(count + (node.tag in _HOLDERS), _MOST_LEVELS + 1)
            if count <= levels.get(node.mem_id, 0):
                break
            levels[node.mem_id], node = count, node.parent
    return levels


def _caption(node: LexborNode, heading: LexborNode | None) -> str:
    """A figure's caption, else a line such as "Table 5: ..." just above, else the last heading."""
    parent, before = node.parent, node.prev
    beside = parent.iter() if parent and parent.tag == "figure" else ()
    if figure := next((n for n in beside if n.tag == "figcaption"), None):
        return _words(figure)
    if parent and not before:
        before = parent.prev
    while before and not _words(before):
        before = before.prev
    if before and before.tag != "table" and _NUMBERED.fullmatch(line := _words(before)):
        return line
    return _words(heading)


def _words(element: LexborNode | None) -> str:
    """Without the sign that links to a heading."""
    words = element.text().replace(BREAK, "").strip()[:_MOST_LETTERS].split() if element else ()
    return re.sub(r"(?<!\b[CF])#$|[\u00b6\u00a7]$", "", " ".join(words)).strip()
