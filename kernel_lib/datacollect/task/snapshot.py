"""What the advisor is told about a task."""

from collections import Counter
from functools import partial

import numpy as np

from datacollect.advisor.snapshot import Snapshot
from datacollect.core.errors import require_between
from datacollect.core.frames import plain
from datacollect.core.registry import names
from datacollect.store.events import Event
from datacollect.task.history.guard import evaluated
from datacollect.task.ledger import FOR_SCORING, Ledger
from datacollect.task.state import State
from datacollect.task.team import REVIEW

_FEWEST_GAPS = 5
_HUMAN_GAP = (0.3, 120)  # seconds; quicker is a script, slower is a break


def check_budget(minutes: float | None, money: float | None) -> None:
    for name, amount in (("minutes", minutes), ("money", money)):
        if amount is not None:
            require_between(name, amount, 0)


def snapshot_of(state: State, minutes: float | None = None, money: float | None = None) -> Snapshot:
    check_budget(minutes, money)
    with state.locked() as record:
        ledger, study = state.now()
        price = record.price
        answers = sum(value is not None for e in record.crowd for value in e.value["value"])
        replies, pace = dict(record.replies), _pace(record.own(["label"])[:200])
    return Snapshot(
        name=state.settings.name,
        study=study,
        labeled=int(ledger.known.sum()),
        open_rows=len(ledger.open_among(ledger.rows.training)),
        open_for_scoring=len(ledger.open_among(ledger.rows.held_out)),
        seconds_per_label=pace,
        replies=replies,
        minutes=plain(minutes),
        money=plain(money),
        notes=(*ledger.notes(), *state.poll.notes()),
        checked=_checked(ledger),
        picked=int((~ledger.given[study.labeled]).sum()),
        sought=_sought(ledger),
        told=partial(evaluated, state),
        price=price,
        answers=answers,
        lake=state.lake,
        cluster=state.cluster,
        target=state.settings.target,
        time=state.settings.time,
        group=state.settings.group,
        sensitive=tuple(state.settings.sensitive),
        positive=state.settings.positive,
        favorable=state.settings.favorable,
    )


def _checked(ledger: Ledger) -> np.ndarray:
    reviewed = np.zeros(len(ledger.y), dtype=bool)
    reviewed[[row for row, event in ledger.deciding.items() if event.chosen == REVIEW]] = True
    return ledger.by_person & (ledger.given | ledger.rows.spread(reviewed))


def _sought(ledger: Ledger) -> float:
    methods = set(names("select")) - {FOR_SCORING}
    return sum(e.chosen in methods for e in ledger.deciding.values()) / max(len(ledger.labeled), 1)


def _pace(newest_first: list[Event]) -> float | None:
    """From labels given one at a time. A call that stores many says nothing of a person's pace."""
    sizes = Counter(event.batch for event in newest_first)
    gaps = -np.diff([event.time for event in newest_first if sizes[event.batch] == 1]) / 1e9
    gaps = gaps[(gaps > _HUMAN_GAP[0]) & (gaps < _HUMAN_GAP[1])]
    return float(np.median(gaps)) if len(gaps) >= _FEWEST_GAPS else None
