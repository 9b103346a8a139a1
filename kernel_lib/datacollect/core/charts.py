"""Small static charts as SVG. All text is escaped, and colors follow the notebook's theme."""

from collections.abc import Sequence
from html import escape
from math import isfinite

from datacollect.core.errors import shortened

# The same colors as in widgets/src/shared/theme.css. They read on white and on near-black.
_PALETTE = ("#3f8ae0", "#f08c2e", "#2fa889", "#d9598f", "#9372db", "#b5a12b", "#3ab3cc", "#a9745b")
_LINE = 18
_LABEL = 130
_FIGURE = 64


def color(series: int) -> str:
    return _PALETTE[series % len(_PALETTE)]


def swatch(series: int) -> str:
    return f'<span style="color:{color(series)}">■</span>'


def legend(names: Sequence[object]) -> str:
    return " ".join(f"{swatch(at)} {escape(str(name))}&ensp;" for at, name in enumerate(names))


def bars(
    labels: Sequence[object], *series: Sequence[float], spec: str = ".0%", width: int = 360
) -> str:
    """A line per label, with a bar from zero for each series. `spec` formats the values."""
    top = max((v for values in series for v in values if isfinite(v)), default=0) or 1
    thick = 12 if len(series) == 1 else 10
    line = (thick + 1) * len(series) + 5
    parts = []
    for row, label in enumerate(labels):
        parts.append(_label(label, (row + 0.5) * line))
        for at, values in enumerate(series):
            if isfinite(value := values[row]):
                y = row * line + at * (thick + 1) + 3
                length = max(value / top, 0) * (width - _LABEL - _FIGURE)
                parts.append(_box(_LABEL, y, length, thick, at))
                parts.append(_text(format(value, spec), _LABEL + length + 4, y + thick / 2))
    return _svg(parts, width, line * len(labels), "Bar chart")


def histogram(
    *series: Sequence[float], low: str = "", high: str = "", width: int = 240, height: int = 56
) -> str:
    """Counts in the same bins, side by side as shares of each series. `low` and `high` label it."""
    shares = [
        [count / total for count in counts] for counts in series for total in [sum(counts) or 1]
    ]
    top = max((share for each in shares for share in each), default=0) or 1
    floor = height - 14
    parts = []
    for at, each in enumerate(shares):
        step = width / max(len(each), 1)
        wide = step * 0.92 / len(series)
        for place, share in enumerate(each):
            if share:
                tall = max(share / top * floor, 1)
                parts.append(_box(place * step + at * wide, floor - tall, wide, tall, at))
    parts += [_text(low, 0, height - 6), _text(high, width, height - 6, "end")]
    return _svg(parts, width, height, f"Histogram from {low} to {high}")


def intervals(
    labels: Sequence[object],
    values: Sequence[float],
    lows: Sequence[float],
    highs: Sequence[float],
    *,
    reference: float | None = None,
    spec: str = ".3g",
    width: int = 420,
    series: Sequence[int] = (),
) -> str:
    """A line per label: a dot on its interval, and a dashed rule at `reference`.

    `series` gives each line's color.
    """
    known = [v for v in (*values, *lows, *highs, reference) if v is not None and isfinite(v)]
    least, most = min(known, default=0), max(known, default=1)
    height = _LINE * len(labels)

    def x(value: float) -> float:
        return _LABEL + 6 + (value - least) / (most - least or 1) * (width - _LABEL - _FIGURE - 12)

    parts = []
    if reference is not None:
        style = 'stroke="currentColor" stroke-dasharray="2 3" opacity=".6"'
        parts.append(f'<path d="M{x(reference):.1f} 0v{height}" {style}/>')
    for row, (label, value, low, high) in enumerate(zip(labels, values, lows, highs, strict=True)):
        y, at = (row + 0.5) * _LINE, series[row] if series else 0
        parts.append(_label(label, y))
        if isfinite(low) and isfinite(high):
            parts.append(_box(x(low), y - 2, x(high) - x(low), 4, at, 0.4))
        if isfinite(value):
            parts.append(f'<circle cx="{x(value):.1f}" cy="{y}" r="3.5" fill="{color(at)}"/>')
            parts.append(_text(format(value, spec), width, y, "end"))
    return _svg(parts, width, height, "Values with their intervals")


def _box(x: float, y: float, width: float, height: float, series: int, opacity: float = 1) -> str:
    return (
        f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" '
        f'fill="{color(series)}" opacity="{opacity}"/>'
    )


def _label(label: object, y: float) -> str:
    return _text(shortened(str(label), 20), _LABEL - 6, y, "end")


def _text(text: str, x: float, y: float, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" dy=".35em" text-anchor="{anchor}">{escape(text)}</text>'


def _svg(parts: list[str], width: int, height: int, name: str) -> str:
    return (
        f'<svg width="{width}" viewBox="0 0 {width} {height}" role="img" '
        f'aria-label="{escape(name)}" fill="currentColor" font-size="11" '
        f'style="vertical-align:middle;max-width:100%">{"".join(parts)}</svg>'
    )
