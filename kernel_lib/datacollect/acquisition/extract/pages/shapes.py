"""The rows of a table that holds data as named columns, whichever way it runs."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from datacollect.acquisition.extract.pages.cells import EMPTY, Cell, Row
from datacollect.acquisition.extract.pages.grid import Found, Rows

_BULLET = re.compile(r"[\u2022\u00b7]\s*")
_BEFORE, _AFTER = {"", *"$\u20ac\u00a3\u00a5"}, {"", ")", "%", ")%", "%)"}


def vertical(rows: Rows, caption: str, notes: tuple[str, ...]) -> Found:
    plain = rows[~rows.banners]
    # key, value, key, value
    pairs = len(plain[0]) == 4 and all(r[2].header or r[2].text[-1:] in ("", ":") for r in plain)
    merged: dict[Cell, Row] = {}
    headings: dict[Cell, str] = {}
    heading = ""
    for row, banner in zip(rows, rows.banners, strict=True):
        if banner:
            heading = _name(row[0]) if row[0].header or row[0].bold else ""
            continue
        halves = [half for half in (row[:2], row[2:]) if half[0].text] if pairs else [row]
        for key, *values in halves:  # a key that spans rows has a value in each
            before = merged.get(key) if key.text else None
            merged[key] = list(map(_joined, before, values)) if before else values
            headings[key] = heading
    records = dict.fromkeys(zip(*merged.values(), strict=True))
    said = [list(r) for r in records if any(re.search(r"\w", cell.text) for cell in r)]
    return replace(Found.of("vertical", _told_apart(headings), said), caption=caption, notes=notes)


def _told_apart(headings: dict[Cell, str]) -> list[str]:
    """A key that recurs takes its heading, and one with a bullet the name that it is under."""
    times, names = Counter(map(_name, headings)), []
    section = above = ""
    for key, heading in headings.items():
        if heading != section:
            section = above = heading
        if bullet := _BULLET.match(name := _name(key)):
            names.append(f"{above} {name[bullet.end() :]}".strip())
        else:
            names.append(f"{heading} {name}".strip() if times[name] > 1 else name)
            above = name
    return names


def horizontal(head: list[Row], body: Rows, caption: str, notes: tuple[str, ...]) -> Found:
    texts, held = body.cells.texts[body.numbers], ~body.banners
    end = len(body) - [*held[::-1].tolist(), True].index(True)
    notes += tuple(f"Under the table: {text}" for text in texts[end:, 0])
    for repeated in head:
        held &= (texts != np.array([cell.text for cell in repeated], object)).any(axis=1)
    rows, texts = body[held], texts[held]
    signs = _join_signs(head, rows.numbers, texts)
    kept = [at for at in range(texts.shape[1]) if at not in signs]
    names = [" ".join(dict.fromkeys(_one_line(r[at]) for r in head if r[at].text)) for at in kept]
    added = _from_banners(body[:end], held[:end]) if body.banners.any() else {}
    columns = texts.T[kept].tolist() + [[cell.text for cell in one] for one in added.values()]

    def row(at: int) -> Row:
        return [rows[at][place] for place in kept] + [one[at] for one in added.values()]

    return Found("table", [*names, *added], columns, row, caption, notes)


def _from_banners(body: Rows, held: np.ndarray) -> dict[str, list[Cell]]:
    """For each row that is held, the heading above it and the notes under it."""
    size, group = int(held.sum()), EMPTY
    groups, notes = [EMPTY] * (size + 1), [EMPTY] * size
    for (cell, *_), done in zip(body[body.banners], held.cumsum()[body.banners], strict=True):
        if cell.header or cell.bold or not done or (group.text and not group.header):
            group = groups[done] = cell
        else:
            notes[done - 1] = _joined(notes[done - 1], cell)
    groups = groups[:size]
    for at in range(1, size):
        groups[at] = groups[at] if groups[at].text else groups[at - 1]
    added = {"group": groups, "note": notes}
    return {name: cells for name, cells in added.items() if any(cell.text for cell in cells)}


def _join_signs(head: list[Row], numbers: np.ndarray, texts: np.ndarray) -> set[int]:
    """Accounts align "$" and ")" in columns of their own. Put them back, and say which were so."""
    places, width = set[int](), len(head[0]) if head else 0
    for at in range(width):
        for to, signs in ((at + 1, _BEFORE), (at - 1, _AFTER)):
            if to not in range(width) or {at, to} & places:
                continue
            if any(row[at] is not row[to] and row[at].text for row in head):
                continue
            apart = numbers[:, at] != numbers[:, to]
            if any(said := set(texts[apart, at])) and said <= signs:
                places.add(at)
                apart &= texts[:, to] != ""
                texts[apart, to] = texts[apart, min(at, to)] + texts[apart, max(at, to)]
    return places


def _one_line(cell: Cell) -> str:
    """A name is broken into lines only to fit."""
    return cell.text.replace("; ", " ")


def _name(key: Cell) -> str:
    return _one_line(key).rstrip(": ")


def _joined(first: Cell, second: Cell) -> Cell:
    if first is second or not second.text:
        return first
    text = f"{first.text}; {second.text}"
    return Cell(text, first.element, second.element) if first.text else second
