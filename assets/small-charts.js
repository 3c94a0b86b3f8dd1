// What only the browser can measure: a map's names keep inside it and off each other, and a legend keeps off its chart.
(function () {
  const AIR = 2; // pixels between names
  const apart = (a, b) => a.right + AIR < b.left || b.right + AIR < a.left || a.bottom < b.top || b.bottom < a.top;
  const sizes = new WeakMap();

  // A name near an edge is moved in until all of it shows.
  function keepInside(name) {
    name.style.translate = "";
    const box = name.getBoundingClientRect(), frame = name.ownerSVGElement.getBoundingClientRect();
    const shift = (from, to) => Math.max(0, frame[from] + AIR - box[from]) + Math.min(0, frame[to] - AIR - box[to]);
    name.style.translate = `${shift("left", "right")}px ${shift("top", "bottom")}px`;
  }

  // small-screens.css hides a name that would cover an earlier one, and makes room for a legend in one column.
  function measureMap(map) {
    const taken = [];
    for (const name of map.querySelectorAll(".annotation-text")) {
      keepInside(name);
      const box = name.getBoundingClientRect(), free = taken.every((other) => apart(box, other));
      if (free) taken.push(box);
      name.toggleAttribute("data-crowded", !free);
    }
    map.style.setProperty("--series", map.querySelectorAll(".legendtext").length);
  }

  // After a resize, as when a phone is turned, Plotly leaves a legend where its old number of rows had put it.
  function placeLegend(plot) {
    if (!plot?._fullLayout?.showlegend) return;
    const size = `${plot._fullLayout.width} ${plot._fullLayout.height}`, before = sizes.get(plot) ?? size;
    sizes.set(plot, size);
    if (size !== before) Plotly.relayout(plot, { showlegend: true });
  }

  function fit(chart) {
    if (chart.matches(".large")) measureMap(chart);
    placeLegend(chart.querySelector(".js-plotly-plot"));
  }

  new MutationObserver((changes) => {
    const charts = new Set(changes.map(({ target }) => target.closest(".infolayer")?.closest(".chart")));
    for (const chart of charts) if (chart) requestAnimationFrame(() => fit(chart));
  }).observe(document.body, { childList: true, subtree: true });
})();
