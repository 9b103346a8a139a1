import "./chart.css";
import { h, svg } from "./dom";
import { figure, scoreText } from "./figures";

export interface CurvePoint {
  labels: number;
  value: number;
  low: number | null;
  high: number | null;
}

export interface CurveOptions {
  metric: string;
  baseline?: number | null;
  forecast?: CurvePoint | null;
}

type Scale = (value: number) => number;

/** Round values that enclose `low` to `high`, in about `steps` steps. */
export function ticks(low: number, high: number, steps = 3): number[] {
  const rough = (high - low || Math.abs(high) || 1) / steps;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 2.5, 5].find((size) => size * power >= rough) ?? 10);
  const first = Math.floor(low / step + 1e-9);
  const count = Math.max(1, Math.ceil(high / step - 1e-9) - first) + 1;
  return Array.from({ length: count }, (_, i) => Number(((first + i) * step).toPrecision(12)));
}

function trace(points: CurvePoint[], x: Scale, y: Scale, kind: string): SVGElement {
  const at = (point: CurvePoint, value: number | null) =>
    `${x(point.labels)},${y(value ?? point.value)}`;
  const edge = [...points.map((p) => at(p, p.high)), ...points.map((p) => at(p, p.low)).reverse()];
  return svg(
    "g",
    { class: kind },
    svg("polygon", { points: edge.join(" ") }),
    svg("polyline", { points: points.map((p) => at(p, p.value)).join(" ") }),
  );
}

function describe({ labels, value, low, high }: CurvePoint, metric: string): string {
  const interval =
    low === null || high === null ? "" : ` (${scoreText(low)} to ${scoreText(high)})`;
  return `${metric} ${scoreText(value)}${interval} with ${labels.toLocaleString("en-US")} labels`;
}

/** A learning curve with its interval. It fills its parent's width; text keeps its size. */
export function curveChart(points: CurvePoint[], options: CurveOptions): Element {
  const { metric, baseline = null, forecast = null } = options;
  const last = points.at(-1);
  if (!last) return h("div", { class: "dc-chart dc-chart-empty" }, "No scores yet");

  const all = forecast ? [...points, forecast] : points;
  // The first intervals are wide enough to flatten the curve, so they may run off the chart.
  const ends = [last, forecast].flatMap((p) => (p ? [p.low, p.high] : []));
  const values = [...all.map((p) => p.value), ...ends, baseline].filter((value) => value !== null);
  const levels = ticks(Math.min(...values), Math.max(...values));
  const [bottom = 0, top = 1] = [levels[0], levels.at(-1)];
  const most = Math.max(1, ...all.map((p) => p.labels));
  const x: Scale = (labels) => (100 * labels) / most;
  const y: Scale = (value) => (100 * (top - value)) / (top - bottom);
  const rule = (value: number, kind: string) =>
    svg("line", { class: kind, x1: 0, x2: "100%", y1: `${y(value)}%`, y2: `${y(value)}%` });
  const text = (content: string, place: Record<string, string | number>) =>
    svg("text", { "text-anchor": "end", ...place }, content);
  const dot = (point: CurvePoint) =>
    svg(
      "circle",
      {
        class: point === forecast ? "dc-chart-forecast" : undefined,
        cx: `${x(point.labels)}%`,
        cy: `${y(point.value)}%`,
        r: point === last || point === forecast ? 3.5 : 2,
      },
      svg("title", {}, describe(point, metric)),
    );

  const plot = svg(
    "svg",
    { role: "img", "aria-label": `Learning curve: ${describe(last, metric)}` },
    ...levels.flatMap((level) => [
      rule(level, "dc-chart-grid"),
      text(figure(level), { x: -6, y: `${y(level)}%`, dy: "0.35em" }),
    ]),
    text("0", { x: 0, y: "100%", dy: 14, "text-anchor": "start" }),
    text(`${most.toLocaleString("en-US")} labels`, { x: "100%", y: "100%", dy: 14 }),
    baseline !== null && rule(baseline, "dc-chart-baseline"),
    baseline !== null && text("··· baseline", { x: 16, y: "100%", dy: 14, "text-anchor": "start" }),
    svg(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
      trace(points, x, y, "dc-chart-measured"),
      forecast && trace([last, forecast], x, y, "dc-chart-forecast"),
    ),
    ...all.map(dot),
  );
  return h("div", { class: "dc-chart" }, plot);
}
