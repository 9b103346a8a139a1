/** What an overview shows, and in which order. No DOM. */
import { clamp } from "../shared/bounds";

export interface Finding {
  title: string;
  table: string;
  message: string;
  score: number;
}

/** One table's share of a card. */
export interface Part {
  rows: number;
  missing: number;
  counts: number[];
  figures: [title: string, text: string][];
  quantiles: [title: string, text: string][];
  commonest: [value: string, count: number][];
  examples: string[];
}
export type Parts = (Part | null)[];

export interface Card {
  id: number;
  name: string;
  kind: string;
  dtype: string;
  target: boolean;
  findings: Finding[];
  skew: number | null;
  bins: string[];
  axis: [number, string][] | null;
  rest: boolean;
  measure: string | null;
  parts: Parts;
}

export interface Overview {
  headline: string;
  tables: { name: string; rows: number; findings: Finding[] }[];
  cards: Card[];
  notes: string[];
}

export interface Brush {
  column: number;
  first: number;
  last: number;
}
/** The bin of the rows with no value. */
export const BLANK = -1;

export interface Filtered {
  labels: Record<number, string>;
  rows: number[];
  code: string[];
  parts: Record<number, Parts>;
}

export type Order = keyof typeof RANKS;

export interface State {
  order: Order;
  words: string;
  /** Show only the columns with a finding of this title. */
  only: string | null;
  limit: number;
  brushes: Brush[];
  filtered: Filtered | null;
  busy: boolean;
  /** The table whose code is shown. */
  table: number;
  error: string | null;
}

export const PAGE = 25;
export const initial: State = {
  order: "attention",
  words: "",
  only: null,
  limit: PAGE,
  brushes: [],
  filtered: null,
  busy: false,
  table: 0,
  error: null,
};

const most = (values: number[]) => Math.max(0, ...values);
const RANKS = {
  attention: (card: Card) => most(card.findings.map((finding) => finding.score)),
  skew: (card: Card) => card.skew ?? -1,
  blanks: (card: Card) =>
    most(card.parts.map((part) => (part?.rows ? part.missing / part.rows : 0))),
  position: () => 0,
  name: () => 0,
};
const byName = new Intl.Collator(undefined, { numeric: true }).compare;

export function listed(cards: Card[], { order, words, only }: State): Card[] {
  const wanted = words.trim().toLowerCase();
  const rank: (card: Card) => number = RANKS[order];
  return cards
    .filter((card) => card.name.toLowerCase().includes(wanted) || card.kind === wanted)
    .filter((card) => !only || card.findings.some((finding) => finding.title === only))
    .sort((a, b) => (order === "name" ? byName(a.name, b.name) : rank(b) - rank(a)));
}

/** Each kind of finding, the gravest first, with the number of columns that have it. */
export function tally(cards: Card[]): { title: string; columns: number; score: number }[] {
  const all = cards.flatMap((card) => card.findings).sort((a, b) => b.score - a.score);
  return [...new Set(all.map((finding) => finding.title))].map((title) => ({
    title,
    columns: cards.filter((card) => card.findings.some((f) => f.title === title)).length,
    score: all.find((finding) => finding.title === title)?.score ?? 0,
  }));
}

export const severity = (score: number) => (score >= 4.5 ? "bad" : score >= 2 ? "warn" : "mild");

/** Set a column's brush to a run of bins, or remove it. */
export function brushed(state: State, column: number, run: [number, number] | null): State {
  const others = state.brushes.filter((brush) => brush.column !== column);
  const own = run ? [{ column, first: Math.min(...run), last: Math.max(...run) }] : [];
  const brushes = [...others, ...own];
  return { ...state, brushes, filtered: brushes.length ? state.filtered : null };
}

/** Where an arrow key takes a brush: along the chart, or with Shift, its right end alone. */
export function stepped(
  brush: Brush | undefined,
  by: number,
  stretch: boolean,
  bins: number,
): [number, number] {
  if (!brush || brush.first === BLANK) return by > 0 ? [0, 0] : [bins - 1, bins - 1];
  const { first, last } = brush;
  if (stretch) return [first, clamp(last + by, first, bins - 1)];
  return first + by < 0 || last + by >= bins ? [first, last] : [first + by, last + by];
}
