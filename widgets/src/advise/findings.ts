import { curveChart } from "../shared/chart";
import { type Child, h } from "../shared/dom";
import { change, metricName, scoreText, span } from "../shared/figures";
import { count, insertButton, note, nothing } from "../shared/parts";
import type { Host } from "../shared/transport";
import type { Advice, Step } from "./state";

const duration = (minutes: number): string =>
  minutes < 90 ? `${Math.max(1, Math.round(minutes))} min` : `${count(Math.round(minutes / 60))} h`;

export function score({ score, metric, curve, forecast, warnings }: Advice): HTMLElement {
  const { value, low, high, n, baseline } = score;
  const name = metricName(metric);
  const interval = low === null || high === null ? "" : `${scoreText(low)} to ${scoreText(high)} `;
  return h(
    "section",
    { class: "dc-advice-score" },
    ...warnings.map((text) => h("p", { class: "dc-warning" }, text)),
    value === null
      ? nothing("No score yet: there are too few labels.")
      : h(
          "div",
          {},
          h("p", {}, h("strong", { class: "dc-advice-figure" }, scoreText(value)), ` ${name}`),
          h(
            "p",
            { class: "dc-note", title: "95% interval" },
            `${interval}on ${count(n)} held-out ${n === 1 ? "row" : "rows"}`,
          ),
        ),
    curve.length > 0 && curveChart(curve, { metric: name, baseline, forecast }),
  );
}

const FIRST = { usual: "", fairness: "Fairness comes first", measurement: "Mend this first" };

const price = ({ cost, money }: { cost: number; money: number }): string =>
  duration(cost) +
  (money
    ? ` + ${money.toLocaleString("en-US", { minimumFractionDigits: 2, maximumFractionDigits: 2 })}`
    : "");

function gain({ gain, low, high, priority }: Step): Child {
  if (gain === null) return priority === "usual" && note("Gain: cannot tell yet");
  const sure = low !== null && low > 0;
  const interval = low === null || high === null ? "" : ` (${span({ low, high })})`;
  return h(
    "p",
    { class: "dc-advice-gain", title: "With its 90% interval" },
    h("strong", { "data-sure": sure }, change(gain)),
    h("span", { class: "dc-note" }, ` expected${interval}`),
  );
}

/** `opened` has the actions whose evidence is unfolded, so that new advice leaves it so. */
function stepCard(step: Step, index: number, host: Host, opened: Set<string>) {
  const { action, code } = step;
  const insert =
    code &&
    insertButton(host, () => code, { look: index ? "" : "dc-primary", focus: `step:${action}` });
  if (insert) insert.ariaLabel = `${insert.textContent}: ${step.title}`;
  const why: HTMLDetailsElement = h(
    "details",
    {
      open: opened.has(action),
      ontoggle: () => (why.open ? opened.add(action) : opened.delete(action)),
    },
    h("summary", { class: "dc-advice-link", "data-focus": `why:${action}` }, "Evidence"),
    ...step.evidence.map((text) => note(text)),
    code && h("code", {}, code),
  );
  return h(
    "li",
    { class: "dc-advice-step", "data-action": action, "data-priority": step.priority },
    FIRST[step.priority] && h("p", { class: "dc-advice-first" }, FIRST[step.priority]),
    h(
      "div",
      { class: "dc-advice-heading" },
      h("strong", {}, step.title),
      step.cost ? h("span", { class: "dc-chip" }, price(step)) : null,
    ),
    code && gain(step),
    note(step.reason),
    ...step.warnings.map((text) => h("p", { class: "dc-warning" }, text)),
    h("div", { class: "dc-advice-foot" }, why, insert),
  );
}

export function steps(advice: Advice, host: Host, opened: Set<string>): Child[] {
  const { plan } = advice;
  const together = plan?.gain == null ? "" : `, for about ${change(plan.gain)} in all`;
  return [
    plan && h("p", { class: "dc-advice-plan" }, `A plan of ${price(plan)}${together}`),
    h(
      "ol",
      { "data-plan": plan !== null },
      ...advice.steps.map((step, index) => stepCard(step, index, host, opened)),
    ),
    ...advice.notes.map((text) => note(text)),
  ];
}
