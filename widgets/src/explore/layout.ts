import { type Child, h } from "../shared/dom";
import { captureKeys } from "../shared/keys";
import { count, counted, note, nothing } from "../shared/parts";
import { region } from "../shared/region";
import { createStore } from "../shared/store";
import { tabs } from "../shared/tabs";
import type { Host } from "../shared/transport";
import { card, sliceLine } from "./cards";
import type { Findings, Slice } from "./state";

type Tab = "slices" | "views";

const TABS: [Tab, string][] = [
  ["slices", "Worst slices"],
  ["views", "What sets mistakes apart"],
];

function viewsOf({ views, sides, considered, level, wealth }: Findings, host: Host): Child[] {
  const rule =
    `The top ${count(views.length)} of ${counted(considered, "view")}. Beyond chance means ` +
    `p < ${+level.toPrecision(1)}, which allows for all of them and for earlier questions. ` +
    `Alpha left for later ones: ${+wealth.toPrecision(2)}.`;
  const none = "Nothing here is beyond chance. Random rows would differ about as much.";
  return [
    !views.some(({ found }) => found) && nothing(none),
    h("div", { class: "dc-explore-cards" }, ...views.map((view) => card(view, sides, host))),
    note(rule),
  ];
}

function slicesOf(slices: Slice[], host: Host): Child[] {
  const top = Math.max(...slices.map(({ rate }) => rate));
  const none = "No slice is worse than chance would make it. Mistakes are spread evenly.";
  return [
    !slices.some(({ found }) => found) && nothing(none),
    h("ol", {}, ...slices.map((slice) => sliceLine(slice, top, host))),
  ];
}

export function layout(findings: Findings, root: HTMLElement, _: unknown, host: Host) {
  const { sides, rows, slices, notes } = findings;
  const store = createStore<Tab>(slices ? "slices" : "views");
  const side = (name: string, at: number) =>
    h(
      "span",
      { class: "dc-explore-side" },
      h("i", { class: `dc-side-${at}` }),
      h("b", { title: name }, name),
      note(counted(rows[at], "row")),
    );
  const body = region(
    { store, home: () => root.focus() },
    h("section"),
    (tab) => [tab],
    (tab) => [
      slices && tabs(TABS, tab, (chosen) => store.update(() => chosen)),
      ...(slices && tab === "slices" ? slicesOf(slices, host) : viewsOf(findings, host)),
      ...notes.map((text) => note(text)),
    ],
  );
  root.classList.add("dc-explore");
  root.replaceChildren(
    h("header", {}, side(sides[0], 0), note("against"), side(sides[1], 1)),
    body,
  );
  return [captureKeys(root)];
}
