/** Elements that follow a store without losing the keyboard. */

import type { Child } from "./dom";
import { errorLine, wasStopped } from "./parts";
import type { Store } from "./store";

export interface Surface<State> {
  store: Store<State>;
  /** Give the keyboard back to the view. */
  home(): void;
}

/**
 * Keep `element` filled by `draw`, which runs again only when one of `inputs` changes.
 * Focus stays on the control with the same `data-focus`, and never drops to the page.
 */
export function region<State, E extends HTMLElement>(
  { store, home }: Surface<State>,
  element: E,
  inputs: (state: State) => unknown[],
  draw: (state: State) => Child[],
): E {
  let before: unknown[] | undefined;
  store.subscribe((state) => {
    const now = inputs(state);
    if (before?.length === now.length && now.every((input, i) => input === before?.[i])) return;
    before = now;
    const focused = document.activeElement as HTMLElement | null;
    const inside = focused !== element && element.contains(focused);
    element.replaceChildren(...draw(state).filter((child): child is Node | string => !!child));
    if (focused === element && !element.hasChildNodes()) home(); // what is empty may be hidden
    if (!inside) return;
    const controls = [...element.querySelectorAll<HTMLElement>("[data-focus]")];
    const same = controls.find((control) => control.dataset.focus === focused?.dataset.focus);
    same?.focus({ preventScroll: true });
    if (!element.contains(document.activeElement)) home();
  });
  return element;
}

/** Hide `element` unless `wanted`. */
export function shownWhen<State, E extends HTMLElement>(
  { store, home }: Surface<State>,
  wanted: (state: State) => boolean,
  element: E,
): E {
  store.subscribe((state) => {
    const hidden = !wanted(state);
    if (hidden && element.contains(document.activeElement)) home();
    element.hidden = hidden;
  });
  return element;
}

/** The line that says what went wrong, in sight while the state has an `error`. */
export function followError<State extends { error: string | null }>(
  surface: Surface<State>,
): HTMLElement {
  const line = errorLine();
  surface.store.subscribe(({ error }) => {
    if (line.textContent !== (error ?? "")) line.textContent = error;
    line.toggleAttribute("data-stopped", wasStopped(error));
  });
  return shownWhen(surface, ({ error }) => Boolean(error), line);
}
