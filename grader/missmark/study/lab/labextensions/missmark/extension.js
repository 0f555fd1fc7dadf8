// A JupyterLab extension small enough to need no bundler. It acts only in Missmark's notebooks.
(() => {
  // Two dollar signs that can't be the ends of a formula, as in "$480 to $615" or "$5-$10".
  const MONEY = /\$\s?\d[^$]*(\s\$|\$\d)/;

  const isWritten = ({ model }) =>
    model.type === "markdown" && model.getMetadata("nbgrader")?.solution;

  function activate(app) {
    // The notebook that an element is in, if it is one of ours.
    const panelAt = (element) =>
      [...app.shell.widgets("main")].find(
        (panel) => panel.node.contains(element) && panel.model?.getMetadata?.("missmark"),
      );

    function write(notebook, cell) {
      notebook.activeCellIndex = notebook.widgets.indexOf(cell);
      cell.rendered = false;
      notebook.mode = "edit";
      requestAnimationFrame(() => cell.editor.focus());
    }

    // Without a cursor, the letters of an answer would be taken as shortcuts that alter the lesson.
    document.addEventListener("click", (event) => {
      const panel = panelAt(event.target);
      const link = event.target.closest("missmark-form a[href*='.ipynb']");
      const cell = panel?.content.widgets.find((each) => each.node.contains(event.target));
      if (panel && link) {
        event.preventDefault();
        const [file, heading] = link.getAttribute("href").split("#");
        const path = panel.context.path.replace(/[^/]*$/, file);
        app.commands.execute("rendermime:handle-local-link", { path, id: `#${heading}` });
      } else if (cell && isWritten(cell) && !event.target.closest("a, button")) {
        write(panel.content, cell);
      }
    });

    const watched = new WeakSet();
    function keepMoney(cell) {
      if (!isWritten(cell) || watched.has(cell)) return;
      watched.add(cell);
      const update = () => {
        const money = MONEY.test(cell.model.sharedModel.getSource());
        cell.renderer.node.classList.toggle("mathjax_ignore", money);
      };
      update();
      cell.model.contentChanged.connect(update);
    }

    function watch(panel) {
      if (!panel?.content?.modelContentChanged || watched.has(panel)) return;
      watched.add(panel);
      const update = () =>
        panel.model?.getMetadata("missmark") && panel.content.widgets.forEach(keepMoney);
      update();
      panel.content.modelContentChanged.connect(update);
      panel.context.ready.then(update);
      // Arriving at a blank answer by keyboard gives a cursor too.
      panel.content.activeCellChanged.connect((notebook, cell) =>
        requestAnimationFrame(() => {
          const blank = watched.has(cell) && !cell.model?.sharedModel.getSource();
          if (blank && cell.node.contains(document.activeElement)) write(notebook, cell);
        }),
      );
    }
    const watchAll = () => [...app.shell.widgets("main")].forEach(watch);
    app.shell.currentChanged?.connect(watchAll);
    app.restored.then(watchAll);
  }

  const plugin = { id: "missmark:notebooks", autoStart: true, activate };
  window._JUPYTERLAB = {
    ...window._JUPYTERLAB,
    missmark: { init() {}, get: async () => () => ({ __esModule: true, default: plugin }) },
  };
})();
