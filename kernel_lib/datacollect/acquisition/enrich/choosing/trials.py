"""A quick stand-in for the task's model, to try many sets of columns on a sample of its rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from datacollect.acquisition.enrich.joining.plan import Feature
from datacollect.models.columns import Categories, Dates, Numbers
from datacollect.models.linear import Ridge
from datacollect.models.prediction import indicators
from datacollect.models.splits import folds
from datacollect.models.study import Study

MOST_ROWS = 8000
_FOLDS = 5
_MOST_OUTPUTS = 5
_EMBEDDED = 24
_PENALTY = 30
_ENCODERS: dict[str, Any] = {"number": Numbers, "date": Dates, "category": Categories}

Block = np.ndarray  # one feature as numbers, a row for each row of the sample


class Trials:
    """Every target is learned as numbers, so that one loss serves: the squared error."""

    def __init__(self, study: Study) -> None:
        bench, self.seed = study.bench, study.recipe.seed
        # Labeled rows come in a random order, so the first of them are a uniform coreset.
        self.rows = rows = study.labeled[:MOST_ROWS]
        self.kind = study.recipe.kind
        self.y = _outputs(study.y[rows], self.kind, len(study.recipe.classes))
        self.base = _base(study, rows)
        self.units = np.unique(bench.units[rows], return_inverse=True)[1]
        times = None if bench.times is None else bench.times[rows]
        self.folds = folds(np.arange(len(rows)), self.units, times, _FOLDS, self.seed)

    def losses(self, blocks: Sequence[Block], fold: int) -> np.ndarray:
        """Of each test row, for a blend of ridge regression and boosted trees."""
        x, (train, test) = np.hstack([self.base, *blocks]), self.folds[fold]
        linear = Ridge(x[train], None, _PENALTY).solve(self.y[train]).scores(x[test])
        if self.kind != "number":
            linear = linear.clip(0, 1)
        trees = np.column_stack([tree.predict(x[test]) for tree in self.trees(x[train], train)])
        return np.square((linear + trees) / 2 - self.y[test]).sum(axis=1)

    def trees(self, x: np.ndarray, rows: np.ndarray, sharp: bool = False) -> list[Any]:
        """A booster per output. `sharp` ones fit closely, to find an exact rule if there is one."""
        import lightgbm

        options = {
            "learning_rate": 0.4 if sharp else 0.15,
            "num_leaves": 16 if sharp or len(rows) > 3000 else 8,
            "min_data_in_leaf": int(np.clip(len(rows) // 20, 2, 3 if sharp else 20)),
            "min_data_in_bin": 1,
            "max_bin": 255 if sharp else 63,
            "num_threads": 1,
            "seed": self.seed,
            "force_col_wise": True,
            "verbose": -1,
        }
        return [
            lightgbm.train(options, lightgbm.Dataset(x, y), 15 if sharp else 25)
            for y in self.y[rows].T.copy()
        ]


def encode(column: pd.Series, feature: Feature) -> Block:
    """As the model will see it, less the parts that hardly vary."""
    block = _ENCODERS[feature.kind](column)(column).astype(np.float32)
    return block[:, (block != block[:1]).sum(axis=0).clip(max=(block != 0).sum(axis=0)) >= 3]


def _outputs(y: np.ndarray, kind: str, classes: int) -> np.ndarray:
    if kind == "number":
        return ((y - y.mean()) / (y.std() or 1))[:, None].astype(np.float32)
    flags = indicators(y, classes) if kind == "set" else y[:, None] == np.arange(classes)
    flags = flags[:, flags.any(axis=0)]
    common = np.argsort(-flags.sum(axis=0), kind="stable")
    count = 1 if kind == "class" and len(common) == 2 else _MOST_OUTPUTS
    return flags[:, common[:count]].astype(np.float32)


def _base(study: Study, rows: np.ndarray) -> np.ndarray:
    """The model's own features, with embeddings cut down to their main directions."""
    dense, featurizer = study.trainer.features(rows).dense, study.trainer.reader.featurizer
    width = study.trainer.embedded_width
    embedded, table = dense[:, :width], dense[:, width:] * np.float32(len(featurizer.table) ** 0.5)
    if min(embedded.shape) > _EMBEDDED:
        embedded = PCA(_EMBEDDED, whiten=True, random_state=0).fit_transform(embedded)
    return np.hstack([embedded, table], dtype=np.float32)
