/** Between the world and the screen. Nothing here touches the page. */
import { clamp } from "../shared/bounds";
import type { Point, Scene, Span } from "./state";

export type Box = { left: number; top: number; right: number; bottom: number };
/** How far in, and on which place of the world. It outlasts a change of the canvas's size. */
export type Camera = { zoom: number; center: Point };
/** A place is drawn at `place * scale + (x, y)`, and only inside `box`. */
export type Lens = { scale: number; x: number; y: number; box: Box };

const WIDTH = 1000;
const MOST_ZOOM = 2000;
const LARGEST_UNIT = 220;
const MOST_CORNERS = 40;

const heightOf = ({ bands }: Scene) => bands[bands.length - 1][1];

export const whole = (scene: Scene): Camera => ({
  zoom: 1,
  center: [WIDTH / 2, heightOf(scene) / 2],
});

/** The canvas without the margins that labels need, and no larger than the whole scene. */
export function boxOf(scene: Scene, width: number, height: number): Box {
  const longest = Math.max(...scene.down.labels.map((label) => label.length));
  const names = scene.how.down === null ? 0 : clamp(longest * 6.6 + 14, 30, 130);
  const left = names + (scene.domain ? 50 : 0);
  const top = scene.how.across === null ? 0 : 24;
  return { left, top, right: width, bottom: height - (scene.domain ? 20 : 0) };
}

const fitOf = (scene: Scene, { left, top, right, bottom }: Box) =>
  Math.max(Math.min((right - left) / WIDTH, (bottom - top) / heightOf(scene)), 1e-3);

/** The height of canvas that the whole scene fills at this width. */
export function heightFor(scene: Scene, width: number): number {
  const { left, top, bottom } = boxOf(scene, width, 0);
  return ((width - left) / WIDTH) * heightOf(scene) + top - bottom;
}

/** The world's edges stay at or beyond the box's, and a world that fits keeps to its top left. */
export function lensOf(scene: Scene, box: Box, { zoom, center }: Camera): Lens {
  const scale = fitOf(scene, box) * zoom;
  const shift = (at: number, size: number, low: number, high: number) =>
    clamp((low + high) / 2 - at * scale, high - size * scale, low);
  const x = shift(center[0], WIDTH, box.left, box.right);
  return { scale, x, y: shift(center[1], heightOf(scene), box.top, box.bottom), box };
}

export const toScreen = (lens: Lens, [x, y]: Point): Point => [
  x * lens.scale + lens.x,
  y * lens.scale + lens.y,
];
export const toWorld = (lens: Lens, [x, y]: Point): Point => [
  (x - lens.x) / lens.scale,
  (y - lens.y) / lens.scale,
];
export const middleOf = ({ left, top, right, bottom }: Box): Point => [
  (left + right) / 2,
  (top + bottom) / 2,
];

/** The camera after zooming by `factor` about the screen point `at`, then moving by `by`. */
export function moved(scene: Scene, lens: Lens, factor: number, at: Point, by: Point): Camera {
  const fit = fitOf(scene, lens.box);
  const most = scene.unit ? Math.max(LARGEST_UNIT / (scene.unit * fit), 1) : MOST_ZOOM;
  const zoom = clamp((lens.scale / fit) * factor, 1, most);
  const [anchor, middle] = [toWorld(lens, at), middleOf(lens.box)];
  const along = (i: number) => anchor[i] + (middle[i] - at[i] - by[i]) / (fit * zoom);
  return { zoom, center: [along(0), along(1)] };
}

/** The part of each span that is in sight along an axis, on the screen. It may be empty. */
export function sighted(lens: Lens, spans: Span[], axis: "x" | "y"): Span[] {
  const { left, top, right, bottom } = lens.box;
  const [low, high] = axis === "x" ? [left, right] : [top, bottom];
  return spans.map(
    (span) => span.map((v) => clamp(v * lens.scale + lens[axis], low, high)) as Span,
  );
}

export function nearest(points: Float32Array, [x, y]: Point, reach: number): number | null {
  let [best, least] = [-1, reach * reach];
  for (let at = 0; at < points.length; at += 2) {
    const distance = (points[at] - x) ** 2 + (points[at + 1] - y) ** 2;
    if (distance < least) [best, least] = [at / 2, distance];
  }
  return best < 0 ? null : best;
}

/** Few and short corners for a line of code: those that add the least area go first. */
export function simplified(path: Point[], scale: number): Point[] {
  const corners = [...path];
  const area = ([x, y]: Point, at: number) => {
    const [[ax, ay], [bx, by]] = [corners.at(at - 1) ?? [x, y], corners[(at + 1) % corners.length]];
    return Math.abs((ax - x) * (by - y) - (bx - x) * (ay - y)) * scale ** 2;
  };
  while (corners.length > 3) {
    const areas = corners.map(area);
    const least = Math.min(...areas);
    if (least > 40 && corners.length <= MOST_CORNERS) break;
    corners.splice(areas.indexOf(least), 1);
  }
  const digits = Math.max(Math.ceil(Math.log10(scale)), 0);
  return corners.map(([x, y]) => [+x.toFixed(digits), +y.toFixed(digits)]);
}

/** Round values from `low` to `high`, about `count` of them. */
export function ticks(low: number, high: number, count: number): number[] {
  const rough = (high - low) / Math.max(count, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((multiple) => multiple * power * 1.3 >= rough) ?? 10);
  const first = Math.ceil(low / step);
  const length = clamp(Math.floor(high / step) - first + 1, 0, 50) || 0;
  return Array.from({ length }, (_, at) => +((first + at) * step).toPrecision(14));
}
