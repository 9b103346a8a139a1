"""`dc.Task`: a table, what is known about its labels, and the model that follows."""

import getpass
from collections.abc import Hashable, Mapping
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Any

import pandas as pd

from datacollect.advisor.advice import Advice, advise
from datacollect.advisor.flowchart import check_reply
from datacollect.core.cluster import checked_cluster
from datacollect.core.frames import private_copy
from datacollect.core.kinds import Kind
from datacollect.models.evaluation import Evaluation
from datacollect.models.gain import Gain
from datacollect.models.quick import QuickModel
from datacollect.store.events import Event
from datacollect.store.workspace import locate
from datacollect.task import ruling, stepping, summary, trust
from datacollect.task.checking import checked_table
from datacollect.task.diagnosing import Diagnosing
from datacollect.task.history import gains, guard
from datacollect.task.history.sources import sources_named
from datacollect.task.identity import Identity
from datacollect.task.labelwork import Labelwork
from datacollect.task.opening import open_record
from datacollect.task.rulework import Rulework
from datacollect.task.settings import Request
from datacollect.task.snapshot import snapshot_of
from datacollect.task.state import State
from datacollect.task.step import Step
from datacollect.task.teamwork import Teamwork
from datacollect.task.versioning import Versioning

if TYPE_CHECKING:
    from datacollect.acquisition.enrich.enrichment import Enrichment
    from datacollect.acquisition.lake.lake import Lake
    from datacollect.task.training.result import Training

Path = str | PathLike[str]


