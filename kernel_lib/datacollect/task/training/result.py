"""What `task.train()` found. It is plain data, so that the winner's step can store it."""

from dataclasses import asdict, dataclass, field
from math import isfinite, nan
from typing import Any, Literal

import pandas as pd

from datacollect.core import charts
from datacollect.core.errors import counted
from datacollect.core.frames import without_nan
from datacollect.core.results import Result, summary_html
from datacollect.models.gain import Gain

Status = Literal["waiting", "running", "tried", "untried"]
_FIGURES = ("gain", "low", "high", "before", "after", "n")


@dataclass(frozen=True)
class Trial:
    method: str
    why: str  # what it was made for
    status: Status = "waiting"
    score: float = nan  # this and the next three are by cross-validation on training rows
    gain: float = nan
    low: float = nan
    high: float = nan
    seconds: float = nan
    note: str = ""
    command: str = ""  # that installs or downloads what it lacks
    steps: tuple[dict[str, Any], ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Training(Result):
    """`winner` is the method that became the task's model, or None if the model stays.

    `gain` is the winner's on the held-out rows, which had no part in choosing it.
    """

    metric: str
    score: float = nan  # of the model so far, by cross-validation on `n` training rows
    n: int = 0
    findings: dict[str, str] = field(default_factory=dict)
    winner: str | None = None
    gain: Gain | None = None
    interrupted: bool = False
    _trials: tuple[Trial, ...] = ()

    @property
    def trials(self) -> pd.DataFrame:
        """A row per method, best first, with its gain over the model so far in cross-validation."""
        table = pd.DataFrame(map(vars, self._trials), columns=list(Trial.__annotations__))
        table = table.drop(columns="steps").set_index("method")
        return table.sort_values("gain", ascending=False, kind="stable")

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        gain = self.gain and {name: getattr(self.gain, name) for name in _FIGURES}
        trials = list(map(asdict, self._trials))
        return without_nan(vars(self) | {"gain": gain, "_trials": trials})

    @staticmethod
    def from_dict(stored: dict[str, Any]) -> "Training":
        def known(values: dict[str, Any]) -> dict[str, Any]:
            return {name: value for name, value in values.items() if value is not None}

        parts = {
            "gain": stored["gain"] and Gain(stored["metric"], **known(stored["gain"])),
            "_trials": tuple(Trial(**known(trial)) for trial in stored["_trials"]),
            "notes": tuple(stored["notes"]),
        }
        return Training(**known(stored | parts))

    def _headline(self) -> str:
        tried = sum(trial.status == "tried" for trial in self._trials)
        if self.winner is None:
            stays = "Stopped. The model stays" if self.interrupted else "The model stays"
            if not tried:
                return f"{stays}: no method was tried"
            return f"{stays}: of {counted(tried, 'method')} tried, none clearly beats it"
        beside = next(trial.note for trial in self._trials if trial.method == self.winner)
        kept = f"The task's model is now {self.winner} {beside}".strip()
        if self.gain is None or not isfinite(self.gain.gain):
            return kept
        return f"{kept}. On held-out rows: {self.gain._headline()}"

    def _table(self) -> pd.DataFrame:
        table = self.trials
        table["note"] = (table["note"] + " " + table["command"]).str.strip()
        return table[["score", "gain", "low", "high", "note"]]

    def _repr_html_(self) -> str:
        table = self.trials
        tried, rest = table[table["status"] == "tried"], table[table["status"] == "untried"]
        figures = (tried[name].tolist() for name in ("gain", "low", "high"))
        chart = charts.intervals(list(tried.index), *figures, reference=0, spec="+.3f", width=520)
        caption = f"Gain in {self.metric} by cross-validation on {self.n:,} training rows:"
        untried = (
            f"Not tried: {', '.join(names)}. {note} {command}".strip()
            for (note, command), names in rest.groupby(["note", "command"]).groups.items()
        )
        lead = summary_html(self._headline(), None, (*self.findings.values(), caption))
        return lead + chart + summary_html("", None, (*untried, *self.notes))
