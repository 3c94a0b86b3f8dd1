// The view's state lives in the URL. These client-side callbacks keep the controls and the links in step with it.
(function () {
  const dash = (window.dash_clientside = window.dash_clientside || {});
  const MOST_CORNERS = 48;
  const current = () => new URLSearchParams(window.location.search);

  let sharedNames = [];
  const shared = (more = {}) =>
    new URLSearchParams([...[...current()].filter(([name]) => sharedNames.includes(name)), ...Object.entries(more)]);

  function go(path, params, how = "pushState") {
    const query = params.toString();
    window.history[how]({}, "", query ? `${path}?${query}` : path);
    window.dispatchEvent(new CustomEvent("_dashprivate_pushstate"));
  }

  function change(changes) {
    const params = current();
    for (const [name, value] of Object.entries(changes)) {
      value === "" ? params.delete(name) : params.set(name, value);
    }
    go(window.location.pathname, params);
  }

  function openVisitor(id) {
    if (!id) return;
    go("./visitor", shared({ id }));
    window.scrollTo(0, 0);
  }

  document.addEventListener("click", ({ target }) => {
    const changes = target.closest?.("[data-change]")?.dataset.change;
    if (changes) change(JSON.parse(changes));
  });

  window.dashMantineFunctions = {
    ...window.dashMantineFunctions,
    withNote: ({ option }, notes) => React.createElement("span", { "data-note": notes[option.value] }, option.label),
  };

  dash.clickscape = Object.assign(dash.clickscape || {}, {
    go,
    change,
    shared,
    openVisitor,

    // A control that the user changed is written to the URL. Otherwise the controls follow the URL.
    // They are no outputs, as Dash would draw each of them twice at every change of address.
    syncUrl() {
      const { triggered, triggered_id: id, inputs_list } = dash.callback_context;
      const controls = inputs_list[1];
      const inUrl = (control) => current().get(control.param) ?? control.default;
      if (triggered.length === 1 && id?.param) {
        const value = String(triggered[0].value ?? id.default);
        if (value === inUrl(id)) throw dash.PreventUpdate;
        if (id.param === "data") go("./", new URLSearchParams({ data: value }));
        else change({ [id.param]: value === id.default ? "" : value });
        throw dash.PreventUpdate;
      }
      for (const { id, value } of controls) if (String(value ?? "") !== inUrl(id)) dash.set_props(id, { value: inUrl(id) });
    },

    navigation(path, search, names, takes) {
      sharedNames = names;
      const query = shared().toString();
      for (const link of document.querySelectorAll(".side > a")) {
        link.search = query;
        link.classList.toggle("current", link.pathname === window.location.pathname);
      }
      document.getElementById("toolbar").dataset.takes = takes[current().get("model")] ?? "";
    },

    // See pinning.py. Back does not return to the address that is replaced.
    pin(addresses) {
      const [path, from, to] = addresses ?? [];
      const { pathname, search } = window.location;
      if (to && pathname.endsWith(path) && search === from) go(pathname, new URLSearchParams(to), "replaceState");
    },

    pickK(click) {
      if (click) change({ k: click.points[0].x });
    },

    pickCut(click) {
      if (click) change({ cut: click.points[0].x });
    },

    pickDot(click) {
      openVisitor(click?.points[0]?.customdata);
    },

    moreLike(clicks, rows) {
      if (clicks) go("./outliers", shared({ like: rows[0].visitor }));
    },

    needSelection(rows) {
      return [dash.callback_context.outputs_list[0].map(() => !rows?.length), rows?.length !== 1];
    },

    pickScore(click) {
      if (click) change({ above: click.points[0].customdata });
    },

    // Only the outline goes to the server, which applies it to every visitor, drawn or not, and keeps who they are.
    lasso(selected) {
      const { x, y } = selected?.range ?? {}; // Plotly reports a rectangular lasso as a box
      const outline = selected?.lassoPoints ?? (x && { x: [x[0], x[1], x[1], x[0]], y: [y[0], y[0], y[1], y[1]] });
      if (!outline) return;
      const stride = Math.ceil(outline.x.length / MOST_CORNERS);
      const corners = outline.x.flatMap((x, at) => (at % stride ? [] : [x, outline.y[at]]));
      // The address can be ahead of the dots, so the outline goes with the version of the map that is on the screen.
      const drawn = document.querySelector('.js-plotly-plot:has([data-val="lasso"])')?.layout.uirevision;
      const version = current().has("map") && drawn ? { map: drawn } : {};
      change({ lasso: corners.map((value) => Number(value.toPrecision(4))).join(","), did: "", ...version });
    },

    leave(address) {
      if (address) window.location.replace(address);
    },

    hasWebgl: () => Boolean(document.createElement("canvas").getContext("webgl")),
  });
})();
