"""Speed of dc.apply_lfs and dc.summarize_lfs beside Snorkel, and memory at scale.

    python benchmarks/weak_apply_speed.py DATA [--part apply|summary|memory] [--rows N ...]

DATA holds text/sms_spam.parquet and text/ag_news.parquet. Times are processor seconds. Snorkel
runs the same rules as Python functions, and must give the same votes.
"""

import argparse
import re
import resource
import time
import warnings
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import datacollect as dc
import numpy as np
import pandas as pd
from datacollect.core.progress import listening
from labeling_sets import print_table

RULES = 20
PATTERNS = [
    *(r"\d{5}", r"https?://|www\.", r"[$£]\d+", r"^[A-Z]{3,}", r"!{2,}", r"\b\d+%", r"\?$"),
    *(r"(?i)\bcall\b.*\bnow\b", r"(?i)\bw[io]n\b", r"\b[A-Z][a-z]+ (Inc|Corp)\b"),
]


def timed(work: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        seconds.append(time.process_time() - start)
    return min(seconds), result


def table(file: Path, rows: int) -> pd.DataFrame:
    frame = pd.read_parquet(file, columns=["text", "label"])
    return frame.sample(rows, replace=True, random_state=0, ignore_index=True)


def common_words(texts: pd.Series, count: int) -> list[str]:
    """Words that are frequent, past the very commonest."""
    counts = Counter(re.findall(r"\b[a-z]{3,}\b", " ".join(texts[:5000]).lower()))
    return [word for word, _ in counts.most_common(20 + count)[20:]]


def containing(word: str, label: int, blank: int | None) -> Callable[[Any], int | None]:
    return lambda row: label if word in row.text.lower() else blank


def matching(pattern: str, label: int) -> Callable[[Any], int]:
    search = re.compile(pattern).search
    return lambda row: label if search(row.text) else -1


def rule_sets(frame: pd.DataFrame) -> dict[str, tuple[list[Any], list[Any]]]:
    """For each kind of rule, ours and the functions that Snorkel is given."""
    words = [(word, n % 2) for n, word in enumerate(common_words(frame["text"], RULES))]
    patterns = [(pattern, label) for label in (0, 1) for pattern in PATTERNS]
    return {
        "Python": (
            [dc.lf(containing(word, label, None), name=word) for word, label in words],
            [containing(word, label, -1) for word, label in words],
        ),
        "keyword": (
            [dc.keyword_lf(label, word, "text") for word, label in words],
            [matching(rf"(?i)\b{word}\b", label) for word, label in words],
        ),
        "regex": (
            [dc.regex_lf(label, pattern, "text") for pattern, label in patterns],
            [matching(pattern, label) for pattern, label in patterns],
        ),
    }


def compared(what: dict[str, str], ours: float, theirs: float) -> dict[str, str]:
    times = {"ours, s": f"{ours:.2g}", "Snorkel, s": f"{theirs:.3g}"}
    return what | times | {"speed-up": f"{theirs / ours:,.1f}x"}


def applying(data: Path, sizes: list[int]) -> None:
    from snorkel.labeling import LabelingFunction, PandasLFApplier

    lines = []
    for name, rows in [("ag_news", sizes[0]), *(("sms_spam", rows) for rows in sizes)]:
        frame = table(data / f"text/{name}.parquet", rows)
        for kind, (rules, functions) in rule_sets(frame).items():
            applier = PandasLFApplier([LabelingFunction(str(id(f)), f) for f in functions])
            theirs, matrix = timed(partial(applier.apply, frame, progress_bar=False))
            ours, votes = timed(partial(dc.apply_lfs, rules, frame, [0, 1]), repeats=2)
            codes = np.column_stack([column.cat.codes for _, column in votes.items()])
            np.testing.assert_array_equal(codes, matrix)
            lines.append(
                compared({"texts": name, "rows": f"{rows:,}", "rules": kind}, ours, theirs)
            )
    print_table(lines)


def summarizing(data: Path, sizes: list[int]) -> None:
    from snorkel.labeling import LFAnalysis

    lines = []
    for rows in sizes:
        frame = table(data / "text/sms_spam.parquet", rows)
        votes = dc.apply_lfs(rule_sets(frame)["keyword"][0], frame, [0, 1])
        matrix = np.column_stack([column.cat.codes for _, column in votes.items()]).astype(int)
        for gold in (None, (frame["label"] == "spam").to_numpy(dtype=int)):
            theirs, _ = timed(lambda m=matrix, y=gold: LFAnalysis(m).lf_summary(y), repeats=5)
            ours, _ = timed(partial(dc.summarize_lfs, votes, gold), repeats=5)
            what = {"rows": f"{rows:,}", "gold labels": "none" if gold is None else "all"}
            lines.append(compared(what, ours, theirs))
    print_table(lines)


def at_scale(data: Path, sizes: list[int]) -> None:
    sample = table(data / "text/sms_spam.parquet", 100_000)
    frame = pd.concat(
        [sample.sample(frac=1, random_state=n) for n in range(100)], ignore_index=True
    )
    words = common_words(frame["text"], 50)
    rules = [dc.keyword_lf(["ham", "spam"][n % 2], word, "text") for n, word in enumerate(words)]
    seconds, votes = timed(partial(dc.apply_lfs, rules, frame))
    line = {
        "rows x rules": f"{len(votes):,} x {len(rules)}",
        "apply, s": f"{seconds:.1f}",
        "summary, s": f"{timed(partial(dc.summarize_lfs, votes))[0]:.1f}",
        "votes, GB": f"{votes.memory_usage(deep=True).sum() / 1e9:.2f}",
        "peak with texts, GB": f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f}",
    }
    print_table([line])


def main() -> None:
    parts = {"memory": at_scale, "summary": summarizing, "apply": applying}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=parts)
    parser.add_argument("--rows", type=int, nargs="+", default=[48_000, 480_000])
    args = parser.parse_args()
    warnings.simplefilter("ignore", FutureWarning)  # SciPy's, about Snorkel
    with listening(lambda *_: None):
        for name in [args.part] if args.part else parts:
            parts[name](args.data, args.rows)


if __name__ == "__main__":
    main()
