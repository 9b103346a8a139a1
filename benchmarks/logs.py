"""dc.parse_log beside Drain3: grouping accuracy, speed, and the memory that a large log takes.

    python benchmarks/logs.py DATA [--megabytes 50]

Reads DATA/logs. A line is grouped rightly if its template has exactly the lines of its true one.
We get the raw lines and return typed fields. Drain3 gets each message without its header, at its
default settings, and only groups; it is run with and without a mask for words that have digits.
"with fields" has it give each message's values as well.

Longer logs are drawn from the labelled lines, with numbers of three digits or more made random, so
that few lines repeat. "varied" has random names as well, which make most lines' wording new.
"""

import argparse
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import datacollect as dc
import numpy as np
import pandas as pd
from drain3 import TemplateMiner
from drain3.masking import MaskingInstruction
from drain3.template_miner_config import TemplateMinerConfig
from stopwatch import fastest

LOGS = ["apache", "hdfs", "linux"]
LONG = 100_000
CONVERT = "import sys, datacollect as dc; print(dc.convert_log(*sys.argv[1:]).records.sum())"


def grouping_accuracy(truth, found) -> float:
    pairs = pd.DataFrame({"truth": np.asarray(truth), "found": pd.factorize(pd.Series(found))[0]})
    whole = pairs.groupby("truth").found.transform("nunique") == 1
    return (whole & (pairs.groupby("found").truth.transform("nunique") == 1)).mean()


def drain(messages, masked=False):
    config = TemplateMinerConfig()
    config.masking_instructions = [MaskingInstruction(r"\S*\d\S*", "*")] * masked
    miner = TemplateMiner(config=config)
    return [miner.add_log_message(message)["cluster_id"] for message in messages]


def drain_fields(messages):
    """With each message's values too, as text."""
    miner = TemplateMiner(config=TemplateMinerConfig())
    found = [miner.add_log_message(message)["cluster_id"] for message in messages]
    templates = {one.cluster_id: one.get_template() for one in miner.drain.clusters}
    return [
        miner.extract_parameters(templates[number], message, exact_matching=False)
        for number, message in zip(found, messages, strict=True)
    ]


def drawn(lines, count, random):
    """Random lines, in whose longer numbers each digit after the first is new."""
    rows = random.integers(len(lines), size=count)
    marked = [
        re.sub(r"(?<![\d:])\d{3,}", lambda n: n[0][0].ljust(len(n[0]), "\1"), s) for s in lines
    ]
    text = np.frombuffer("\n".join([marked[row] for row in rows]).encode(), np.uint8).copy()
    text[text == 1] = random.integers(48, 58, (text == 1).sum())
    return rows, text.tobytes().decode().split("\n")


def varied(count, random):
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    names = ["".join(row) for row in random.choice(letters, (20_000, 6))]
    forms = [
        "user {} logged in from 10.0.{}.7",
        "sent {} a file of {} bytes",
        "denied {} after {} tries",
    ]
    draws = zip(*(random.integers(top, size=count) for top in (3, len(names), 255)), strict=True)
    messages = [f"{forms[f].format(names[n], k)} id={random.bytes(8).hex()}" for f, n, k in draws]
    return [f"2024-05-01 12:00:00,123 INFO auth: {one}" for one in messages], messages


def stream(lines, megabytes, random):
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "large.log")
        with log.open("w") as file:
            while file.tell() < megabytes * 10**6:
                file.write("\n".join(drawn(lines, LONG, random)[1]) + "\n")
        command = [sys.executable, "-c", CONVERT, str(log), str(log.with_suffix(".parquet"))]
        records = int(subprocess.run(command, check=True, capture_output=True).stdout)
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        print(
            f"convert_log: {log.stat().st_size / 1e6:,.0f} MB, {records:,} records, "
            f"{used.ru_utime + used.ru_stime:.1f} s, peak memory {used.ru_maxrss / 1024:,.0f} MB"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--megabytes", type=int, default=50)
    args = parser.parse_args()
    random, found = np.random.default_rng(0), {}
    raw = {name: (args.data / "logs" / f"{name}.log").read_text().splitlines() for name in LOGS}
    stream(raw["hdfs"], args.megabytes, random)
    for name, lines in raw.items():
        truth = pd.read_parquet(args.data / "logs" / f"{name}.parquet")
        messages = truth.content.tolist()
        ours = dc.parse_log(lines).set_index("line").template.reindex(truth.line)
        rows, long = drawn(lines, LONG, random)
        ends = [len(message) for message in messages]
        tails = [line.rstrip()[-ends[row] :] for row, line in zip(rows, long, strict=True)]
        short, seconds = fastest(dc.parse_log, lines, repeats=20), fastest(dc.parse_log, long)
        found[name] = {
            "accuracy": grouping_accuracy(truth.event, ours),
            "Drain3": grouping_accuracy(truth.event, drain(messages)),
            "masked": grouping_accuracy(truth.event, drain(messages, masked=True)),
            "speedup, 2,000": fastest(drain, messages, repeats=20) / short,
            "with fields": fastest(drain_fields, messages, repeats=20) / short,
            "speedup, 100,000": fastest(drain, tails) / seconds,
            "lines/s": round(LONG / seconds, -3),
        }
    table = pd.DataFrame(found).T
    table.loc["mean"] = table.mean()
    lines, messages = varied(LONG, random)
    seconds = fastest(dc.parse_log, lines)
    table.loc["varied", table.columns[-2:]] = fastest(drain, messages) / seconds, LONG // seconds
    print(table.round(3).to_string())


if __name__ == "__main__":
    main()
