"""`dc.People`: a filter, join, sort or fill whose comparisons are put to people."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process, utils

from datacollect.core.canon import hash_all, spell_all
from datacollect.core.errors import InputError, counted, require_count
from datacollect.core.frames import as_frame, as_list, is_blank, require_columns
from datacollect.core.progress import chunks
from datacollect.core.results import Result
from datacollect.labeling.crowd.gather import cells
from datacollect.labeling.crowd.gather.asking import Asking

_YES_NO = ["yes", "no"]
_MOST_PAIRS = 100_000_000
_MOST_SORTED = 5000
_SHORT = 64  # characters; RapidFuzz compares several queries at once if none is longer


@dataclass(frozen=True, eq=False, repr=False)
class Asked(Result):
    data: pd.DataFrame  # as far as the answers go
    pending: int  # questions to be answered before the next run

    def _headline(self) -> str:
        waiting = f"{counted(self.pending, 'question')} open. Answer them, then run this again."
        return (
            f"Unfinished: {waiting}" if self.pending else f"Done: {counted(len(self.data), 'row')}"
        )

    def _table(self) -> pd.DataFrame:
        return self.data


class People(Asking):
    """Each operation returns at once, with what the remembered answers settle, and leaves the
    rest in `questions`. An answer counts once `agree` people give it and it leads.
    People see the columns `show`, by default all.
    """

    def filter(self, df: Any, question: str, *, show: Any = None) -> Asked:
        """The rows for which the answer is yes."""
        frame = as_frame(df)
        texts = _described(frame, show)
        answers = self._ask(question, texts, _YES_NO)
        kept = np.array([answer == "yes" for answer in answers], dtype=bool)
        return Asked(frame[kept], _pending(texts, answers))

    def fill(
        self,
        df: Any,
        column: Hashable,
        question: str | None = None,
        *,
        options: Any = None,
        show: Any = None,
    ) -> Asked:
        """The table with the blanks of `column` filled. It may be a new column."""
        frame = as_frame(df).copy()
        if column not in frame:
            frame[column] = pd.Series(None, index=frame.index, dtype=object)
        values, rows = frame[column], np.flatnonzero(is_blank(frame[column]))
        texts = _described(frame.iloc[rows].drop(columns=[column]), show)
        own, type = cells.options_of(values), cells.type_of(values)
        choices = [cells.checked(option, own, type) for option in as_list(options)] or own
        title = question or f"What is the {column}?"
        answers = self._ask(title, texts, choices, "text" if choices else type)
        known = {
            int(row): text for row, text in zip(rows, answers, strict=True) if text is not None
        }
        frame[column] = cells.filled(values, known, len(frame)).array
        return Asked(frame, _pending(texts, answers))

    def join(
        self,
        left: Any,
        right: Any,
        question: str,
        *,
        show: Any = None,
        right_show: Any = None,
        candidates: int = 3,
    ) -> Asked:
        """The pairs of rows for which the answer is yes, side by side under `left`'s index.

        Each left row is paired with the `candidates` right rows most like it in spelling.
        """
        require_count("candidates", candidates)
        left, right = as_frame(left, "left"), as_frame(right, "right")
        if len(left) * len(right) > _MOST_PAIRS:
            raise InputError(
                f"That is over {_MOST_PAIRS:,} pairs. Narrow them with dc.match first."
            )
        ours, theirs = _described(left, show), _described(right, right_show)
        pairs = _alike(
            _described(left, show, False), _described(right, right_show, False), candidates
        )
        texts = [_side_by_side(ours[a], theirs[b]) for a, b in pairs.tolist()]
        answers = self._ask(question, texts, _YES_NO)
        a, b = pairs[np.array([answer == "yes" for answer in answers], dtype=bool)].T
        sides = (side.reset_index(drop=True) for side in (left.iloc[a], right.iloc[b]))
        joined = pd.merge(*sides, left_index=True, right_index=True, suffixes=(None, "_right"))
        note = f"Only each row's {candidates} likeliest partners are asked; see candidates=."
        notes = (note,) * (candidates < len(right))
        return Asked(joined.set_axis(left.index[a]), _pending(texts, answers), notes=notes)

    def sort(self, df: Any, question: str, *, show: Any = None) -> Asked:
        """The rows in order, by a `question` such as "Which is cheaper?", whose pick goes first.

        It is quicksort, a round of comparisons for each run. A row's hash decides when it is the
        pivot, so a new row leaves most earlier comparisons of use.
        """
        frame = as_frame(df)
        if len(frame) > _MOST_SORTED:
            raise InputError(f"People sort {_MOST_SORTED:,} rows at most. Filter the table first.")
        texts, known = _described(frame, show), self.votes.cells()
        distinct = np.array(sorted(set(texts)), dtype=object)
        parts, order, pending = [distinct[np.argsort(hash_all(distinct, "pivot"))].tolist()], [], 0
        while parts:
            if len(part := parts.pop()) < 2:
                order += part
                continue
            pivot, *rest = part
            pairs = [_side_by_side(*sorted([pivot, text])) for text in rest]
            answers = self._ask(question, pairs, ["A", "B"], known=known)
            if None in answers:
                order, pending = order + part, pending + answers.count(None)
                continue
            ahead = [
                (said == "A") == (text < pivot) for text, said in zip(rest, answers, strict=True)
            ]
            sides = {
                side: [t for t, a in zip(rest, ahead, strict=True) if a == side] for side in (0, 1)
            }
            parts += [sides[0], [pivot], sides[1]]
        ranks = pd.Index(order, dtype=object).get_indexer(texts)
        return Asked(frame.iloc[np.argsort(ranks, kind="stable")], pending)


def _described(frame: pd.DataFrame, show: Any, named: bool = True) -> list[str]:
    require_columns(frame, names := as_list(show) or list(frame.columns))
    if not names:
        raise InputError("There is no column for people to judge by. Pass a table with one.")
    named &= len(names) > 1
    rows = zip(*(spell_all(frame[name]) for name in names), strict=True)
    return [
        "\n".join(
            f"{n}: {cell}" if named else cell for n, cell in zip(names, row, strict=True) if cell
        )
        for row in rows
    ]


def _side_by_side(first: str, second: str) -> str:
    return f"A\n{first}\n\nB\n{second}"


def _pending(texts: list[str], answers: list[str | None]) -> int:
    return len({text for text, answer in zip(texts, answers, strict=True) if answer is None})


def _alike(ours: list[str], theirs: list[str], k: int) -> np.ndarray:
    """By `token_sort_ratio`, with each text's words sorted once and not for each pair."""
    ours, theirs = (
        [" ".join(sorted(utils.default_process(text).split())) for text in side]
        for side in (ours, theirs)
    )
    best = np.empty((len(ours), min(k, len(theirs))), dtype=int)
    by_length = np.argsort([len(text) for text in ours])
    for part in chunks(len(ours), 200, "Finding likely pairs"):
        rows = by_length[part]
        some = [ours[row] for row in rows]
        if len(some[0]) <= _SHORT:
            scores = process.cdist(some, theirs, scorer=fuzz.ratio)
        else:  # the ratio is symmetric, and some of theirs may be short
            scores = process.cdist(theirs, some, scorer=fuzz.ratio).T.copy()
        for place in best.T:
            place[rows] = scores.argmax(axis=1)
            scores[np.arange(len(rows)), place[rows]] = -1
    return np.column_stack([np.arange(len(ours)).repeat(best.shape[1]), best.ravel()])
