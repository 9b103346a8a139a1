/** The parts of the view. A source only ever becomes text nodes. */
import { type Child, h, reveal } from "../shared/dom";
import { seriesColor } from "../shared/histogram";
import { answerButton, button, count, counted, note, scrolling } from "../shared/parts";
import type { Actions, Excerpt, Overview, Sheet } from "./state";

const tint = (column: number) => `--dc-tint: ${seriesColor(column)}`;

export function excerpt({ pieces }: Excerpt, names: string[] = []): HTMLElement {
  const parts = pieces.map(([text, columns]) => {
    const [first] = columns;
    if (first === undefined) return text;
    const title = columns.map((column) => names[column]).join(", ");
    return h("mark", { style: tint(first), "data-columns": columns.join(" "), title }, text);
  });
  return scrolling("dc-extract-source", ...parts);
}

export function question(overview: Overview, actions: Actions): Child[] {
  const { question, open, answered, further } = overview;
  const quiet = { look: "dc-quiet" };
  const verdict = (right: boolean, title: string, key: string) =>
    answerButton(title, () => actions.answer(right), key);
  return [
    h("h4", { "aria-live": "polite" }, question?.prompt ?? "No question is left"),
    question && note(`${question.origin.where}. ${question.hint}`),
    question && excerpt(question.origin),
    question &&
      h("div", { class: "dc-line" }, verdict(true, "Yes", "1"), verdict(false, "No", "2")),
    h(
      "div",
      { class: "dc-line" },
      further && button(further, () => actions.load(true), { key: "r", focus: "further" }),
      h("span", { class: "dc-note dc-grow" }, `${count(answered)} answered, ${count(open)} open`),
      question && button("Skip", () => actions.answer(null), { ...quiet, icon: "skip", key: "s" }),
      button("Undo", actions.undo, { ...quiet, icon: "undo", key: "z", disabled: !answered }),
    ),
  ];
}

export function sheets({ sheets, total }: Overview, actions: Actions): Child[] {
  const options = sheets.map(({ name, about, size: [rows, columns] }, at) =>
    h(
      "div",
      { class: "dc-option", role: "option", title: name, onclick: () => actions.choose(at) },
      h("b", {}, name),
      note([`${count(rows)} × ${count(columns)}`, about].filter(Boolean).join(" · ")),
    ),
  );
  const more = total - sheets.length;
  return [...options, more > 0 && note(`${counted(more, "more table")} in Python`)];
}

export function grid({ columns, rows }: Sheet, actions: Actions): HTMLElement {
  const heading = (name: string, column: number) =>
    h("th", { scope: "col", style: tint(column), title: name }, name);
  const line = (cells: string[], row: number) =>
    h(
      "tr",
      {},
      ...cells.map((text, column) =>
        h("td", { title: text, onclick: () => actions.point(row, column) }, text),
      ),
    );
  return h(
    "table",
    { class: "dc-table", "aria-label": "Extracted rows" },
    h("thead", {}, h("tr", {}, ...columns.map(heading))),
    h("tbody", {}, ...rows.map(line)),
  );
}

/** Mark the one element that is chosen, and scroll its box, but never the notebook, to show it. */
export function select(box: HTMLElement, attribute: string, chosen: Element | null | undefined) {
  for (const old of box.querySelectorAll(`[${attribute}]`)) old.removeAttribute(attribute);
  chosen?.setAttribute(attribute, "true");
  reveal(box, chosen);
}
