/** The canvas, its camera, and what lies over it: the facets' names, the lasso and the cursor. */
import { clamp } from "../shared/bounds";
import { h, svg } from "../shared/dom";
import { counted } from "../shared/parts";
import type { Store } from "../shared/store";
import type { Transport } from "../shared/transport";
import type { Actions } from "./actions";
import * as geometry from "./geometry";
import { createPainter, radiusOf } from "./painter";
import type { Join, Opened, Point, State } from "./state";
import { createThumbnails } from "./thumbnails";

export type Stage = ReturnType<typeof createStage>;

const FLIGHT_MS = 650;
const REST_MS = 200;
const CROWD = 30_000;
const [LEAST_HEIGHT, MOST_HEIGHT] = [380, 620];

export const joinOf = (event: MouseEvent): Join =>
  event.shiftKey ? "add" : event.altKey ? "keep" : null;

export function createStage(
  opened: Opened,
  store: Store<State>,
  actions: Actions,
  transport: Transport,
) {
  const canvas = h("canvas", {
    tabindex: 0,
    role: "application",
    "aria-label": "Rows. Arrows move a cursor, Space sets a lasso's corner, and Enter selects.",
  });
  const [lasso, ring, cross] = [svg("polygon"), svg("circle"), svg("path")];
  const names = h("div", { class: "dc-dive-names" });
  const overlay = svg("svg", { "aria-hidden": true }, lasso, ring, cross);
  const element = h("div", { class: "dc-dive-stage" }, canvas, overlay, names);
  const thumbnails = opened.images ? createThumbnails(transport, () => redraw(true)) : undefined;
  const paint = createPainter(canvas, opened.columns, thumbnails);
  /** In the world, so that they follow the camera. */
  const marks = { corners: [] as Point[], cursor: null as Point | null };

  let { scene, selection } = store.get();
  let camera = geometry.whole(scene);
  let shown = scene.points;
  let flight: { from: Float32Array; start: number } | null = null;
  let stale = true;
  let frame = 0;
  let moving = 0; // the timer that ends a motion

  const lens = () =>
    geometry.lensOf(scene, geometry.boxOf(scene, canvas.clientWidth, canvas.clientHeight), camera);

  function redraw(all = false): void {
    stale ||= all;
    frame ||= requestAnimationFrame(draw);
  }

  /** On a dense screen a crowd moves in coarser pixels, and sharpens when it comes to rest. */
  function stir(): void {
    window.clearTimeout(moving);
    moving = window.setTimeout(() => {
      moving = 0;
      redraw(true);
    }, REST_MS);
    redraw(true);
  }

  function fly(now: number): void {
    if (!flight) return;
    flight.start ||= now;
    const [{ from }, to] = [flight, scene.points];
    const time = (now - flight.start) / FLIGHT_MS;
    const left = time < 0.5 ? 1 - 4 * time ** 3 : 4 * (1 - time) ** 3;
    if (time >= 1) [flight, shown] = [null, to];
    else for (let i = 0; i < to.length; i++) shown[i] = to[i] + (from[i] - to[i] || 0) * left;
  }

  function draw(now: number): void {
    const view = lens();
    fly(now);
    const coarse = moving > 0 && scene.codes.length > CROWD;
    const ratio = coarse ? Math.min(devicePixelRatio, 1) : devicePixelRatio;
    if (stale) paint(scene, shown, view, ratio, selection?.bits);
    [frame, stale] = [0, false];
    if (flight) stir();
    element.ariaBusy = `${flight !== null}`;
    placeNames(view);
    const path = [
      ...marks.corners,
      ...(marks.cursor && marks.corners.length ? [marks.cursor] : []),
    ];
    lasso.setAttribute("points", path.map((at) => geometry.toScreen(view, at)).join(" "));
    const aim = marks.cursor && geometry.toScreen(view, marks.cursor);
    cross.setAttribute("d", aim ? `M${aim}m-14 0h9m10 0h9m-14 -14v9m0 10v9` : "");
    const row = store.get().inspected ?? -1;
    const [x, y] = geometry.toScreen(view, [shown[2 * row], shown[2 * row + 1]]);
    const { left, top, right, bottom } = view.box;
    const seen = x >= left && x <= right && y >= top && y <= bottom;
    const circle = seen ? { cx: x, cy: y, r: Math.max(radiusOf(scene, view) + 2, 5) } : { r: 0 };
    for (const [name, value] of Object.entries(circle)) ring.setAttribute(name, `${value}`);
  }

  function writeNames(): void {
    const buttons = (["across", "down"] as const).flatMap((role) =>
      scene[role].labels.map((label, place) => {
        const onclick = (event: MouseEvent) => actions.select({ [role]: place }, joinOf(event));
        const title = `${label}: ${counted(scene[role].counts[place], "row")}`;
        return h("button", { type: "button", class: `dc-${role}`, title, onclick }, label);
      }),
    );
    names.replaceChildren(...buttons);
  }

  function placeNames(view: geometry.Lens): void {
    const width = view.box.left - (scene.domain ? 50 : 0);
    const across = geometry.sighted(view, scene.columns, "x").map(([a, b]) => [a, 0, b - a, 24]);
    const down = geometry.sighted(view, scene.bands, "y").map(([a, b]) => [0, a, width, b - a]);
    for (const [at, [x, y, wide, high]] of [...across, ...down].entries()) {
      const name = names.children[at] as HTMLElement;
      name.hidden = !name.textContent || wide < 12 || high < 10;
      name.style.cssText = `left:${x}px;top:${y}px;width:${wide}px;height:${high}px`;
    }
  }

  function resize(): void {
    const height = geometry.heightFor(scene, element.clientWidth);
    const least = Math.min(LEAST_HEIGHT, 0.7 * element.clientWidth);
    element.style.height = `${Math.round(clamp(height, least, MOST_HEIGHT))}px`;
    redraw(true);
  }

  /** Points set out from where they are on the screen. A change of color keeps the camera. */
  function change(next: State["scene"]): void {
    const [before, from] = [lens(), shown.slice()];
    const places = ({ how }: typeof next) => JSON.stringify({ ...how, color: null });
    if (places(next) !== places(scene)) camera = geometry.whole(next);
    scene = next;
    resize();
    const after = lens();
    for (let i = 0; i < from.length; i++) {
      const axis = i % 2 ? "y" : "x";
      from[i] = (from[i] * before.scale + before[axis] - after[axis]) / after.scale;
    }
    flight = matchMedia("(prefers-reduced-motion)").matches ? null : { from, start: 0 };
    shown = flight ? from.slice() : scene.points;
    element.ariaBusy = "true";
    Object.assign(marks, { corners: [], cursor: null });
    writeNames();
  }

  writeNames();
  const unsubscribe = store.subscribe((state) => {
    if (state.scene !== scene) change(state.scene);
    redraw(state.selection !== selection);
    selection = state.selection;
    canvas.dataset.tool = state.tool;
  });
  const observer = new ResizeObserver(() => requestAnimationFrame(resize));
  observer.observe(element);
  // A host names its theme in an attribute of the body.
  const theme = new MutationObserver(() => redraw(true));
  theme.observe(document.body, { attributes: true });

  return {
    element,
    canvas,
    marks,
    lens,
    redraw,
    /** Zoom by `factor` about a point of the screen, and then move by some pixels. */
    move(factor: number, at = geometry.middleOf(lens().box), by: Point = [0, 0]): void {
      camera = geometry.moved(scene, lens(), factor, at, by);
      stir();
    },
    close(): void {
      unsubscribe();
      observer.disconnect();
      theme.disconnect();
      cancelAnimationFrame(frame);
      window.clearTimeout(moving);
    },
  };
}
