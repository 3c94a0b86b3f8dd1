// The search box: Enter hands what is typed to the server, and a visitor who is found is opened.
(function () {
  const dash = (window.dash_clientside = window.dash_clientside || {});

  document.addEventListener("keydown", ({ key, target, isComposing }) => {
    if (key !== "Enter" || isComposing || target.id !== "search" || !target.value.trim()) return;
    const choosesOption = target.ariaExpanded === "true" && document.querySelector(".search-list [data-combobox-selected]");
    if (!choosesOption) dash.set_props("search-entered", { data: { text: target.value, at: Date.now() } });
  }, true);

  dash.search = {
    // The box is emptied, since choosing the value that it already has would not be a change.
    open(chosen, found) {
      if (!chosen && !found) throw dash.PreventUpdate;
      dash.clickscape.openVisitor(chosen || found);
      document.getElementById("main").focus({ preventScroll: true });
      return [null, "", null];
    },
  };
})();
