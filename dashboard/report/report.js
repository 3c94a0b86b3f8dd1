// Draws the report's charts: one at a time, so that the page can be read meanwhile, and all at once before printing.
(function () {
  const waiting = [...document.querySelectorAll(".plot")];
  const dark = window.matchMedia("(prefers-color-scheme: dark)");
  const paint = (isDark) => (document.documentElement.dataset.mantineColorScheme = isDark ? "dark" : "light");

  function draw(plot) {
    const { data, layout } = JSON.parse(plot.textContent);
    plot.replaceChildren();
    const size = { width: plot.clientWidth, height: plot.clientHeight };
    return Plotly.newPlot(plot, data, { ...layout, ...size }, { displayModeBar: false, showTips: false });
  }

  paint(dark.matches);
  dark.addEventListener("change", () => paint(dark.matches));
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
