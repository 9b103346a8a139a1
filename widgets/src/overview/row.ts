/** A column's row. Its frame stays while its contents change, so a reply never ends a drag. */
import { clamp } from "../shared/bounds";
import { h } from "../shared/dom";
import { histogram } from "../shared/histogram";
import { keymap } from "../shared/keys";
import { details, figureTable, findingLines, glimpse } from "./figures";
import { BLANK, type Brush, type Card, type Parts, type State, stepped } from "./state";

export type SetBrush = (column: number, run: [number, number] | null) => void;

export interface Row {
  element: HTMLElement;
  update(state: State): void;
}

/** Without `setBrush`, the row is only to look at. */
export function createRow(card: Card, names: string[], setBrush?: SetBrush): Row {
  const bins = card.bins.length;
  const brushable = setBrush && bins > 0 && card.kind !== "image";
  let brush: Brush | undefined;
  let parts: Parts | undefined;
  let drag: [number, number] | null = null;

  const band = h("div", { class: "dc-ov-band", hidden: true });
  const plot = h("div");
  const figures = h("div");
  const more = h("div", { class: "dc-ov-details", hidden: true });
  const measure = card.measure && h("span", { class: "dc-ov-measure" }, card.measure);
  const chart = h("div", { class: "dc-ov-chart" }, plot, band, measure);

  function placeBand(): void {
    const run = drag ?? (brush && brush.first !== BLANK ? [brush.first, brush.last] : null);
    band.hidden = !run;
    if (!run) return;
    band.style.left = `${(100 * Math.min(...run)) / bins}%`;
    band.style.width = `${(100 * (Math.max(...run) - Math.min(...run) + 1)) / bins}%`;
  }

  function listen(set: SetBrush): void {
    const binAt = ({ clientX }: PointerEvent) => {
      const { left, width } = chart.getBoundingClientRect();
      return clamp(Math.floor((bins * (clientX - left)) / width), 0, bins - 1);
    };
    const end = (keep: boolean) => () => {
      const run = drag;
      drag = null;
      const again = run?.every((bin) => bin === brush?.first && bin === brush?.last);
      if (run && keep) set(card.id, again ? null : run);
      placeBand();
    };
    const step = (by: number) => (event: KeyboardEvent) =>
      set(card.id, stepped(brush, by, event.shiftKey, bins));
    chart.onpointerdown = (event) => {
      if (event.button) return;
      chart.setPointerCapture(event.pointerId);
      drag = [binAt(event), binAt(event)];
      placeBand();
    };
    chart.onpointermove = (event) => {
      if (!drag) return;
      drag[1] = binAt(event);
      placeBand();
    };
    chart.onpointerup = end(true);
    chart.onpointercancel = end(false);
    const keys = { ArrowLeft: step(-1), ArrowRight: step(1), Escape: () => set(card.id, null) };
    chart.addEventListener("key", keymap(keys) as EventListener);
    chart.tabIndex = 0;
    chart.role = "application";
    chart.ariaLabel = `Filter by ${card.name}. Arrow keys move, Shift widens, Escape clears.`;
  }

  function blankButton(title: string, text: string, table: number) {
    if (title !== "blank" || !setBrush || !card.parts[table]?.missing) return text;
    const pressed = brush?.first === BLANK;
    const onclick = () => setBrush(card.id, pressed ? null : [BLANK, BLANK]);
    const about = { title: "Filter to the blank rows", "aria-pressed": pressed };
    return h("button", { type: "button", "data-table": table, onclick, ...about }, text);
  }

  function draw(now: Parts): void {
    // A brushed chart keeps all its rows, so that the brush can be moved over them.
    const charted = brush ? card.parts : now;
    const seriesOf = (from: Parts) =>
      names.map((name, at) => ({ name, counts: from[at]?.counts ?? [] }));
    const whole = charted === card.parts ? undefined : seriesOf(card.parts)[0];
    const [title, axis] = [`Distribution of ${card.name}`, card.axis ?? undefined];
    plot.replaceChildren(
      bins
        ? histogram({
            title,
            bins: card.bins,
            series: seriesOf(charted),
            axis,
            whole,
            rest: card.rest,
          })
        : h("p", { class: "dc-ov-empty" }, "No values to chart"),
    );
    const focused = figures.querySelector<HTMLElement>(":focus")?.dataset.table;
    const text = [figureTable(now, names, "figures", blankButton), glimpse(card, now)];
    figures.replaceChildren(h("div", {}, ...text));
    if (focused) figures.querySelector<HTMLElement>(`[data-table="${focused}"]`)?.focus();
    if (!more.hidden) more.replaceChildren(h("div", {}, ...details(card, now, names)));
  }

  function toggle(): void {
    more.hidden = !more.hidden;
    name.ariaExpanded = `${!more.hidden}`;
    draw(parts ?? card.parts);
  }

  if (brushable) listen(setBrush);
  const about = { title: card.name, "aria-expanded": false, onclick: toggle };
  const name = h("button", { type: "button", class: "dc-ov-name", ...about }, card.name);
  const element = h(
    "article",
    { class: "dc-ov-row", "aria-label": card.name },
    h(
      "header",
      {},
      name,
      h("span", { class: "dc-note", title: card.dtype }, `${card.kind} · ${card.dtype}`),
      card.target && h("span", { class: "dc-chip dc-ov-target" }, "target"),
    ),
    h("div", {}, figures, ...findingLines(card.findings, names)),
    chart,
    more,
  );
  return {
    element,
    update({ brushes, filtered }) {
      const own = brushes.find(({ column }) => column === card.id);
      const now = filtered?.parts[card.id];
      element.classList.toggle("dc-ov-stale", brushes.length > 0 && !now);
      if (own === brush && (now ?? card.parts) === parts) return;
      brush = own;
      parts = now ?? card.parts;
      draw(parts);
      placeBand();
    },
  };
}
