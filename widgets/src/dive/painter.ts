/** One frame of the canvas: cells, grid, points, thumbnails and ticks. */
import { clamp } from "../shared/bounds";
import { ticksOf } from "./axes";
import { type Lens, sighted } from "./geometry";
import { blend, discs, fill, squares } from "./raster";
import type { Column, Scene } from "./state";
import type { createThumbnails } from "./thumbnails";

const FINEST_DISCS = 3.5; // device pixels between stacked rows

/** A point's radius on the screen. Crowds get small points, which grow as they spread out. */
export function radiusOf({ unit, codes }: Scene, { scale }: Lens): number {
  return unit ? unit * scale * 0.44 : clamp((230 * scale ** 0.6) / Math.sqrt(codes.length), 0.8, 4);
}

export function createPainter(
  canvas: HTMLCanvasElement,
  columns: Column[],
  thumbnails?: ReturnType<typeof createThumbnails>,
) {
  const context = canvas.getContext("2d", { alpha: false }) as CanvasRenderingContext2D;
  const probe = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const known = new Map<string, number>();
  let image = new ImageData(1, 1);

  function packed(color: string): number {
    if (probe && !known.has(color)) {
      probe.reset();
      probe.fillStyle = color;
      probe.fillRect(0, 0, 1, 1);
      known.set(color, new Int32Array(probe.getImageData(0, 0, 1, 1).data.buffer)[0] | 0xff000000);
    }
    return known.get(color) ?? 0;
  }

  /** `ratio` is the canvas's pixels for one of the page. */
  return function paint(
    scene: Scene,
    points: Float32Array,
    lens: Lens,
    ratio: number,
    bits?: Uint8Array,
  ): void {
    const whole = (length: number) => Math.round(length * ratio);
    const [width, height] = [whole(canvas.clientWidth), whole(canvas.clientHeight)];
    if (!width || !height) return;
    if (image.width !== width || image.height !== height) {
      image = new ImageData(width, height);
      Object.assign(canvas, { width, height });
    }
    const style = getComputedStyle(canvas);
    const [paper, ink] = [packed(style.backgroundColor), packed(style.color)];
    const ground = blend(paper, ink, 13);
    const pixels = { data: new Uint32Array(image.data.buffer).fill(paper), width };
    const area = (left: number, top: number, right: number, bottom: number) => ({
      left: whole(left),
      top: whole(top),
      right: Math.min(whole(right), width),
      bottom: Math.min(whole(bottom), height),
    });

    const [across, down] = [sighted(lens, scene.columns, "x"), sighted(lens, scene.bands, "y")];
    const [xs, ys] = [ticksOf(scene, lens, "x", columns), ticksOf(scene, lens, "y", columns)];
    const line = blend(paper, ink, 34);
    for (const [x0, x1] of across) {
      for (const [y0, y1] of down) fill(pixels, area(x0, y0, x1, y1), ground);
      for (const { at } of ys) fill(pixels, area(x0, at, x1, at + 1), line);
    }
    for (const [y0, y1] of down)
      for (const { at } of xs) fill(pixels, area(at, y0, at + 1, y1), line);

    const { left, top, right, bottom } = lens.box;
    const box = area(left, top, right, bottom);
    const device = { scale: lens.scale * ratio, x: lens.x * ratio, y: lens.y * ratio, box };
    const fine = scene.unit > 0 && scene.unit * device.scale < FINEST_DISCS;
    const radius = fine ? (scene.unit * device.scale) / 2 : radiusOf(scene, lens) * ratio;
    const colors = scene.color.shades.map(packed);
    const dots = { points, codes: scene.codes, colors, radius, opacity: scene.unit ? 256 : 205 };
    const draw = fine ? squares : discs;
    if (bits) {
      const faded = colors.map((color) => blend(ground, color, 64));
      draw(pixels, device, { ...dots, colors: faded, only: { bits, bit: 0 } });
    }
    draw(pixels, device, { ...dots, only: bits && { bits, bit: 1 } });
    context.putImageData(image, 0, 0);

    context.save();
    context.scale(ratio, ratio);
    Object.assign(context, { fillStyle: style.color, font: style.font, textBaseline: "middle" });
    const floor = Math.max(...down.map(([, end]) => end));
    context.textAlign = "center";
    for (const { at, text } of xs) context.fillText(text, at, floor + 11);
    context.textAlign = "right";
    for (const { at, text } of ys) context.fillText(text, left - 5, at, 45);
    context.beginPath();
    context.rect(left, top, right - left, bottom - top);
    context.clip();
    thumbnails?.(context, scene, points, lens, bits);
    context.restore();
  };
}
