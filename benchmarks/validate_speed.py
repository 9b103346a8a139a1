"""Processor time of dc.validate beside pandera, on a made-up table of 20 columns.

python benchmarks/validate_speed.py [ROWS ...]

pandera gets the same types, ranges, values, patterns, keys and rules as the inferred schema, and
then its own inferred schema, which has only types and ranges. It measures no drift in either.
"""

import sys
from contextlib import suppress

import datacollect as dc
import numpy as np
import pandas as pd
import pandera.pandas as pa
from datacollect.core.lots import lots
from stopwatch import fastest


def table(rows, seed):
    random = np.random.default_rng(seed)
    columns = {f"measure_{n}": random.uniform(0, 10**n, rows) for n in range(8)}
    columns |= {f"count_{n}": random.integers(0, 50 * (n + 1), rows) for n in range(5)}
    words = np.array(["north", "south", "east", "west", "central"], object)
    columns |= {f"kind_{n}": words[random.integers(0, 5, rows)] for n in range(4)}
    start = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 365, rows), "D")
    columns |= {"start": start, "end": start + pd.to_timedelta(random.integers(0, 9, rows), "D")}
    return pd.DataFrame(columns | {"id": [f"C{n:08}" for n in random.permutation(rows)]})


def translated(schema, frame):
    def column(name, ours):
        bound = pd.Timestamp if ours.type == "date" else float
        checks = [
            ours.min is not None and pa.Check.ge(bound(ours.min)),
            ours.max is not None and pa.Check.le(bound(ours.max)),
            ours.values and pa.Check.isin(ours.values),
            ours.pattern and pa.Check.str_matches(f"^{ours.pattern}$"),
        ]
        kind = str if ours.type == "text" else frame[name].dtype
        return pa.Column(kind, [check for check in checks if check], unique=ours.unique)

    rules = [
        pa.Check(lambda rows, names=rule.names: rows[names[0]] <= rows[names[1]])
        for rule in schema.all_rules
    ]
    columns = {name: column(name, ours) for name, ours in schema.columns.items()}
    return pa.DataFrameSchema(columns, rules, strict=True)


def seconds(work, *arguments, repeats=5):
    return f"{fastest(work, *arguments, repeats=repeats):.3f} s"


def afresh(frame, schema):
    lots.cache_clear()  # no repeat gains from the one before
    dc.validate(frame, schema)


def peer(frame, schema):
    with suppress(pa.errors.SchemaErrors):
        schema.validate(frame, lazy=True)


print(f"pandas {pd.__version__}\n")
print("| rows | batch | ours | pandera, same checks | pandera, its own schema |")
print("| --- " * 5 + "|")
for rows in map(int, sys.argv[1:] or ["100000", "1000000"]):
    reference, clean = table(rows, 0), table(rows, 1)
    faulty = clean.copy()
    faulty.loc[::100, ["measure_0", "kind_0"]] = [-1.0, "nowhere"]
    schema = dc.infer_schema(reference)
    peers = [translated(schema, reference), pa.infer_schema(reference)]
    assert dc.validate(clean, schema).ok and not dc.validate(faulty, schema).ok
    # Its own schema gets the table that it came from, since it would reject another.
    for name, batch, own in [("clean", clean, reference), ("1% bad", faulty, faulty)]:
        times = [seconds(afresh, batch, schema), seconds(peer, batch, peers[0])]
        print(f"| {rows:,} | {name} |", " | ".join([*times, seconds(peer, own, peers[1])]), "|")
    inferring = [seconds(f, reference, repeats=1) for f in (dc.infer_schema, pa.infer_schema)]
    print(f"| {rows:,} | inferring | {inferring[0]} | | {inferring[1]} |")
