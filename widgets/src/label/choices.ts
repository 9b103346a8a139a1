/** Composing an answer: the suggestion, the draft of several classes or spans, picking tiles. */
import { mark, step, unmark } from "./spans";
import { current, type State, showsTiles, targets } from "./state";
import type { LabelClass, Row, Span, Value } from "./types";

export const CLASS_KEYS = [..."1234567890"];

/** Each class's key, if it has one. A class named by a digit has that digit, and no other does. */
export function classKeys(classes: LabelClass[]): (string | undefined)[] {
  const own = classes.map(({ name }) => /^(\d)(\.0)?$/.exec(name)?.[1]);
  const free = CLASS_KEYS.filter((key) => !own.includes(key));
  return own.map((digit, index) => (digit && own.indexOf(digit) === index ? digit : free.shift()));
}

/** The class ids that a value mentions. */
export function classIds(value: Value | null): string[] {
  if (typeof value === "string") return [value];
  return Array.isArray(value) ? value.map((v) => (typeof v === "string" ? v : v[2])) : [];
}

/** The value, unless one of its classes has since been merged away. */
const live = (s: State, value: Value | null | undefined): Value | null =>
  classIds(value ?? null).every((id) => s.status.classes.some((c) => c.id === id))
    ? (value ?? null)
    : null;

/** The model's suggestion, if the rows being answered share one. */
export function suggestion(s: State): Value | null {
  const [first, ...rest] = targets(s).map((row) => row.suggestion);
  return rest.every((other) => `${other}` === `${first}`) ? live(s, first) : null;
}

/** What Enter would save: the edits so far, else the row's label, else the suggestion. */
export function proposal(s: State): Value | null {
  const own = showsTiles(s) ? null : live(s, targets(s)[0]?.value);
  const composed = s.status.kind === "set" || s.status.kind === "spans";
  return live(s, s.draft) ?? own ?? suggestion(s) ?? (composed ? [] : null);
}

const spanText = (row: Row | undefined): string =>
  row?.cells.find((cell) => cell.kind === "spans")?.text ?? "";

/** Toggle a class of a set, or give it to the selected words. */
export function withClass(s: State, id: string): State {
  if (s.status.kind === "set") {
    const ids = classIds(proposal(s));
    return { ...s, draft: ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id] };
  }
  return s.selection ? { ...s, draft: mark(proposal(s) as Span[], s.selection, id) } : s;
}

export const withoutSpan = (s: State): State =>
  s.selection ? { ...s, draft: unmark(proposal(s) as Span[], s.selection) } : s;

export const withNextWord = (s: State, by: 1 | -1, extend: boolean): State => ({
  ...s,
  selection: step(spanText(current(s)), s.selection, by, extend),
});

export function withTileToggled(s: State, cursor: number): State {
  const { rows, selected } = s.tiles;
  const key = rows[cursor]?.key;
  if (key === undefined) return s;
  const next = selected.includes(key) ? selected.filter((k) => k !== key) : [...selected, key];
  return { ...s, tiles: { ...s.tiles, cursor, selected: next } };
}

/** Select every tile that has no answer yet, or none if some are selected. */
export function withAllTilesToggled(s: State): State {
  const open = s.tiles.selected.length ? [] : s.tiles.rows.filter((row) => row.state === "new");
  return { ...s, tiles: { ...s.tiles, selected: open.map((row) => row.key) } };
}

export function withCursorMoved(s: State, by: number): State {
  const cursor = s.tiles.cursor + by;
  return s.tiles.rows[cursor] ? { ...s, tiles: { ...s.tiles, cursor } } : s;
}

const plain = (text: string) =>
  text
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .replace(/[\s_-]+/g, " ")
    .trim()
    .toLowerCase();

/** The classes whose names hold every word typed: the exact name first, then those it begins. */
export function matching(classes: LabelClass[], typed: string): LabelClass[] {
  const query = plain(typed);
  const rank = ({ name }: LabelClass) =>
    name === typed ? 0 : plain(name) === query ? 1 : plain(name).startsWith(query) ? 2 : 3;
  return classes
    .filter(({ name }) => query.split(" ").every((word) => plain(name).includes(word)))
    .sort((a, b) => rank(a) - rank(b));
}

/** The number typed, or null. A comma is refused: it may mark decimals or thousands. */
export function parseNumber(typed: string): number | null {
  const decimal = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(typed.trim());
  return decimal && Number.isFinite(Number(typed)) ? Number(typed) : null;
}
