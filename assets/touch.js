// A finger on a chart scrolls the page, and a tap acts as a click. After a tap on a tool, the next drag uses that tool.
(function () {
  const chartOf = ({ target }) => target.closest?.(".chart");

  // Plotly would take every touch for the start of a lasso, or for dragging a part of a diagram.
  document.addEventListener("touchstart", (touch) => {
    if (chartOf(touch)?.hasAttribute("data-dragging") === false) touch.stopPropagation();
  }, { capture: true, passive: true });

  document.addEventListener("touchend", (touch) => chartOf(touch)?.removeAttribute("data-dragging"), true);

  document.addEventListener("click", (click) => {
    if (click.target.closest?.('.modebar-btn[data-attr="dragmode"]')) chartOf(click).setAttribute("data-dragging", "");
  }, true);
})();
