/** Whether cleaning helps the model. */
import { type Child, h } from "../shared/dom";
import { change, percent, span } from "../shared/figures";
import { verdictOn } from "../shared/gain";
import { button, note, scrolling } from "../shared/parts";
import { type Column, table } from "../shared/table";
import type { Actions } from "./actions";
import type { Goal, Repair } from "./state";

const COLUMNS: Column<Repair>[] = [
  { title: "Repair", cell: ({ name }) => h("span", { title: name }, name) },
  { title: "Gain", width: "6em", cell: ({ gain }) => change(gain) },
  { title: "95% interval", width: "11em", cell: span },
  { title: "Weight", width: "5em", cell: ({ weight }) => percent(weight) },
];

export function trial({ target, outcome }: Goal, actions: Actions): Child[] {
  const about = note(
    `A model of ${target} is trained on each automatic repair, and scored on held-out rows.`,
    " The verdict is on an ensemble of them. Your decisions here are not part of it.",
  );
  if (!outcome) {
    const measure = button("Measure", actions.measure, { look: "dc-primary", key: "m" });
    return [h("header", {}, h("h4", {}, "Does cleaning help the model?"), measure), about];
  }
  return [
    h("div", { class: "dc-gained" }, verdictOn("repairs", outcome.gain)),
    scrolling("dc-clean-repairs", table("Repairs", COLUMNS, outcome.repairs)),
    ...outcome.notes.map((text) => note(text)),
    about,
  ];
}
