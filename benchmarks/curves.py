"""Does the default model get worse with more labels, where a table's learners change?

python benchmarks/curves.py DATA [development] [report]

Each cell is the change in accuracy or R² since 500 labels, as the mean of three seeds: with true
labels / with 30% of them shuffled. The last two rows are over single runs.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from curve_sets import DEVELOPED_ON, OTHERS, load
from datacollect.models.features import usable_kinds
from datacollect.models.recipe import Inputs, Recipe
from datacollect.models.trainer import Trainer
from labeling_sets import print_table
from sklearn.metrics import accuracy_score, r2_score

SIZES = (500, 510, 700, 1000, 1010, 1500)
SEEDS, SHUFFLED, MOST_TESTED, FEWEST_TESTED = range(3), (0, 0.3), 1500, 270


def curve(frame: pd.DataFrame, kind: str, shuffled: float, seed: int) -> list[float]:
    rng, number = np.random.default_rng(seed), kind == "number"
    y = frame["y"].to_numpy(float) if number else pd.factorize(frame["y"])[0] * 1.0
    given = np.where(rng.random(len(y)) < shuffled, rng.permutation(y), y)
    tested = np.clip(len(y) - SIZES[-1], FEWEST_TESTED, MOST_TESTED)
    test, training = np.split(rng.permutation(len(y)), [tested])
    inputs = Inputs(usable_kinds(frame.drop(columns="y")), {})
    recipe = Recipe(inputs, kind, () if number else tuple(np.unique(y)), seed=seed)
    trainer, score = Trainer(frame, training, inputs), r2_score if number else accuracy_score
    heads = (trainer.fit(training[:size], given, recipe) for size in SIZES)
    return [score(y[test], trainer.predict(head, test).values) for head in heads]


def report(data: Path, names: list[str]) -> None:
    sets = (load(data, name) for name in names)
    scores = np.array(
        [[[curve(*one, part, s) for part in SHUFFLED] for s in SEEDS] for one in sets]
    )
    changes = (scores - scores[..., :1])[..., 1:]
    rows = dict(zip(names, changes.mean(axis=1), strict=True))
    rows |= {"mean": changes.mean(axis=(0, 1)), "worst": changes.min(axis=(0, 1))}
    print_table(
        [
            {"target": name}
            | {
                f"{size:,}": "{:+.3f} / {:+.3f}".format(*pair)
                for size, pair in zip(SIZES[1:], row.T, strict=True)
            }
            for name, row in rows.items()
        ]
    )


if __name__ == "__main__":
    for half, names in {"development": DEVELOPED_ON, "report": OTHERS}.items():
        if half in sys.argv[2:] or not sys.argv[2:]:
            report(Path(sys.argv[1]), names)
