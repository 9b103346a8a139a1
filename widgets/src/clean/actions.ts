import { within } from "../shared/bounds";
import { reason } from "../shared/calls";
import type { Progress } from "../shared/progress";
import type { Store } from "../shared/store";
import type { Transport } from "../shared/transport";
import {
  chosen,
  editable,
  lines,
  listed,
  type Place,
  pages,
  type Screen,
  type State,
  type Tab,
} from "./state";

export type Actions = ReturnType<typeof createActions>;

/**
 * Every action waits for those before it, moves of the cursor included. So a key that is pressed
 * early acts on what it would have acted on had the kernel answered at once.
 */
export function createActions(store: Store<State>, transport: Transport) {
  const set = (change: Partial<State>) => store.update((state) => ({ ...state, ...change }));
  let queue = Promise.resolve();

  const queued =
    <A extends unknown[]>(action: (state: State, ...args: A) => unknown) =>
    (...args: A) => {
      set({ waiting: store.get().waiting + 1 });
      queue = queue.then(async () => {
        try {
          await action(store.get(), ...args);
        } catch (error) {
          set({ error: reason(error) });
        }
        set({ waiting: store.get().waiting - 1, progress: null });
      });
      return queue;
    };

  async function ask(op: string, args: Record<string, unknown>, line = store.get().line) {
    const screen = await transport.request<Screen>(op, { at: store.get().screen.at, ...args });
    set({ screen, line: within(line, lines(screen)), editing: null, error: "" });
  }

  const show = (at: Partial<Place>, line = 0) =>
    ask("show", { at: { ...store.get().screen.at, page: 0, ...at } }, line);

  async function move({ screen, line }: State, by: number) {
    const page = screen.at.page + by;
    if (line + by >= 0 && line + by < lines(screen)) set({ line: line + by, editing: null });
    else if (lines(screen) && page >= 0 && page < pages(screen))
      await show({ page }, by > 0 ? 0 : screen.pageSize);
  }

  async function decideAll({ screen }: State, accepted: boolean) {
    const group = chosen(screen);
    if (group && !group.mixed)
      await ask("decide", { accepted, target: { tab: group.tab, pattern: group.pattern } });
  }

  return {
    openTab: queued(
      ({ screen }, tab: Tab) => (tab !== "model" || screen.goal) && show({ tab, pattern: null }),
    ),
    measure: queued(({ screen }) => screen.at.tab === "model" && ask("measure", {})),
    openGroup: queued((_, pattern: string) => show({ pattern })),
    turn: queued(({ screen }, by: number) => show({ page: screen.at.page + by })),
    point: queued((state, line: number, place: number = state.place) => {
      if (line !== state.line || place !== state.place) set({ line, place, editing: null });
    }),
    move: queued(move),
    /** To the next column of the table, or else the next group. */
    shift: queued(({ screen, place }, by: number) => {
      if (screen.at.tab === "table")
        return set({ place: within(place + by, screen.columns.length) });
      const groups = listed(screen);
      const next = groups[groups.findIndex((group) => group.pattern === screen.at.pattern) + by];
      return next && show({ pattern: next.pattern });
    }),
    decide: queued(async (state, accepted: boolean, line: number = state.line) => {
      const cell = state.screen.cells[line];
      if (!cell || !chosen(state.screen)?.single) return decideAll(state, accepted);
      const target = { position: cell.position, place: cell.place };
      await ask("decide", { accepted, target }, line);
      if (line === state.line && !chosen(state.screen)?.mixed) await move(store.get(), 1);
    }),
    decideAll: queued(decideAll),
    edit: queued((state) => set({ editing: editable(state) })),
    cancel: () => set({ editing: null }),
    correct(text: string) {
      const { editing } = store.get();
      set({ editing: null });
      return queued(() => editing && ask("correct", { ...editing, text }))();
    },
    undo: queued(() => ask("undo", {})),
    stop: () => transport.request("stop").catch((error) => set({ error: reason(error) })),
    end: transport.listen<Progress>((progress) => store.get().waiting && set({ progress })),
  };
}
