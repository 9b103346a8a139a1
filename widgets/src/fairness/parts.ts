/** Pieces that the dashboard's tabs share. */

import { clamp } from "../shared/bounds";
import { ticks } from "../shared/chart";
import { h } from "../shared/dom";
import { signed } from "../shared/figures";
import { note } from "../shared/parts";
import type { Surface } from "../shared/region";
import type { Host } from "../shared/transport";
import type { Actions } from "./actions";
import type { State } from "./state";
import type { Figure, Maybe, Sheet } from "./types";

export interface Context extends Surface<State> {
  actions: Actions;
  host: Host;
}

export const title = (name: string) =>
  name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

// Making a formatter is slow, and the slider needs hundreds of figures a frame.
const QUANTITY = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 4 });

export const quantity = (value: Maybe) => (value === null ? "–" : QUANTITY.format(value));
export const share = (value: Maybe) => (value === null ? "–" : value.toFixed(3).replace("-", "−"));
export type Format = typeof share;
export const formatOf = (s: State): Format => (s.measured.shares ? share : quantity);
export const shift = (value: Maybe, format: Format) =>
  value === null ? "–" : signed(value, format);

export const interval = ([value, low, high]: Figure, format: Format) =>
  value === null
    ? ""
    : low === null || high === null
      ? "no bound"
      : `${format(low)} to ${format(high)}`;

/** Round values for an axis that takes in every figure. */
export function axisOf(figures: Figure[], ...also: Maybe[]): number[] {
  const values = [...figures.flat(), ...also].filter((value) => value !== null);
  return values.length ? ticks(Math.min(...values), Math.max(...values), 4) : [0, 1];
}

/** How far along an axis a value lies, in percent. */
export function along(levels: number[], value: number): number {
  const [low = 0, high = 1] = [levels[0], levels.at(-1)];
  return clamp((100 * (value - low)) / (high - low), 0, 100);
}

/** A dot on its interval, and a dashed rule at `mark`. */
export function strip(
  [value, low, high]: Figure,
  levels: number[],
  mark: Maybe = null,
): HTMLElement {
  const at = (one: number) => `left: ${along(levels, one)}%;`;
  const [from, to] = [low ?? -Infinity, high ?? Infinity];
  return h(
    "span",
    { class: "dc-fair-strip" },
    mark !== null && h("i", { class: "dc-fair-mark", style: at(mark) }),
    value !== null &&
      h("i", { class: "dc-fair-range", style: `${at(from)} right: ${100 - along(levels, to)}%` }),
    value !== null && h("i", { class: "dc-fair-dot", style: at(value) }),
  );
}

export const axis = (levels: number[]) =>
  h(
    "span",
    { class: "dc-fair-axis", "aria-hidden": true },
    ...levels.map((level) =>
      h("span", { style: `left: ${along(levels, level)}%` }, quantity(level)),
    ),
  );

export const notes = (said: string[]) =>
  said.length > 0 && h("div", { class: "dc-fair-notes" }, ...said.map((text) => note(text)));

/** Rows of the data. With `paired`, the cells in which two rows differ stand out. */
export function sheet(name: string, { names, rows }: Sheet, paired = false): HTMLElement {
  const line = (row: string[], at: number) =>
    h(
      "tr",
      {},
      ...row.map((text, column) => {
        const differs = paired && column > 0 && rows[at ^ 1]?.[column] !== text;
        return h("td", { title: text, class: differs && "dc-fair-differs" }, text);
      }),
    );
  return h(
    "div",
    { class: `dc-fair-sheet ${paired ? "dc-fair-paired" : ""}`, tabindex: 0, "data-focus": name },
    h(
      "table",
      { class: "dc-table", "aria-label": name },
      h("thead", {}, h("tr", {}, ...names.map((text) => h("th", { scope: "col" }, text)))),
      h("tbody", {}, ...rows.map(line)),
    ),
  );
}
