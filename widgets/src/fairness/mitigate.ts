/** Accuracy against the gap for each method, and the model and code of the chosen one. */
import { type Child, h, svg } from "../shared/dom";
import { seriesColor, swatch } from "../shared/histogram";
import { keymap } from "../shared/keys";
import {
  button,
  codeBox,
  count,
  errorLine,
  field,
  insertButton,
  labeled,
  labeledMenu,
  note,
} from "../shared/parts";
import { region } from "../shared/region";
import { table } from "../shared/table";
import { axisOf, type Context, interval, notes, share, title } from "./parts";
import { Plane } from "./plane";
import { frontier, type Scored, type State, scored } from "./state";
import type { Comparison, Figure, Outcome } from "./types";

const STAGES: Record<string, string> = {
  before: "Before training",
  during: "In training",
  after: "After training",
  noisy: "For noisy groups or labels",
};
const CRITERIA = [
  "demographic_parity",
  "equalized_odds",
  "equal_opportunity",
  "predictive_parity",
  "false_positive_rate_parity",
  "accuracy_parity",
];

const stageOf = ({ stage }: Outcome) => Object.keys(STAGES).indexOf(stage);
const colorOf = (one: Outcome) => (stageOf(one) < 0 ? "var(--dc-fg)" : seriesColor(stageOf(one)));
const nameOf = ({ method }: Outcome) => (method === "none" ? "no mitigation" : method);
const gapOf = (one: Outcome): Figure => [one.gap, one.low, one.high];
const accuracyOf = (one: Outcome): Figure => [one.accuracy, one.accuracy_low, one.accuracy_high];

function chart({ actions }: Context, run: Comparison, chosen: string | null): HTMLElement {
  const points = scored(run.outcomes);
  const plane = new Plane(
    axisOf(points.map(gapOf), 0, run.tolerance),
    axisOf(points.map(accuracyOf)),
  );
  const point = (one: Scored) => {
    const { accuracy, gap, method } = one;
    const said = `${nameOf(one)}: accuracy ${share(accuracy)}, gap ${share(gap)}`;
    const take = () => actions.take(method);
    const place = { cx: plane.x(gap), cy: plane.y(accuracy) };
    return svg(
      "g",
      { class: "dc-fair-point", style: `--dc-series: ${colorOf(one)}` },
      plane.line([one.low ?? gap, accuracy], [one.high ?? gap, accuracy]),
      plane.line([gap, one.accuracy_low ?? accuracy], [gap, one.accuracy_high ?? accuracy]),
      svg("circle", {
        ...place,
        r: 5.5,
        role: "button",
        tabindex: -1, // the list serves the keyboard, but keys must still work after a click
        "data-focus": `point ${method}`,
        class: one.needs_sensitive ? "dc-fair-hollow" : "",
        "aria-label": said,
        "aria-pressed": method === chosen,
        onclick: take,
      }),
      svg("text", { x: place.cx, y: place.cy, dx: 8, dy: -8, "data-method": method }, nameOf(one)),
    );
  };
  const best = frontier(points).map((one): [number, number] => [one.gap, one.accuracy]);
  const key = Object.values(STAGES).map((name, at) => h("span", {}, swatch(at), name));
  return h(
    "div",
    { class: "dc-column dc-fair-tradeoff" },
    plane.draw(
      "Accuracy against the gap",
      [`${title(run.criterion)} gap by ${run.by}`, "Accuracy"],
      svg("rect", { class: "dc-fair-allowed", width: plane.x(run.tolerance), height: "100%" }),
      ...plane.path(best, "dc-chart-baseline"),
      ...points.map(point),
    ),
    h("span", { class: "dc-legend dc-note" }, ...key),
    note(
      `On ${count(points[0]?.n ?? 0)} held-out rows. Up and left is better, and the band is the tolerance. `,
      "Hollow points need the sensitive columns to predict.",
    ),
  );
}

function methods({ actions }: Context, run: Comparison, chosen: string | null): HTMLElement {
  const opener = (one: Outcome) =>
    h(
      "button",
      {
        type: "button",
        class: "dc-fair-count",
        "aria-pressed": one.method === chosen,
        "data-focus": one.method,
        onclick: () => actions.take(one.method),
      },
      h("i", { class: "dc-swatch", style: `color: ${colorOf(one)}` }),
      nameOf(one),
    );
  const traits = (one: Outcome) =>
    one.n
      ? [one.needs_sensitive && "needs group", one.randomized && "random"]
          .filter(Boolean)
          .join(", ")
      : "could not run";
  const columns = [
    { title: "Method", width: "37%", cell: opener },
    { title: "Accuracy", width: "16%", cell: (one: Outcome) => share(one.accuracy) },
    { title: "Gap", width: "13%", cell: (one: Outcome) => share(one.gap) },
    { title: "To predict", cell: traits },
  ];
  return h("div", { class: "dc-fair-table" }, table("Methods", columns, run.outcomes));
}

