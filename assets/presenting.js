// Presenting: the switch, and stepping through the clusters. See presenting/.
(function () {
  const dash = (window.dash_clientside = window.dash_clientside || {});
  const current = () => new URLSearchParams(window.location.search);
  const inAddress = () => current().get("present") === "on";
  const presenting = inAddress();
  const REMEMBERED = "clickscape-presenting";
  const KEYS = { ArrowLeft: "previous", ArrowRight: "next", i: "turn", I: "turn", Escape: "switch" };
  const FIELD = ":read-write"; // where one can type
  const USES_ARROWS = "input, .table, .chart";
  const UNFOLDED = ':is([role="combobox"], [data-fold])[aria-expanded="true"]'; // Escape closes these first
  const OVERVIEW = -1;
  let clusters = []; // their keys

  document.documentElement.toggleAttribute("data-presenting", presenting);

  // The page is loaded afresh, so that nothing is left in it, and the server rewrites the address. Until then this one
  // shows nothing, asks for nothing, and has nothing in its address.
  function load(present) {
    const params = current();
    params.set("present", present);
    document.documentElement.style.display = "none";
    window.fetch = () => new Promise(() => {});
    window.history.replaceState(null, "", "?present=on");
    window.location.replace(`${window.location.pathname}?${params}`);
  }

  // Presenting belongs to the tab: Back, a bookmark or a typed address leads to that page as it is presented.
  function keepPresenting(event) {
    if (inAddress()) window.sessionStorage.setItem(REMEMBERED, "on");
    if (!window.sessionStorage.getItem(REMEMBERED) || (inAddress() && presenting) || leaving) return;
    leaving = true;
    event?.stopImmediatePropagation();
    load("on");
  }

  let leaving = false;
  keepPresenting();
  for (const name of ["popstate", "pageshow"]) window.addEventListener(name, keepPresenting, true);

  // The place is read from the address, which is ahead of the page when keys are pressed quickly.
  function place() {
    const page = window.location.pathname.split("/").pop();
    const key = { "": "", cluster: current().get("group") ?? clusters[0], interests: current().get("whose") ?? "" }[page] ?? "elsewhere";
    return { at: clusters.indexOf(key.split(".")[0]), overview: key === "", interests: page === "interests" };
  }

  function act(action) {
    if (action === "switch") {
      leaving = true;
      window.sessionStorage.removeItem(REMEMBERED);
      return load(presenting ? "off" : "on");
    }
    const { at, interests } = place();
    const to = Math.max(OVERVIEW, Math.min(at + ({ previous: -1, next: 1 }[action] ?? 0), clusters.length - 1));
    const { go, shared } = dash.clickscape;
    const behaviour = [to === OVERVIEW ? "./" : "./cluster", "group"];
    const [path, name] = interests !== (action === "turn") ? ["./interests", "whose"] : behaviour;
    const params = shared(to === OVERVIEW ? {} : { [name]: clusters[to] });
    for (const kept of path === "./interests" ? ["tree", "shape"] : []) {
      if (current().has(kept)) params.set(kept, current().get(kept));
    }
    if (new URL(`${path}?${params}`, window.location).href !== window.location.href) go(path, params);
    window.scrollTo(0, 0);
  }

  dash.clickscape = Object.assign(dash.clickscape || {}, {
    stepper(keys) {
      clusters = keys.split(" ");
      const count = clusters.length;
      const { at, overview, interests } = place();
      const where = overview ? "Overview" : at === OVERVIEW ? `${count} clusters` : `Cluster ${at + 1} of ${count}`;
      return [where, overview, at === count - 1, interests ? "Behaviour" : "Interests"];
    },
  });

  document.addEventListener("click", ({ target }) => {
    const action = target.closest?.("[data-present]")?.dataset.present;
    if (action) act(action);
  });

  // A control that was reached with Tab keeps its arrows, or it could not be worked by keyboard. A clicked one does not.
  let tabbed = false;
  window.addEventListener("pointerdown", () => (tabbed = false), true);

  function taken({ key, target, altKey, ctrlKey, metaKey }) {
    if (altKey || ctrlKey || metaKey || target.matches?.(FIELD)) return true;
    if (key === "Escape") return Boolean(document.querySelector(UNFOLDED));
    return tabbed && key.startsWith("Arrow") && Boolean(target.closest?.(USES_ARROWS));
  }

  window.addEventListener("keydown", (press) => {
    tabbed ||= press.key === "Tab";
    if (!presenting || !KEYS[press.key] || taken(press)) return;
    press.preventDefault();
    press.stopPropagation();
    act(KEYS[press.key]);
  }, true);
})();
