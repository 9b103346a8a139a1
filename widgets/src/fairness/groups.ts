/** Each group's rates and counts, and the rows behind a count. */
import { type Child, h } from "../shared/dom";
import { count, counted, note, pager, scrolling } from "../shared/parts";
import { type Column, table } from "../shared/table";
import { answered } from "./findings";
import { groupLabel } from "./gaps";
import { type Context, formatOf, interval, sheet, title } from "./parts";
import { frameOf, type State } from "./state";
import type { Figure, Group, Sheet } from "./types";

const PAGE = 50;
const COMPLEMENTS = [
  "negative_prediction_rate",
  "negative_base_rate",
  "true_negative_rate",
  "false_negative_rate",
];

function groupsTable({ actions }: Context, s: State): HTMLElement {
  const { figures, cells } = frameOf(s);
  const { groups, words } = s.measured;
  const format = formatOf(s);
  const opener = (group: Group, cell: string | null, rows: number) =>
    h(
      "button",
      {
        type: "button",
        class: "dc-fair-count",
        "aria-label": `${group.name}: ${count(rows)} ${(cell ?? "rows").replaceAll("_", " ")}`,
        "aria-pressed": s.cell?.group === group.place && s.cell.cell === cell,
        "data-focus": `${group.place} ${cell}`,
        onclick: () => actions.set({ cell: { group: group.place, cell, start: 0 } }),
      },
      count(rows),
    );
  const rates = Object.entries(figures).filter(([name]) => !COMPLEMENTS.includes(name));
  const columns: Column<[number, Group]>[] = [
    { title: "Group", cell: ([, group]) => groupLabel(group) },
    { title: "Size", cell: ([, group]) => opener(group, null, group.size) },
    ...rates.map(([name, each]) => ({
      title: title(name),
      cell([at]: [number, Group]) {
        const figure = each[at] as Figure;
        return h(
          "span",
          { title: `${words[name]} ${interval(figure, format)}` },
          format(figure[0]),
        );
      },
    })),
    ...Object.entries(cells).map(([name, each]) => ({
      title: title(name),
      cell: ([at, group]: [number, Group]) => opener(group, name, each[at] ?? 0),
    })),
  ];
  return scrolling("dc-fair-table dc-fair-groups", table("Groups", columns, [...groups.entries()]));
}

function behind(context: Context, s: State): Child[] {
  const { cell } = s;
  if (!cell) return [note("Choose a count to see the rows behind it.")];
  const group = s.measured.groups.find(({ place }) => place === cell.group)?.name;
  const turn = (by: number) =>
    context.actions.set({ cell: { ...cell, start: cell.start + by * PAGE } });
  return answered<Sheet & { total: number }>(context, s, (found) => [
    h(
      "div",
      { class: "dc-line" },
      h("h4", {}, `${title(cell.cell ?? "all rows")} of ${group}: ${counted(found.total, "row")}`),
      pager(cell.start / PAGE, cell.start + PAGE < found.total, turn),
    ),
    found.rows.length > 0 && sheet("Rows", found),
  ]);
}

export const groupsTab = (context: Context, s: State): Child[] => [
  groupsTable(context, s),
  ...behind(context, s),
];
