/** What stands beside the timeline. */

import { type Child, h } from "../shared/dom";
import { change, metricName } from "../shared/figures";
import { codeBox, count, nothing, scrolling } from "../shared/parts";
import { table } from "../shared/table";
import { type Diff, type Grid, type Origin, type Version, verdict } from "./state";

const VERDICTS = { helps: "Helped", hurts: "Hurt", unsure: "Cannot tell" };

function grid(name: string, { columns, rows, count: all }: Grid, trace?: (row: string) => void) {
  const cell = (text: string, at: number) =>
    trace && at === 0
      ? h(
          "button",
          { class: "dc-history-row", title: "Trace its label", onclick: () => trace(text) },
          text,
        )
      : h("span", { title: text, class: text ? "" : "dc-note" }, text || "–");
  const parts = columns.map((title, at) => ({
    title,
    cell: (row: string[]) => cell(row[at] ?? "", at),
  }));
  const shown = all > rows.length ? `, the first ${rows.length} of ${count(all)}` : "";
  return (
    all > 0 &&
    h(
      "div",
      {},
      h("h4", {}, name, h("span", { class: "dc-note" }, shown)),
      scrolling("dc-history-grid", table(name, parts, rows)),
    )
  );
}

function span(value: number | null, low: number | null, high: number | null): string | false {
  return value !== null && `${change(value)} (${change(low ?? value)} to ${change(high ?? value)})`;
}

export function facts(version: Version): Child[] {
  const { predicted, predicted_low, predicted_high, gain, low, high, sources, code } = version;
  const measured = span(gain, low, high);
  const when = new Date(version.time).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const pairs: [string, string | false][] = [
    [
      "Measured",
      measured &&
        `${VERDICTS[verdict(version)]}: ${measured} in ${metricName(version.metric ?? "")}`,
    ],
    ["Predicted", span(predicted, predicted_low, predicted_high)],
    ["Made from", [...version.parents.map((parent) => `version ${parent}`), ...sources].join(", ")],
    ["By", `${version.author}, ${when}`],
  ];
  const known = pairs.filter(([, text]) => text);
  return [
    h("h4", {}, `Version ${version.version}: ${version.what}`),
    h("dl", {}, ...known.flatMap(([name, text]) => [h("dt", {}, name), h("dd", {}, text)])),
    code && codeBox(code),
  ];
}

export function changes(diff: Diff | string | null, trace: (row: string) => void): Child[] {
  if (diff === null) return [h("progress", { class: "dc-bar", "aria-label": "Comparing" })];
  if (typeof diff === "string") return [nothing(diff)];
  return [
    h("p", { role: "status" }, `Since version ${diff.old}: ${diff.summary}.`),
    grid("Changed cells", diff.cells, trace),
    grid("Added rows", diff.added),
    grid("Removed rows", diff.removed),
  ];
}

export function origin(found: Origin | null): Child[] {
  if (!found) return [nothing("Name a row to see who or what gave it its label.")];
  return [h("p", { role: "status" }, `${found.headline}.`), grid("Evidence", found.evidence)];
}
