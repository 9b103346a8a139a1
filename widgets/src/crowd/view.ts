import "./view.css";
import { type Child, h } from "../shared/dom";
import { captureKeys, useKeys } from "../shared/keys";
import { opening } from "../shared/opening";
import { button, count, counted, insertButton, note, nothing } from "../shared/parts";
import { type Progress, progressLine } from "../shared/progress";
import { followError, region, shownWhen } from "../shared/region";
import { createStore } from "../shared/store";
import { tabs } from "../shared/tabs";
import { createActions } from "./actions";
import { disputesTab } from "./disputes";
import { type Context, decimal, percent } from "./parts";
import { batchTab, planTab } from "./spending";
import { initial, type Report, type State, type Tab } from "./state";
import { agreementTab, workersTab } from "./workers";

function heading({ report }: State): Child[] {
  if (!report.workers) return [h("h3", {}, "No answers yet")];
  const facts = [
    counted(report.workers, "worker"),
    report.spammers > 0 && counted(report.spammers, "spammer"),
    `alpha ${decimal(report.agreement.alpha)}`,
    report.confidence !== null && `mean confidence ${percent(report.confidence)}`,
  ];
  return [h("h3", {}, report.headline), note(facts.filter(Boolean).join(" · "))];
}

function titles({ disputed, task }: Report): [Tab, string][] {
  const all: [Tab, string][] = [
    ["workers", "Workers"],
    ["agreement", "Agreement"],
    ["disputes", disputed ? `Disputes (${count(disputed)})` : "Disputes"],
    ["plan", "Next answers"],
  ];
  return task ? [...all, ["batch", "Batch"]] : all;
}

function activity(context: Context): HTMLElement {
  const { line, stopper, show } = progressLine(context.actions.stop);
  context.store.subscribe((s) => show(s.progress));
  shownWhen(context, (s) => !!s.progress, stopper);
  return shownWhen(context, (s) => s.waiting > 0, line);
}

export const mountCrowd = opening<Report>(
  "Opening the answers",
  (report, root, transport, host) => {
    const store = createStore(initial(report));
    const actions = createActions(store, transport);
    const nav = h("nav");
    const home = () => nav.querySelector<HTMLElement>("[aria-selected=true]")?.focus();
    const context: Context = { store, actions, host, home };
    const part = (element: HTMLElement, inputs: (s: State) => unknown[], draw: typeof heading) =>
      region(context, element, inputs, draw);
    const panel = (tab: Tab, content: HTMLElement) =>
      shownWhen(
        context,
        (s) => s.tab === tab && (tab === "batch" || s.report.workers > 0),
        content,
      );
    const nobody = nothing("Answers from teammates' labelers and from batches will show here.");

    root.classList.add("dc-crowd");
    root.replaceChildren(
      h(
        "header",
        { class: "dc-line" },
        part(h("div"), (s) => [s.report], heading),
        activity(context),
        h(
          "div",
          { class: "dc-line" },
          button("Refresh", actions.refresh),
          insertButton(host, () => `${store.get().report.code}result`),
        ),
      ),
      part(
        nav,
        (s) => [s.report, s.tab],
        (s) => [tabs(titles(s.report), s.tab, actions.open)],
      ),
      followError(context),
      part(
        h("div", { class: "dc-line", role: "status" }),
        (s) => [s.said, s.before],
        (s) => [
          s.said,
          s.said && s.before && button("Undo", actions.undo, { icon: "undo", key: "z" }),
        ],
      ),
      shownWhen(context, (s) => s.tab !== "batch" && !s.report.workers, nobody),
      panel("workers", workersTab(context)),
      panel("agreement", agreementTab(context)),
      panel("disputes", disputesTab(context)),
      panel("plan", planTab(context)),
      panel("batch", batchTab(context)),
      part(
        h("section"),
        (s) => [s.report],
        (s) => s.report.notes.map((text) => note(text)),
      ),
    );
    useKeys(root, { z: () => store.get().before && actions.undo() });

    actions.load();
    const hear = (progress: Progress) => store.update((s) => (s.waiting ? { ...s, progress } : s));
    return [captureKeys(root), transport.listen(hear)];
  },
);
