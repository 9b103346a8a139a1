/** A row's image. It shows where a patch matched, and a new patch is marked on it. */
import { clamp } from "../../shared/bounds";
import { h } from "../../shared/dom";
import { keymap } from "../../shared/keys";
import type { State } from "../state";
import type { Box, Cell, Row } from "../types";
import type { Context } from "./parts";

const SMALLEST = 0.04; // of a side; anything less was a click

function place(frame: HTMLElement, [left, top, right, bottom]: Box): void {
  const inset = [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`);
  frame.style.inset = inset.join(" ");
  frame.hidden = false;
}

const STEP = 0.05;
const MIDDLE: Box = [0.25, 0.25, 0.75, 0.75];
const ARROWS: Record<string, [axis: number, by: number]> = {
  ArrowLeft: [0, -STEP],
  ArrowRight: [0, STEP],
  ArrowUp: [1, -STEP],
  ArrowDown: [1, STEP],
};

/** The box a step along an axis, or just its far edge, unless that leaves the image or no box. */
function nudged(box: Box, [axis, by]: [number, number], resize: boolean): Box {
  const next: Box = [...box];
  for (const edge of resize ? [axis + 2] : [axis, axis + 2])
    next[edge] = Math.round(100 * (box[edge] + by)) / 100;
  const [near, far] = [next[axis], next[axis + 2]];
  return near >= 0 && far <= 1 && far - near >= SMALLEST ? next : box;
}

/** The box being moved by keys, which outlasts a redraw of its picture. */
const keyedBoxes = new WeakMap<object, Box>();

export function picture({ actions, home }: Context, s: State, row: Row, cell: Cell): HTMLElement {
  const image = h("img", { src: cell.image, alt: `Row ${row.name}`, draggable: "false" });
  const frame = h("span", { class: "dc-patch", hidden: true });
  const element = h("span", { class: "dc-picture" }, image, frame);
  if (cell.box) place(frame, cell.box);
  if (s.tab !== "write" || s.form.template !== "patch") return element;

  function at({ clientX, clientY }: PointerEvent): [number, number] {
    const { left, top, width, height } = image.getBoundingClientRect();
    return [clamp((clientX - left) / width, 0, 1), clamp((clientY - top) / height, 0, 1)];
  }
  element.classList.add("dc-markable");
  element.tabIndex = 0;
  element.role = "application";
  element.ariaLabel = `Mark a patch on row ${row.name}: arrows move it, with Shift they resize it, Enter takes it`;
  element.dataset.focus = `patch ${row.key} ${cell.column}`;
  let keyed = MIDDLE;
  element.onfocus = () => {
    keyed = keyedBoxes.get(actions) ?? MIDDLE;
    if (element.matches(":focus-visible")) place(frame, keyed);
  };
  element.onblur = () => {
    frame.hidden = !cell.box;
    if (cell.box) place(frame, cell.box);
  };
  function nudge({ key, shiftKey }: KeyboardEvent): void {
    keyed = nudged(keyed, ARROWS[key], shiftKey);
    keyedBoxes.set(actions, keyed);
    place(frame, keyed);
  }
  function take(): void {
    home();
    actions.edit({ examples: [row.key], box: keyed, column: cell.column });
  }
  const arrows = Object.fromEntries(Object.keys(ARROWS).map((key) => [key, nudge]));
  element.addEventListener("key", keymap({ ...arrows, Enter: take }) as EventListener);
  element.onpointerdown = (down) => {
    const [x, y] = at(down);
    function box(event: PointerEvent): Box {
      const [u, v] = at(event);
      return [Math.min(x, u), Math.min(y, v), Math.max(x, u), Math.max(y, v)];
    }
    element.setPointerCapture(down.pointerId);
    element.onpointermove = (event) => place(frame, box(event));
    element.onpointerup = (event) => {
      element.onpointermove = element.onpointerup = null;
      const marked = box(event);
      home();
      if (Math.min(marked[2] - marked[0], marked[3] - marked[1]) < SMALLEST) frame.hidden = true;
      else actions.edit({ examples: [row.key], box: marked, column: cell.column });
    };
  };
  return element;
}
