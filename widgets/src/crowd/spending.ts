/** The tabs that plan the next answers, and that send and fetch them. */
import { type Child, h } from "../shared/dom";
import {
  count,
  counted,
  field,
  form,
  insertButton,
  note,
  nothing,
  scrolling,
} from "../shared/parts";
import { region, shownWhen } from "../shared/region";
import { type Column, table } from "../shared/table";
import { type Context, labeled, percent, select, tile, wording } from "./parts";
import type { Ask, State } from "./state";

const ASKS: Column<Ask>[] = [
  { title: "Item", cell: (ask) => [ask.name, wording(ask.cells)].filter(Boolean).join(" · ") },
  { title: "Answers", cell: (ask) => count(ask.answers), width: "66px" },
  { title: "Confidence", cell: (ask) => percent(ask.confidence), width: "86px" },
  { title: "Ask", cell: (ask) => ask.worker || "anyone new", width: "110px" },
];

const number = (title: string, value: number, limits: object) =>
  field(title, { type: "number", value, required: true, ...limits });

function planned({ plan }: State): Child[] {
  if (!plan) return [];
  const { settled = 0, open = 0, exhausted = 0 } = plan.status;
  const cost = plan.cost === null ? "" : `, at a cost of ${plan.cost.toFixed(2)}`;
  const tiles = [
    tile(count(settled), "items are settled"),
    tile(count(open), "need another answer"),
    exhausted > 0 && tile(count(exhausted), "stay unclear after ten answers"),
    tile(count(plan.count), `answers to ask for${cost}`),
  ];
  return [
    h("div", { class: "dc-crowd-tiles" }, ...tiles),
    plan.count
      ? scrolling("dc-crowd-scroll", table("Next answers", ASKS, plan.asks))
      : nothing("No item needs another answer."),
    plan.asks.length < plan.count && note(`These are the first ${plan.asks.length}.`),
  ];
}

export function planTab(context: Context): HTMLElement {
  const { store, actions, host } = context;
  const { terms } = store.get();
  const n = number("Answers", terms.n, { min: 1 });
  const confidence = number("Confidence", terms.confidence, { min: 0.5, max: 0.999, step: "any" });
  const stop = select([
    ["confidence", "the label is this likely"],
    ["automan", "random clicks are ruled out (AutoMan)"],
    ["crowdscreen", "the average error allows (CrowdScreen)"],
  ]);
  store.subscribe(({ report }) => {
    const allowed = [true, report.classes.length > 0, report.classes.length === 2];
    for (const option of stop.options) option.disabled = !allowed[option.index];
  });
  const replan = () =>
    actions.replan({ n: n.valueAsNumber, confidence: confidence.valueAsNumber, stop: stop.value });
  const insert = insertButton(host, () => store.get().plan?.code ?? "", { title: "Insert plan" });
  const controls = form(
    replan,
    labeled("Answers", n),
    labeled("Confidence", confidence),
    labeled("Stop when", stop),
    h("button", { class: "dc-button" }, "Plan"),
    shownWhen(context, (s) => !!s.plan, insert),
  );
  const body = region(context, h("section"), (s) => [s.plan], planned);
  return h("section", {}, controls, body);
}

export function batchTab(context: Context): HTMLElement {
  const { store, actions } = context;
  const platform = select([
    ["mturk", "Mechanical Turk"],
    ["ground_truth", "SageMaker Ground Truth"],
    ["label_studio", "Label Studio"],
  ]);
  const folder = field("Folder", { value: "batch-1", required: true });
  const size = number("Size", 100, { min: 1 });
  const rows = select([
    ["next", "doubtful, new and gold"],
    ["plan", ""],
  ]);
  const address = field("Images' address", { placeholder: "https:// or s3://" });
  const follow = ({ plan }: State) => {
    const [option, items] = [rows.options[1] as HTMLOptionElement, plan?.items.length ?? 0];
    option.textContent = `the plan's ${items ? counted(items, "item") : "items"}`;
    option.disabled = !items;
    if (!items) rows.value = "next";
    size.disabled = rows.value === "plan";
  };
  store.subscribe(follow);
  rows.addEventListener("change", () => follow(store.get()));
  const write = () =>
    actions.write({
      folder: folder.value,
      platform: platform.value,
      n: size.disabled ? 1 : size.valueAsNumber,
      items: size.disabled ? store.get().plan?.items : null,
      images_at: address.value,
    });
  const path = field("Results", { required: true, placeholder: "A file, or a job's folder" });
  return h(
    "section",
    {},
    h("h4", {}, "Write the next batch"),
    form(
      write,
      labeled("Platform", platform),
      labeled("Rows", rows),
      labeled("Size", size),
      labeled("Folder", folder),
      shownWhen(context, (s) => s.report.images, labeled("Images' address", address)),
      h("button", { class: "dc-button dc-primary" }, "Write batch"),
    ),
    note("You upload the files, with the task's guidelines in them. Nothing is sent from here."),
    h("h4", {}, "Read results back"),
    form(
      () => actions.read(path.value),
      labeled("Results", path),
      h("button", { class: "dc-button" }, "Read results"),
    ),
    note("Paths start at the notebook's folder. Reading a file twice counts once."),
  );
}
