/** The charts that a plan and a purchase share. */

import { type Child, h } from "../shared/dom";
import { figure, scoreText, signed } from "../shared/figures";
import { count, note, scrolling } from "../shared/parts";
import { type Column, table } from "../shared/table";
import { type Gain, type Slice, scaleOf } from "./state";

type Mark = "loss" | "predicted" | "realized";

const TITLES: Record<Mark, string> = {
  loss: "Before",
  predicted: "Predicted",
  realized: "Realized",
};

const dot = (kind: string, at?: number) =>
  h("i", { class: `dc-dot dc-${kind}`, style: at !== undefined && `left: ${at}%` });
const stretch = (from: number, to: number, kind = "") =>
  h("b", { class: kind, style: `left: ${from}%; width: ${to - from}%` });
const track = (...marks: Child[]) => h("div", { class: "dc-track", "aria-hidden": true }, ...marks);
const key = (kind: string, title: string) => h("span", { class: "dc-line" }, dot(kind), title);
const change = (value: number) =>
  signed(value, (size) => (size < 1 ? size.toFixed(4) : figure(size)));

/** A line per slice: its rows with those added, and its loss before and after. */
export function slicesChart(slices: Slice[], loss: string, added: string, marks: Mark[]): Node[] {
  const most = Math.max(1, ...slices.map(({ rows, more }) => rows + more));
  const known = (slice: Slice) => marks.flatMap((mark) => slice[mark] ?? []);
  const x = scaleOf(slices.flatMap(known));
  const bar = (rows: number, kind: string) =>
    h("i", { class: kind, style: `width: ${(100 * rows) / most}%` });
  const losses = (slice: Slice) => {
    const places = known(slice).map(x);
    return track(
      places.length > 0 && stretch(Math.min(...places), Math.max(...places)),
      ...marks.map((mark) => typeof slice[mark] === "number" && dot(mark, x(slice[mark]))),
    );
  };
  const number = (mark: Mark): Column<Slice> => ({
    title: TITLES[mark],
    width: "78px",
    cell: (slice) => (typeof slice[mark] === "number" ? scoreText(slice[mark]) : "–"),
  });
  const columns: Column<Slice>[] = [
    { title: "Slice", width: "18%", cell: ({ name }) => h("span", { title: name }, name) },
    { title: "Have", width: "64px", cell: ({ rows }) => count(rows) },
    { title: added, width: "72px", cell: ({ more }) => h("b", {}, more ? `+${count(more)}` : "–") },
    {
      title: "Rows",
      cell: ({ rows, more }) =>
        h("div", { class: "dc-stack" }, bar(rows, "dc-loss"), bar(more, `dc-${marks.at(-1)}`)),
    },
    { title: `${loss.charAt(0).toUpperCase()}${loss.slice(1)}`, cell: losses },
    ...marks.map(number),
  ];
  return [
    scrolling("dc-acquire-table", table("Slices", columns, slices)),
    h("p", { class: "dc-note dc-line dc-keys" }, ...marks.map((mark) => key(mark, TITLES[mark]))),
  ];
}

/** Gains on one scale, each on its 95% interval, with a rule at zero. */
export function gainColumns<G extends Gain>(gains: G[], title: string): Column<G>[] {
  const x = scaleOf([0, ...gains.flatMap(({ low, high }) => [low, high])]);
  const chart = ({ name, gain, low, high }: G) =>
    track(
      stretch(x(0), x(0), "dc-zero"),
      stretch(x(low), x(high)),
      dot(name === "Realized" ? "realized" : "predicted", x(gain)),
    );
  const words = ({ gain, low, high }: G) =>
    h("span", {}, h("b", {}, change(gain)), ` (${change(low)} to ${change(high)})`);
  return [
    { title, cell: chart },
    { title: "With its 95% interval", width: "220px", cell: words },
  ];
}

export const notesOf = (notes: string[]) => notes.map((text) => note(text));
