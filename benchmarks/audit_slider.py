"""How fast the fairness dashboard's slider redraws in JupyterLab.

    python benchmarks/audit_slider.py [--rows 1000000]

It runs under pytest, for the fixtures of the browser tests.
"""

import argparse
import sys

import in_browser
import numpy as np

TABLE = """%load_ext datacollect
import numpy as np, pandas as pd
rng, n = np.random.default_rng(0), {rows}
df = pd.DataFrame({{"few": rng.integers(0, 10, n), "many": rng.integers(0, 40, n)}})
df = df.assign(score=rng.random(n)).assign(y=lambda df: rng.random(n) < df["score"])"""
# From each move of the slider until the frame that shows it has been painted.
REDRAWS = """async slider => {
    const painted = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    const delays = [];
    for (let stop = 0; stop <= Number(slider.max); stop++) {
        await painted();
        const start = performance.now();
        slider.value = stop;
        slider.dispatchEvent(new Event("input"));
        await painted();
        delays.push(performance.now() - start);
    }
    return delays;
}"""


def test_slider(open_notebook, rows):
    lines = [f"%dc fairness df --target y --pred score --by {by}" for by in ("few", "many")]
    notebook = open_notebook(TABLE.format(rows=rows), *lines)
    notebook.run(0)
    tools = notebook.page.context.new_cdp_session(notebook.page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def worked():
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return 1000 * next(one["value"] for one in metrics if one["name"] == "TaskDuration")

    for cell, groups in ((1, 10), (2, 40)):
        notebook.run(cell)
        view = notebook.view(cell)
        view.get_by_role("button", name="Equalized odds").click()
        before = worked()
        delays = view.get_by_role("slider").evaluate(REDRAWS)
        median, slow = np.percentile(delays, [50, 95])
        print(
            f"\n{rows:,} rows, {groups} groups: median {median:.1f} ms, p95 {slow:.1f} ms; "
            f"the page's processor time {(worked() - before) / len(delays):.1f} ms a move"
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rows", type=int, default=1_000_000)
    args = parser.parse_args()
    return in_browser.run(__file__, rows=args.rows)


if __name__ == "__main__":
    sys.exit(main())
