"""How fast the labeler starts and answers in JupyterLab, with nothing embedded yet.

    python benchmarks/labeler.py DATA [--rows 100000] [--presses 200] [--to-end]

DATA holds text/*.parquet. It runs under pytest, for the fixtures of the browser tests.
"""

import argparse
import sys
import time
from pathlib import Path

import in_browser
import numpy as np
import pandas as pd

PACE_MS = 150
AN_HOUR_MS = 3_600_000
LABEL = "task = %dc task df --target topic --classes world sports business science\n%dc label"
# ru_maxrss counts kilobytes on Linux and bytes on macOS.
PEAK = "__import__('resource').getrusage(0).ru_maxrss"
PEAK_PER_MB = 1e6 if sys.platform == "darwin" else 1e6 / 1024

# From the key's own time stamp to the first task after the frame that shows another row.
STOPWATCH = """view => {
    window.delays = [];
    const name = () => view.querySelector(".dc-row-name")?.textContent;
    let shown = name(), pressed;
    addEventListener("keydown", event => { pressed = event.timeStamp }, true);
    new MutationObserver(() => {
        if (name() === shown || name() === undefined) return;
        shown = name();
        requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - pressed)));
    }).observe(view, {childList: true, subtree: true});
}"""


def distinct_texts(data: Path, rows: int) -> pd.DataFrame:
    """The texts of DATA, then as many more as needed: halves of one joined to halves of another."""
    files = sorted((data / "text").glob("*.parquet"))
    real = pd.concat(pd.read_parquet(file, columns=["text"]) for file in files).text.unique()
    random = np.random.default_rng(0)
    texts = dict.fromkeys(random.permutation(list(real))[:rows].tolist())
    while len(texts) < rows:
        a, b = (real[i].split() for i in random.integers(len(real), size=2))
        texts[" ".join(a[: len(a) // 2] + b[len(b) // 2 :])] = None
    return pd.DataFrame({"text": random.permutation(np.array(list(texts), dtype=object))})


def test_labeler(open_notebook, options: argparse.Namespace) -> None:
    from labeling import Labeler
    from playwright.sync_api import expect

    notebook = open_notebook(
        "import time\nstart = time.perf_counter()\n%load_ext datacollect\n"
        "loading = time.perf_counter() - start",
        "import pandas as pd\ndf = pd.read_parquet('texts.parquet')",
        LABEL,
    )
    page = notebook.page
    distinct_texts(options.data, options.rows).to_parquet(notebook.folder / "texts.parquet")
    notebook.run(0, 1)

    start = time.perf_counter()
    notebook.start(2)
    page.wait_for_function("document.querySelector('.dc-row .dc-text')")
    first_row = time.perf_counter() - start

    labeler = Labeler(notebook, 2)
    activity = labeler.view.locator(".dc-activity")
    labeler.view.evaluate(STOPWATCH)
    busy = 0
    for press in range(options.presses):
        labeler.press("1234"[press % 4])
        page.wait_for_function(f"delays.length > {press}")
        busy += activity.is_visible()
        page.wait_for_timeout(PACE_MS)
    labeler.expect_saved(f"{options.presses:,} of {options.rows:,} labeled")
    median, slow = np.percentile(page.evaluate("delays"), [50, 95])

    if options.to_end:
        expect(activity).to_be_hidden(timeout=AN_HOUR_MS)
    embedding = activity.locator(".dc-note").inner_text() if activity.is_visible() else "All read"
    print(
        f"\n{options.rows:,} texts, encoder {notebook.evaluate('task.encoder')}",
        f"%load_ext            {float(notebook.evaluate('loading')):8.2f} s   target 0.5",
        f"first row            {first_row:8.2f} s   target 3",
        f"key to next row, p95 {slow:8.1f} ms  target 50 (median {median:.1f}; "
        f"{busy} of {options.presses} presses during background work)",
        f"kernel's peak memory {int(notebook.evaluate(PEAK)) / PEAK_PER_MB:8.0f} MB  target 1000",
        f"{embedding} after {time.perf_counter() - start:.0f} s",
        sep="\n",
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--presses", type=int, default=200)
    parser.add_argument("--to-end", action="store_true", help="wait until all are embedded")
    args = parser.parse_args()
    return in_browser.run(__file__, options=args)


if __name__ == "__main__":
    sys.exit(main())
