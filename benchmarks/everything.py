"""Time every public call, magic and view action at three sizes, with peak memory.

    python benchmarks/everything.py DATA [--only WORD ...] [--sizes small large tenfold] [--peers]

With --peers [PYTHON] it then runs the side-by-side benchmarks, those that need the extra `peers`
under PYTHON. It prints Markdown, with seconds as wall / processor time. It fails if a call fails
or, without --only, if something public has no case. The cases are in benchmarks/timed/.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from time import perf_counter

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # a thread pool does not fork

from timed import clock, coverage, inputs, labels, tables, task_views, tasks, views  # noqa: F401
from timed.report import Row, print_rows

SIZES = ["small", "large", "tenfold"]
SLOWEST = 15
BESIDE_PEERS = {  # by the extra that has the peer
    "bench": [
        "audit_speed.py DATA --resamples 10",
        "embedding.py DATA",
        "explore.py speed",
        "lake_join.py DATA",
        "lake_reading.py DATA",
        "mitigate.py DATA --data compas",
        "select_speed.py DATA --part speed",
        "self_label.py DATA --part speed",
        "topics.py DATA",
        "weak_apply_speed.py DATA",
        "weak_model_speed.py DATA --part speed",
        "web_tables.py scale",
    ],
    "peers": [
        "crowd_speed.py",
        "label_errors_speed.py DATA",
        "logs.py DATA",
        "overview.py",
        "robust.py DATA noise",
        "validate_speed.py",
    ],
}


def measure(cases: list[clock.Case], sizes: list[str], limit: float) -> tuple[list[Row], set[str]]:
    """A row for each name in each case, and the public names that no case timed."""
    rows, covered, done = {}, set(), {}

    def run(case: clock.Case, size: str) -> None:
        if (key := (case, case.sizes[size])) not in done:
            start = perf_counter()
            done[key] = clock.run(*key, limit)
            print(f"{case.name}, {key[1]:,}: {perf_counter() - start:.1f} s", file=sys.stderr)
        for timing in done[key]:
            rows.setdefault((case, timing.name), Row(case, timing.name)).add(size, timing)
            covered.update(timing.covers)

    for case in cases:  # these go first, so that each magic pays for its own imports
        if case.in_notebook and "small" in sizes:
            run(case, "small")
    required = coverage.required()
    for case in cases:
        for size in sizes:
            run(case, size)
    return list(rows.values()), {name for name, known in required.items() if known not in covered}


def run_peers(with_peers: str, data: Path, words: list[str]) -> bool:
    """Whether all of the side-by-side benchmarks ran. Each side gets the same one core."""
    codes = []
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    for extra, python in {"bench": sys.executable, "peers": with_peers}.items():
        for line in (line for line in BESIDE_PEERS[extra] if any(w in line for w in words)):
            print(f"### `python benchmarks/{line}`\n", flush=True)
            script, *options = (str(data) if word == "DATA" else word for word in line.split())
            codes.append(subprocess.call([python, Path(__file__).with_name(script), *options]))
    return not any(codes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", type=Path)
    add("--only", nargs="+", metavar="WORD", help="cases with one of these in their name")
    add("--sizes", nargs="+", choices=SIZES, default=SIZES)
    add("--scale", type=float, default=1, help="multiply the large sizes")
    add("--limit", type=float, default=120, help="seconds for one case at one size")
    add("--peers", nargs="?", const=sys.executable, metavar="PYTHON", help="has the extra peers")
    args = parser.parse_args()
    words = args.only or [""]
    cases = [c.scaled(args.scale) for c in clock.CASES if any(word in c.name for word in words)]
    if not (cases or args.peers):
        parser.error(f"Choose from: {', '.join(case.name for case in clock.CASES)}.")
    inputs.load(args.data)
    rows, untimed = measure(cases, args.sizes, args.limit)
    print_rows("Every call", rows)
    slowest = sorted(rows, key=lambda row: -max(one.cpu for one in row.at.values()))
    print_rows("The slowest", slowest[:SLOWEST])
    print_rows("Flagged", [row for row in rows if row.flags])
    faults = [f"{r.name} fails." for r in rows if any(one.error for one in r.at.values())]
    if untimed and not args.only:
        faults.append(
            f"Give these a case, or a reason in coverage.py: {', '.join(sorted(untimed))}"
        )
    if args.peers and not run_peers(args.peers, args.data, words):
        faults.append("A benchmark beside a peer failed. They need the extras `bench` and `peers`.")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