function chosenMethod({ host }: Context, { comparison, method, variable }: State): Child[] {
  const one = comparison?.outcomes.find((outcome) => outcome.method === method);
  if (!one)
    return [
      !!comparison?.outcomes.length &&
        note("Choose a point or a method to get its fitted model and its code."),
    ];
  const heading = h("h4", {}, nameOf(one));
  if (!one.n) return [heading, note(one.summary), notes(one.notes)];
  const told = (figure: Figure) => `${share(figure[0])} (${interval(figure, share)})`;
  const options = { title: "Insert model", look: "dc-primary", key: "c" };
  const about = h(
    "div",
    { class: "dc-column" },
    h(
      "div",
      { class: "dc-line" },
      heading,
      insertButton(host, () => one.code, options),
    ),
    note(one.summary),
    h(
      "p",
      {},
      `Accuracy ${told(accuracyOf(one))}, gap ${told(gapOf(one))}. `,
      one.needs_sensitive
        ? "It needs the sensitive columns to predict. "
        : "It predicts without the sensitive columns. ",
      one.randomized && "It predicts at random, so equal rows can get different answers.",
    ),
    variable &&
      h("p", { role: "status" }, "The fitted model is now in ", h("code", {}, variable), "."),
    notes(one.notes),
  );
  return [h("div", { class: "dc-fair-split dc-fair-methods" }, about, codeBox(one.code))];
}

function controls({ actions, store }: Context, { goal, comparison }: State): Child[] {
  const aim = (change: Partial<State["goal"]>) =>
    actions.set({ goal: { ...store.get().goal, ...change } });
  const running = comparison?.status === "running";
  const onchange = () => gap.reportValidity() && aim({ tolerance: gap.valueAsNumber });
  const limits = { type: "number", min: 0.001, max: 0.999, step: "any", required: true };
  const gap: HTMLInputElement = field("Tolerance", {
    ...limits,
    value: goal.tolerance,
    "data-focus": "gap",
    onchange,
  });
  const options = CRITERIA.map((name): [string, string] => [name, title(name)]);
  return [
    labeledMenu("Criterion", options, goal.criterion, (criterion) => aim({ criterion })),
    labeled("Tolerance", gap),
    running
      ? button("Stop", () => actions.stop("comparison"), { focus: "run" })
      : button("Compare methods", actions.compare, { look: "dc-primary", focus: "run" }),
  ];
}

function status({ comparison: run }: State): Child[] {
  if (!run)
    return [
      note(
        "Each method trains a new model, without weights. All are scored on the same held-out rows.",
      ),
    ];
  const done = run.outcomes.map((one) => one.method);
  const next = run.planned.find((name) => !done.includes(name)) ?? "the last method";
  const tally = `${done.length} of ${Math.max(run.planned.length, done.length)}`;
  const said = {
    running: `${run.planned.length ? `${tally} done. Fitting ${next}.` : "Preparing."} ${run.doing}`,
    stopped: `Stopped after ${tally}.`,
    done: `Compared ${done.length} methods.`,
  };
  return [
    run.status === "running" &&
      h("progress", {
        class: "dc-bar",
        "aria-label": "Methods",
        value: done.length > 0 && done.length / run.planned.length,
      }),
    run.error
      ? errorLine(run.error)
      : h("span", { class: "dc-note", role: "status" }, said[run.status]),
  ];
}

/** Its parts redraw apart, so that progress never takes a button from under the pointer. */
export function mitigateTab(context: Context): HTMLElement {
  const part = (look: string, inputs: (s: State) => unknown[], draw: (s: State) => Child[]) =>
    region(context, h("div", { class: look }), inputs, draw);
  const results = ({ comparison: run }: State) => [run?.outcomes.length, run?.criterion];
  const insert = () => {
    const { comparison, method } = context.store.get();
    const one = comparison?.outcomes.find((outcome) => outcome.method === method);
    if (one?.n) context.host.insertCell(one.code);
  };
  return h(
    "div",
    { class: "dc-column" },
    h(
      "div",
      { class: "dc-fair-controls" },
      part(
        "dc-fair-controls",
        (s) => [s.comparison?.status === "running"],
        (s) => controls(context, s),
      ),
      part("dc-fair-status", (s) => [s.comparison], status),
    ),
    h(
      "div",
      { class: "dc-column", onkey: keymap({ c: insert }) },
      part(
        "dc-fair-split dc-fair-methods",
        (s) => [...results(s), s.method],
        ({ comparison: run, method }) =>
          run?.outcomes.length ? [chart(context, run, method), methods(context, run, method)] : [],
      ),
      part(
        "dc-column",
        (s) => [!s.comparison?.outcomes.length, s.method, s.variable],
        (s) => chosenMethod(context, s),
      ),
    ),
  );
}
