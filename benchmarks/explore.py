"""`dc.explore` beside a pandas loop over all views, and its findings on shuffled data.

python benchmarks/explore.py speed
python benchmarks/explore.py shuffled DATA

`speed` uses the demo tables and a generated one. `shuffled` also reads DATA/fairness/*.parquet.
"""

import sys
from pathlib import Path
from time import perf_counter

import datacollect as dc
import numpy as np
import pandas as pd
from datacollect.improvement.validate.explore.columns import read_column, sample_of


def generated(rows):
    """Ten categories and ten numbers, on which the subset depends more and less."""
    random = np.random.default_rng(0)
    codes = random.integers(0, np.arange(3, 13), (rows, 10))
    numbers = random.gamma(3, 10, (rows, 10))
    odds = (codes == 0) @ random.normal(0, 0.5, 10) + (numbers - 30) @ random.normal(0, 0.01, 10)
    subset = random.logistic(size=rows) < odds - 1.5
    numbers[subset & (codes[:, 1] == 1), 0] *= 1.5
    names = np.array([f"level {at}" for at in range(12)], dtype=object)
    columns = {f"c{at}": names[codes[:, at]] for at in range(10)}
    return pd.DataFrame(columns | {f"x{at}": numbers[:, at] for at in range(10)}), subset


def pandas_loop(frame, subset, tuned, k=5):
    """A groupby for each view, on bins and levels that are made beforehand and not timed.

    The plain loop groups by text where the table has text. The tuned one gets categoricals.
    """
    sample = sample_of(len(frame), 0)
    columns = [column for name in frame if (column := read_column(frame, name, sample))]
    groups = {c.name: pd.Categorical.from_codes(c.codes(), range(len(c.labels))) for c in columns}
    if not tuned:
        texts = [c for c in columns if pd.api.types.is_string_dtype(c.values.dtype)]
        groups |= {c.name: pd.Series(np.array(c.labels)[c.codes()]).array for c in texts}
    measures = {c.name: pd.Series(c.numbers) for c in columns if c.kind == "number"}
    side = pd.Categorical(subset) if tuned else subset
    start, distances = perf_counter(), {}
    spreads = {name: values.std(ddof=0) for name, values in measures.items()}
    for by, group in groups.items():
        counts = pd.Series(subset).groupby([group, side], observed=False).size().unstack()
        shares = counts / counts.sum()
        distances[by, None] = (shares[True] - shares[False]).abs().sum() / 2
        for name, values in measures.items():
            if name != by and spreads[name] > 0:
                table = values.groupby([group, side], observed=False).agg(["mean", "count"])
                means, counts = table["mean"].unstack(), table["count"].unstack()
                weights = (counts / counts.sum()).min(axis=1)
                gaps = (means[True] - means[False]) / spreads[name]
                beyond = gaps - (weights * gaps).sum() / weights.sum()
                distances[by, name] = (weights * beyond).abs().sum() / 2
    return sorted(distances, key=distances.get, reverse=True)[:k], perf_counter() - start


def cases():
    adult, flights = dc.datasets.load("adult"), dc.datasets.load("flights")
    yield "adult, high incomes", adult, (adult.pop("income") == ">50K").to_numpy()
    yield "flights, late arrivals", flights, (flights.pop("arr_delay") > 30).to_numpy()
    yield "generated", *generated(100_000)
    yield "generated", *generated(1_000_000)


def speed():
    print("| table | size | views | read in full | ours | pandas | tuned pandas | same top five |")
    for name, frame, subset in cases():
        rounds = []
        for _ in range(9 if len(frame) < 50_000 else 3):
            start = perf_counter()
            result = dc.explore(frame, subset)
            ours = perf_counter() - start
            loops = [pandas_loop(frame, subset, tuned) for tuned in (False, True)]
            rounds.append([ours, *(seconds for _, seconds in loops)])
        ours, *peers = np.median(rounds, axis=0)
        top = list(zip(result.views["by"], result.views["measure"], strict=True))
        same = all(best == top for best, _ in loops)
        theirs = " | ".join(f"{seconds:.3f} s, {seconds / ours:.0f}x" for seconds in peers)
        print(
            f"| {name} | {len(frame):,} by {frame.shape[1]} | {result.considered} "
            f"| {result.scanned} | {ours:.3f} s | {theirs} | {'yes' if same else 'no'} |"
        )


def shuffled(data, runs=100):
    """Each run draws 200 to 3,000 rows, and a random subset of 1% to 50% of them."""
    tables = {path.stem: pd.read_parquet(path) for path in sorted(data.glob("fairness/*.parquet"))}
    tables["flights"] = dc.datasets.load("flights")
    print("| table | one question | with sums | mistakes | five questions | five, uncorrected |")
    random = np.random.default_rng(0)
    for name, table in tables.items():
        outcomes = []
        for _ in range(runs):
            size = min(random.choice([200, 1000, 3000]), len(table))
            frame = table.iloc[random.choice(len(table), size, replace=False)]
            shares = random.choice([0.01, 0.05, 0.2, 0.5], 5)
            masks = [random.permutation(size) < share * size for share in shares]
            results = [None]
            for mask in masks:
                results.append(dc.explore(frame, mask, after=results[-1]))
            views = pd.concat([result.views for result in results[1:]])
            sums = dc.explore(frame, masks[0], aggregates=("count", "mean", "sum"))
            wrong = dc.explore(frame, errors=masks[0])
            outcomes.append(
                [
                    results[1].views["found"].any(),
                    sums.views["found"].any(),
                    wrong.views["found"].any() or wrong.slices["found"].any(),
                    views["found"].any(),
                    (views["p_value"] < 0.05).any(),
                ]
            )
        print(f"| {name} |", " | ".join(f"{s:.1%}" for s in np.mean(outcomes, axis=0)), "|")


if __name__ == "__main__":
    speed() if sys.argv[1] == "speed" else shuffled(Path(sys.argv[2]))
