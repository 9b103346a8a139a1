import { type Child, h } from "../shared/dom";
import { verdictOn } from "../shared/gain";
import { swatch } from "../shared/histogram";
import { captureKeys } from "../shared/keys";
import { button, count, errorLine, insertButton, note } from "../shared/parts";
import { followProgress } from "../shared/progress";
import { region } from "../shared/region";
import { createStore } from "../shared/store";
import { tabs } from "../shared/tabs";
import type { Host, Transport } from "../shared/transport";
import { columns, findings, report, rows, SIDES } from "./panes";
import { type Actions, createActions, type Opened, type State, start } from "./state";

function outcome({ progress, measured, failure }: State, actions: Actions): Child[] {
  if (progress) return [];
  if (!measured) {
    const again = button("Measure", actions.measure);
    return [errorLine(failure), again];
  }
  const hint = "To learn whether these rows help a model, give a table and its --target.";
  return [measured.gain ? verdictOn("new rows", measured.gain, "real held-out row") : note(hint)];
}

export function layout(opened: Opened, root: HTMLElement, transport: Transport, host: Host) {
  const store = createStore(start(opened));
  const actions = createActions(store, transport);
  const surface = { store, home: () => root.focus() };
  const titles: [State["tab"], string][] = [
    ["columns", "Columns"],
    ["rows", "Rows"],
    ["report", "Report"],
  ];
  const offered = titles.slice(opened.charts.length ? 0 : 1);
  const pane = ({ tab, page, measured }: State): Child[] => {
    if (tab === "columns") return columns(opened.charts);
    if (tab === "rows") return rows(page, actions);
    const waiting = [note("The report comes with the measurement.")];
    return [...(measured ? report(measured.report) : waiting), findings(opened.findings)];
  };
  const side = (name: string, at: number) =>
    h("span", {}, swatch(at), h("b", {}, count(opened.rows[at] ?? 0)), ` ${name.toLowerCase()}`);
  const inserts = Object.entries(opened.cells).map(([title, code]) =>
    insertButton(host, () => code, { title, run: true }),
  );

  root.classList.add("dc-generate");
  root.replaceChildren(
    h("header", {}, ...SIDES.map(side), h("span", { class: "dc-chip" }, opened.method), ...inserts),
    h(
      "div",
      { class: "dc-gained" },
      followProgress(surface, actions.stop),
      region(
        surface,
        h("div", { class: "dc-line" }),
        (state) => [state.progress === null, state.measured, state.failure],
        (state) => outcome(state, actions),
      ),
    ),
    region(
      surface,
      h("section", { class: "dc-column" }),
      (state) => [state.tab, state.page, state.error, state.tab === "report" && state.measured],
      (state) => [
        tabs(offered, state.tab, actions.show),
        state.error && errorLine(state.error),
        ...pane(state),
        ...opened.notes.map((text) => note(text)),
      ],
    ),
  );
  actions.measure();
  return [captureKeys(root), transport.listen(actions.hear)];
}
