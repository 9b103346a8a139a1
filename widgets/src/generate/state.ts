/** What the kernel tells of the generated rows, and the requests that change the view. */

import { reason } from "../shared/calls";
import type { Gain } from "../shared/gain";
import type { Progress } from "../shared/progress";
import type { Store } from "../shared/store";
import type { Transport } from "../shared/transport";

export type Pair<T> = [real: T, generated: T];
export type Tab = "columns" | "rows" | "report";

export interface Chart {
  title: string;
  bins: string[];
  axis?: [number, string][];
  counts: Pair<number[]>;
  totals: Pair<number>;
  blanks: Pair<number>;
  overlap: number;
}

export interface Cell {
  column: string;
  kind: string;
  text: string;
  image?: string;
}

export interface Page {
  number: number;
  pages: number;
  paired: boolean;
  sides: Pair<Cell[][]>;
}

export interface Opened {
  rows: Pair<number>;
  method: string;
  notes: string[];
  charts: Chart[];
  page: Page;
  /** Headings, then rows. */
  findings: string[][];
  cells: Record<string, string>;
}

export interface Line {
  aspect: string | null;
  value: number | string | null;
  real: number | null;
  meaning: string | null;
}

export interface Measured {
  gain: Gain | null;
  report: Line[];
}

export interface State {
  tab: Tab;
  page: Page;
  progress: Progress | null;
  measured: Measured | null;
  failure: string;
  error: string;
}

export const start = ({ page, charts }: Opened): State => ({
  tab: page.paired || !charts.length ? "rows" : "columns",
  page,
  progress: null,
  measured: null,
  failure: "",
  error: "",
});

export function createActions(store: Store<State>, transport: Transport) {
  const set = (change: Partial<State>) => store.update((state) => ({ ...state, ...change }));
  let wanted = store.get().page.number;
  return {
    show: (tab: Tab) => set({ tab }),
    hear: (progress: Progress) => store.get().progress && set({ progress }),
    stop: () => transport.request("stop").catch((error) => set({ error: reason(error) })),
    async measure() {
      if (store.get().progress) return;
      set({ progress: { what: "Measuring", done: 0, total: 0 }, failure: "" });
      try {
        set({ measured: await transport.request<Measured>("measure"), progress: null });
      } catch (error) {
        set({ failure: reason(error), progress: null });
      }
    },
    async turn(by: number) {
      wanted += by;
      const number = wanted;
      try {
        const page = await transport.request<Page>("page", { number });
        if (number === wanted) set({ page, error: "" });
      } catch (error) {
        set({ error: reason(error) });
      }
    },
  };
}

export type Actions = ReturnType<typeof createActions>;
