// The Interests page: picking a category, and asking for an edit or a download.
(function () {
  const dash = (window.dash_clientside = window.dash_clientside || {});

  document.addEventListener("click", ({ target }) => {
    if (!target.dataset?.edit) return;
    const edit = JSON.parse(target.dataset.edit);
    // The time makes the same edit twice in a row count as a change.
    dash.set_props(edit[0] === "download" ? "downloads" : "edit", { "data-asked": { edit, time: Date.now() } });
    if (edit[0] === "delete") dash.clickscape.change({ whose: "", beside: "", category: "" });
  });

  dash.clickscape = Object.assign(dash.clickscape || {}, {
    pickCategory(click) {
      const category = click?.points[0]?.customdata;
      if (category) dash.clickscape.change({ category });
    },
  });

  window.dashMantineFunctions = { ...window.dashMantineFunctions, foundByServer: ({ options }) => options };
})();
