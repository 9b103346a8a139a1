/** Small pieces that every view can use. */
import { type Child, h, svg } from "./dom";
import type { Host } from "./transport";

const ICONS = {
  check: "M3 8.5l3.2 3.2L13 4.8",
  warning: "M8 2.2l6.3 11H1.7zM8 6.5v3.2M8 11.4v.1",
  undo: "M5.5 3L2.5 6l3 3M2.5 6h7a3.5 3.5 0 010 7H7",
  skip: "M3.5 3.5L9 8l-5.5 4.5M12 3.5v9",
  search: "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.3 10.3L14 14",
  download: "M8 2v8M4.5 7L8 10.5 11.5 7M2.5 13.5h11",
  upload: "M8 11V3M4.5 6L8 2.5 11.5 6M2.5 13.5h11",
};

export const icon = (name: keyof typeof ICONS) =>
  svg(
    "svg",
    { class: "dc-icon", viewBox: "0 0 16 16", "aria-hidden": true },
    svg("path", { d: ICONS[name] }),
  );

export const kbd = (key: string) => h("kbd", { class: "dc-kbd", "aria-hidden": true }, key);
export const note = (...content: Child[]) => h("p", { class: "dc-note" }, ...content);
/** Work that the user stopped ends in an error that begins "Stopped". It does not look like one. */
export const wasStopped = (error?: string | null) => Boolean(error?.startsWith("Stopped"));
export const errorLine = (text?: string) =>
  h("p", { class: "dc-error", role: "alert", "data-stopped": wasStopped(text) }, text);
/** What stands in the place of an empty list. */
export const nothing = (text?: string) => h("p", { class: "dc-nothing" }, text);
/** What fills a pane that has nothing to show. */
export const empty = (...content: Child[]) => h("div", { class: "dc-empty" }, ...content);
/** A box that scrolls, by keyboard too. */
export const scrolling = (look: string, ...content: Child[]) =>
  h("div", { class: `dc-scrolling ${look}`, tabindex: 0, "data-focus": look }, ...content);
const HUES = [250, 60, 170, 355, 298, 100, 215];
/** A color for each class or group: those of the charts' series, then a golden angle apart. */
export const hueAt = (place: number) => `--dc-hue: ${HUES[place] ?? (137.5 * place) % 360}`;
export const codeBox = (code?: string) =>
  h("pre", { class: "dc-python", tabindex: 0, "data-focus": "code" }, code);

export interface ButtonOptions {
  look?: string;
  icon?: keyof typeof ICONS;
  key?: string;
  disabled?: boolean;
  /** What keeps the focus across redraws, where the title does not identify the button. */
  focus?: string;
}

type InsertOptions = ButtonOptions & { title?: string; run?: boolean };

/** The second click of a double click would land on the next row, so it is dropped. */
export const singleClick = (act: () => unknown) => (event: MouseEvent) => event.detail > 1 || act();

export function button(title: string, act: () => unknown, options: ButtonOptions = {}) {
  return h(
    "button",
    {
      type: "button",
      class: `dc-button ${options.look ?? ""}`,
      disabled: options.disabled,
      "aria-keyshortcuts": options.key,
      "data-focus": options.focus ?? title,
      onclick: singleClick(act),
    },
    options.icon && icon(options.icon),
    h("span", {}, title),
    options.key && kbd(options.key),
  );
}

/** An answer to choose. Its key comes first, as on the labeler's classes. */
export function answerButton(title: string, act: () => unknown, key?: string) {
  const made = button(title, act, { look: "dc-class", key });
  made.append(made.children[0] as Element);
  return made;
}

/** Only a second one in sight takes a `title`, to name what it inserts. */
export function insertButton(
  host: Host,
  code: () => string | Promise<string | undefined>,
  { title = "Insert cell", run = false, ...options }: InsertOptions = {},
) {
  const insert = (text?: string) => text && host.insertCell(text, { run });
  function act(): void {
    const text = code();
    if (typeof text === "string") insert(text);
    else void text.then(insert);
  }
  const element = button(host.copies ? title.replace(/^Insert/, "Copy") : title, act, options);
  element.classList.add("dc-insert");
  return element;
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text]));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const field = (label: string, attributes = {}) =>
  h("input", {
    class: "dc-input",
    "aria-label": label,
    placeholder: label,
    autocomplete: "off",
    ...attributes,
  });

export const labeled = (title: string, ...content: Child[]) =>
  h("label", { class: "dc-labeled" }, h("span", { class: "dc-note" }, title), ...content);

export function menu<T>(name: string, options: [T, string][], now: T, pick: (value: T) => unknown) {
  const onchange = () => pick((options[element.selectedIndex] as [T, string])[0]);
  const element: HTMLSelectElement = h(
    "select",
    { class: "dc-input", "aria-label": name, "data-focus": name, onchange },
    ...options.map(([value, text]) =>
      h("option", { value: `${value ?? ""}`, selected: value === now }, text),
    ),
  );
  return element;
}

export const labeledMenu = <T>(...parts: Parameters<typeof menu<T>>) =>
  labeled(parts[0], menu(...parts));

/** Previous and Next, unless there is only one page. `page` counts from 0. */
export const pager = (page: number, more: boolean, turn: (by: number) => unknown, where = "") =>
  (page > 0 || more) &&
  h(
    "div",
    { class: "dc-line dc-pager" },
    note(where || `Page ${count(page + 1)}`),
    button("Previous", () => turn(-1), { disabled: page === 0 }),
    button("Next", () => turn(1), { disabled: !more }),
  );

/** A line of keys and what they do. Keys that do the same stand together, with spaces between. */
export const keyHints = (hints: [keys: string, does: string][]) =>
  h(
    "p",
    { class: "dc-note dc-hints" },
    ...hints.map(([keys, does]) =>
      h("span", {}, ...keys.split(" ").map((key) => h("kbd", { class: "dc-kbd" }, key)), does),
    ),
  );

export function form(submit: () => unknown, ...content: Child[]): HTMLElement {
  const onsubmit = (event: Event) => {
    event.preventDefault();
    submit();
  };
  return h("form", { class: "dc-line", onsubmit }, ...content);
}

export const count = (n: number): string => n.toLocaleString("en-US");
export const counted = (n: number, noun: string) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

/** The tab Keys. */
export const keyList = (all: { shown: string; help: string }[]) =>
  h(
    "dl",
    { class: "dc-sheet dc-key-list", tabindex: 0 },
    ...all.map(({ shown, help }) =>
      h("div", {}, h("dt", {}, h("kbd", { class: "dc-kbd" }, shown)), h("dd", {}, help)),
    ),
  );
