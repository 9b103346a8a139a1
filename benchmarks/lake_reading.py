"""dc.read_table beside pandas and DuckDB on files as people publish them, and their speed.

    python benchmarks/lake_reading.py [DATA]

A file of `messy/` is right if its rows, names, one sum and its range of dates are as expected.
Without DATA only the made-up files are timed. Each reader gives a pandas DataFrame.
"""

import argparse
import json
import tempfile
import warnings
from pathlib import Path
from time import perf_counter, process_time

import duckdb
import numpy as np
import pandas as pd
from datacollect.core.reading.read_table import read_table


def with_pandas(path):
    return pd.read_excel(path) if path.suffix == ".xlsx" else pd.read_csv(path)


def with_duckdb(path):
    return duckdb.read_csv(str(path)).df()


READERS = {"dc.read_table": read_table, "pandas": with_pandas, "DuckDB": with_duckdb}


def faults(frame, expected):
    if frame.shape != (expected["rows"], len(expected["columns"])):
        return [f"shape {frame.shape}"]
    pairs = zip(frame.columns, expected["columns"], strict=True)
    found = [ours for ours, name in pairs if name and ours.strip() not in (name, f"{name}.1")]
    number, date = expected["number"], expected.get("date")
    values = frame.iloc[:, number["position"]]
    if values.dtype.kind not in "iuf" or values.count() != number["count"]:
        found.append("numbers")
    elif not np.isclose(values.sum(), number["sum"]):
        found.append("sum")
    if date:
        days = frame.iloc[:, date["position"]].dropna()
        span = [str(days.min())[:10], str(days.max())[:10]]
        found += [] if days.dtype.kind == "M" and span == [date["min"], date["max"]] else ["dates"]
    return found


def attempt(read, path):
    try:
        return read(path)
    except Exception as error:
        return error


def rightness(data):
    expected = json.loads((data / "messy/expected.json").read_text(encoding="utf-8"))
    published = sorted((data / "lake/open_data").iterdir())
    for name, read in READERS.items():
        wrong = {}
        for file, truth in expected.items():
            got = attempt(read, data / "messy" / file)
            wrong[file] = [repr(got)] if isinstance(got, Exception) else faults(got, truth)
        start = process_time()
        refused = [e for file in published if isinstance(e := attempt(read, file), Exception)]
        print(
            f"{name}: {sum(not found for found in wrong.values())} of {len(wrong)} messy files "
            f"right; {len(published) - len(refused)} of {len(published)} open files read, "
            f"in {process_time() - start:.1f} s"
        )
        if read is read_table:
            print(*(item for item in wrong.items() if item[1]), *refused, sep="\n", end="")


def narrow(rows):
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "id": range(rows),
            "amount": random.normal(size=rows).round(4),
            "city": random.choice(["Oslo", "Lima, Peru", "Pune"], rows),
            "day": pd.Timestamp("2020") + pd.to_timedelta(random.integers(999, size=rows), "D"),
        }
    )


def wide(rows):
    """Five times over: counts, prices, codes, words, sentences, times, days and flags."""
    random = np.random.default_rng(1)
    words = np.array(["late", "café", "broken", "fine,", "thanks", 'a 5" nail', "sent", "again"])
    columns = {}
    for n in range(5):
        times = pd.Timestamp("2020") + pd.to_timedelta(random.integers(10**8, size=rows), "s")
        columns |= {
            f"count_{n}": pd.array(random.poisson(10**n, rows), "Int64"),
            f"price_{n}": random.lognormal(n, size=rows).round(2),
            f"item_{n}": [f"A{code:06}" for code in random.integers(10**6, size=rows).tolist()],
            f"state_{n}": random.choice(["open", "paid", "returned"], rows),
            f"remark_{n}": list(map(" ".join, random.choice(words, (rows, 2 + n)).tolist())),
            f"seen_{n}": times,
            f"due_{n}": times.normalize(),
            f"gift_{n}": pd.array(random.random(rows) < 0.2, "boolean"),
        }
    return pd.DataFrame(columns).mask(random.random((rows, len(columns))) < 0.05)


def seconds(read, path, repeats):
    """On the clock and of the processor, for the fastest of several readings."""
    times = []
    for _ in range(repeats):
        start = perf_counter(), process_time()
        frame = read(path)
        times.append((perf_counter() - start[0], process_time() - start[1]))
        assert isinstance(frame, pd.DataFrame)
    return min(times)


def speed():
    print(f"pandas {pd.__version__}; milliseconds on the clock / of the processor\n")
    print("| file |", " | ".join(READERS), "|\n" + "| --- " * 4 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for make, rows, repeats in [(narrow, 10**6, 3), (wide, 10**5, 3), (narrow, 1000, 20)]:
            (table := make(rows)).to_csv(path := Path(folder, "table.csv"), index=False)
            times = [seconds(read, path, repeats) for read in READERS.values()]
            cells = " | ".join(f"{1000 * wall:.1f} / {1000 * used:.1f}" for wall, used in times)
            print(f"| {rows:,} by {table.shape[1]}, {path.stat().st_size / 1e6:.2f} MB | {cells} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?")
    warnings.simplefilter("ignore")
    if data := parser.parse_args().data:
        rightness(data)
    speed()
