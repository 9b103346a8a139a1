"""Questions for people, and what is remembered of their answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.canon import spell, tokens
from datacollect.core.errors import InputError, counted, require_count, unknown
from datacollect.core.frames import as_list
from datacollect.core.results import summary_html
from datacollect.labeling.crowd.gather import cells
from datacollect.labeling.crowd.gather.votes import BARRED, Proposal, Votes, folded, vote, winner
from datacollect.labeling.crowd.platforms.files import MOST_QUESTIONS, read_answers, write_questions
from datacollect.labeling.crowd.platforms.questions import Questions
from datacollect.store.events import Event


@dataclass(frozen=True)
class Question:
    title: str
    text: str
    options: list[str]
    type: str = "text"


class Asking:
    """An answer is stored under a hash of its question, so no row's content is stored with it."""

    def __init__(
        self,
        name: str = "people",
        *,
        agree: int = 1,
        user: str | None = None,
        workspace: str | PathLike[str] | None = None,
    ) -> None:
        require_count("agree", agree)
        self.name, self.agree, self.votes = name, agree, Votes(name, user, workspace)
        self.asked: dict[str, Question] = {}  # by id

    def _ask(
        self,
        title: str,
        texts: Sequence[str],
        options: list[str],
        type: str = "text",
        known: Any = None,
    ) -> list[str | None]:
        """The answer for each text, or None for one that is now an open question."""
        if not isinstance(title, str) or not title.strip():
            raise InputError(f"{title!r} is no question. Pass it as a sentence.")
        if len(texts) > MOST_QUESTIONS:
            raise InputError(
                f"That makes {len(texts):,} questions, and a call takes {MOST_QUESTIONS:,}. "
                "Narrow the table first."
            )
        known = self.votes.cells() if known is None else known
        ids = tokens((repr((title, options, type, text)) for text in texts), "question")
        answers = [self._decided(known.get((id, ""), []), type) for id in ids]
        for id, text, answer in zip(ids, texts, answers, strict=True):
            if answer is None:
                self.asked[id] = Question(title, text, options, type)
        return answers

    def _decided(self, proposals: list[Proposal], type: str) -> str | None:
        """Measurements seldom agree exactly, so enough of them give their median."""
        if type != "number":
            return winner(proposals, self.agree)
        numbers = [float(proposal.text) for proposal in proposals for _ in proposal.up]
        return spell(median(numbers)) if len(numbers) >= self.agree else None

    def open(self) -> dict[str, Question]:
        known, asked = self.votes.cells(), list(self.asked.items())
        return {id: q for id, q in asked if self._decided(known.get((id, ""), []), q.type) is None}

    @property
    def questions(self) -> pd.DataFrame:
        """The open questions by id: `question`, the `text` that it is about, and any `options`."""
        found = self.open()
        lines = [(one.title, one.text, one.options) for one in found.values()]
        return pd.DataFrame(lines, index=list(found), columns=["question", "text", "options"])

    def answer(self, answers: Mapping[str, Any] | pd.Series, worker: str | None = None) -> None:
        """Store `{id: answer}`, all or none, as yours or as `worker`'s."""
        events = []
        for id, value in answers.items():
            if (question := self.asked.get(id)) is None:
                raise InputError(f"There is no question {id!r}. Take ids from people.questions.")
            text = cells.checked(value, question.options, question.type)
            events.append(vote((id, ""), text, worker or self.votes.user))
        self.votes.write(events)

    def write_batch(
        self, folder: str | PathLike[str], platform: str = "mturk", question: str | None = None
    ) -> list[Path]:
        """Write the open questions of one kind for outside workers, but for those still out."""
        heard = {event.key: event.time for event in self.votes.events("vote")}
        sent = self.votes.events("batch")
        out = {id for event in sent for id in event.value["keys"] if heard.get(id, 0) < event.time}
        found = {id: one for id, one in self.open().items() if id not in out}
        if not (titles := {one.title: one for one in found.values()}):
            raise InputError("No question is open, or all are in a batch. Read its results first.")
        if question not in titles and (question is not None or len(titles) > 1):
            raise unknown("question", question, titles, "A batch asks one; pass it as question=.")
        first = titles[question or next(iter(titles))]
        kind = (first.title, first.options, first.type)
        texts = {id: q.text for id, q in found.items() if (q.title, q.options, q.type) == kind}
        numeric = first.type in ("whole", "number")
        batch = Questions(first.title, [*texts], [*texts.values()], None, first.options, numeric)
        files = write_questions(Path(folder).expanduser(), platform, batch)
        stored = {"keys": [*texts], "options": first.options, "type": first.type}
        self.votes.write([Event("batch", stored)])
        return files

    def read_results(self, path: str | PathLike[str], workers: Any = None) -> int:
        """Add the answers in a platform's results, all or none. Returns how many were new."""
        table = read_answers(path, None if workers is None else as_list(workers))
        table = table.sort_values("time", kind="stable")
        table = table.drop_duplicates(["key", "worker"], keep="last")
        sent = {id: e.value for e in self.votes.events("batch") for id in e.value["keys"]}
        stored = {
            (e.key, e.value["worker"], folded(e.value["text"])) for e in self.votes.events("vote")
        }
        events, known = [], self.votes.cells()
        taken_back = [
            vote((id, ""), proposal.text, worker, 0)
            for id, worker in table.loc[table["rejected"], ["key", "worker"]].to_numpy()
            for proposal in known.get((id, ""), [])
        ]
        # With no time to tell them apart, an answer stays rejected if it is read after that.
        untimed, pairs = table["time"].isna(), zip(table["key"], table["worker"], strict=True)
        barred = untimed & np.array([(*pair, BARRED) in stored for pair in pairs], dtype=bool)
        newly = table.loc[table["rejected"] & untimed & ~barred, ["key", "worker"]].to_numpy()
        taken_back += [vote((id, ""), BARRED, worker, 0) for id, worker in newly if id in sent]
        answers = table.loc[~table["rejected"] & ~barred, ["key", "worker", "label"]]
        for line, id, worker, label in answers.itertuples():
            try:
                if id not in sent or not worker:
                    raise InputError("It names no worker, or no question that was sent from here.")
                text = cells.checked(label, sent[id]["options"], sent[id]["type"])
            except InputError as error:
                raise InputError(f"Line {line}: {error} Nothing was imported.") from None
            if (id, worker, folded(text)) not in stored:
                events.append(vote((id, ""), text, worker))
        self.votes.write([*taken_back, *events])
        return len(events)

    def __repr__(self) -> str:
        return f"{counted(len(self.open()), 'open question')} for {self.name}"

    def _repr_html_(self) -> str:
        return summary_html(repr(self), None, ())
