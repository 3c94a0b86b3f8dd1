// Cell renderers for the grids.
window.dashAgGridComponentFunctions = {
  VisitorLink({ value }) {
    const { shared, openVisitor } = window.dash_clientside.clickscape;
    const onClick = (click) => {
      if (click.ctrlKey || click.metaKey || click.shiftKey) return;
      click.preventDefault();
      openVisitor(value);
    };
    return window.React.createElement("a", { href: `./visitor?${shared({ id: value })}`, onClick }, value);
  },
};
