/** Every method on one chart: its gain over the present model, with the interval. */
import { clamp } from "../shared/bounds";
import "../shared/table.css";

import { type Child, h } from "../shared/dom";
import { change, figure, metricName, scoreText, signed, span } from "../shared/figures";
import { codeBox, counted, icon, note } from "../shared/parts";
import { axisOf, ranked, type Standings, type Trial } from "./state";

export function chart({ trials, winner, metric, score: present, n }: Standings): Child[] {
  if (!n) return [];
  const axis = axisOf(trials);
  const [first = 0, last = 1] = [axis[0], axis.at(-1)];
  const x = (value: number | null) =>
    clamp((100 * ((value ?? 0) - first)) / (last - first), 0, 100);
  const at = (value: number | null) => `left:${x(value)}%`;
  const plot = (...marks: Child[]) =>
    h("td", { class: "dc-train-plot" }, h("div", {}, h("hr", { style: at(0) }), ...marks));
  const number = (text: string, more = "") => h("td", { class: `dc-train-number ${more}` }, text);

  function line(trial: Trial): HTMLElement {
    const { method, why, status, gain, low, high } = trial;
    const side = (low ?? 0) > 0 ? "ahead" : (high ?? 0) < 0 ? "behind" : "level";
    const tried = gain !== null;
    const kept = method === winner && h("span", { class: "dc-train-kept" }, icon("check"), "kept");
    const beside = h("span", { class: "dc-note" }, ` ${trial.note}`);
    const off = tried && gain < first;
    return h(
      "tr",
      { "data-status": status, "data-side": side, "data-kept": method === winner },
      h("td", { title: `${method} ${trial.note}` }, method, kept, beside),
      h("td", { class: "dc-note dc-train-wide" }, why),
      plot(
        tried && h("span", { style: `${at(low)};width:${x(high) - x(low)}%` }),
        tried && h("i", { style: at(gain), class: off ? "dc-train-off" : undefined }),
      ),
      number(tried ? change(gain) : status === "running" ? "trying" : ""),
      number(tried ? span(trial) : "", "dc-note dc-train-wide"),
      number(trial.score === null ? "" : scoreText(trial.score)),
    );
  }

  const name = metricName(metric);
  const marks = axis.map((value) =>
    h("span", { style: at(value), "data-zero": value === 0 }, signed(value, figure)),
  );
  const shown = ranked(trials);
  const heading = (text: string, width: string, look = "") =>
    h("th", { scope: "col", style: `width:${width}`, class: look }, text);
  const table = h(
    "table",
    { class: "dc-table dc-train-chart", "aria-label": "Methods" },
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        heading("Method", "30%"),
        heading("Made for", "9.5em", "dc-train-wide"),
        h("th", { class: "dc-train-plot", "aria-label": "Chart" }, h("div", {}, ...marks)),
        heading("Gain", "5em", "dc-train-number"),
        heading("95% interval", "10em", "dc-train-number dc-train-wide"),
        heading("Score", "4.5em", "dc-train-number"),
      ),
    ),
    h(
      "tbody",
      {},
      h(
        "tr",
        { "data-side": "level" },
        h("td", {}, "the model so far"),
        h("td", { class: "dc-train-wide" }),
        plot(h("i", { style: at(0) })),
        number(""),
        number("", "dc-train-wide"),
        number(scoreText(present)),
      ),
      ...shown.map(line),
    ),
  );
  const how = `Scores are ${name}, cross-validated on ${counted(n, "training row")}.`;
  return [table, note(how, " A winner's whole interval is above 0.")];
}

/** Methods that share a reason share a line. */
export function untried(trials: Trial[]): Child[] {
  const groups = new Map<string, Trial[]>();
  for (const trial of trials.filter(({ status }) => status === "untried")) {
    const key = trial.note + trial.command;
    groups.set(key, [...(groups.get(key) ?? []), trial]);
  }
  const lines = [...groups.values()].map((group) =>
    h(
      "li",
      {},
      group.map(({ method }) => method).join(", "),
      h("span", { class: "dc-note" }, ` · ${group[0]?.note}`),
      group[0]?.command && codeBox(group[0].command),
    ),
  );
  return lines.length
    ? [h("h4", {}, "Not tried"), h("ul", { class: "dc-train-list" }, ...lines)]
    : [];
}
