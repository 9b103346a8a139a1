/** The three tabs: a chart per column, a page of rows, and the report. */

import { type Child, h } from "../shared/dom";
import { percent } from "../shared/figures";
import { histogram, swatch } from "../shared/histogram";
import { count, note, pager, scrolling } from "../shared/parts";
import { table } from "../shared/table";
import type { Actions, Cell, Chart, Line, Page } from "./state";

export const SIDES = ["Real", "Generated"] as const;
const LOW_OVERLAP = 0.85;

function card({ title, bins, axis, counts, totals, blanks, overlap }: Chart): HTMLElement {
  const series = SIDES.map((name, at) => ({ name, counts: counts[at] ?? [], total: totals[at] }));
  return h(
    "article",
    {},
    h(
      "header",
      {},
      h("h4", { title }, title),
      h(
        "span",
        { class: `dc-note ${overlap < LOW_OVERLAP ? "dc-unlike" : ""}` },
        `${percent(Math.min(overlap, 1))} alike`,
      ),
    ),
    histogram({ title, bins, series, axis }),
    blanks.some((share) => share > 0) &&
      note(`Blank: ${percent(blanks[0])} real, ${percent(blanks[1])} generated`),
  );
}

export const columns = (charts: Chart[]): Child[] => [
  scrolling("dc-generate-cards", ...charts.map(card)),
  note("The least alike come first."),
];

const content = ({ image, text, column }: Cell): Child =>
  image ? h("img", { src: image, alt: column }) : h("span", { title: text }, text);

const heading = (side: number) => h("h4", {}, swatch(side), SIDES[side]);

function sheet(rows: Cell[][], side: number): Child {
  const fields = (rows[0] ?? []).map(({ column }, at) => ({
    title: column,
    cell: (row: Cell[]) => row[at] && content(row[at]),
  }));

  return (
    rows.length > 0 &&
    h(
      "div",
      {},
      heading(side),
      scrolling(`dc-generate-sheet dc-side-${side}`, table(`${SIDES[side]} rows`, fields, rows)),
    )
  );
}

/** A row's cells, with those marked that differ from the row it was made from. */
function record(cells: Cell[], origin?: Cell[]): HTMLElement {
  const changed = ({ column, text }: Cell) =>
    origin?.some((one) => one.column === column && one.text !== text);
  const part = (cell: Cell) =>
    h(
      "span",
      { class: `dc-of-${cell.kind} ${changed(cell) ? "dc-changed" : ""}` },
      cell.kind === "field" && h("small", {}, cell.column),
      content(cell),
    );
  return h("div", { class: "dc-generate-record" }, ...cells.map(part));
}

export function rows({ number, pages, paired, sides }: Page, actions: Actions): Child[] {
  const [real, made] = sides;
  const pairs = () => made.flatMap((row, at) => [record(real[at] ?? []), record(row, real[at])]);
  return [
    ...(paired
      ? [h("div", { class: "dc-generate-pairs" }, heading(0), heading(1), ...pairs())]
      : sides.map(sheet)),
    pager(number, number + 1 < pages, actions.turn, `Page ${count(number + 1)} of ${count(pages)}`),
  ];
}

export const findings = ([headings, ...lines]: string[][]): Child =>
  headings &&
  h(
    "div",
    {},
    h("h4", {}, "What the search found"),
    scrolling(
      "dc-generate-findings",
      table<string[]>(
        "Findings",
        headings.map((title, at) => ({
          title,
          cell: (line) => h("span", { title: line[at] }, line[at]),
        })),
        lines,
      ),
    ),
  );

const figure = (value: number | string | null) =>
  typeof value === "number" ? (Number.isInteger(value) ? count(value) : value.toFixed(3)) : value;

export const report = (lines: Line[]): Child[] => [
  scrolling(
    "dc-generate-report",
    table<Line>(
      "Report",
      [
        { title: "", width: "7em", cell: ({ aspect }) => aspect && h("b", {}, aspect) },
        { title: "Measure", cell: ({ meaning }) => meaning },
        { title: "Generated", width: "6em", cell: ({ value }) => figure(value) ?? "–" },
        { title: "Real", width: "4.5em", cell: ({ real }) => figure(real) },
      ],
      lines,
    ),
  ),
  lines.some(({ aspect }) => aspect === "closeness") &&
    note("Closeness shows copying. It is no guarantee of privacy."),
];
