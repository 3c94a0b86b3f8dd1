// Dash watches every component, and asks each after any change whether it has changed too. So what no callback can
// reach, which is HTML without an id, is folded into one component as it arrives. React draws it: text stays text.
// A callback can therefore replace a component's children, but cannot read or patch them.
(function () {
  const dash = (window.dash_clientside = window.dash_clientside || {});
  const isHtml = (node) => node?.namespace === "dash_html_components";
  const isLink = (node) => node?.namespace === "dash_core_components" && node.type === "Link";

  function isFixed(node) {
    if (Array.isArray(node)) return node.every(isFixed);
    return !node?.namespace || ((isHtml(node) || isLink(node)) && !node.props.id && isFixed(node.props.children));
  }

  function folded(node) {
    if (isFixed(node) && (node?.namespace || node?.some?.((each) => each?.namespace))) {
      return { namespace: "clickscape_components", type: "Markup", props: { tree: node } };
    }
    return Array.isArray(node) ? node.map(folded) : withFoldedChildren(node);
  }

  // Mantine's components look at their children, so those stay as they are.
  function withFoldedChildren(node) {
    const open = isHtml(node) || isLink(node) || node?.type === "MantineProvider";
    if (open && node.props.children) node.props.children = folded(node.props.children);
    return node;
  }

  // As dcc.Link does.
  function follow(click) {
    if (click.metaKey || click.shiftKey || click.altKey || click.ctrlKey) return;
    click.preventDefault();
    const { pathname, search } = click.currentTarget;
    dash.clickscape.go(pathname, search.slice(1));
    window.scrollTo(0, 0);
  }

  function element(node) {
    if (Array.isArray(node)) return React.createElement(React.Fragment, null, ...node.map(element));
    if (!node?.namespace) return node;
    const { children, ...props } = node.props;
    if (props.href) props.href = dash.clean_url(props.href);
    if (isLink(node)) props.onClick = follow;
    return React.createElement(isLink(node) ? "a" : node.type.toLowerCase(), props, ...[children ?? []].flat().map(element));
  }

  window.clickscape_components = { Markup: ({ tree }) => element(tree) };

  // The hooks that dashboard/index.py hands to Dash's renderer
  dash.foldingHooks = {
    layout_post: withFoldedChildren,
    request_post(_, answer) {
      for (const props of Object.values(answer ?? {})) if (props?.children) props.children = folded(props.children);
    },
  };
})();
