import "./view.css";
import { type Child, h } from "../shared/dom";
import { captureKeys } from "../shared/keys";
import { opening } from "../shared/opening";
import { button, download, insertButton, labeled, labeledMenu, note } from "../shared/parts";
import { followError, region, shownWhen } from "../shared/region";
import { createStore } from "../shared/store";
import { tabs } from "../shared/tabs";
import { createActions } from "./actions";
import { calibrationTab } from "./calibration";
import { causalTab, individualTab, proxiesTab, uncoveredTab } from "./findings";
import { gapsTab } from "./gaps";
import { groupsTab } from "./groups";
import { mitigateTab } from "./mitigate";
import { type Context, quantity } from "./parts";
import { frameOf, initial, questionText, type State, stopOf, type Tab } from "./state";
import type { Maybe, Setup } from "./types";

const PANELS: Record<Tab, (context: Context, s: State) => Child[]> = {
  gaps: gapsTab,
  rows: groupsTab,
  calibration: (_, s) => calibrationTab(s),
  proxies: proxiesTab,
  individual: individualTab,
  causal: causalTab,
  uncovered: uncoveredTab,
  mitigate: () => [],
};

function tabsOf({ features, trainable, measured }: Setup): [Tab, string][] {
  const all: [Tab, string, boolean][] = [
    ["gaps", "Gaps", true],
    ["rows", "Groups", true],
    ["calibration", "Calibration", measured.calibration !== null],
    ["proxies", "Proxies", features],
    ["individual", "Like rows", features],
    ["causal", "Causes", features],
    ["uncovered", "Coverage", true],
    ["mitigate", "Mitigate", trainable],
  ];
  return all.filter(([, , offered]) => offered).map(([tab, name]) => [tab, name]);
}

function choosers({ actions }: Context, { setup, wanted, choice, measured }: State): Child[] {
  const among = (none: string, names: string[]): [Maybe, string][] => [
    [null, none],
    ...names.entries(),
  ];
  const groups = wanted.by === choice.by ? measured.groups.filter(({ size }) => size) : [];
  const references = groups.map(({ place, name }): [Maybe, string] => [place, name]);
  return [
    setup.attributes.length > 1 &&
      labeledMenu(
        "Groups",
        among(setup.attributes.join(" & "), setup.attributes),
        wanted.by,
        (by) => actions.choose({ by }),
      ),
    labeledMenu("Reference", [[null, "None"], ...references], wanted.reference, (reference) =>
      actions.choose({ reference }),
    ),
    setup.classes.length > 0 &&
      labeledMenu<Maybe>(
        measured.assumed ? "Favorable (assumed)" : "Favorable",
        [...setup.classes.entries()],
        wanted.favorable ?? setup.favorable,
        (favorable) => actions.choose({ favorable }),
      ),
    setup.weights.length > 0 &&
      labeledMenu("Weights", among("None", setup.weights), wanted.weights, (weights) =>
        actions.choose({ weights }),
      ),
  ];
}

/** It is made once and never redrawn, since a redraw would end a drag. */
function slider({ store, actions }: Context): HTMLElement {
  const oninput = () =>
    actions.set({ threshold: store.get().measured.frames[input.valueAsNumber]?.threshold ?? null });
  const input: HTMLInputElement = h("input", { type: "range", "aria-label": "Threshold", oninput });
  const output = h("b");
  store.subscribe((s) => {
    input.max = `${s.measured.frames.length - 1}`;
    input.value = `${stopOf(s)}`;
    input.ariaValueText = output.textContent = quantity(s.threshold);
  });
  return h("div", { class: "dc-fair-slider" }, labeled("Threshold", input, output));
}

function exits({ actions, host }: Context): HTMLElement {
  async function save(): Promise<void> {
    if (saver.ariaBusy === "true") return;
    saver.ariaBusy = "true";
    const html = await actions.report();
    saver.ariaBusy = "false";
    if (html) download("fairness-report.html", html);
  }
  const saver = button("Download report", save, { icon: "download" });
  return h("div", { class: "dc-line" }, insertButton(host, actions.code), saver);
}

export const mountFairness = opening<Setup>("Opening the audit", (setup, root, transport, host) => {
  const store = createStore(initial(setup));
  const actions = createActions(store, transport);
  const panel = h("div", { class: "dc-column", role: "tabpanel", tabindex: -1 });
  const context = { store, actions, host, home: () => root.focus({ preventScroll: true }) };
  const part = (
    element: HTMLElement,
    inputs: (s: State) => unknown[],
    draw: (s: State) => Child[],
  ) => region(context, element, inputs, draw);
  const heading = part(
    h("div"),
    (s) => [frameOf(s).finding, s.measured],
    (s) => [h("h3", { title: frameOf(s).finding }, frameOf(s).finding), note(s.measured.subject)],
  );
  const body = part(
    panel,
    (s) => [s.tab, s.measured, s.threshold, s.criterion, s.found, s.progress, questionText(s)],
    (s) => PANELS[s.tab](context, s),
  );
  store.subscribe((s) => {
    panel.ariaBusy = `${s.wanted !== s.choice}`;
  });
  root.classList.add("dc-fair");
  root.tabIndex = -1;
  root.replaceChildren(
    h("header", {}, heading, exits(context)),
    h(
      "div",
      { class: "dc-fair-controls" },
      part(
        h("div", { class: "dc-fair-controls" }),
        (s) => [s.wanted, s.measured],
        (s) => choosers(context, s),
      ),
      setup.threshold !== null && slider(context),
    ),
    part(
      h("nav"),
      (s) => [s.tab],
      (s) => [tabs(tabsOf(setup), s.tab, (tab) => actions.set({ tab }))],
    ),
    followError(context),
    body,
    shownWhen(context, (s) => s.tab === "mitigate", mitigateTab(context)),
  );
  return [captureKeys(root), actions.close];
});
