import "./view.css";
import { reason } from "../shared/calls";
import { type Child, h } from "../shared/dom";
import { captureKeys, useKeys } from "../shared/keys";
import { opening } from "../shared/opening";
import { button, codeBox, count, counted, field, form, insertButton, note } from "../shared/parts";
import { followProgress, type Progress } from "../shared/progress";
import { followError, region, shownWhen } from "../shared/region";
import { createStore } from "../shared/store";
import { tabs } from "../shared/tabs";
import type { Transport } from "../shared/transport";
import { batchesPane } from "./batches";
import { problemsPane, resolve } from "./problems";
import { schemaPane } from "./schema";
import type { Context, Detail, Report, State, Tab } from "./state";
import { initial, withDetail, withReport } from "./state";

function connect(report: Report, root: HTMLElement, transport: Transport): Context {
  const store = createStore(initial(report));
  const set = (change: Partial<State>) => store.update((s) => ({ ...s, ...change }));
  async function act(op: string, args?: Record<string, unknown>): Promise<boolean> {
    if (store.get().progress) return false;
    set({ progress: { what: "Checking", done: 0, total: 0 }, error: null });
    try {
      const next = await transport.request<Report>(op, args);
      store.update((s) => withReport(s, next));
      return true;
    } catch (error) {
      set({ progress: null, error: reason(error) });
      return false;
    }
  }
  let asked = "";
  store.subscribe(({ report: { version, problems }, place }) => {
    if (asked === `${version} ${place}` || !problems[place]) return;
    asked = `${version} ${place}`;
    transport.request<Detail | null>("detail", { version, place }).then(
      (detail) => store.update((s) => withDetail(s, version, place, detail)),
      (error) => set({ error: reason(error) }),
    );
  });
  return { store, set, act, home: () => root.focus({ preventScroll: true }) };
}

function title({ report, tab }: State): Child[] {
  const { batch, batches, headline, passed, skipped, columns, rules } = report;
  const both = (main: string, small: string) => [h("h3", {}, main), note(small)];
  if (tab === "batches" && batches) return both(batches.headline, "");
  if (tab === "schema")
    return both(`A schema of ${counted(columns.length, "column")}`, counted(rules.length, "rule"));
  const unrun = skipped ? ` · ${count(skipped)} could not run` : "";
  return both(headline, `${batch} · ${counted(passed, "check")} passed${unrun}`);
}

function tools({ act }: Context, { report }: State): Child[] {
  const names = [null, ...report.environments];
  const environment = h(
    "select",
    { class: "dc-input", "aria-label": "Environment", "data-focus": "environment" },
    ...names.map((name) =>
      h("option", { selected: name === report.environment }, name ?? "All columns"),
    ),
  );
  environment.onchange = () =>
    act("environment", { environment: names[environment.selectedIndex] });
  return [
    environment,
    button("Undo", () => act("undo"), { icon: "undo", key: "z", disabled: !report.undo }),
  ];
}

export const mountValidate = opening<Report>(
  "Opening the checks",
  (first, root, transport, host) => {
    const context = connect(first, root, transport);
    const { store, set, act } = context;
    const ofReport = (s: State) => [s.report];
    const line = () => h("div", { class: "dc-line" });
    const pane = (tab: Tab, element: HTMLElement) =>
      shownWhen(context, (s) => s.tab === tab, element);

    function navigation({ report, tab }: State): Child[] {
      const titles: [Tab, string][] = [
        ["problems", report.failed ? `Problems (${count(report.failed)})` : "Problems"],
        ["schema", "Schema"],
      ];
      if (report.batches) titles.unshift(["batches", "Batches"]);
      return [tabs(titles, tab, (tab) => set({ tab }))];
    }

    const stop = () => transport.request("stop").catch((error) => set({ error: reason(error) }));

    const path = field("Schema file", { value: first.path ?? "schema.yaml" });
    const saved = h("span", { class: "dc-note", role: "status" });
    const code = codeBox();
    store.subscribe(({ report, progress }) => {
      root.ariaBusy = `${!!progress}`;

      saved.textContent = report.saved
        ? `Saved in ${report.path}`
        : report.path && "Unsaved changes";
      if (code.textContent !== report.code) code.textContent = report.code;
    });

    root.classList.add("dc-validate");
    root.tabIndex = -1;
    root.replaceChildren(
      h(
        "header",
        {},
        region(context, h("div", { "aria-live": "polite" }), (s) => [s.report, s.tab], title),
        followProgress(context, stop),
        region(
          context,
          line(),
          (s) => [s.report, s.error],
          (s) => tools(context, s),
        ),
      ),
      region(context, h("nav"), (s) => [...ofReport(s), s.tab], navigation),
      followError(context),
      pane("batches", batchesPane(context)),
      pane("problems", problemsPane(context)),
      pane("schema", schemaPane(context)),
      h(
        "footer",
        { class: "dc-column" },
        code,
        form(
          () => act("save", { path: path.value }),
          path,
          h("button", { class: "dc-button" }, "Save schema"),
          saved,
          insertButton(host, () => store.get().report.code, { look: "dc-primary" }),
        ),
      ),
    );

    useKeys(root, {
      f: ({ repeat }) => repeat || resolve(context, true),
      a: ({ repeat }) => repeat || resolve(context, false),
      z: ({ repeat }) => repeat || (store.get().report.undo && act("undo")),
    });
    return [
      captureKeys(root),
      transport.listen<Progress>((progress) => store.get().progress && set({ progress })),
    ];
  },
);
