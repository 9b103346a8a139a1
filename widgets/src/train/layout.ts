import { type Child, h } from "../shared/dom";
import { moved } from "../shared/gain";
import { captureKeys } from "../shared/keys";
import { button, counted, errorLine, note } from "../shared/parts";
import { followProgress } from "../shared/progress";
import { region } from "../shared/region";
import { createStore } from "../shared/store";
import { tabs } from "../shared/tabs";
import type { Mount } from "../shared/transport";
import { chart, untried } from "./chart";
import {
  type Actions,
  type Check,
  createActions,
  START,
  type Standings,
  type State,
  type Tab,
} from "./state";

const TABS: [Tab, string][] = [
  ["methods", "Methods"],
  ["fragility", "Fragility"],
  ["stress", "Stress test"],
];
const CHECKS = {
  fragility: ["Check fragility", "How small a change to a row flips the model's answer."],
  stress: ["Run the stress test", "What planted wrong labels and poisoned rows do, in a copy."],
} as const;
const TROUBLES: Record<string, string> = {
  noise: "Doubtful labels",
  imbalance: "Imbalance",
  few: "Few labels",
  blanks: "Blanks",
  unlabeled: "Unlabeled rows",
  text: "Text",
  image: "Images",
};

function outcome(standings: Standings | null): Child[] {
  if (!standings || standings.running) return [];
  const { winner, gain, metric, trials, interrupted, failure, notes } = standings;
  if (failure) return [errorLine(failure)];
  const tried = trials.filter(({ status }) => status === "tried").length;
  const beside = trials.find(({ method }) => method === winner)?.note;
  const stays = tried
    ? `Of ${counted(tried, "method")} tried, none clearly beats it.`
    : "No method was tried.";
  const headline = winner ? `The task's model is now ${winner} ${beside}` : "The model stays";
  const report =
    gain && gain.gain !== null
      ? `On ${counted(gain.n, "held-out row")}, which had no part in the choice, ` +
        moved(metric, gain)
      : !winner && stays;
  return [
    h(
      "div",
      { role: "status", "data-verdict": winner !== null && "helps" },
      h("b", {}, interrupted && "Stopped. ", headline),
      report && h("p", {}, report),
      notes.length > 0 && note(notes.join(" ")),
    ),
  ];
}

function findings({ findings }: Standings): Child {
  const lines = Object.entries(findings).map(([name, evidence]) =>
    h("li", {}, h("span", { class: "dc-chip" }, TROUBLES[name] ?? name), ` ${evidence}`),
  );
  return (
    lines.length > 0 && h("ul", { class: "dc-train-list", "aria-label": "Findings" }, ...lines)
  );
}

function checkPane(name: Check, { checked, progress }: State, actions: Actions): Child[] {
  const [title, purpose] = CHECKS[name];
  const result = h("div", { class: "dc-train-check" });
  result.innerHTML = checked[name] ?? "";
  const run = button(title, () => actions.check(name), { disabled: progress !== null });
  return [h("div", { class: "dc-line" }, run, note(purpose)), result];
}

function pane(state: State, actions: Actions): Child[] {
  const { standings, tab } = state;
  if (!standings) return [];
  if (tab !== "methods") return checkPane(tab, state, actions);
  return [findings(standings), ...chart(standings), ...untried(standings.trials)];
}

export const layout: Mount = (root, transport) => {
  const store = createStore(START);
  const actions = createActions(store, transport);
  const surface = { store, home: () => root.focus({ preventScroll: true }) };
  const column = () => h("section", { class: "dc-column" });

  root.classList.add("dc-view", "dc-train");
  root.tabIndex = -1;
  root.replaceChildren(
    h(
      "div",
      { class: "dc-gained" },
      region(
        surface,
        h("div"),
        (state) => [state.standings],
        (state) => outcome(state.standings),
      ),
      followProgress(surface, actions.stop),
    ),
    region(
      surface,
      column(),
      (state) => [state.tab, state.standings?.checks, state.error],
      ({ tab, standings, error }) => [
        standings?.checks && tabs(TABS, tab, actions.show),
        error && errorLine(error),
      ],
    ),
    region(
      surface,
      column(),
      (state) => [state.tab, state.standings, state.checked, state.progress === null],
      (state) => pane(state, actions),
    ),
  );
  const ends = [captureKeys(root), transport.listen(actions.hear)];
  actions.open();
  return () => {
    for (const end of ends) end();
  };
};
