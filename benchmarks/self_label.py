"""Every dc.self_label method, beside the supervised baseline and scikit-learn.

    python benchmarks/self_label.py DATA [--part accuracy|speed|scale] [--seeds N]

DATA holds text/*.parquet, fairness/*.parquet and weak/agnews.parquet. Scores are on the rows
whose labels were hidden; a blank counts as wrong.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import datacollect as dc
import numpy as np
import pandas as pd
from datacollect.core import registry
from datacollect.core.progress import listening
from datacollect.labeling.traits import able
from datacollect.models.features import as_matrix
from labeling_sets import enlarged, print_table, reveal, texts
from sklearn.datasets import load_diabetes, load_digits, make_swiss_roll
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import r2_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.semi_supervised import LabelSpreading, SelfTrainingClassifier
from stopwatch import fastest

ROWS = 3000
Sets = dict[str, tuple[np.ndarray, np.ndarray, int]]  # features, truth, labels given
Labeler = Callable[[np.ndarray, np.ndarray], np.ndarray]
TWINS = {
    "self_training": SelfTrainingClassifier(LogisticRegression(C=10)),
    "label_propagation": LabelSpreading("knn", n_neighbors=10, alpha=0.9, max_iter=100),
}


def ours(method: str, kind: str, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return dc.self_label(x, y, method, kind=kind).labels.fillna(np.nanmean(y)).to_numpy(float)


def theirs(model: object, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    model.fit(x, np.nan_to_num(y, nan=-1).astype(int))
    return model.transduction_ if isinstance(model, LabelSpreading) else model.predict(x)


def neighbors_alone(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return KNeighborsRegressor(3).fit(x[~np.isnan(y)], y[~np.isnan(y)]).predict(x)


def adults(data: Path, target: str, rows: int = ROWS) -> tuple[np.ndarray, np.ndarray]:
    frame = pd.read_parquet(data / "fairness/adult.parquet").sample(rows, random_state=0)
    column = frame[target]
    truth = column.to_numpy(float) if column.dtype.kind in "if" else pd.factorize(column)[0]
    return as_matrix(frame.drop(columns=[target, "split"])), truth


def compare(sets: Sets, kind: str, peers: dict[str, Labeler], seeds: int) -> None:
    methods = dict.fromkeys(["supervised", *able("self_label", kind)])
    labelers = {method: partial(ours, method, kind) for method in methods} | peers
    table = []
    for method, labeler in labelers.items():
        row, means, start = {"method": method}, [], time.perf_counter()
        for name, (x, truth, given) in sets.items():
            scores = []
            for seed in range(seeds):
                y = reveal(truth, given, seed)
                pair = truth[np.isnan(y)], labeler(x, y)[np.isnan(y)]
                scores.append(np.mean(pair[0] == pair[1]) if kind == "class" else r2_score(*pair))
            means.append(np.mean(scores))
            row[f"{name} ({given})"] = f"{means[-1]:.3f}"
        each = (time.perf_counter() - start) / seeds / len(sets)
        table.append(row | {"mean": f"{np.mean(means):.3f}", "s per call": f"{each:.2f}"})
    print(f"{'Accuracy' if kind == 'class' else 'R²'} (labels given), {seeds} seeds\n")
    print_table(table)


def with_classes(data: Path) -> Sets:
    given = {"ag_news": 40, "sst2": 100, "trec": 100, "tweet_emotion": 100, "banking77": 300}
    sets = {n: (*texts(data / f"text/{n}.parquet", ROWS)[:2], given[n]) for n in given}
    sets["digits"] = (*load_digits(return_X_y=True), 50)
    sets["adult"] = (*adults(data, "income"), 100)
    return sets


def accuracy(data: Path, seeds: int) -> None:
    peers = {f"sklearn {type(twin).__name__}": partial(theirs, twin) for twin in TWINS.values()}
    compare(with_classes(data), "class", peers, seeds)
    numbers = {
        "diabetes": (*load_diabetes(return_X_y=True), 50),
        "adult age": (*adults(data, "age"), 100),
        "swiss roll, synthetic": (*make_swiss_roll(ROWS, noise=0.3, random_state=0), 50),
    }
    compare(numbers, "number", {"sklearn 3 neighbors": neighbors_alone}, seeds)


def speed(data: Path) -> None:
    sets = with_classes(data) | {"adult, ten times": (*adults(data, "income", 10 * ROWS), 100)}
    table = []
    for name, (x, truth, given) in sets.items():
        row, y = {"set": name, "rows": f"{len(x):,}"}, reveal(truth, given, 0)
        for method, twin in TWINS.items():
            fast, slow = fastest(ours, method, "class", x, y), fastest(theirs, twin, x, y)
            row[method] = f"{fast:.3f} / {slow:.3f}, {slow / fast:.1f}x"
        table.append(row | {"auto": f"{fastest(ours, 'auto', 'class', x, y, repeats=1):.2f}"})
    print("Processor seconds, ours / its twin in scikit-learn\n")
    print_table(table)


def scale(data: Path) -> None:
    small = texts(data / "weak/agnews.parquet", 20_000)
    sizes = small, enlarged(small, 10)
    table = []
    for method in registry.names("self_label"):
        kind, column = ("class", 1) if method in able("self_label", "class") else ("number", 2)
        row = {"method": method}
        for arrays in sizes:
            y, start = reveal(arrays[column], 200, 0), time.perf_counter()
            ours(method, kind, arrays[0], y)
            row[f"s at {len(y):,}"] = f"{time.perf_counter() - start:.2f}"
        table.append(row)
    print("Growth with the rows; the larger set is jittered copies of the smaller\n")
    print_table(table)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=["accuracy", "speed", "scale"], default="accuracy")
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()
    warnings.simplefilter("ignore")  # scikit-learn's, about convergence
    with listening(lambda *_: None):
        if args.part == "accuracy":
            accuracy(args.data, args.seeds)
        else:
            {"speed": speed, "scale": scale}[args.part](args.data)
