import { type Child, h } from "../shared/dom";
import { change, metricName, scoreText, span } from "../shared/figures";
import { count, note, nothing } from "../shared/parts";
import type { Host } from "../shared/transport";
import { codeBlock, heading } from "./parts";
import { byTable, type Interval, type Join, type Joins, type Leak, scaleOf } from "./state";

const SHOWN = 3;

const tone = ({ low, high }: Interval) => ((low ?? 0) > 0 ? "good" : (high ?? 0) < 0 ? "bad" : "");

function total({ total, joins, skipped }: Joins): HTMLElement {
  const { gain, metric, before, after, n, verdict } = total;
  if (!joins.length) {
    const found = `No join helps, of ${count(skipped.length)} found.`;
    return nothing(skipped.length ? found : "No join was found.");
  }
  if (gain === null) return nothing("Gain: cannot tell yet.");
  return h(
    "div",
    {},
    h(
      "p",
      {},
      h("strong", { class: "dc-join-figure", "data-tone": tone(total) }, change(gain)),
      ` ${metricName(metric)} `,
      h("span", { class: "dc-chip", "data-verdict": verdict }, verdict),
    ),
    note(
      `From ${scoreText(before)} to ${scoreText(after)} (${span(total)}) on ${count(n)} held-out rows`,
    ),
  );
}

function plot(join: Join, place: (gain: number) => number): Child[] {
  const { gain, low, high } = join;
  if (gain === null) return [h("span"), h("span")];
  const [from, to] = [place(low ?? gain), place(high ?? gain)];
  const title = `95% interval: ${span(join)}`;
  return [
    h(
      "span",
      { class: "dc-join-plot", "data-tone": tone(join), role: "img", "aria-label": title, title },
      h("i", { class: "dc-join-zero", style: `left: ${place(0)}%` }),
      h("i", { class: "dc-join-range", style: `left: ${from}%; width: ${to - from}%` }),
      h("i", { class: "dc-join-point", style: `left: ${place(gain)}%` }),
    ),
    h("strong", { class: "dc-join-number", "data-tone": tone(join) }, change(gain)),
  ];
}

function row(join: Join, place: (gain: number) => number): HTMLElement {
  const { table, on, matched, columns, reason } = join;
  const how = matched === null ? "" : `on ${on} · ${Math.floor(matched * 100)}% matched`;
  const chips = columns?.map((name) => h("span", { class: "dc-chip" }, name));
  return h(
    "li",
    { class: "dc-join-row", "data-kept": Boolean(columns) },
    h("p", {}, h("strong", {}, table), " ", h("span", { class: "dc-note" }, how)),
    ...plot(join, place),
    chips ? h("p", { class: "dc-join-chips" }, ...chips) : note(reason ?? ""),
  );
}

function leak([table, leaks]: [string, Leak[]]): HTMLElement {
  const chips = leaks.map(({ column, reason }) =>
    h("span", { class: "dc-chip", title: reason }, column ?? "its rows"),
  );
  return h(
    "li",
    { class: "dc-join-notice" },
    h("strong", {}, table),
    h("p", { class: "dc-join-chips" }, ...chips),
    note(`${leaks[0]?.reason} If it is known before the target is, name it after --allow.`),
  );
}

export function joinsView(state: Joins, host: Host, apply: () => void): Child[] {
  const { joins, skipped, leaks, task, applied } = state;
  const place = scaleOf([...joins, ...skipped]);
  const list = (rows: Join[]) => h("ol", {}, ...rows.map((join) => row(join, place)));
  const use = applied
    ? h("p", { class: "dc-note", role: "status" }, "In the model. task.undo() takes it back.")
    : h(
        "button",
        {
          class: "dc-button dc-primary",
          title: "The same as %dc join --apply",
          "data-focus": "apply",
          onclick: apply,
        },
        "Use in the model",
      );
  return [
    h("h3", {}, `Joins for ${state.target}`),
    total(state),
    leaks.length > 0 &&
      h("section", {}, heading("Set aside as leaks"), h("ol", {}, ...byTable(leaks).map(leak))),
    joins.length > 0 && h("section", {}, heading("Kept", "Gain alone"), list(joins)),
    skipped.length > 0 &&
      h(
        "section",
        {},
        heading("Left out", joins.length ? "" : "Gain alone"),
        list(skipped.slice(0, SHOWN)),
        skipped.length > SHOWN &&
          h(
            "details",
            {},
            h("summary", {}, `${count(skipped.length - SHOWN)} more`),
            list(skipped.slice(SHOWN)),
          ),
      ),
    ...state.notes.map((text) => note(text)),
    joins.length > 0 && codeBlock(state.code, host, task && use),
  ];
}
