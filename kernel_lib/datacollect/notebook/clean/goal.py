"""The model that a cleaning is for, when `%dc clean` has a target."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from datacollect.notebook.service import Message

if TYPE_CHECKING:
    from datacollect.improvement.clean.trials.trial import CleaningTrial


@dataclass(frozen=True)
class Goal:
    target: Hashable
    trial: "Callable[[], CleaningTrial]"
    code: str  # that runs the trial


def described(trial: "CleaningTrial") -> Message:
    def signed(number: float) -> str:
        return "" if np.isnan(number) else f"{number:+.3f}"

    repairs = [
        [name, signed(row.gain), f"{signed(row.low)} to {signed(row.high)}", f"{row.weight:.0%}"]
        for name, row in trial.repairs.iterrows()
    ]
    return {"headline": trial._headline(), "repairs": repairs, "notes": trial.notes}
