"""`%%dc lf`: store a cell as a rule, and say what it did."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import pandas as pd

from datacollect.core.canon import spell
from datacollect.core.errors import InputError, listing
from datacollect.core.results import Result, block
from datacollect.labeling.weak.rules.apply import apply_rule
from datacollect.labeling.weak.rules.rule import Rule
from datacollect.notebook.labeler.rows import text_of
from datacollect.notebook.workbench.rows import Item, Painter
from datacollect.task.ruling import add_rules
from datacollect.task.task import Task
from datacollect.task.workbench.board import Board
from datacollect.task.workbench.findings import findings
from datacollect.task.workbench.forms import vote_named

_TRIED_FIRST = 200
_EXAMPLES, _MISTAKES = 5, 2
_MARK = "background:rgba(255,193,7,.4);color:inherit;border-radius:2px"
_SMALL = "opacity:.75;margin:.3em 0"


@dataclass(frozen=True, eq=False, repr=False)
class Effect(Result):
    """What one rule does on the training rows. `notes` holds its faults and its likenesses."""

    headline: str
    details: str
    examples: Sequence[Item]

    def _headline(self) -> str:
        return f"{self.headline} {self.details}"

    def _repr_html_(self) -> str:
        rows = "".join(map(_line, self.examples))
        titles = "".join(f'<th style="text-align:left">{t}</th>' for t in ("", "", "vote", "label"))
        table = f"<table><thead><tr>{titles}</tr></thead><tbody>{rows}</tbody></table>"
        notes = "".join(
            f'<p style="margin:.3em 0;padding-left:.6em;border-left:3px solid #f57c00">{note}</p>'
            for note in map(escape, self.notes)
        )
        return block(
            f'<p style="margin:.3em 0"><strong>{escape(self.headline)}</strong></p>'
            f'<p style="{_SMALL}">{escape(self.details)}</p>{notes}{table if rows else ""}'
        )


def _line(item: Item) -> str:
    def shown(cell: Item) -> str:
        if "image" in cell:
            return f'<img src="{cell["image"]}" alt="" style="height:48px">'
        parts = (
            f'<mark style="{_MARK}">{part}</mark>' if number % 2 else part
            for number, part in enumerate(map(escape, cell["pieces"]))
        )
        return f"{escape(cell['column'])}: " * (cell["kind"] == "field") + "".join(parts)

    label = (item["label"] or "") + "\N{NO-BREAK SPACE}✗" * item["wrong"]
    content = " · ".join(map(shown, item["cells"]))
    cells = escape(item["name"]), content, escape(item["votes"][0]["vote"]), escape(label)
    return "<tr>" + "".join(f'<td style="text-align:left">{cell}</td>' for cell in cells) + "</tr>"


def write_rule(
    task: Task,
    make: Callable[[Any], Rule],
    *,
    vote: str | None,
    covers: Sequence[str] | None,
    cell: str | None = None,
) -> Effect:
    """`vote` and `covers` are as typed, and `make` gives the rule for the class that they mean.

    The rule takes the place of the one that `cell` wrote.
    """
    state = task._state
    board = Board.of(state)
    codec, coarse = board.ledger.codec, board.poll.hierarchy
    if covers and vote is None:
        raise InputError("--covers needs a name for the coarse class: %%dc lf pet --covers cat dog")
    hierarchy = {vote: [vote_named(c, codec, coarse) for c in covers]} if covers else None
    try:
        label = vote if covers or vote is None else vote_named(vote, codec, coarse)
    except InputError:
        if codec.kind == "number" or not state.settings.open_classes:
            raise
        label = vote
    rule = make(label)
    with state.locked() as record:
        former = record.classes.ids.keys() - set(map(spell, codec.classes))
    _require_working(rule, board, [*coarse, *rule.named_votes, *former])
    add_rules(state, rule, hierarchy, cell, quiet=True)  # the effect names each fault
    after = Board.of(state)
    gone = {cast.rule.name for cast in board.casts} - {cast.rule.name for cast in after.casts}
    faults = next(c.ballot.faults for c in state.poll.casts if c.rule.name == rule.name)
    return _effect(after, rule.name, sorted(gone), list(map(str, faults)))


def _require_working(rule: Rule, board: Board, other_votes: list[Any]) -> None:
    """A slip that makes a rule fail everywhere must not cost its last working version."""
    codec, sample = board.ledger.codec, board.table.iloc[board.rows[:_TRIED_FIRST]]
    allowed = [] if codec.kind == "number" else [*codec.classes, *other_votes]
    ballot = apply_rule(rule, sample, allowed or None, kind=codec.kind)
    if ballot.failed_everywhere:
        fault = ballot.faults[0]
        hint = ""
        if fault.cause.startswith(("Unknown class True", "Unknown class False")):
            hint = " For a condition, name the class that it votes: %%dc lf CLASS."
        elif fault.cause.startswith("True and False"):
            hint = " For a condition, name the number that it votes: %%dc lf NUMBER."
        elif fault.cause.startswith(("KeyError", "AttributeError: 'Row'")):
            hint = f" A rule sees every column but the target: {listing(sample.columns)}."
        raise InputError(
            f"The rule was not saved. It fails on row {fault.rows[0]!r}, and on every other row "
            f"tried: {fault.cause.rstrip('.')}.{hint}"
        )


def _effect(board: Board, name: str, replaced: list[str], faults: list[str]) -> Effect:
    rule = board.number_of(name)
    figures, places = board.figures(rule), board.places("coverage", rule)
    headline = f"{name} votes on {len(places):,} of {len(board.rows):,} training rows"
    details = [f"It replaces {old}." for old in replaced]
    if len(board.casts) > 1:
        clash = f", and conflicts on {len(board.places('conflict', rule)):,}"
        details.append(
            f"It is the only rule on {len(board.places('alone', rule)):,}"
            f"{clash * ('conflict' in figures)}."
        )
    if not figures["checked"]:
        details.append("No label can check it yet.")
    elif "right" in figures:
        details.append(f"Right on {figures['right']:,} of {figures['checked']:,} checked votes.")
    else:
        error = text_of(float(f"{figures['mean_error']:.3g}"))
        details.append(f"Off by {error} on {figures['checked']:,} labels.")
    covered = len(board.rows) - len(board.uncovered())
    details.append(f"Rules now cover {covered / max(len(board.rows), 1):.1%}.")
    shown = pd.Index(board.places("mistakes", rule)[:_MISTAKES]).append(pd.Index(places)).unique()
    others = [f.text for f in findings(board) if name in f.rules and f.kind != "fault"]
    return Effect(
        f"{headline} ({figures['coverage']:.1%}).",
        " ".join(details),
        Painter(board, rule).paint(shown[:_EXAMPLES].to_numpy()),
        notes=(*faults, *others),
    )
