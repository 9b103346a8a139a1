/** What surrounds the canvas: the controls, the legend, the inspector and the selection. */
import { type Child, h } from "../shared/dom";
import { button, count, insertButton, labeledMenu, note } from "../shared/parts";
import type { Host } from "../shared/transport";
import type { Actions } from "./actions";
import { joinOf } from "./stage";
import type { Opened, Place, Role, State } from "./state";
import { placed, placeOf, positionsOf } from "./state";

const USES: [string, string][] = [
  ["label", "Label"],
  ["explore", "What sets them apart"],
  ["rows", "Insert cell"],
];
export const KEYS: [string, string][] = [
  ["← ↑ ↓ →", "move"],
  ["n", "nearest row"],
  ["+ - 0", "zoom"],
  ["Space", "lasso corner"],
  ["Enter", "select"],
  ["a", "add"],
  ["w", "narrow"],
  ["c", "whole cell"],
  ["Esc", "clear"],
];

const select = (title: string, options: string[][], now: string, pick: (value: string) => void) =>
  labeledMenu(title, options as [string, string][], now, pick);

export function controls({ how }: State, opened: Opened, actions: Actions): Child[] {
  const { columns } = opened;
  const choice = (title: string, role: Role, kinds: string[], optional = false) => {
    const offered = positionsOf(columns, kinds).map((at) => [`${at}`, columns[at].name]);
    return select(
      title,
      optional ? [["", "None"], ...offered] : offered,
      `${how[role] ?? ""}`,
      (at) => actions.arrange({ ...how, [role]: at ? +at : null }),
    );
  };
  const axes = ["number", "date", "text"];
  const grouping = [...axes, "category"];
  const place = placeOf(how);
  const places = [
    ["stack", "Stacked"],
    ...(positionsOf(columns, axes.slice(0, 2)).length ? [["scatter", "Scatter"]] : []),
    ...(positionsOf(columns, ["number"]).length > 1 ? [["map", "Map"]] : []),
    ["embed", "Embedding"],
  ];
  return [
    choice("Across", "across", grouping, true),
    choice("Down", "down", grouping, true),
    choice("Color", "color", grouping, true),
    select("Place", places, place, (to) => actions.arrange(placed(how, to as Place, opened))),
    ...(place === "scatter" ? [choice("X", "x", axes), choice("Y", "y", axes)] : []),
    place === "map" && choice("Latitude", "lat", ["number"]),
    place === "map" && choice("Longitude", "lon", ["number"]),
  ];
}

export function legend({ scene }: State, { columns }: Opened, actions: Actions): Child[] {
  if (scene.how.color === null) return [];
  const { labels, counts, shades } = scene.color;
  const entry = (label: string, color: number) =>
    h(
      "button",
      {
        type: "button",
        title: label,
        "data-focus": `color-${color}`,
        onclick: (event: MouseEvent) => actions.select({ color }, joinOf(event)),
      },
      h("i", { style: `background: ${shades[color]}` }),
      h("span", {}, label),
      h("span", { class: "dc-note" }, count(counts[color])),
    );
  return [h("h4", {}, columns[scene.how.color].name), ...labels.map(entry)];
}

export function inspector({ row }: State): Child[] {
  if (!row) return [note("Point at a row to see its values.")];
  const onload = ({ target }: Event) => {
    const image = target as HTMLImageElement;
    image.classList.toggle("dc-tiny", image.naturalHeight < image.height / 2);
  };
  const field = ([name, text]: [string, string]) =>
    h(
      "div",
      { class: text.length > 24 && "dc-long" },
      h("dt", { title: name }, name),
      h("dd", { class: !text && "dc-note" }, text || "blank"),
    );
  return [
    h("h4", {}, `Row ${row.name}`),
    row.image && h("img", { src: row.image, alt: `The image of row ${row.name}`, onload }),
    h("dl", {}, ...row.cells.map(field)),
  ];
}

export function chosen({ selection }: State, rows: number, actions: Actions, host: Host): Child[] {
  if (!selection) {
    return [note("Drag around rows, or click a name or a color. Shift adds, and Alt narrows.")];
  }
  const { cells, line } = selection;
  const use = ([purpose, title]: [string, string]) =>
    cells[purpose] &&
    insertButton(host, () => cells[purpose], {
      title,
      run: true,
      look: purpose === "rows" ? "dc-primary" : "",
    });
  return [
    h("b", { role: "status" }, `${count(selection.count)} of ${count(rows)} selected`),
    h("code", { title: line }, line),
    ...USES.map(use),
    button("Clear", actions.clear),
  ];
}

export function topic({ selection }: State, host: Host): Child[] {
  if (!selection?.topic) return [];
  const { words, rules } = selection.topic;
  const shown = [h("b", {}, "Topic"), h("p", {}, ...words.map((word) => h("span", {}, word)))];
  if (!rules.length) return shown;
  let place = 0;
  const classes = rules.map(([name], at) => [`${at}`, name]);
  return [
    ...shown,
    select("These words mean", classes, "0", (at) => {
      place = +at;
    }),
    insertButton(host, () => rules[place][1], { title: "Add rule", run: true }),
  ];
}
