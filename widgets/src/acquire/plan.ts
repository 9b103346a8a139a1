/** A plan, which follows the budget and the method as they are changed. */

import { h } from "../shared/dom";
import { scoreText } from "../shared/figures";
import {
  button,
  count,
  counted,
  errorLine,
  field,
  form,
  insertButton,
  note,
  scrolling,
} from "../shared/parts";
import { region } from "../shared/region";
import { createStore } from "../shared/store";
import { table } from "../shared/table";
import { tabs } from "../shared/tabs";
import type { Host, Transport } from "../shared/transport";
import { gainColumns, notesOf, slicesChart } from "./charts";
import { type Plan, replanner, type State } from "./state";

const TITLES: Record<string, string> = {
  slice_tuner: "Slice Tuner",
  uniform: "Uniform",
  water_filling: "Water-filling",
};

function comparison({ plans, now, method, loss }: Plan): HTMLElement {
  const change = (from: number, to: number) => `${scoreText(from)} → ${scoreText(to)}`;
  return table(
    "Plans",
    [
      {
        title: "Plan",
        width: "18%",
        cell: ({ name }) => h(name === method ? "b" : "span", {}, TITLES[name] ?? name),
      },
      ...gainColumns(plans, `Predicted fall in ${loss}`),
      { title: "Unfairness", width: "156px", cell: (p) => change(now.unfairness, p.unfairness) },
    ],
    plans,
  );
}

export function planView(first: Plan, root: HTMLElement, transport: Transport, host: Host): Node[] {
  const store = createStore<State>({ plan: first, error: "" });
  const surface = { store, home: () => root.focus() };
  const replan = replanner(store, transport);
  const budget = field("Budget", { type: "number", step: "any", value: first.budget });
  const submit = () => replan({ budget: Number(budget.value) });
  const title = region(
    surface,
    h("h3", { "aria-live": "polite" }),
    ({ plan }) => [plan],
    ({ plan }) => {
      const rows = plan.slices.reduce((sum, { more }) => sum + more, 0);
      return [`Get ${counted(rows, "row")}`, rows !== plan.cost && ` for ${count(plan.cost)}`];
    },
  );
  const body = region(
    surface,
    h("section", { class: "dc-column" }),
    ({ plan, error }) => [plan, error],
    ({ plan, error }) => [
      error && errorLine(error),
      tabs(
        plan.plans.map(({ name }): [string, string] => [name, TITLES[name] ?? name]),
        plan.method,
        (method) => replan({ method }),
      ),
      ...slicesChart(plan.slices, plan.loss, "Get", ["loss", "predicted"]),
      scrolling("dc-acquire-table", comparison(plan)),
      note("Unfairness is how far a slice's loss is from the mean. To buy, add --from POOL."),
      ...notesOf(plan.notes),
    ],
  );
  const controls = form(
    submit,
    h("label", { class: "dc-line" }, "Budget", budget),
    button("Plan", submit, { look: "dc-primary" }),
    insertButton(host, () => store.get().plan.code),
  );
  return [h("header", { class: "dc-line" }, title, controls), body];
}
