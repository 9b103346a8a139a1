"""Rounds of smoothing the labels, fitting the table of mistakes, and correcting the labels."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from datacollect.core.progress import chunks
from datacollect.improvement.robust.denoise.channel import Channel, fit_channel, weigh
from datacollect.improvement.robust.denoise.remainders import Remainder
from datacollect.improvement.robust.denoise.smoother import Lift, smoother_for
from datacollect.improvement.robust.problem import Problem, Rows
from datacollect.models.linear import Linear, softmax

_ROUNDS = 4
_BOLDNESS = 2  # once the labels are corrected


@dataclass(frozen=True, eq=False)
class Denoised:
    lift: Lift
    model: Linear
    channel: Channel
    remainder: Remainder | None = None

    def __call__(self, rows: Rows) -> np.ndarray:
        logits = self.channel.logits(self.lift.scores(rows.x, self.model).astype(float))
        return softmax(self.remainder(rows, logits) if self.remainder else logits)


@dataclass(frozen=True, eq=False)
class Round:
    scorer: Denoised
    logits: np.ndarray  # of each training row, from the other rows
    truth: np.ndarray  # the chance of each true class, given the row's label too
    noise: float  # the expected share of wrong labels


def infer(problem: Problem, seed: int) -> Iterator[Round]:
    truth = np.eye(problem.n_classes, dtype=np.float32)[problem.y]
    lift, smoother = smoother_for(problem.rows.x, truth, problem.weights, seed)
    channel = Channel.start(problem.n_classes)
    for step in chunks(_ROUNDS, 1, "Inferring the true classes"):
        smoothed = smoother(truth, _BOLDNESS if step.start else 1)
        spread = smoothed.unseen.std().clip(1e-6)
        scores = smoothed.unseen / spread
        channel = fit_channel(scores, problem, channel)
        logits = channel.logits(scores)
        truth = weigh(logits, channel.evidence(problem))[1]
        model = Linear(smoothed.model.coef / spread, smoothed.model.intercept / spread)
        noise = 1 - float(truth[np.arange(len(truth)), problem.y].mean())
        yield Round(Denoised(lift, model, channel), logits, truth, max(noise, 0))
