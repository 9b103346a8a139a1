/** The list of groups, a group's cells, and the table itself. */
import { type Child, h } from "../shared/dom";
import { keymap } from "../shared/keys";
import { button, count, counted, field, form, icon, pager } from "../shared/parts";
import { table } from "../shared/table";
import type { Actions } from "./actions";
import { type Cell, difference, type Group, listed, type Screen, type State } from "./state";

const blank = () => h("i", { class: "dc-clean-blank" }, "blank");

/** `text`, with the stretch that differs from `other` marked. */
function compared(text: string, other: string | null, mark: "del" | "ins"): Child {
  if (!text) return blank();
  const [head, middle, tail] = other === null ? [text, "", ""] : difference(text, other);
  const parts = [head, middle && h(mark, {}, middle), tail];
  return h("span", { class: "dc-clean-value", title: text }, ...parts);
}

function editor(text: string, actions: Actions): HTMLElement {
  const onkey = keymap({ Escape: actions.cancel });
  const input = field("Correct value", { value: text, "data-focus": "editor", onkey });
  return form(() => actions.correct(input.value), input);
}

function standing(group: Group): string {
  if (group.rejected === group.size) return "rejected";
  if (group.applied === group.size) return group.tab === "changes" ? "" : "accepted";
  const accepted = group.tab === "changes" ? 0 : group.applied;
  const parts = [accepted && `${count(accepted)} accepted`];
  return [...parts, group.rejected && `${count(group.rejected)} rejected`]
    .filter(Boolean)
    .join(", ");
}

export function groupList(screen: Screen, actions: Actions): HTMLElement[] {
  return listed(screen).map((group) =>
    h(
      "div",
      {
        role: "option",
        class: "dc-clean-group dc-option",
        "aria-selected": group.pattern === screen.at.pattern,
        title: group.pattern,
        onclick: () => actions.openGroup(group.pattern),
      },
      h("b", {}, group.column || "Rows"),
      h("span", {}, count(group.size)),
      h("p", { class: "dc-note" }, group.title),
      h("small", {}, standing(group)),
    ),
  );
}

export function groupHeading(group: Group, actions: Actions): HTMLElement {
  const [yes, no] = group.single ? ["Accept all", "Reject all"] : ["Accept", "Reject"];
  const accept = { key: "A", disabled: !group.repairs || group.applied === group.size };
  const reject = { key: "X", disabled: group.rejected === group.size };
  return h(
    "header",
    {},
    h("h4", { title: group.pattern }, group.pattern),
    !group.mixed && button(yes, () => actions.decideAll(true), accept),
    !group.mixed && button(no, () => actions.decideAll(false), reject),
  );
}

export function cellTable(state: State, group: Group, actions: Actions): HTMLElement {
  const { cells } = state.screen;
  const current = cells[state.line];
  const tool = (title: string, face: Child, act: () => unknown, pressed?: boolean) =>
    h(
      "button",
      {
        type: "button",
        title,
        "aria-label": title,
        "aria-pressed": pressed,
        tabindex: -1,
        onclick: (event: Event) => {
          event.stopPropagation();
          act();
        },
      },
      face,
    );
  const tools = (cell: Cell) => {
    const line = cells.indexOf(cell);
    const edit = () => [actions.point(line), actions.edit()];
    return h(
      "span",
      { class: "dc-clean-tools" },
      cell.new !== null &&
        tool("Accept", icon("check"), () => actions.decide(true, line), cell.state === "applied"),
      tool("Reject", icon("undo"), () => actions.decide(false, line), cell.state === "rejected"),
      tool("Correct", "Correct", edit),
    );
  };
  const after = (cell: Cell) => {
    if (state.editing && cell === current) return editor(state.editing.text, actions);
    return cell.new !== null && compared(cell.new, cell.old, "ins");
  };
  const element = table<Cell>(
    group.pattern,
    [
      { title: "Row", width: "58px", cell: (cell) => cell.label },
      ...(group.mixed ? [{ title: "Column", cell: (cell: Cell) => cell.column }] : []),
      { title: "Found", cell: (cell) => compared(cell.old, cell.new, "del") },
      { title: group.tab === "changes" ? "Changed to" : "Proposed", cell: after },
      { title: "Why", width: "32%", cell: ({ reason }) => h("small", { title: reason }, reason) },
      ...(group.single ? [{ title: "", width: "130px", cell: tools }] : []),
    ],
    cells,
  );
  element.querySelectorAll("tbody tr").forEach((row, line) => {
    row.setAttribute("aria-current", `${line === state.line}`);
    row.setAttribute("data-state", cells[line]?.state ?? "");
    row.addEventListener("click", () => actions.point(line));
  });
  return element;
}

/** The whole reason for the cell under the cursor, and the rest of its row. */
export function context({ screen, line }: State): Child {
  const cell = screen.cells[line];
  if (!cell) return null;
  const pair = (text: string, place: number) =>
    h(
      "span",
      { class: "dc-chip", title: text },
      h("small", {}, `${screen.columns[place]} `),
      text || blank(),
    );
  return h(
    "div",
    { class: "dc-clean-context", "aria-live": "polite" },
    h("p", {}, h("b", {}, `Row ${cell.label}. `), cell.reason),
    h("div", { tabindex: 0 }, ...cell.row.map(pair)),
  );
}

export function grid(state: State, actions: Actions): HTMLElement {
  const { columns, rows } = state.screen;
  const value = (row: Screen["rows"][number], place: number) => {
    const line = rows.indexOf(row);
    const here = line === state.line && place === state.place;
    if (here && state.editing) return editor(state.editing.text, actions);
    const [before, now] = [row.old[place] ?? "", row.new[place] ?? ""];
    const attributes = {
      class: `dc-clean-cell ${before === now ? "" : "dc-clean-changed"}`,
      "aria-current": here,
      title: before === now ? now : `Was: ${before || "blank"}`,
      onclick: () => (here ? actions.edit() : actions.point(line, place)),
    };
    return h("div", attributes, now || blank());
  };
  const shown = columns.map((title, place) => ({
    title,
    width: "115px",
    cell: (row: Screen["rows"][number]) => value(row, place),
  }));
  return table(
    "The table",
    [{ title: "Row", width: "58px", cell: (r) => r.label }, ...shown],
    rows,
  );
}

export function turner({ at, pageSize, size }: Screen, actions: Actions): Child {
  const last = Math.min(size, (at.page + 1) * pageSize);
  const total = counted(size, at.tab === "table" ? "row" : "cell");
  const where = `${count(at.page * pageSize + 1)} to ${count(last)} of ${total}`;
  return pager(at.page, last < size, actions.turn, where);
}
