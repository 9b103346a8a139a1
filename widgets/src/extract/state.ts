/** What the kernel tells of an extraction, and the requests that change the view. */
import { within } from "../shared/bounds";
import { reason } from "../shared/calls";
import type { Progress } from "../shared/progress";
import type { Store } from "../shared/store";
import type { Transport } from "../shared/transport";

export type Opened = { source: string; nothing: string };

/** A stretch of the source. Each piece has the columns whose value it is part of. */
export type Excerpt = { where: string; pieces: [text: string, columns: number[]][] };

export interface Overview {
  sheets: { name: string; about: string; size: [rows: number, columns: number] }[];
  total: number;
  question: { key: string; prompt: string; hint: string; origin: Excerpt } | null;
  open: number;
  answered: number;
  /** The title of the button that reads the source again, if there is a reason to. */
  further: string;
}

export type Sheet = { columns: string[]; rows: string[][]; notes: string[]; code: string };

export interface State {
  overview: Overview | null;
  at: number;
  sheet: Sheet | null;
  row: number;
  column: number;
  origin: Excerpt | null;
  /** Set while a request that changes the overview is out; only one is at a time. */
  progress: Progress | null;
  kept: string;
  error: string;
}

export const START: State = {
  overview: null,
  at: 0,
  sheet: null,
  row: 0,
  column: 0,
  origin: null,
  progress: null,
  kept: "",
  error: "",
};

export function createActions(store: Store<State>, transport: Transport) {
  const set = (change: Partial<State>) => store.update((state) => ({ ...state, ...change }));
  const latest = { sheet: 0, origin: 0 };

  /** Ask for a part of the preview. Only the reply to the latest such request is used. */
  async function fetchPart<T>(op: keyof typeof latest, use: (reply: T) => void) {
    const mine = ++latest[op];
    const { at, row } = store.get();
    try {
      const reply = await transport.request<T>(op, op === "sheet" ? { at } : { at, row });
      if (mine === latest[op]) use(reply);
    } catch (error) {
      if (mine === latest[op]) set({ error: reason(error) });
    }
  }

  const fetchOrigin = () => fetchPart<Excerpt | null>("origin", (origin) => set({ origin }));
  function fetchSheet() {
    latest.origin++;
    return fetchPart<Sheet>("sheet", (sheet) => {
      const { row, column } = store.get();
      set({
        sheet,
        row: within(row, sheet.rows.length),
        column: within(column, sheet.columns.length),
      });
      fetchOrigin();
    });
  }

  async function change(what: string, op: string, args = {}) {
    if (store.get().progress) return;
    set({ progress: { what, done: 0, total: 0 }, error: "", kept: "" });
    try {
      const overview = await transport.request<Overview>(op, args);
      set({ overview, progress: null, at: within(store.get().at, overview.sheets.length) });
      if (overview.sheets.length) await fetchSheet();
    } catch (error) {
      set({ error: reason(error), progress: null });
    }
  }

  return {
    load: (further = false) => change("Reading", "load", { further }),
    hear: (progress: Progress) => progress.what && store.get().progress && set({ progress }),
    stop: () => transport.request("stop").catch((error) => set({ error: reason(error) })),
    answer(right: boolean | null) {
      const key = store.get().overview?.question?.key;
      return key && change("Saving", "answer", { key, right });
    },
    undo: () => store.get().overview?.answered && change("Saving", "undo"),
    choose(wanted: number) {
      const { overview, at } = store.get();
      const next = within(wanted, overview?.sheets.length ?? 0);
      if (next === at) return;
      set({ at: next, sheet: null, origin: null, row: 0, column: 0, kept: "" });
      return fetchSheet();
    },
    point(row: number, column: number) {
      const { sheet, row: before } = store.get();
      if (!sheet) return;
      set({ row: within(row, sheet.rows.length), column: within(column, sheet.columns.length) });
      if (store.get().row !== before) return fetchOrigin();
    },
    async keep() {
      const { at } = store.get();
      try {
        const kept = await transport.request<string>("keep", { at });
        if (at === store.get().at) set({ kept, error: "" });
      } catch (error) {
        set({ error: reason(error) });
      }
    },
  };
}

export type Actions = ReturnType<typeof createActions>;
