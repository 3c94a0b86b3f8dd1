// The Connections page: asking for an action, and the address by which this browser reaches the server.
(function () {
  const dash = (window.dash_clientside = window.dash_clientside || {});

  document.addEventListener("click", ({ target }) => {
    // The time makes the same action twice in a row count as a change.
    if (target.dataset?.act) dash.set_props("act", { "data-asked": { act: JSON.parse(target.dataset.act), time: Date.now() } });
  });

  dash.clickscape = Object.assign(dash.clickscape || {}, {
    serverAddress: () => Array(2).fill(new URL("./", window.location).href.slice(0, -1)),
  });
})();
