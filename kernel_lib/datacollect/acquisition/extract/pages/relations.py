"""Whether a <table> holds a relation, which way it runs, and what its columns are called.

WebTables (Cafarella et al., 2008) filters out layout, then detects a header. It trains a classifier
for each; the rules here are this package's own.
"""

import re
from collections.abc import Iterable
from itertools import pairwise
from statistics import median

from selectolax.lexbor import LexborNode

from datacollect.acquisition.extract.pages.cells import Cell, Row
from datacollect.acquisition.extract.pages.grid import Found, Rows, sections_of
from datacollect.acquisition.extract.pages.outline import HEADINGS, Outline, linked_share
from datacollect.acquisition.extract.pages.shapes import horizontal, vertical
from datacollect.core.reading.dates import looks_like_date
from datacollect.core.reading.numbers import looks_like_number
from datacollect.core.reading.values import is_missing

_NAVIGATION = re.compile(r"(?i)\b(nav(box|bar|igation)?|toc|pager|pagination)\b")
_EITHER = re.compile(r"(?i)(menu|calendar)\b")  # of the site, or of dishes and events
_HEADER_CLASS = re.compile(r"(?i)head|hdr")
_FURNITURE = {"table", "form", "textarea", "hr", *HEADINGS}
_TOTAL = re.compile(r"(?i)(grand )?(totals?|sum|average|mean)\b")
_SAMPLE = 30  # rows that show what a column holds
_KEY_SAMPLE = 100
_KEY_LETTERS = 60
_MOST_HEADER_ROWS = 6


def relation_in(table: LexborNode) -> Found | None:
    given = table.attributes
    marks = " ".join(given.get(name) or "" for name in ("class", "id", "summary")).replace("_", " ")
    if given.get("role") in ("presentation", "none") or _NAVIGATION.match(marks.strip()):
        return None
    every, head, body, foot = sections_of(table)
    totals = {at: every[at] for at in foot if every.banners[at] or _is_total(every[at])}
    rows = every[head + body + [at for at in foot if at not in totals]]
    if not rows or len(rows[0]) < (1 if head or rows[0][0].header else 2):
        return None
    top = [*rows.banners.tolist(), False].index(False)
    caption, rows = rows.cells.caption or (rows[0][0].text if top else ""), rows[top:]
    plain = rows[~rows.banners]
    depth = _header_depth(rows, len(head) - top)
    if _EITHER.match(marks.strip()) and (not depth or len(rows[0]) in (1, 7)):
        return None
    notes = tuple(
        f"Under the table: {' '.join(c.text for c in dict.fromkeys(r))}" for r in totals.values()
    )
    if not depth and _has_keys(plain[:_KEY_SAMPLE]):
        marked = all(row[0].header or not row[0].text for row in plain)
        if not marked and _is_layout(plain):
            return None
        return vertical(rows, caption, notes)
    if not depth and _is_layout(plain):
        return None
    if not depth and (_names_values(rows) or _groups_names(rows)):
        depth = 1
    deepest = 0 if len(head) > top else min(len(rows) - 1, _MOST_HEADER_ROWS)
    while 0 < depth < deepest and _goes_on(rows, depth):
        depth += 1
    if len(rows) <= depth:
        return None
    if not rows[0][-1].header and _has_furniture(plain[depth:], 0.5) and not _has_values(plain):
        return None
    return horizontal(list(rows[:depth]), rows[depth:], caption, notes)


def _is_total(row: Row) -> bool:
    return any(_TOTAL.match(cell.text) for cell in row[:2])


def _is_value(text: str) -> bool:
    return len(text) < _KEY_LETTERS and (looks_like_number(text) or looks_like_date(text))


def _is_heading(row: Row) -> bool:
    said = [cell for cell in row if cell.text]
    return all(c.header for c in said) and (len(said) > 1 or not row[0].text or len(row) == 1)


def _header_depth(rows: Rows, declared: int) -> int:
    """How many rows the markup sets apart at the top."""
    if declared > 0:
        return declared
    depth = next((i for i, row in enumerate(rows) if rows.banners[i] or not _is_heading(row)), None)
    if depth is None:
        return min(len(rows), 1)
    if depth:
        return depth
    if len(rows) > 1 and _is_styled(rows[0]) and not any(map(_is_styled, rows[1:3])):
        return 1
    bold = [all(cell.bold or cell.header for cell in row if cell.text) for row in rows[:3]]
    if not bold[0] or all(bold) or sum(bool(cell.text) for cell in rows[0]) < 2:
        return 0
    return 2 if bold[1] and len(set(rows[0])) < len(rows[0]) else 1


