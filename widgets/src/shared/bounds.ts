/** Keeping a number within limits. */

export const clamp = (value: number, low: number, high: number) =>
  Math.min(Math.max(value, low), high);

/** The nearest place in a list of `length` items, or 0 if it has none. */
export const within = (place: number, length: number) => Math.max(Math.min(place, length - 1), 0);
