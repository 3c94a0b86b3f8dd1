// The title and the focus: placed on arriving at a page, and kept when the page is drawn again.
(function () {
  const dash = (window.dash_clientside = window.dash_clientside || {});
  const main = () => document.getElementById("main");
  let shown, last;

  // Dash rebuilds what it draws again, so the focus is given back by the nearest id and the place within it.
  document.addEventListener("focusin", ({ target }) => {
    const holder = target.parentNode.closest("#page [id]:not([id^=mantine-], .ag-root-wrapper *, .chart *), #page");
    last = holder && { target, id: holder.id, place: [...holder.querySelectorAll(target.tagName)].indexOf(target) };
  });

  const redrawn = new MutationObserver(() => {
    if (!last || last.target.isConnected || document.activeElement !== document.body) return;
    const { target, id, place } = last;
    const twin = document.getElementById(id)?.querySelectorAll(target.tagName)[place];
    if (twin?.textContent !== target.textContent) return;
    twin.focus({ preventScroll: true });
    // A list that can be searched opens on focus.
    if (twin.role === "combobox") twin.dispatchEvent(new KeyboardEvent("keydown", { code: "Escape", bubbles: true }));
  });

  document.addEventListener("click", (click) => {
    if (!click.target.matches(".skip")) return;
    click.preventDefault(); // the address is the view's state, and stays as it is
    main().focus({ preventScroll: true });
  });

  dash.clickscape = Object.assign(dash.clickscape || {}, {
    arrive(pathname, pages) {
      const path = pathname.slice(pathname.lastIndexOf("/"));
      const { title, question, groups } = pages[path] ?? { title: "No such page", question: "", groups: "" };
      document.title = `${title} · Clickscape`;
      if (!shown) redrawn.observe(main(), { childList: true, subtree: true });
      else if (path !== shown) main().focus({ preventScroll: true });
      shown = path;
      return [question, title, groups];
    },
  });
})();
