/** The form: a page of the table, and under it the entries for one cell. */
import { type Child, h } from "../shared/dom";
import { captureKeys, keymap, takesText } from "../shared/keys";
import { answerButton, button, field, form, keyHints, note, nothing, pager } from "../shared/parts";
import { region, shownWhen } from "../shared/region";
import { createStore } from "../shared/store";
import { table } from "../shared/table";
import type { Transport } from "../shared/transport";
import { type Actions, createActions } from "./actions";
import { type Cell, cellAt, type Proposal, type Sheet, type State, start } from "./state";

const HINTS: [string, string][] = [
  ["← ↑ ↓ →", "move"],
  ["Enter", "type"],
  ["+ −", "vote on the leading entry"],
  ["Del", "withdraw yours"],
  ["PgUp PgDn", "turn"],
];

function grid({ sheet, at }: State, actions: Actions): Child[] {
  if (sheet.rows.length === 0) return [nothing("Nothing is open.")];
  function draw(cell: Cell, row: number, column: number): Child {
    if (!cell.proposals) return h("span", { title: cell.text }, cell.text);
    const pending = cell.proposals.map(({ text }) => text).join(" or ");
    const attributes = {
      type: "button",
      tabindex: -1,
      class: `dc-gap ${cell.text ? "dc-filled" : pending ? "dc-pending" : ""}`,
      "aria-current": at?.[0] === row && at[1] === column,
      onclick: () => actions.aim([row, column]),
    };
    return h("button", attributes, cell.text || (pending ? `${pending}?` : "blank"));
  }
  const columns = sheet.columns.map((title, column) => ({
    title,
    cell: (row: number) => draw(sheet.rows[row].cells[column], row, column),
  }));
  const element = table(sheet.title, columns, [...sheet.rows.keys()]);
  element.style.minWidth = `${110 * columns.length}px`;
  return [element];
}

function entry({ text, up, down, mine }: Proposal, cell: Cell, actions: Actions): Child {
  function voter(by: number, sign: string, votes: number): HTMLElement {
    const act = () => actions.vote(text, mine === by ? 0 : by);
    const element = button(`${sign} ${votes}`, act, { look: "dc-vote", focus: sign + text });
    element.ariaLabel = `${by > 0 ? "For" : "Against"} ${text}: ${votes}`;
    element.ariaPressed = `${mine === by}`;
    return element;
  }
  const chip = text === cell.text && h("span", { class: "dc-chip" }, "accepted");
  return h("li", {}, voter(1, "▲", up), voter(-1, "▼", down), h("span", {}, text), chip);
}

function detail({ sheet, at }: State, actions: Actions): Child[] {
  const cell = cellAt(sheet, at);
  if (!cell) return [];
  const choices = cell.options?.map((text, place) =>
    answerButton(text, () => actions.enter(text), place < 9 ? `${place + 1}` : undefined),
  );
  return [
    h("strong", {}, cell.fixed ? "Does this row belong?" : cell.title),
    cell.about && h("p", { class: "dc-about", dir: "auto" }, cell.about),
    h("ul", {}, ...(cell.proposals ?? []).map((one) => entry(one, cell, actions))),
    !cell.fixed && h("div", { class: "dc-line" }, ...(choices ?? [])),
  ];
}

export function layout(sheet: Sheet, root: HTMLElement, transport: Transport) {
  const store = createStore<State>({ sheet, at: start(sheet), saving: false, error: null });
  const actions = createActions(store, transport);
  const box = h("section", { class: "dc-form", tabindex: 0, "aria-label": sheet.title });
  const home = () => box.focus({ preventScroll: true });
  const surface = { store, home };
  const here = (s = store.get()) => cellAt(s.sheet, s.at);
  const typed = (s: State) => here(s)?.options?.length === 0 && !here(s)?.fixed;

  const value = field("Type a value", { onkey: keymap({ Escape: home }) });
  // The field is free for the next value at once, and gets this one back if it is refused.
  let entering = Promise.resolve(true);
  function save(): void {
    const text = value.value;
    if (!text.trim()) return;
    value.value = "";
    entering = (store.get().saving ? entering : Promise.resolve(true)).then(async (before) => {
      const saved = before && (await actions.enter(text));
      if (before && !saved) value.value = text;
      return saved;
    });
  }
  const name = field(`New row: ${sheet.adds}`, { onkey: keymap({ Escape: home }) });
  async function add(): Promise<void> {
    const text = name.value;
    if (!text.trim() || !(await actions.add(text)) || name.value !== text) return;
    name.value = "";
    home();
  }

  function voteOnLeader(by: number): void {
    const leader = here()?.proposals?.[0];
    if (leader) actions.vote(leader.text, by);
  }
  function withdraw(): void {
    const cell = here();
    const own = cell?.about ? cell.text : cell?.proposals?.find(({ mine }) => mine)?.text;
    if (own) actions.vote(own, 0);
  }
  function choose({ key, repeat }: KeyboardEvent): void {
    const option = here()?.options?.[Number(key) - 1];
    if (option && !repeat) actions.enter(option);
  }
  const arrows = ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"];
  const keys = keymap({
    ...Object.fromEntries(arrows.map((key) => [key, () => actions.step(key)])),
    ...Object.fromEntries([..."123456789"].map((key) => [key, choose])),
    Enter: () => value.focus(),
    n: () => name.focus(),
    "+": () => voteOnLeader(1),
    "-": () => voteOnLeader(-1),
    Delete: withdraw,
    PageUp: () => actions.turn(-1),
    PageDown: () => actions.turn(1),
    Escape: () => box.parentElement?.closest<HTMLElement>("[tabindex]")?.focus(),
  });
  box.addEventListener("key", ((event: KeyboardEvent) => {
    const onButton = event.target instanceof HTMLButtonElement && event.key === "Enter";
    if (!takesText(event.target) && !onButton) keys(event);
  }) as EventListener);

  const header = ({ sheet: { title, headline, page, pages }, saving }: State) => [
    h("h3", { class: "dc-title" }, title),
    h("span", { class: "dc-note dc-grow", role: "status" }, saving ? "Saving" : headline),
    pager(page, page + 1 < pages, actions.turn, `Page ${page + 1} of ${pages}`),
  ];
  const said = (s: State) => [
    s.error && h("p", { class: "dc-error" }, s.error),
    s.sheet.note && note(s.sheet.note),
  ];
  const place = (s: State) => [s.sheet, s.at];
  const hints = HINTS.filter(([key]) => sheet.adds || key !== "+ −");
  const page = region(surface, h("div", { class: "dc-page", tabindex: 0 }), place, (s) =>
    grid(s, actions),
  );
  store.subscribe(() => {
    const cell = page.querySelector("[aria-current=true]")?.parentElement;
    if (cell) page.scrollLeft = cell.offsetLeft + cell.offsetWidth / 2 - page.clientWidth / 2;
  });
  box.append(
    region(surface, h("header", { class: "dc-line" }), (s) => [s.sheet, s.saving], header),
    page,
    h(
      "div",
      { class: "dc-editor" },
      h(
        "div",
        { class: "dc-detail" },
        region(surface, h("div", { class: "dc-detail" }), place, (s) => detail(s, actions)),
        shownWhen(surface, typed, form(save, value, button("Save", save, { look: "dc-primary" }))),
      ),
      !!sheet.adds && form(add, name, button("Add row", add, { key: "n" })),
    ),
    region(surface, h("div", { class: "dc-said", role: "alert" }), (s) => [s.error, s.sheet], said),
    keyHints(hints),
  );
  root.replaceChildren(box);
  return [captureKeys(box)];
}
