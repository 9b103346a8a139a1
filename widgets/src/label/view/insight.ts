/** How good the model is, how rows are chosen, and what runs behind. */

import { curveChart } from "../../shared/chart";
import { type Child, h } from "../../shared/dom";
import { metricName, scoreText } from "../../shared/figures";
import { button, counted, note } from "../../shared/parts";
import { region } from "../../shared/region";
import type { State } from "../state";
import type { Context } from "./parts";

export const RARE = "rare";
const METHOD_TITLES: Record<string, string> = { auto: "Most informative", [RARE]: "Rare class" };

function score({ status: { curve, metric, baseline, checked } }: State): Child[] {
  const last = curve.at(-1);
  const title = h("span", { class: "dc-note" }, `Model ${metricName(metric)}`);
  if (!last) {
    const later = `The learning curve needs more labels: ${counted(checked, "scoring row")} so far.`;
    return [title, h("div", { class: "dc-unscored" }, note(later))];
  }
  const { value, low, high } = last;
  const interval = low !== null && high !== null && `${scoreText(low)} to ${scoreText(high)}`;
  return [
    title,
    h(
      "div",
      { class: "dc-score" },
      h("strong", {}, scoreText(value)),
      h("span", { class: "dc-note", title: "95% interval" }, interval),
    ),
    curveChart(curve, { metric, baseline }),
    note(`Measured on ${counted(checked, "scoring row")}.`),
  ];
}

function order({ store, actions, home }: Context): HTMLElement {
  const { methods } = store.get().setup;
  const titled = methods.filter((name) => name in METHOD_TITLES);
  const option = (name: string) =>
    h("option", { value: name }, METHOD_TITLES[name] ?? name.replaceAll("_", " "));
  let byMouse = false;
  async function onchange(): Promise<void> {
    if (byMouse) home();
    await actions.setMethod(select.value);
    select.value = store.get().status.method;
  }
  const select = h(
    "select",
    { class: "dc-input", onchange },
    ...[...new Set([...titled, ...methods])].map(option),
  );
  select.addEventListener("mousedown", () => (byMouse = true));
  select.addEventListener("key", () => (byMouse = false));
  let shown = "";
  store.subscribe(({ status: { method } }) => {
    if (method !== shown) select.value = method;
    shown = method;
  });
  return h("label", { class: "dc-order" }, h("span", { class: "dc-note" }, "Next rows"), select);
}

/** Drawn once and then updated, so that a click on Pause never meets a replaced button. */
export function activity({ store, actions }: Context): HTMLElement {
  const what = h("span", { class: "dc-note" });
  const bar = h("progress", { class: "dc-bar", "aria-label": "Background work" });
  const toggle = button("", () => actions.pause(!store.get().status.paused), { look: "dc-quiet" });
  const element = h("div", { class: "dc-line dc-activity" }, what, bar, toggle);
  store.subscribe(({ status: { activity, paused } }) => {
    const share = activity?.total ? activity.done / activity.total : 0;
    const title = paused ? "Resume" : "Pause";
    element.hidden = !activity && !paused;
    what.textContent = `${paused ? "Paused" : activity?.what} ${Math.floor(100 * share)}%`;
    if (toggle.textContent !== title) toggle.textContent = title;
    bar.value = share;
  });
  return element;
}

export function insight(context: Context): HTMLElement {
  return h(
    "aside",
    { class: "dc-insight", "aria-label": "The model" },
    region(
      context,
      h("div", {}),
      ({ status }) => [JSON.stringify(status.curve), status.checked, status.baseline],
      score,
    ),
    !context.store.get().status.review && order(context),
  );
}

export const remarks = (context: Context): HTMLElement =>
  region(
    context,
    h("div", { class: "dc-stack dc-remarks", role: "status" }),
    (s) => s.status.notes,
    (s) => s.status.notes.map((text) => note(text)),
  );
