// Presenting: the switch, and stepping through the clusters. See presenting/.
(function () {
  const dash = (window.dash_clientside = window.dash_clientside || {});
  const current = () => new URLSearchParams(window.location.search);
  const presenting = current().get("present") === "on";
  const KEYS = { ArrowLeft: "previous", ArrowRight: "next", i: "turn", I: "turn", Escape: "switch" };
  const OVERVIEW = -1;
  let clusters = 0;

  document.documentElement.toggleAttribute("data-presenting", presenting);

  // The page is loaded afresh, so that nothing is left in it, and the server rewrites the address.
  function flip() {
    const params = current();
    params.set("present", presenting ? "off" : "on");
    document.body.hidden = true;
    window.location.replace(`${window.location.pathname}?${params}`);
  }

  // The place is read from the address, which is ahead of the page when keys are pressed quickly.
  function act(action) {
    if (action === "switch") return flip();
    clusters = Number(document.querySelector("[data-clusters]")?.dataset.clusters ?? clusters);
    const page = window.location.pathname.split("/").pop();
    const key = { cluster: current().get("group") ?? "0", interests: current().get("whose") }[page];
    const at = /^\d/.test(key) ? parseInt(key) : OVERVIEW;
    const to = Math.max(OVERVIEW, Math.min(at + ({ previous: -1, next: 1 }[action] ?? 0), clusters - 1));
    const interests = (page === "interests") !== (action === "turn");
    const { go, shared } = dash.clickscape;
    const [path, name] = interests ? ["./interests", "whose"] : [to === OVERVIEW ? "./" : "./cluster", "group"];
    const params = shared(to === OVERVIEW ? {} : { [name]: to });
    if (new URL(`${path}?${params}`, window.location).href !== window.location.href) go(path, params);
    window.scrollTo(0, 0);
  }

  document.addEventListener("click", ({ target }) => {
    const action = target.closest?.("[data-present]")?.dataset.present;
    if (action) act(action);
  });

  document.addEventListener("keydown", (press) => {
    const taken = press.altKey || press.ctrlKey || press.metaKey || press.target.closest?.("input, textarea, .table, .keys");
    if (!presenting || taken || !KEYS[press.key]) return;
    press.preventDefault();
    act(KEYS[press.key]);
  });
})();
