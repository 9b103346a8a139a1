import type { Gain } from "../shared/gain";
import type { Progress } from "../shared/progress";

export type Tab = "changes" | "suspects" | "suggestions" | "table" | "model";
export type Place = { tab: Tab; pattern: string | null; page: number };
export type Verdict = "open" | "applied" | "rejected";

export interface Group extends Record<Verdict, number> {
  tab: Tab;
  pattern: string;
  column: string;
  title: string;
  size: number;
  repairs: boolean;
  /** Whether its cells can be decided one by one. */
  single: boolean;
  /** Whether it gathers the open cells of several patterns, and so has no verdict of its own. */
  mixed?: boolean;
  reason?: string;
}

export interface Cell {
  position: number;
  place: number;
  label: string;
  column: string;
  row: string[];
  old: string;
  new: string | null;
  reason: string;
  state: Verdict;
}

export type Row = { position: number; label: string; old: string[]; new: string[] };

export interface Repair extends Pick<Gain, "gain" | "low" | "high"> {
  name: string;
  weight: number;
}

export interface Goal {
  target: string;
  outcome: { gain: Gain; repairs: Repair[]; notes: string[] } | null;
}

export interface Screen {
  goal: Goal | null;
  at: Place;
  variable: string;
  headline: string;
  notes: string[];
  columns: string[];
  groups: Group[];
  cells: Cell[];
  rows: Row[];
  size: number;
  pageSize: number;
  canUndo: boolean;
  code: string;
}

export type Edit = { position: number; place: number; text: string };

export interface State {
  screen: Screen;
  /** The cursor's line on the page, and its column in the table. */
  line: number;
  place: number;
  editing: Edit | null;
  waiting: number;
  progress: Progress | null;
  error: string;
}

export const initial = (screen: Screen): State => ({
  screen,
  line: 0,
  place: 0,
  editing: null,
  waiting: 0,
  progress: null,
  error: "",
});

export const listed = ({ groups, at }: Screen) => groups.filter(({ tab }) => tab === at.tab);
export const chosen = (screen: Screen) =>
  listed(screen).find(({ pattern }) => pattern === screen.at.pattern);
export const lines = ({ cells, rows }: Screen) => cells.length + rows.length;
export const pages = ({ size, pageSize }: Screen) => Math.ceil(size / pageSize);

/** The cell under the cursor, with the text that an edit of it starts from. */
export function editable({ screen, line, place }: State): Edit | null {
  const [cell, row] = [screen.cells[line], screen.rows[line]];
  if (row) return { position: row.position, place, text: row.new[place] ?? "" };
  if (!cell || !chosen(screen)?.single) return null;
  const text = cell.state === "rejected" ? cell.old : (cell.new ?? cell.old);
  return { position: cell.position, place: cell.place, text };
}

/** The shared start of two texts, the stretch of the first that differs, and the shared end. */
export function difference(text: string, other: string): [string, string, string] {
  const [ours, theirs] = [[...text], [...other]];
  const most = Math.min(ours.length, theirs.length);
  let start = 0;
  let end = 0;
  while (start < most && ours[start] === theirs[start]) start += 1;
  while (start + end < most && ours.at(-1 - end) === theirs.at(-1 - end)) end += 1;
  const part = (from: number, to?: number) => ours.slice(from, to).join("");
  const head = start > 24 ? `…${part(start - 12, start)}` : part(0, start);
  return [head, part(start, ours.length - end), part(ours.length - end)];
}
