/** The figures of a rule: how each reads, and which rows are behind it. */

import { change, figure, percent } from "../shared/figures";
import { count } from "../shared/parts";
import type { Figures, Kind } from "./types";

export interface Measure {
  title: string;
  help: string;
  /** The kernel's name for the rows behind it, and ours. */
  rows: string;
  caption: string;
  text(figures: Figures): string;
  kinds?: Kind[];
  /** It comes from combining the rules, so only a stored rule has it. */
  combined?: boolean;
}

const NONE = "–";

const known = (share?: number | null) => (typeof share === "number" ? percent(share) : NONE);

export const MEASURES = {
  coverage: {
    title: "Coverage",
    help: "The share of training rows that it votes on",
    rows: "coverage",
    caption: "that it votes on",
    text: (f) => known(f.coverage),
  },
  alone: {
    title: "Alone",
    help: "The share of rows that no other rule covers",
    rows: "alone",
    caption: "that no other rule covers",
    text: (f) => known(f.alone),
  },
  overlap: {
    title: "Overlap",
    help: "The share of rows where another rule votes too",
    rows: "overlap",
    caption: "where another rule votes too",
    text: (f) => known(f.overlap),
  },
  conflict: {
    title: "Conflict",
    help: "The share of rows where another rule disagrees",
    rows: "conflict",
    caption: "where another rule disagrees",
    text: (f) => known(f.conflict),
    kinds: ["class"],
  },
  estimate: {
    title: "Est. accuracy",
    help: "Its accuracy as the agreement among rules suggests, using no label",
    rows: "overlap",
    caption: "shared with other rules, from which its accuracy is estimated",
    text: (f) => known(f.estimated_accuracy),
    kinds: ["class"],
    combined: true,
  },
  checked: {
    title: "Right on labels",
    help: "Its right votes among those that a training label can check",
    rows: "checked",
    caption: "with a label, mistakes first",
    text: ({ right = 0, checked }) => (checked ? `${count(right)} of ${count(checked)}` : NONE),
    kinds: ["class", "spans"],
  },
  error: {
    title: "Error on labels",
    help: "Its mean distance from the training labels, and their count",
    rows: "checked",
    caption: "with a label, the largest error first",
    text: (f) => (f.checked ? `${figure(f.mean_error ?? 0)} on ${count(f.checked)}` : NONE),
    kinds: ["number"],
  },
  mistakes: {
    title: "Wrong",
    help: "Its votes that a training label contradicts",
    rows: "mistakes",
    caption: "where a label contradicts it",
    text: ({ right = 0, checked }) => (checked ? count(checked - right) : NONE),
    kinds: ["class", "spans"],
  },
  gain: {
    title: "Gain",
    help: "The accuracy on training labels that the rules would lose without it",
    rows: "checked",
    caption: "with a label, on which its gain is measured",
    text: ({ accuracy_gain: gain }) => change(gain ?? null),
    kinds: ["class"],
    combined: true,
  },
} satisfies Record<string, Measure>;

export type MeasureName = keyof typeof MEASURES;

export const measuresFor = (kind: Kind, stored: boolean): MeasureName[] =>
  (Object.entries(MEASURES) as [MeasureName, Measure][])
    .filter(([, { kinds, combined }]) => (kinds?.includes(kind) ?? true) && (stored || !combined))
    .map(([name]) => name);
