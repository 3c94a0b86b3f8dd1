// The refined map takes the quick one's place by itself only if nobody is using that. See components/refining.py.
(function () {
  const dash = (window.dash_clientside = window.dash_clientside || {});
  const current = () => new URLSearchParams(window.location.search);
  const touched = new Set(); // the versions of the maps that were used in this tab

  for (const name of ["pointerdown", "wheel", "keydown"]) {
    document.addEventListener(name, ({ target }) => {
      if (target.closest?.(".chart:has(#map)")) touched.add(current().get("map"));
    }, { capture: true, passive: true });
  }

  dash.clickscape = Object.assign(dash.clickscape || {}, {
    // Returns whether the button is hidden.
    offerRefined(versions) {
      const [quick, refined] = versions ?? [], params = current();
      if (params.get("map") !== quick) return true;
      const asked = dash.callback_context.triggered_id === "refined-offer";
      if (!asked && (touched.has(quick) || params.has("lasso") || document.querySelector("#map:hover"))) return false;
      touched.add(quick); // so that Back to the quick map stays there
      params.set("map", refined);
      dash.clickscape.go(window.location.pathname, params, "replaceState");
      return true;
    },
  });
})();
