// Dash fails silently when the server has gone. This says so, and says when it is back.
(function () {
  const RETRY = 2000; // milliseconds
  const BAD_GATEWAY = 502; // and above: a proxy speaks for a server that does not
  const GONE = "Clickscape has stopped answering. Start it again, or check the connection. What you saved is kept.";
  const BACK = "Clickscape is back. Reload, and repeat your last step if it is missing.";
  const send = window.fetch;
  const answers = () => send("./health", { cache: "no-store" }).then(({ ok }) => ok, () => false);
  let watching = false;

  function say(children, state) {
    window.dash_clientside.set_props("lost-words", { children });
    window.dash_clientside.set_props("lost", { hidden: false, "data-state": state });
  }

  // The request is not sent again, as it may have been carried out.
  async function watch() {
    if (watching) return;
    watching = true;
    if (!(await answers())) {
      say(GONE, "gone");
      do await new Promise((resolve) => setTimeout(resolve, RETRY));
      while (!(await answers()));
      say(BACK, "back");
    }
    watching = false;
  }

  window.fetch = (...request) => {
    const sent = send(...request);
    sent.then(({ status }) => status >= BAD_GATEWAY && watch(), watch);
    return sent;
  };

  document.addEventListener("click", ({ target }) => target.id === "reload" && window.location.reload());
})();
