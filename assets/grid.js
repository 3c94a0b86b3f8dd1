// The grids: cell renderers, Enter on a cell that holds a link, ticks, and the export of the rows shown.
document.addEventListener("keydown", ({ key, target }) => {
  if (key === "Enter" && target.matches(".ag-cell")) target.querySelector("a")?.click();
});

// A download link inside [data-grid] posts the grid's visitors, once its columns filter or sort them.
document.addEventListener("click", async (click) => {
  const link = click.target.closest?.("[data-grid] > a[download]");
  const grid = link && window.dash_ag_grid.getApi(link.parentNode.dataset.grid);
  if (!grid || !(grid.isAnyFilterPresent() || grid.getColumnState().some(({ sort }) => sort))) return;
  click.preventDefault();
  const shown = [];
  grid.forEachNodeAfterFilterAndSort(({ data }) => shown.push(data.visitor));
  const headers = { "Content-Type": "application/json" };
  const answer = await fetch(link.href, { method: "POST", headers, body: JSON.stringify(shown) });
  if (!answer.ok) {
    return window.dash_clientside.set_props("notices", { sendNotifications: [{ message: await answer.text(), color: "red" }] });
  }
  const href = URL.createObjectURL(await answer.blob());
  Object.assign(document.createElement("a"), { href, download: link.pathname.split("/").pop() }).click();
  URL.revokeObjectURL(href);
});

window.dash_clientside = window.dash_clientside || {};
window.dash_clientside.clickscape = Object.assign(window.dash_clientside.clickscape || {}, {
  untickHidden(rows, ticked, grid) {
    const shown = new Set(rows?.map(({ visitor }) => visitor));
    const selectedRows = ticked?.filter(({ visitor }) => shown.has(visitor));
    if (selectedRows?.length !== ticked?.length) window.dash_clientside.set_props(grid, { selectedRows });
  },

  countTicks: (ticked) => (ticked?.length ? `${ticked.length.toLocaleString("en")} ticked` : ""),
});

window.dashAgGridComponentFunctions = {
  VisitorLink({ value }) {
    const { shared, openVisitor } = window.dash_clientside.clickscape;
    const onClick = (click) => {
      if (click.ctrlKey || click.metaKey || click.shiftKey) return;
      click.preventDefault();
      openVisitor(value);
    };
    return window.React.createElement("a", { href: `./visitor?${shared({ id: value })}`, onClick, tabIndex: -1 }, value);
  },
};
