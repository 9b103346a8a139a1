/** The pointer and the keyboard on the canvas. Whatever one can do, so can the other. */
import { clamp } from "../shared/bounds";
import { keymap } from "../shared/keys";
import type { Store } from "../shared/store";
import type { Actions } from "./actions";
import { middleOf, nearest, simplified, toScreen, toWorld } from "./geometry";
import { joinOf, type Stage } from "./stage";
import type { Join, Point, Span, State } from "./state";

export const ZOOM_STEP = 1.6;
const REACH = 14; // pixels from the pointer to a point that it means
const SLIP = 4; // pixels that a click may move
const STEP = 10;

export function listen(stage: Stage, store: Store<State>, actions: Actions): void {
  const { canvas, marks } = stage;
  let drag: { last: Point; pans: boolean; moved: boolean } | null = null;
  let clicked: number | null = null;

  const spot = ({ offsetX, offsetY }: MouseEvent): Point => [offsetX, offsetY];
  const aim = () => (marks.cursor ? toScreen(stage.lens(), marks.cursor) : undefined);

  function rowAt(at: Point, reach = REACH): number | null {
    const [{ points, unit }, lens] = [store.get().scene, stage.lens()];
    return nearest(points, toWorld(lens, at), Math.max(reach / lens.scale, unit * 0.7));
  }

  /** End the lasso if there is one, and otherwise take the row that is at hand. */
  function choose(at: Point | undefined, join: Join): void {
    const corners = marks.corners.splice(0);
    const row = at ? rowAt(at) : null;
    stage.redraw();
    clicked = corners.length > 2 ? null : row;
    if (corners.length > 2)
      actions.select({ lasso: simplified(corners, stage.lens().scale) }, join);
    else if (row !== null) actions.select({ row }, join);
    else if (!join) actions.clear();
    actions.inspect(clicked);
  }

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button > 1) return;
    const pans = store.get().tool === "pan" || event.button === 1;
    drag = { last: spot(event), pans, moved: false };
    Object.assign(marks, { cursor: null, corners: pans ? [] : [toWorld(stage.lens(), drag.last)] });
    canvas.setPointerCapture(event.pointerId);
    canvas.focus({ preventScroll: true });
  });
  // With Shift held, the notebook would take the press for a selection of cells.
  canvas.addEventListener("mousedown", (event) => event.shiftKey && event.preventDefault());
  canvas.addEventListener("pointermove", (event) => {
    const at = spot(event);
    if (!drag) return actions.inspect(rowAt(at));
    const by: Point = [at[0] - drag.last[0], at[1] - drag.last[1]];
    if (Math.hypot(...by) < (drag.pans && drag.moved ? 0 : SLIP)) return;
    Object.assign(drag, { last: at, moved: true });
    if (drag.pans) stage.move(1, at, by);
    else marks.corners.push(toWorld(stage.lens(), at));
    stage.redraw();
  });
  canvas.addEventListener("pointerup", (event) => {
    if (drag && !(drag.pans && drag.moved)) choose(spot(event), joinOf(event));
    drag = null;
  });
  canvas.addEventListener("pointercancel", () => {
    [drag, marks.corners] = [null, []];
    stage.redraw();
  });
  canvas.addEventListener("pointerleave", () => store.get().selection && actions.inspect(clicked));
  // Until the canvas is clicked, the wheel scrolls the notebook. A pinch comes with Ctrl.
  const wheel = (event: WheelEvent) => {
    if (document.activeElement !== canvas && !event.ctrlKey) return;
    event.preventDefault();
    const pixels = clamp(event.deltaY * (event.ctrlKey ? 4 : 1), -200, 200);
    stage.move(Math.exp(-pixels / 350), spot(event));
  };
  canvas.addEventListener("wheel", wheel, { passive: false });

  /** Move the cursor. At the edge of the canvas, the world moves instead. */
  const step = (across: number, down: number) => (event: KeyboardEvent) => {
    const lens = stage.lens();
    const { left, top, right, bottom } = lens.box;
    const length = Math.max(store.get().scene.unit * lens.scale, STEP) * (event.shiftKey ? 6 : 1);
    const [x, y] = aim() ?? middleOf(lens.box);
    const wanted = [x + across * length, y + down * length];
    const at: Point = [clamp(wanted[0], left, right), clamp(wanted[1], top, bottom)];
    if (at.some((v, i) => v !== wanted[i]))
      stage.move(1, at, [at[0] - wanted[0], at[1] - wanted[1]]);
    marks.cursor = toWorld(stage.lens(), at);
    actions.inspect(rowAt(at));
    stage.redraw();
  };

  function corner(): void {
    marks.cursor ??= toWorld(stage.lens(), middleOf(stage.lens().box));
    marks.corners.push(marks.cursor);
    stage.redraw();
  }

  function finish(join: Join): void {
    if (marks.cursor && marks.corners.length) marks.corners.push(marks.cursor);
    choose(aim(), join);
  }

  /** Bring the cursor onto the nearest row, however far that is. */
  function snap(): void {
    const row = rowAt(aim() ?? middleOf(stage.lens().box), Infinity);
    if (row === null) return;
    marks.cursor = [...store.get().scene.points.subarray(2 * row, 2 * row + 2)] as Point;
    actions.inspect(row);
    step(0, 0)(new KeyboardEvent("key"));
  }

  function chooseCell(): void {
    const { columns, bands } = store.get().scene;
    const [x, y] = marks.cursor ?? toWorld(stage.lens(), middleOf(stage.lens().box));
    const within = (spans: Span[], at: number) =>
      Math.max(
        spans.findLastIndex(([s]) => s <= at),
        0,
      );
    actions.select({ across: within(columns, x), down: within(bands, y) }, null);
  }

  function cancel(): void {
    if (marks.corners.splice(0).length) stage.redraw();
    else actions.clear();
  }

  const zoom = (factor: number) => () => stage.move(factor, aim());
  const keys = keymap({
    ArrowLeft: step(-1, 0),
    ArrowRight: step(1, 0),
    ArrowUp: step(0, -1),
    ArrowDown: step(0, 1),
    "+": zoom(ZOOM_STEP),
    "=": zoom(ZOOM_STEP),
    "-": zoom(1 / ZOOM_STEP),
    "0": zoom(0),
    " ": corner,
    Enter: () => finish(null),
    a: () => finish("add"),
    w: () => finish("keep"),
    n: snap,
    c: chooseCell,
    Escape: cancel,
  });
  canvas.addEventListener("key", keys as EventListener);
}
