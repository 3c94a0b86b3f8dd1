// The segment builder and the address: see dashboard/pages/segments.py.
(function () {
  const dash = (window.dash_clientside = window.dash_clientside || {});
  const query = () => new URLSearchParams(window.location.search).toString();

  dash.segments = {
    // An address that the builder wrote itself is no reason to draw its rows again.
    opened: (_, written) => (query() === written ? dash.no_update : Date.now()),

    // Each edit replaces the address, so that Back leaves the page and does not step through the edits.
    keep(definition) {
      const params = new URLSearchParams(query());
      definition ? params.set("where", definition) : params.delete("where");
      if (params.toString() !== query()) dash.clickscape.go(window.location.pathname, params, "replaceState");
      return query();
    },
  };
})();
