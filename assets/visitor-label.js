// Saves the label on a visitor's page when it is entered or picked, and when the field or the page is left.
(function () {
  const dash = (window.dash_clientside = window.dash_clientside || {});
  const isField = (element) => element?.id === "visitor-label";
  let edited;

  function edit(field) {
    edited = { field, query: field.closest("[data-query]").dataset.query, page: window.location.href };
  }

  // Unlike a callback, a request with keepalive outlives the page.
  async function save() {
    if (!edited) return;
    const { field, query, page } = edited;
    edited = undefined;
    const sent = fetch(`./visitor-label?${query}`, { method: "POST", body: field.value, keepalive: true });
    const answer = await sent.catch(() => undefined); // server.js tells of a server that has gone
    if (!answer?.ok) return;
    dash.set_props("notices", { sendNotifications: [await answer.json()] });
    // The next page may have been drawn before the label arrived.
    if (window.location.href !== page) dash.set_props("written", { data: Date.now() });
  }

  function enter(field) {
    edit(field);
    setTimeout(save); // by then an option that was picked is in the field
  }

  document.addEventListener("input", ({ target }) => isField(target) && edit(target));
  document.addEventListener("keydown", ({ key, target, isComposing }) => key === "Enter" && !isComposing && isField(target) && enter(target));
  document.addEventListener("click", ({ target }) => isField(document.activeElement) && target.closest("[role=option]") && enter(document.activeElement), true);
  document.addEventListener("focusout", ({ target }) => isField(target) && save());
  for (const leaving of ["pagehide", "popstate", "_dashprivate_pushstate"]) window.addEventListener(leaving, save);
})();
