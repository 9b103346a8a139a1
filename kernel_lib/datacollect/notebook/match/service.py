"""The operations that the review's view calls."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from itertools import combinations, count, islice
from threading import Lock

import numpy as np
import pandas as pd

from datacollect.acquisition.entities.answers import Answer, action_of
from datacollect.acquisition.entities.groups import Pair, groups
from datacollect.acquisition.entities.matcher import Scored
from datacollect.acquisition.entities.review import MatchReview
from datacollect.core.errors import InputError
from datacollect.notebook.match.cards import Cards
from datacollect.notebook.service import Message, Service, explain, slow
from datacollect.notebook.timing import Soon
from datacollect.notebook.work import Work

_AHEAD = 30
_GROUPED = 5000  # of the most doubtful pairs
_PAGE = 50
_PAUSE_SECONDS = 0.5


class Reviewer(Service):
    """Asks about uncertain pairs, and matches again in the background as answers come."""

    bundle = "match"

    def __init__(self, review: MatchReview, variables: Sequence[str], code: str) -> None:
        self._review, self._answers = review, review._answers
        self._variables, self._code = list(variables), code
        self._cards = Cards(review._matcher, self._answers)
        self._serials, self._status_lock = count(), Lock()
        self._revision, self._error, self._work = 0, "", Work()
        self._adopt()
        self._relearn = Soon(self._learn, _PAUSE_SECONDS)

    def summary(self) -> tuple[str, pd.DataFrame | None]:
        answered = len(self._answers.labels())
        return f"{self._matches._headline()}; {answered:,} answered", self._matches._table()

    def close(self) -> None:
        self._relearn.cancel()
        self._work.stop()

    def op_open(self) -> Message:
        about = (str(self._review.workspace), self._answers.user, self._variables)
        setup = {
            "identity": blake2b(repr(about).encode(), digest_size=12).hexdigest(),
            "tables": self._variables,
            "columns": self._cards.columns,
            "code": self._code,
        }
        return {"setup": setup, "status": self._status()}

    @slow
    def op_offer(self) -> Message:
        status = self._status()
        doubtful, matched = self._open(), self._matched
        pairs = [
            {"cards": self._show(rows), "score": score, "groups": _suggested(rows, matched)}
            for rows, score in islice(doubtful.items(), _AHEAD)
        ]
        clusters = [
            {"cards": self._show(rows), "score": None, "groups": _suggested(rows, matched)}
            for rows in islice(groups(list(doubtful)[:_GROUPED], matched), _AHEAD)
        ]
        return {"pairs": pairs, "clusters": clusters, "status": status}

    def op_save(self, changes: list[Message]) -> Message:
        """Store changes in order. One that can never be stored does not hold up the rest."""
        refused, row = {}, self._cards.row
        for change in changes:
            try:
                said = [(sorted(map(row, one["keys"])), one["same"]) for one in change["answers"]]
                self._answers.save(change["id"], [Answer(i, j, same) for (i, j), same in said])
                self._answers.retract(change["id"], change["retract"])
            except InputError as error:
                refused[change["id"]] = str(error)
        self._relearn()
        return {"status": self._status(), "refused": refused}

    @slow
    def op_history(self, page: int) -> Message:
        """The author's answers, newest first, each with all the events that removing it undoes."""
        past: dict[Pair, Message] = {}
        for event, (i, j, same) in reversed(self._answers.own()):
            past.setdefault((i, j), {"same": same, "events": []})["events"].append(event.id)
        shown = islice(past.items(), page * _PAGE, (page + 1) * _PAGE)
        rows = [{"cards": self._show(pair), **about} for pair, about in shown]
        return {"rows": rows, "page": page, "more": len(past) > (page + 1) * _PAGE}

    @slow
    def op_matches(self, page: int) -> Message:
        """The matches, the least sure first."""
        matched = self._matched
        shown = islice(matched.items(), page * _PAGE, (page + 1) * _PAGE)
        rows = [{"cards": self._show(pair), "score": score} for pair, score in shown]
        return {"rows": rows, "page": page, "more": len(matched) > (page + 1) * _PAGE}

    def _show(self, rows: Iterable[int]) -> list[Message]:
        return [self._cards.card(row) for row in rows]

    def _open(self) -> dict[Pair, float]:
        standing = self._answers.standing()
        return {pair: score for pair, score in self._doubtful.items() if pair not in standing}

    def _adopt(self) -> None:
        scored, matches = self._review._solve()
        likely = np.flatnonzero(scored.scores > self._review._matcher.threshold)
        self._matched = _by_rows(scored, likely[np.argsort(scored.scores[likely], kind="stable")])
        self._doubtful = _by_rows(scored, scored.doubtful())
        self._matches, self._learned = matches, scored.labels
        self._revision += 1

    def _learn(self) -> None:
        try:
            with self._work.running():
                self._adopt()
            self._error = ""
            self.push(self._status())
        except Exception as error:
            self._error = explain(error)
            self.push({"error": self._error})

    def _status(self) -> Message:
        with self._status_lock:
            labels, own = self._answers.labels(), self._answers.own()
            learning = not labels.equals(self._learned) and not self._error
            if learning:
                self._relearn()  # the answers may be a colleague's, or come from Python
            return {
                "serial": next(self._serials),
                "revision": self._revision,
                "answered": len(labels),
                "open": len(self._open()),
                "headline": self._matches._headline(),
                "notes": self._matches.notes,
                "last": action_of(own[-1][0]) if own else None,
                "learning": learning,
                "error": self._error,
            }


def _by_rows(scored: Scored, chosen: np.ndarray) -> dict[Pair, float]:
    i, j = scored.rows(chosen).tolist()
    return dict(zip(zip(i, j, strict=True), scored.scores[chosen].tolist(), strict=True))


def _suggested(rows: Sequence[int], matched: dict[Pair, float]) -> list[int]:
    """A group number for each row, shared by those that match at present."""
    group = {row: row for row in rows}
    for i, j in combinations(rows, 2):
        if (i, j) in matched:
            group = {row: group[i] if was == group[j] else was for row, was in group.items()}
    return pd.factorize(np.array(list(group.values())))[0].tolist()