class Task(Labelwork, Teamwork, Rulework, Diagnosing, Versioning):
    """Start a task, or resume the one that the workspace has for this table.

    `target` names the label, whose column may be absent or partly blank. `classes` lists the
    classes, or maps each to a description. `kind` is "class", "number", "set" or "spans".
    `features` lists the columns to learn from, or maps each to its kind. `id` names rows, `group`
    keeps rows on one side of the split, and `time` holds out the latest. `lake` has tables to
    draw on. An argument left out keeps the stored task's value. docs/task.md has the details.
    """

    def __init__(
        self,
        df: Any,
        target: Hashable,
        *,
        classes: Any = None,
        kind: str | None = None,
        metric: str | None = None,
        features: Any = None,
        id: Hashable | None = None,
        time: Hashable | None = None,
        group: Hashable | None = None,
        sensitive: Any = None,
        positive: Any = None,
        favorable: Any = None,
        encoder: str | None = None,
        lake: Any = None,
        name: str | None = None,
        user: str | None = None,
        workspace: Path | None = None,
        seed: int | None = None,
    ) -> None:
        frame = checked_table(df)
        request = Request(
            target,
            classes,
            kind,
            metric,
            features,
            id,
            time,
            group,
            sensitive,
            positive,
            favorable,
            encoder,
            seed,
        ).checked(frame)
        self.user = str(user or getpass.getuser())
        self.workspace = locate(workspace)
        notes: list[str] = []
        record, identity = open_record(frame, request, name, self.workspace, self.user, notes)
        self._state = State(record)
        self._state.load(identity, request, notes)
        self._state.trust.choose([] if encoder is None else [str(encoder)])
        ruling.catch_up(self._state)
        self.lake = lake
        if encoder is not None and encoder not in self._encoders:
            stepping.keep(self._state, Step("use_encoder", name=encoder))

    # What the task is

    @property
    def name(self) -> str:
        """The task's name in the workspace."""
        return self._state.settings.name

    @property
    def target(self) -> Hashable:
        """The name of the label."""
        return self._state.settings.target

    @property
    def kind(self) -> str:
        """One of "class", "number", "set" and "spans"."""
        return self._state.settings.kind

    @property
    def classes(self) -> list[Any]:
        """The classes, under their present names."""
        return list(self._state.ledger.codec.classes)

    @property
    def features(self) -> list[Hashable]:
        """The columns that the model learns from."""
        return list(self.column_kinds)

    @property
    def column_kinds(self) -> dict[Hashable, Kind]:
        """Each feature's kind, such as "number" or "text"."""
        return dict(self._state.study.recipe.inputs.columns)

    @property
    def metric(self) -> str:
        """The name of the metric that scores and gains are in."""
        return self._state.study.metric.name

    @property
    def encoder(self) -> str | None:
        """The encoders of the task's texts and images, or None."""
        return ", ".join(self._encoders) or None

    @property
    def _encoders(self) -> list[str]:
        return list(trust.whole(self._state.study.recipe).inputs.encoders.values())

    @property
    def notes(self) -> tuple[str, ...]:
        """What was assumed or set aside."""
        state = self._state
        on_next = self._queued[1] if self._queued[0] == state.version else ()
        waits = [one.message for one in [trust.waiting_in(state.study.recipe)] if one]
        with state.locked():
            waits += state.journal.notes()
        return (*waits, *state.notes, *state.ledger.notes(), *state.poll.notes(), *on_next)

    @property
    def lake(self) -> "Lake | None":
        """The `dc.Lake` in which advice looks for columns and rows, or None. Set it to folders."""
        return self._state.lake

    @lake.setter
    def lake(self, sources: Any) -> None:
        if sources is not None:
            from datacollect.acquisition.lake.lake import Lake

            if not isinstance(sources, Lake):
                several = sources if isinstance(sources, list | tuple) else [sources]
                sources = Lake(*several, workspace=self.workspace)
            sources.share(self.name, self._state.rows.frame)
        self._state.trust.lake = sources
        self._state.reconsider()

    @property
    def cluster(self) -> Any:
        """The `distributed.Client` that runs the advisor's trials, or None. It is not stored."""
        return self._state.cluster

    @cluster.setter
    def cluster(self, client: Any) -> None:
        self._state.cluster = checked_cluster(client)

    def trust(self, *names: str, tables: bool = False) -> None:
        """Accept models and files that the workspace names, as a message has spelled them.

        With `tables`, it is your task of the same id in another place, and may use those tables.
        """
        with self._state.locked():
            custody = self._state.journal.custody
            custody.adopt(custody.others() if tables else [])
        self._state.trust.choose(map(str, names))
        self._state.reconsider()
        ruling.catch_up(self._state)

    @property
    def version(self) -> Hashable:
        """A value that changes whenever the table or the record does."""
        return self._state.version

    def __repr__(self) -> str:
        return repr(summary.summarize(self._state, self.notes))

    def _repr_html_(self) -> str:
        return summary.summarize(self._state, self.notes)._repr_html_()

    # The table

    @property
    def data(self) -> pd.DataFrame:
        """A copy of the table. `export` adds the labels to it."""
        return private_copy(self._state.rows.frame)

    @property
    def held_out(self) -> pd.Series:
        """Whether each row is kept for scoring."""
        return summary.held_out(self._state.rows)

    def update(self, df: Any, *, source: Any = None) -> None:
        """Go on with a new version of the table. Known rows keep their labels and their roles.

        `source` names the files, or tables of the task's lake, that its new cells came from.
        """
        settings, sources = self._state.settings, sources_named(self._state, source)
        identity = Identity(checked_table(df), settings)
        self._state.load(identity, Request(settings.target), [], sources)
        ruling.catch_up(self._state)
        if (lake := self._state.lake) is not None:
            lake.share(settings.name, self._state.rows.frame)

    # The model

    def model(self, *, final: bool = False) -> QuickModel:
        """The model that `evaluate` scores. With `final`, one that also learns held-out rows."""
        ledger, study = self._state.now()
        return summary.model_of(ledger, study, final)

    def predict(self, df: Any = None) -> pd.Series:
        """The model's answer for each row of `df`, by default the task's own table."""
        return summary.predictions(self._state, df)

    def predict_proba(self, df: Any = None) -> pd.DataFrame:
        """A column of probabilities for each class."""
        return summary.probabilities(self._state, df)

    def evaluate(self, metric: str | None = None) -> Evaluation:
        """The model's score on held-out rows drawn at random, with a 95% interval."""
        state = self._state
        result = guard.evaluated(state, None if metric is None else state.metric(metric))
        return replace(result, notes=(*result.notes, *state.ledger.notes()))

    # Steps and advice

    @property
    def steps(self) -> list[Step]:
        """The steps that were applied, in order."""
        with self._state.locked() as record:
            return [Step.stored(event.value) for event in record.steps]

    def compare(self, step: Step | str | Mapping[str, Any]) -> Gain:
        """What the step would gain, on held-out rows. The step is not kept."""
        return stepping.compare(self._state, Step.of(step))

    def apply(self, step: Step | str | Mapping[str, Any]) -> Gain:
        """Keep the step as part of the model, and return what it gained."""
        return stepping.apply(self._state, Step.of(step))

    def train(self, seconds: float = 60, *, methods: Any = None) -> "Training":
        """Try the ways of training that suit the task, and keep one that beats the model."""
        from datacollect.task.training.train import train

        return train(self._state, seconds, methods)

    def enrich(self, lake: "Lake | None" = None, **options: Any) -> "Enrichment":
        """`lake.enrich` on the task's labels and split. Apply the result's `step`."""
        from datacollect.acquisition.enrich.enrich import enrich_study

        settings, lake = self._state.settings, self.lake if lake is None else lake
        return enrich_study(lake, self._state.study, settings.target, settings.time, **options)

    def advise(self, minutes: float | None = None, money: float | None = None) -> Advice:
        """What to do next, by measurement. `minutes` and `money` are what you can spend."""
        seen = self._state.version
        advice = advise(snapshot_of(self._state, minutes, money))
        gains.note_advice(self._state, advice, seen)
        return advice

    def answer(self, question: str, answer: str | None) -> None:
        """Answer a question of the flowchart that cannot be measured. None withdraws it."""
        check_reply(question, answer)
        with self._state.locked() as record:
            if record.replies.get(question) != answer:
                record.write([Event("answer", {"question": question, "answer": answer})])
