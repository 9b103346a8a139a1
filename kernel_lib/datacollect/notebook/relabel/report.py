"""A compact report on a task's labels, as static HTML that follows the notebook's theme."""

from html import escape
from math import isnan

from datacollect.core.charts import color
from datacollect.core.errors import counted, listing
from datacollect.core.results import block
from datacollect.improvement.noise.outliers.result import ISSUES
from datacollect.task.relabeling import Relabeling

_MOST_CONFUSIONS = 5
_MUTED = "opacity:.72"
_AS_WIDE_AS_A_VIEW = "<style>.jp-RenderedHTMLCommon:has(.dc-relabel){padding-right:0}</style>"
_CARD = (
    "box-sizing:border-box;max-width:1180px;background:var(--jp-layout-color1,transparent);"
    "padding:14px 16px;border-radius:8px;line-height:1.4;"
    "border:1px solid color-mix(in srgb,currentColor 18%,transparent);"
    "font-family:var(--jp-ui-font-family,system-ui,sans-serif);"
    "font-size:var(--jp-ui-font-size1,13px)"
)


def report(found: Relabeling) -> str:
    notes = found.notes
    if found.review.empty and found.reliability != "none":
        notes = ("No label is left to review.", *notes)
    small = "".join(_div(escape(note), f"{_MUTED};margin-top:8px") for note in notes)
    body = _row(_figures(found)) + _row([_confusions(found), _findings(found)], 12) + small
    return block(f'{_AS_WIDE_AS_A_VIEW}<div class="dc-relabel" style="{_CARD}">{body}</div>')


def _figures(found: Relabeling) -> list[str]:
    if found.reliability == "none":
        return [_figure("Cannot tell", "which labels are wrong")]
    judged, flagged = found.rows["score"].count(), found.rows["is_error"].sum()
    rough = ", roughly" * (found.reliability == "weak")
    figures = [
        _figure(
            f"{found.noise_rate:.1%}", f"of {counted(judged, 'training label')} look wrong{rough}"
        ),
        _figure(f"{flagged:,}", "flagged, best to review first" if flagged else "flagged"),
    ]
    if (score := found.true_score) is not None and not isnan(score.value):
        name = score.metric.replace("_", " ")
        about = (
            f"true {name} ({score.low:.2f} to {score.high:.2f}); {score.observed:.2f} as labeled"
        )
        figures.append(_figure(f"{score.value:.2f}", about))
    return figures


def _confusions(found: Relabeling) -> str:
    top, lines = found.confusions.head(_MOST_CONFUSIONS), []
    for true, label, rows, share in top.itertuples(index=False):
        width = 90 * rows / top["rows"].max()
        bar = _div("", f"height:10px;width:{width:.0f}px;background:{color(0)};border-radius:2px")
        names = f"{escape(str(true))} <span style='{_MUTED}'>labeled as</span> {escape(str(label))}"
        lines += [_div(names), bar, _div(f"{rows:,.0f} ({share:.0%} of the class)", _MUTED)]
    return _section("Commonest mistakes", lines, 3)


def _findings(found: Relabeling) -> str:
    lines = []
    if found.outliers is not None:
        rows = found.outliers.rows.sort_values("score", ascending=False, kind="stable")
        for issue, count in found.outliers.counts.items():
            if count:
                names = escape(listing(rows.index[rows["issue"].isin([issue])], most=3))
                label = "row " if count == 1 else "rows "
                lines += [_div(f"{count:,} {ISSUES[issue]}"), _div(label + names, _MUTED)]
    return _section("Other rows to look at", lines, 2)


def _figure(value: str, caption: str) -> str:
    return _div(_div(value, "font-size:20px;font-weight:600") + _div(escape(caption), _MUTED))


def _section(title: str, cells: list[str], columns: int) -> str:
    grid = f"display:grid;grid-template-columns:repeat({columns},auto);gap:2px 12px"
    body = _div("".join(cells), f"{grid};align-items:center;justify-content:start")
    return _div(_div(title, "font-weight:600;margin-bottom:4px") + body) if cells else ""


def _row(parts: list[str], above: int = 0) -> str:
    style = f"display:flex;flex-wrap:wrap;gap:12px 40px;margin-top:{above}px"
    return _div("".join(parts), style) if any(parts) else ""


def _div(html: str, style: str = "") -> str:
    return f'<div style="{style}">{html}</div>'
