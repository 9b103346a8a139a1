import { within } from "../shared/bounds";
import type { Progress } from "../shared/progress";

/** What the search view knows, and how it changes. No DOM here. */

export type Aim = "words" | "columns" | "rows" | "blanks" | "cleaner" | "join" | "union";
export type Pane = "preview" | "columns" | "links" | "about";

export interface Hit {
  table: string;
  score: number | null;
  why: string;
  size: string;
  marks: string[];
  /** The cell that downloads a portal's file. Such a hit has no detail. */
  fetch?: string;
}

export interface Results {
  aim: Aim;
  words: string;
  variable: string | null;
  headline: string;
  tables: number;
  hits: Hit[];
  unread: { table: string; problem: string }[];
}

export interface Link {
  left_column: string;
  right: string;
  right_column: string;
  kind: "key" | "similar";
  score: number;
}

export interface Field {
  column: string;
  holds: string;
  distinct: number | null;
  blanks: number;
  description: string;
}

export interface Detail {
  table: string;
  names: string[];
  rows: (string | null)[][];
  schema: Field[];
  facts: Record<string, string>;
  description: string;
  tags: string[];
  links: Link[];
  code: string;
}

export interface State {
  results: Results | null;
  chosen: string | null;
  /** Of the chosen table: its detail, the reason why there is none, or null while it loads. */
  detail: Detail | string | null;
  pane: Pane;
  progress: Progress | null;
  error: string | null;
}

export const initial: State = {
  results: null,
  chosen: null,
  detail: null,
  pane: "preview",
  progress: null,
  error: null,
};

export const choose = (s: State, chosen: string | null): State =>
  chosen === s.chosen ? s : { ...s, chosen, detail: null };

export const withResults = (s: State, results: Results): State =>
  choose({ ...s, results, progress: null, error: null }, results.hits[0]?.table ?? null);

/** An answer about a table that the user has since left is dropped. */
export const withDetail = (s: State, table: string, detail: Detail | string): State =>
  table === s.chosen ? { ...s, detail } : s;

export const chosenHit = (s: State): Hit | undefined =>
  s.results?.hits.find((hit) => hit.table === s.chosen);

/** The hit above or below the chosen one, stopping at the ends. */
export function neighbor(s: State, by: number): string | null {
  const hits = s.results?.hits ?? [];
  const place = hits.findIndex((hit) => hit.table === s.chosen) + by;
  return hits[within(place, hits.length)]?.table ?? null;
}

export function codeOf(s: State): string | undefined {
  return chosenHit(s)?.fetch ?? (typeof s.detail === "object" ? s.detail?.code : undefined);
}

export const tagsOf = (text: string): string[] => [
  ...new Set(text.split(",").flatMap((tag) => tag.trim() || [])),
];
