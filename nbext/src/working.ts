/** The sign of life of a magic that has nothing to show yet, as while libraries load. */
import "./working.css";
import type { NotebookPanel } from "@jupyterlab/notebook";
import { h } from "../../widgets/src/shared/dom";

const QUIET_MS = 300; // a magic that ends sooner shows no line

/** Gives a slot that puts the line under the cell with an id. It is no output, and is not saved. */
export function workingLine(panel: NotebookPanel) {
  const line = h(
    "div",
    { class: "dc-view dc-working dc-under-cell" },
    h("span", { class: "dc-note", "aria-live": "polite" }, "Working"),
    h("progress", { class: "dc-bar", "aria-label": "Progress" }),
  );
  let timer: ReturnType<typeof setTimeout> | undefined;
  return (_: unknown, id: string | null): void => {
    clearTimeout(timer);
    line.remove();
    const cell = panel.content.widgets.find(({ model }) => model?.id === id);
    if (cell) timer = setTimeout(() => cell.node.append(line), QUIET_MS);
  };
}
