/** A recommended view as a chart, and a slice as a line. */

import { clamp } from "../shared/bounds";
import { type Child, h } from "../shared/dom";
import { percent } from "../shared/figures";
import { count, counted, insertButton, note } from "../shared/parts";
import type { Host } from "../shared/transport";
import { chance, figure, type Slice, scaleOf, type View, widest } from "./state";

const USES: [string, string][] = [
  ["label", "Label"],
  ["dive", "Dive"],
  ["rows", "Insert cell"],
];

const verdict = (found: boolean, p: number) =>
  h(
    "span",
    { class: `dc-chip ${found ? "dc-found" : ""}`, title: chance(p) },
    found ? "Beyond chance" : "May be chance",
  );

const runs = (host: Host, title: string, code: string | undefined): Child =>
  code && insertButton(host, () => code, { title, run: true });

const bar = (side: number, length: number) =>
  h("i", { class: `dc-side-${side}`, style: `width: ${100 * length}%` });

/** Two bars for shares, and two dots on a line for means. */
function marks(view: View, values: (number | null)[]): HTMLElement {
  const scale = scaleOf(view);
  const places = values.map((value) => (value === null ? null : scale(value)));
  if (view.shares) return h("div", { class: "dc-pair" }, ...places.map((v, i) => bar(i, v ?? 0)));
  const [a, b] = places;
  const both = a !== null && b !== null;
  const link = both && `left: ${100 * Math.min(a, b)}%; width: ${100 * Math.abs(a - b)}%`;
  const dot = (at: number | null, side: number) =>
    at !== null && h("i", { class: `dc-side-${side}`, style: `left: ${100 * at}%` });
  return h("div", { class: "dc-dots" }, link && h("b", { style: link }), dot(b, 1), dot(a, 0));
}

export function card(view: View, sides: string[], host: Host): HTMLElement {
  const marked = view.found ? widest(view) : -1;
  const line = (group: string, at: number) => {
    const sizes = sides.map((side, i) => `${side}: ${counted(view.rows[at][i], "row")}`);
    return h(
      "tr",
      { class: at === marked && "dc-widest", title: [group, ...sizes].join("\n") },
      h("th", { scope: "row" }, h("span", {}, group)),
      h("td", {}, marks(view, view.values[at])),
      ...view.values[at].map((value) => h("td", {}, figure(value, view.shares))),
    );
  };
  const shown = view.groups.flatMap((group, at) =>
    view.values[at].some((value) => value !== null) ? [line(group, at)] : [],
  );
  const thick = clamp(Math.round(120 / shown.length - 3), 6, 14);
  return h(
    "article",
    { class: !view.found && "dc-doubtful", style: `--dc-thick: ${thick}px` },
    h("h4", { title: view.title }, view.title),
    h("table", { "aria-label": `${view.title}: ${sides.join(", then ")}` }, ...shown),
    h(
      "footer",
      {},
      verdict(view.found, view.p),
      note(`distance ${view.distance.toFixed(2)}`),
      runs(host, "Dive", view.dive),
    ),
  );
}

export function sliceLine(slice: Slice, top: number, host: Host): HTMLElement {
  const rate = (side: number, value: number, where: string) => [
    h("div", { class: "dc-pair" }, bar(side, value / top)),
    h("span", { class: side > 0 && "dc-note" }, `${percent(value)} ${where}`),
  ];
  const conditions = slice.conditions.flatMap((text, at) => [at > 0 && " and ", h("b", {}, text)]);
  const size = `${count(slice.mistakes)} wrong of ${counted(slice.rows, "row")} `;
  return h(
    "li",
    { class: !slice.found && "dc-doubtful" },
    h("div", {}, ...conditions, note(size, verdict(slice.found, slice.p_value))),
    h(
      "div",
      { class: "dc-rates" },
      ...rate(0, slice.rate, "wrong"),
      ...rate(1, slice.elsewhere, "elsewhere"),
    ),
    h("footer", {}, ...USES.map(([purpose, title]) => runs(host, title, slice.cells[purpose]))),
  );
}
