// What the tour asks of the page. It is evaluated once, after axe-core.
(() => {
  const WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
  const BUSY = "[aria-busy=true], .dc-working, .dc-activity, progress:indeterminate";
  // The tour's data asks for these, and nothing of ours draws them.
  const PLANTED = "u, [src*=dc-trap], [onerror], mjx-container";
  const all = (selector) => [...document.querySelectorAll(selector)];
  const seen = (element) => element.checkVisibility({ visibilityProperty: true });
  const brief = (element) => element.outerHTML.slice(0, 140);
  const frame = () => new Promise(requestAnimationFrame);

  const { model, sessionContext } = jupyterapp.shell.currentWidget;
  model.cells.get(1).setMetadata("scrolled", false); // or Notebook folds a tall output

  document.body.style.height = "100vh"; // at 0, axe takes all text as hidden and skips its contrast

  const unanswered = new Map(); // each request, with its view's comm
  const crashes = []; // replies with an exception's name, which a view may show as a mere note

  sessionContext.session.kernel.anyMessage.connect((_, { msg, direction }) => {
    const { data, comm_id } = msg.content;
    const call = data?.content?.call;
    if (call && direction === "send") unanswered.set(call, comm_id);
    else unanswered.delete(call);
    if (/^\w+(Error|Exception): /.test(data?.content?.error)) crashes.push(data.content.error);
    if (msg.header.msg_type !== "comm_close") return;
    for (const [call, comm] of unanswered) if (comm === comm_id) unanswered.delete(call);
  });

  // The dark theme's own style sheet: JupyterLab's switch takes seconds.
  const href = "/lab/api/themes/@jupyterlab/theme-dark-extension/index.css";
  const dark = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
  dark.media = "not all";
  document.body.append(dark);

  function spills(root) {
    const { right } = root.getBoundingClientRect();
    const clipped = (element) =>
      element !== root &&
      (getComputedStyle(element).overflowX !== "visible" || clipped(element.parentElement));
    // A static table scrolls in its output, as pandas' own do.
    const parts = [...root.querySelectorAll(":not(table, table *), .dc-view *")].filter(seen);
    const out = parts.filter(
      (part) => part.getBoundingClientRect().right > right + 1 && !clipped(part.parentElement),
    );
    const wide = root.matches(".dc-view") && root.scrollWidth > root.clientWidth + 1;
    return right > innerWidth || (wide && !out.length) ? [root] : out.slice(0, 1);
  }

  window.tour = {
    async settled(selector) {
      const quiet = () => !unanswered.size && !all(`:is(${selector}) :is(${BUSY})`).some(seen);
      for (let frames = 0; frames < 2; frames++) {
        await frame();
        if (!quiet()) return false;
      }
      return true;
    },
    darken(on) {
      dark.media = on ? "all" : "not all";
      document.body.dataset.jpThemeLight = `${!on}`;
      document.body.style.colorScheme = on ? "dark" : "light";
    },
    async faults(selector) {
      await frame();
      await frame();
      const roots = all(selector).filter(seen);
      if (!roots.length) return ["nothing is shown"];
      const options = { runOnly: WCAG, resultTypes: ["violations"], selectors: false };
      const { violations } = await axe.run(roots, options);
      const errors = all(`:is(${selector}) .dc-error`).filter(seen);
      return [
        ...violations.map(({ id, nodes }) => {
          const [{ html, failureSummary }] = nodes;
          return `${id} (${nodes.length}): ${html.slice(0, 140)} ${failureSummary.slice(25, 230)}`;
        }),
        ...all(`:is(${selector}) :is(${PLANTED})`).map((part) => `markup: ${brief(part)}`),
        ...roots.flatMap(spills).map((part) => `overflow: ${brief(part)}`),
        ...errors.map((line) => `error: ${line.textContent}`),
        ...crashes.splice(0).map((error) => `crash: ${error}`),
      ];
    },
  };
  return new Promise((resolve, reject) =>
    Object.assign(dark, { onload: resolve, onerror: reject }),
  );
})();
