"""What a probe returns."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from math import nan
from typing import Any

from datacollect.core.frames import plain

LEAST_MINUTES = 2.0  # to read, run and check any step
TASK = "task = %dc task\n"


class Priority(IntEnum):
    """A higher one comes first, whatever it gains."""

    USUAL = 0
    FAIRNESS = 1
    MEASUREMENT = 2  # until this is mended, no other figure can be trusted


@dataclass(frozen=True)
class Estimate:
    """A gain in the task's metric, with its 90% interval. Positive is better."""

    gain: float = nan
    low: float = nan
    high: float = nan
    evidence: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()  # on gaps between groups that the step would widen
    helps: bool = False  # whether a step that was tried gains enough to be worth doing


@dataclass(frozen=True)
class Sizes:
    """A step of which one can do more or less."""

    at: Callable[[int], "Proposal"]
    most: int
    minutes: float = 0  # for each further row
    money: float = 0


@dataclass(frozen=True)
class Proposal:
    title: str
    reason: str  # one sentence
    code: str  # a notebook cell that carries the step out
    cost: float  # minutes
    found: Estimate = Estimate()
    money: float = 0
    priority: Priority = Priority.USUAL
    step: str = ""  # the name of the `dc.Step` that the code applies, if it does
    amount: int = 0  # rows to label, review or add
    sizes: Sizes | None = None


def applying(title: str, reason: str, found: Estimate, step: str, **options: Any) -> Proposal:
    """A proposal whose cell applies a `dc.Step`."""
    words = [repr(step), *(f"{name}={_literal(value)!r}" for name, value in options.items())]
    code = f"import datacollect as dc\n\n{TASK}task.apply(dc.Step({', '.join(words)}))"
    return Proposal(title, reason, code, LEAST_MINUTES, found, step=step)


def _literal(value: Any) -> Any:
    """Without NumPy's scalars, whose `repr` needs an import."""
    return list(map(plain, value)) if isinstance(value, list) else plain(value)
