// Draws the report's charts: one at a time, so that the page can be read meanwhile, and all at once before printing.
(function () {
  const waiting = [...document.querySelectorAll(".plot")];
  const dark = window.matchMedia("(prefers-color-scheme: dark)");
  const paint = (isDark) => (document.documentElement.dataset.mantineColorScheme = isDark ? "dark" : "light");
  const sizeOf = (plot) => ({ width: plot.clientWidth, height: plot.clientHeight });
  const resized = new ResizeObserver(() => requestAnimationFrame(refit));

  function draw(plot) {
    const { data, layout } = JSON.parse(plot.textContent);
    plot.replaceChildren();
    resized.observe(plot);
    return Plotly.newPlot(plot, data, { ...layout, ...sizeOf(plot) }, { displayModeBar: false, showTips: false });
  }

  // A phone that is turned, or that prints, gives the charts another size.
  function refit() {
    for (const plot of document.querySelectorAll(".plot.js-plotly-plot")) {
      const size = sizeOf(plot);
      if (size.width !== plot.layout.width || size.height !== plot.layout.height) Plotly.relayout(plot, size);
    }
  }

  paint(dark.matches);
  dark.addEventListener("change", () => paint(dark.matches));
  window.matchMedia("print").addEventListener("change", refit);
  window.addEventListener("afterprint", () => paint(dark.matches));
  window.addEventListener("beforeprint", () => {
    paint(false);
    waiting.splice(0).forEach(draw);
  });

  (async function () {
    while (waiting.length) {
      const inSight = waiting.findIndex((plot) => plot.getBoundingClientRect().bottom > 0);
      await draw(waiting.splice(Math.max(inSight, 0), 1)[0]);
      await new Promise((resolve) => setTimeout(resolve));
    }
  })();
})();
