/** Above the tabs, what the rules cover and do for the model; below the rows, what is going on. */

import { type Child, h } from "../../shared/dom";
import { change, metricName, percent, scoreText } from "../../shared/figures";
import { button, count, counted } from "../../shared/parts";
import { region } from "../../shared/region";

import type { State } from "../state";
import type { Context } from "./parts";

const VERDICTS = { helps: "Rules help", hurts: "Rules hurt", "cannot tell": "Cannot tell yet" };

function tally({ actions }: Context, s: State): Child[] {
  const { rules, total, uncovered, labeled, undo } = s.overview;
  const cover = `${counted(rules.length, "rule")} cover${rules.length === 1 ? "s" : ""}`;
  const show = () => actions.update((now) => ({ ...now, aside: "uncovered" }));
  const back = button("Undo", actions.undo, {
    look: "dc-quiet",
    icon: "undo",
    key: "z",
    disabled: !undo && !s.rejectedLast,
  });
  back.title = s.rejectedLast ? "Undo rejecting the suggestion" : undo ? `Undo ${undo}` : "";
  return [
    h("h3", { class: "dc-title" }, s.setup.target),
    h(
      "span",
      { class: "dc-count" },
      `${cover} ${percent(1 - uncovered / (total || 1))} of ${counted(total, "training row")}`,
      `, ${count(labeled)} labeled`,
    ),
    button(`${count(uncovered)} uncovered`, show, { look: "dc-quiet", key: "u", focus: "u" }),
    back,
  ];
}

export function header(context: Context): HTMLElement {
  const bar = h("progress", { class: "dc-bar", "aria-label": "Rows covered" });
  context.store.subscribe(({ overview: { total, uncovered } }) => {
    bar.value = 1 - uncovered / (total || 1);
  });
  const line = region(
    context,
    h("div", { class: "dc-line" }),
    (s) => [s.overview, s.rejectedLast],
    (s) => tally(context, s),
  );
  return h("header", {}, line, bar);
}

function benefit({ actions }: Context, { score, overview }: State): Child[] {
  const { benefit, error, stale } = score;
  if (!overview.rules.length) return [];
  if (error) return [error, button("Measure", actions.measure, { look: "dc-quiet" })];
  if (!benefit && stale) return ["Scoring the model"];
  if (!benefit) return ["To score the model with these rules, label some rows in %dc label."];
  const { metric, n, gain, low, high, verdict } = benefit;
  const write = verdict ? change : scoreText;
  const interval = low !== null && high !== null ? ` (${write(low)} to ${write(high)})` : "";
  return [
    h(
      "span",
      { title: `On ${counted(n, "held-out row")}, with a 95% interval` },
      `Held-out ${metricName(metric)} `,
      h("strong", {}, scoreText(benefit.with)),
      verdict ? " with rules, " : `${interval} with rules, `,
      h("strong", {}, scoreText(benefit.without)),
      verdict ? " without" : " by a constant answer",
    ),
    verdict &&
      typeof gain === "number" &&
      h(
        "span",
        { class: "dc-chip", "data-verdict": verdict },
        `${VERDICTS[verdict]}: ${change(gain)}${interval}`,
      ),
  ];
}

export function score(context: Context): HTMLElement {
  const line = h("div", { class: "dc-line dc-score" });
  context.store.subscribe(({ score }) => {
    line.ariaBusy = `${score.stale}`;
  });
  return region(
    context,
    line,
    (s) => [s.score, s.overview.rules.length > 0],
    (s) => benefit(context, s),
  );
}

/** Drawn once and then updated, so that a click on Stop never meets a replaced button. */
export function status({ store, actions }: Context): HTMLElement {
  const message = h("span", { role: "status" });
  const what = h("span", { class: "dc-note" });
  const bar = h("progress", { class: "dc-bar", "aria-label": "Background work" });
  const stop = button("Stop", actions.stop, { look: "dc-quiet" });
  const work = h("span", { class: "dc-line dc-activity" }, what, bar, stop);
  store.subscribe((s) => {
    const activity = Object.values(s.activities).find(Boolean);
    work.hidden = !activity;
    what.textContent = activity?.what ?? "";
    bar.value = activity?.share ?? 0;
    message.className = `dc-grow ${s.message?.bad ? "dc-error" : "dc-note"}`;
    const text = s.message?.text ?? "";
    if (message.textContent !== text) message.textContent = text;
  });
  return h("footer", { class: "dc-line" }, message, work);
}
