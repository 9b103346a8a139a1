import type { ICodeCellModel } from "@jupyterlab/cells";
import { type INotebookTracker, NotebookActions, type NotebookPanel } from "@jupyterlab/notebook";
import type { Extension } from "../../widgets/src/shared/widget";
import { linkTo, type Notice } from "./link";
import { workingLine } from "./working";

export const kernelOf = (panel: NotebookPanel | null) => panel?.sessionContext.session?.kernel;

/** Put code in a new cell below the active one, or in the active one if that is empty. */
export function insertCell(panel: NotebookPanel, code: string, run = false): void {
  const notebook = panel.content;
  notebook.deselectAll();
  if (notebook.activeCell?.model.sharedModel.getSource() !== "") {
    NotebookActions.insertBelow(notebook);
  }
  NotebookActions.changeCellType(notebook, "code");
  notebook.activeCell?.model.sharedModel.setSource(code);
  panel.activate();
  void notebook.scrollToItem(notebook.activeCellIndex);
  if (run) void NotebookActions.run(notebook, panel.sessionContext);
}

/** Replace the static version of a view, which is the output that a saved notebook shows. */
function refreshStatic(panel: NotebookPanel, notice: Notice): void {
  if (!("static" in notice)) return;
  for (const cell of panel.model?.cells ?? []) {
    if (cell.type !== "code") continue;
    const { outputs } = cell as ICodeCellModel;
    for (let index = 0; index < outputs.length; index++) {
      const { data, metadata } = outputs.get(index);
      if (metadata.datacollect !== notice.view) continue;
      if (data["text/html"] === notice.static["text/html"]) return;
      outputs.set(index, { ...outputs.get(index).toJSON(), data: notice.static });
    }
  }
}

/** Link every notebook to its kernel, and offer those links to the views in its cells. */
export function serveViews(tracker: INotebookTracker): Extension {
  const attach = (panel: NotebookPanel) => {
    const hear = (_: unknown, notice: Notice) => refreshStatic(panel, notice);
    const showWorking = workingLine(panel);
    const link = () => {
      const kernel = kernelOf(panel);
      if (!kernel) return;
      linkTo(kernel).noticed.connect(hear, panel);
      linkTo(kernel).working.connect(showWorking, panel);
    };
    panel.sessionContext.kernelChanged.connect(link, panel);
    link();
  };
  tracker.forEach(attach);
  tracker.widgetAdded.connect((_, panel) => attach(panel));
  return {
    connect(view, root) {
      // A view's id is the id of its widget's comm.
      const owner = tracker.find((panel) => kernelOf(panel)?.hasComm(view) ?? false);
      const kernel = kernelOf(owner ?? null);
      if (!owner || !kernel) return undefined;
      return {
        request: (op, args) => linkTo(kernel).request(view, op, args),
        insertCell(code, options) {
          const panel = tracker.find(({ node }) => node.contains(root)) ?? owner;
          const index = panel.content.widgets.findIndex(({ node }) => node.contains(root));
          if (index >= 0) panel.content.activeCellIndex = index;
          insertCell(panel, code, options?.run);
        },
      };
    },
  };
}
