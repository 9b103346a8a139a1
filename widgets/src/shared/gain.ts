/** Whether a change helped a model, in the same words for every view. */
import { h } from "./dom";
import { change, metricName, scoreText, span } from "./figures";
import { counted, note } from "./parts";

export type Shift = Record<"gain" | "low" | "high" | "before" | "after", number | null>;

export interface Gain extends Shift {
  metric: string;
  verdict: "helps" | "hurts" | "cannot tell";
  n: number;
  notes: string[];
}

export const moved = (metric: string, shift: Shift) =>
  `${metricName(metric)} goes from ${scoreText(shift.before)} to ${scoreText(shift.after)}: ` +
  `a gain of ${change(shift.gain)} (${span(shift)}).`;

/** What goes in a `.dc-gained`. `what` is a plural, and `row` names the rows that were scored. */
export function verdictOn(what: string, found: Gain, row = "held-out row"): HTMLElement {
  const titles = {
    helps: `The ${what} help`,
    hurts: `The ${what} hurt`,
    "cannot tell": `Cannot tell whether the ${what} help`,
  };
  return h(
    "div",
    { role: "status", "data-verdict": found.verdict },
    h("b", {}, titles[found.verdict]),
    found.gain !== null && h("p", {}, `On ${counted(found.n, row)}, ${moved(found.metric, found)}`),
    ...found.notes.map((text) => note(text)),
  );
}
