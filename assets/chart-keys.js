// Charts by keyboard: the arrows do what the pointer does, and Enter what a click does.
(function () {
  const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
  const ZOOMS = { "+": 0.6, "=": 0.6, "-": 1 / 0.6 };
  const LEAP = 0.1; // of a series, with Shift
  let row, column; // where the reader is, in the chart that has the focus

  const plotOf = (keys) => keys.parentNode.querySelector(".js-plotly-plot");
  const zooms = (plot) => plot.layout.xaxis?.fixedrange === false;
  const lassoes = (plot) => plot.querySelector('.modebar-btn[data-val="lasso"]');
  const drawn = ({ __data__: { node, link } }) => (node ?? link?.target)?.label !== ""; // see figures/journeys.py
  const say = (words) => (document.getElementById("spoken").textContent = words);
  const mouse = (shape, type) => shape.dispatchEvent(new MouseEvent(type, { bubbles: true }));

  // The stops of a chart, a row for each series: the shapes of a diagram, and otherwise the points in sight.
  function stops(plot) {
    const shapes = [".sankey-node", ".sankey-link", ".slice"].map((kind) => [...plot.querySelectorAll(kind)].filter(drawn));
    const rows = shapes.some((each) => each.length)
      ? shapes.map((each) => each.map((shape) => ({ shape })))
      : plot._fullData.flatMap((trace) => (trace.visible === true && trace.hoverinfo !== "skip" ? points(plot, trace) : []));
    return rows.filter((each) => each.length);
  }

  function points(plot, trace) {
    const { xaxis, yaxis } = plot._fullLayout;
    if (trace.type === "heatmap") return Array.from(trace.z, (cells, yval) => Array.from(cells, (_, xval) => ({ at: { xval, yval } })));
    if (trace.fill === "toself") return [[{ at: { xval: trace.x[trace.x.length >> 1] / 2, yval: trace.y[trace.y.length >> 1] } }]];
    const within = (value, { range }) => !zooms(plot) || (value >= range[0] && value <= range[1]);
    const all = Array.from(trace.x, (x, pointNumber) => ({ curveNumber: trace.index, pointNumber, x, y: trace.y[pointNumber] }));
    const seen = all.filter(({ x, y }) => within(x, xaxis) && within(y, yaxis));
    // WebGL's points are found by place, not by number.
    const at = ({ curveNumber, x, y }) => (trace.type === "scattergl" ? [{ curveNumber, xval: x, yval: y }] : undefined);
    return [(zooms(plot) ? seen.sort((a, b) => a.x - b.x) : seen).map((point) => ({ point, at: at(point) }))];
  }

  function show(plot, stop) {
    if (stop.shape) for (const type of ["mouseover", "mousemove"]) mouse(stop.shape, type);
    else Plotly.Fx.hover(plot, stop.at ?? [stop.point]);
    setTimeout(() => {
      const label = plot.querySelector(".hovertext text");
      say(label ? [...label.childNodes].map((line) => line.textContent).join(". ") : "");
    }, 100); // Plotly throttles its labels
  }

  function hide(plot, stop) {
    if (stop?.shape) mouse(stop.shape, "mouseout");
    Plotly.Fx.unhover(plot);
  }

  function step(rows, [down, right], leap) {
    const around = (place, count) => (place + count) % count;
    row = around((row ?? 0) + (row === undefined ? 0 : down), rows.length);
    const count = rows[row].length;
    column = column === undefined ? 0 : around(Math.min(column, count - 1) + right * (leap ? Math.ceil(LEAP * count) : 1), count);
    return rows[row][column];
  }

  // The reader's point becomes the centre, and stays the reader's.
  async function zoom(plot, point, factor) {
    const range = (axis) => {
      const [low, high] = plot._fullLayout[`${axis}axis`].range;
      const centre = point?.[axis] ?? (low + high) / 2;
      return [centre - (factor * (high - low)) / 2, centre + (factor * (high - low)) / 2];
    };
    await Plotly.relayout(plot, { "xaxis.range": range("x"), "yaxis.range": range("y") });
    if (!point) return;
    const rows = stops(plot);
    row = rows.findIndex(([first]) => first.point.curveNumber === point.curveNumber);
    column = rows[row].findIndex((stop) => stop.point.pointNumber === point.pointNumber);
    show(plot, rows[row][column]);
  }

  function selectInSight(plot) {
    const [[left, right], [bottom, top]] = [plot._fullLayout.xaxis.range, plot._fullLayout.yaxis.range];
    window.dash_clientside.clickscape.lasso({ lassoPoints: { x: [left, right, right, left], y: [bottom, bottom, top, top] } });
  }

  // As a double click on the legend does: this series alone, or all again.
  function isolate(plot, point) {
    const alone = plot.data.some(({ visible }) => visible === "legendonly");
    Plotly.restyle(plot, { visible: plot.data.map((_, at) => alone || !point || at === point.curveNumber || "legendonly") });
    row = column = undefined;
  }

  function act(plot, { key, shiftKey }) {
    const rows = stops(plot), stop = rows[row]?.[column];
    if (STEPS[key] && rows.length) return hide(plot, stop), show(plot, step(rows, STEPS[key], shiftKey)), true;
    if (key === "Enter" && stop?.shape) return mouse(stop.shape, "click"), true;
    if (key === "Enter" && stop?.point) return plot.emit("plotly_click", { points: [stop.point] }), true;
    if (ZOOMS[key] && zooms(plot)) return zoom(plot, stop?.point, ZOOMS[key]), true;
    if (key.toLowerCase() === "s" && lassoes(plot)) return selectInSight(plot), true;
    if (key.toLowerCase() === "o" && plot.layout.showlegend) return isolate(plot, stop?.point), true;
    return false;
  }

  const on = (type, respond) =>
    document.addEventListener(type, (event) => {
      const plot = event.target.matches?.(".chart > .keys") && plotOf(event.target);
      if (plot?._fullData) respond(plot, event);
    }, true);

  on("focusin", (plot, { target }) => {
    row = column = undefined;
    const hints = ["Arrows: read", target.matches(".chooses") && "Enter: choose", zooms(plot) && "+ −: zoom"];
    hints.push(lassoes(plot) && "S: select all in sight", plot.layout.showlegend && "O: only this series");
    say((target.dataset.hint = hints.filter(Boolean).join(" · ")));
  });
  on("focusout", (plot) => hide(plot, stops(plot)[row]?.[column]));
  on("keydown", (plot, press) => {
    if (press.altKey || press.ctrlKey || press.metaKey || !act(plot, press)) return;
    press.preventDefault();
  });
})();
