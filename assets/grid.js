// Cell renderers for the grids, and Enter on a cell that holds a link.
document.addEventListener("keydown", ({ key, target }) => {
  if (key === "Enter" && target.matches(".ag-cell")) target.querySelector("a")?.click();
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