def _is_styled(row: Row) -> bool:
    """Whether the row, or each of two or more cells with text, has a class such as "colhead"."""
    cells = [cell.element for cell in row if cell.element and cell.text]
    return len(cells) > 1 and all(
        any(n and _HEADER_CLASS.search(n.attrs.get("class") or "") for n in (cell, cell.parent))
        for cell in cells
    )


def _goes_on(rows: Rows, depth: int) -> bool:
    """Whether the next row is header too, though its markup does not say so."""
    pairs = zip(rows[depth - 1], rows[depth], strict=True)
    return any(over is cell and cell.text for over, cell in pairs) or _groups_names(
        rows[depth - 1 :]
    )


def _groups_names(rows: Rows) -> bool:
    """Whether merged cells in the first row stand over a second that reads as a header."""
    merged = any(left is right and left.text for left, right in pairwise(rows[0]))
    return merged and _names_values(rows[1:])


def _has_keys(rows: Rows) -> bool:
    """Whether the first column names what the rest of each row holds."""
    keys = [row[0] for row in rows if row[0].text]
    named = sum(
        (key.header or key.bold or key.text.endswith(":"))
        and len(key.text) <= _KEY_LETTERS
        and not _is_value(key.text)
        for key in keys
    )
    if len(keys) < 2:
        return bool(named) and len(rows) == 1 and len(rows[0]) == 2 and keys[0].header
    if named < 0.8 * len(keys) or len(rows[0]) < 2:
        return False
    if len(rows[0]) == 2 or all(key.text.endswith(":") for key in keys):
        return True
    # Records that run downwards mix words and numbers in a column. Under row headings, none does.
    columns = list(zip(*rows[:_SAMPLE], strict=True))[1:]
    kinds = [{_is_value(c.text) for c in column if not is_missing(c.text)} for column in columns]
    return all(key.header for key in keys) and {True} not in kinds


def _has_furniture(rows: Rows, share: float) -> bool:
    """Whether over `share` of the rows hold forms, headings or tables of their own."""
    sample = rows[:_SAMPLE]
    furnished = sum(
        any(n.tag in _FURNITURE for cell in row if cell.element for n in cell.element.traverse())
        for row in sample
    )
    return furnished > share * len(sample)


def _has_values(rows: Rows) -> bool:
    """Whether names have numbers or dates beside them, as prices have in a list of links."""
    if len(rows) < 3 or len(rows[0]) < 2:
        return False
    columns = [{cell.text for cell in column} for column in zip(*rows[1:_SAMPLE], strict=True)]
    return len(columns[0]) > 1 and any(len(c) > 1 and all(map(_is_value, c)) for c in columns[1:])


def _linked(cells: Iterable[Cell]) -> float:
    return linked_share(Outline(cell.element).root for cell in cells if cell.element)


def _is_framed(rows: Rows) -> bool:
    """Whether plain names run along the top and down the side, whatever is between them."""
    if len(rows) < 2 or len(rows[0]) < 2 or _linked(rows[0]):
        return False
    top, side = rows[0], [row[0] for row in rows]
    return (
        all(re.search(r"\w", cell.text) and len(cell.text) <= _KEY_LETTERS for cell in top + side)
        and len(set(top)) == len(top)
        and all(any(cell.text for cell in row[1:]) for row in rows[1:3])
        and not _has_furniture(rows, 0)
        and _linked(cell for row in rows[1:] for cell in row) < 0.9
    )


def _is_layout(rows: Rows) -> bool:
    """For a table with no header, the content has to show that it is a relation."""
    sample = rows[:_SAMPLE]
    if _has_values(sample) or _is_framed(sample):
        return False
    cells = list(dict.fromkeys(cell for row in sample for cell in row if cell.text))
    if len(rows) < 2 or len(cells) < 0.6 * len(sample) * len(rows[0]) or _has_furniture(rows, 0.2):
        return True
    worded = [
        [c.text for c in column if re.search(r"\w", c.text)] for column in zip(*sample, strict=True)
    ]
    full = [texts for texts in worded if len(set(texts)) > 1 and 2 * len(texts) > len(sample)]
    if len(full) < 2 or min(median(map(len, texts)) for texts in full) > _KEY_LETTERS:
        return True
    if len(rows) == 2 and not any(_is_value(c.text) or c.text.endswith(":") for c in cells):
        return True
    return _linked(cells) > 0.9


def _names_values(rows: Rows) -> bool:
    """Whether the first row has only words, one of them above numbers or dates."""
    if len(rows) < 2 or any(_is_value(cell.text) for cell in rows[0]):
        return False
    for name, *cells in zip(*rows[:_SAMPLE], strict=True):
        known = [cell.text for cell in cells if not is_missing(cell.text)]
        if not is_missing(name.text) and known and sum(map(_is_value, known)) >= 0.8 * len(known):
            return True
    return False
