"""The model that a cleaning is for, when `%dc clean` has a target."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from datacollect.core.frames import without_nan
from datacollect.notebook.service import Message

if TYPE_CHECKING:
    from datacollect.improvement.clean.trials.trial import CleaningTrial


@dataclass(frozen=True)
class Goal:
    target: Hashable
    trial: "Callable[[], CleaningTrial]"
    code: str  # that runs the trial


def described(trial: "CleaningTrial") -> Message:
    repairs = [
        without_nan({"name": name, **figures})
        for name, figures in trial.repairs.to_dict("index").items()
    ]
    gain = without_nan(vars(trial.gain)) | {"verdict": trial.gain.verdict}
    return {"gain": gain, "repairs": repairs, "notes": trial.notes}
