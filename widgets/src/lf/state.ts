/** The workbench's state, and what follows from it. No DOM and no Jupyter. */
import { within } from "../shared/bounds";
import { MEASURES, type MeasureName, measuresFor } from "./figures";
import { blank, type Form, isFilled, templatesIn } from "./form";
import type { Activity, Finding, Listed, Offer, Opening, Overview, Page, Query } from "./types";

export type Tab = "rules" | "write" | "suggest" | "python" | "keys";
export type Phrase = { phrase: string; column?: string };

export interface State extends Opening {
  tab: Tab;
  /** Whose rows are shown: the chosen rule's or suggestion's, unless something is `aside`. */
  rule: string | null;
  offer: number;
  measure: MeasureName;
  aside: Finding | "uncovered" | null;
  /** The last rows that came, and the `key` of what they answer. */
  page: (Page & { key: string; query: string; pages: number }) | null;
  refusal: string | null;
  form: Form;
  about: Partial<Phrase> & { label?: string };
  offers: Offer[] | null;
  offerNotes: string[];
  rejected: Offer[];
  /** Whether Undo would bring back a rejected suggestion. */
  rejectedLast: boolean;
  selection: Phrase | null;
  activities: Record<string, Activity | null>;
  message: { text: string; bad?: boolean } | null;
}

export function initial(opening: Opening): State {
  const { overview } = opening;
  const [template] = templatesIn(overview);
  return {
    ...opening,
    tab: overview.rules.length || !template ? "rules" : "write",
    rule: overview.rules[0]?.name ?? null,
    offer: 0,
    measure: "coverage",
    aside: null,
    page: null,
    refusal: null,
    form: blank(overview, template ?? "keyword"),
    about: {},
    offers: null,
    offerNotes: [],
    rejected: [],
    rejectedLast: false,
    selection: null,
    activities: {},
    message: null,
  };
}

/** Take a newer overview. If the chosen rule has gone, its neighbor is chosen. */
export function withOverview(s: State, overview: Overview): State {
  const [now, then] = [overview.version, s.overview.version];
  if ((now[0] - then[0] || now[1] - then[1]) <= 0) return s;
  const { rules, findings, labels, templates } = overview;
  const place = s.overview.rules.findIndex(({ name }) => name === s.rule);
  const rule = rules.find(({ name }) => name === s.rule) ?? rules[place] ?? rules.at(-1);
  const open = s.aside;
  const aside = open === "uncovered" ? open : findings.find(({ text }) => text === open?.text);
  const kept = !labels.length || labels.includes(s.form.label);
  let form = kept ? s.form : { ...s.form, label: labels[0] };
  if (!templates[form.template]?.includes(form.column))
    form = blank(overview, templatesIn(overview)[0] ?? "keyword", form);
  return { ...s, overview, rule: rule?.name ?? null, aside: aside ?? null, form };
}

/** The chosen rule as a form, if the tab Write has the fields for it. */
export function editable({ overview, rule }: State): Form | null {
  const { form, name } = overview.rules.find(({ name }) => name === rule) ?? {};
  if (!form || !name || !overview.templates[form.template]?.includes(form.column ?? ""))
    return null;
  if (overview.labels.length && !overview.labels.includes(form.label ?? "")) return null;
  return { ...blank(overview, form.template), ...form, name };
}

export const chosenOffer = (s: State): Offer | undefined => s.offers?.[s.offer];

export function withoutOffer(s: State, offer: Offer): State {
  const offers = s.offers?.filter((other) => other !== offer) ?? null;
  return { ...s, offers, offer: within(s.offer, offers?.length ?? 0) };
}

/** Which rows belong in the lower pane. With nothing chosen, those that no rule covers. */
export function query(s: State): Query {
  const figure = MEASURES[s.measure].rows;
  const offer = chosenOffer(s);
  if (s.aside === "uncovered") return { figure: "uncovered" };
  if (s.aside) return { figure, rule: s.aside.rules[0], finding: s.aside.text };
  if (s.tab === "write")
    return isFilled(s.form) ? { figure, form: s.form } : { figure: "uncovered" };
  if (s.tab === "suggest")
    return offer ? { figure, form: { stored: offer.stored } } : { figure: "uncovered" };
  return s.rule === null ? { figure: "uncovered" } : { figure, rule: s.rule };
}

export const queryKey = (s: State): string => JSON.stringify([query(s), s.overview.version]);

export const listed = (s: State): Listed[] =>
  s.tab === "suggest" ? (s.offers ?? []) : s.tab === "rules" ? s.overview.rules : [];

export const chosen = (s: State): number =>
  s.tab === "suggest" ? s.offer : s.overview.rules.findIndex(({ name }) => name === s.rule);

export const measures = (s: State): MeasureName[] => measuresFor(s.setup.kind, s.tab === "rules");

export function choose(s: State, place: number, measure: MeasureName): State {
  const which = s.tab === "suggest" ? { offer: place } : { rule: listed(s)[place]?.name ?? s.rule };
  return { ...s, ...which, measure, aside: null, selection: null };
}

/** Step through the table of rules or of suggestions, stopping at its edges. */
export function move(s: State, down: number, right: number): State {
  const names = measures(s);
  const measure = names[within(names.indexOf(s.measure) + right, names.length)];
  return choose(s, within(chosen(s) + down, listed(s).length), measure);
}

export const withTab = (s: State, tab: Tab): State => ({
  ...s,
  tab,
  measure: "coverage",
  aside: null,
  message: null,
});
