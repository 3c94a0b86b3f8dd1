// Saves a chart as PNG or SVG, in the dashboard and in a report. The image is dark on white in either theme.
(function () {
  const PAPER = "#fff", INK = "#1b1f2a";
  const MARGIN = 16; // pixels
  const SHARPNESS = 2; // of a PNG, so that it holds up on a slide
  const GAP = "\u2002"; // between a label and its dot
  const LONGEST_NAME = 80;

  function fileName(chart) {
    const subject = chart.closest("[data-subject]")?.dataset.subject ?? document.querySelector("h1")?.textContent;
    const words = [subject, chart.closest(".panel")?.querySelector("h2")?.textContent].join(" ").toLowerCase();
    return words.match(/[\p{L}\p{N}]+/gu)?.join("-").slice(0, LONGEST_NAME) ?? "chart";
  }

  // What the style sheet does on the screen has to be in the figure itself.
  function forPaper(trace, labels) {
    if (trace.type === "scattergl") return { ...trace, type: "scatter" }; // or an SVG would only wrap a bitmap
    if (trace.type === "sankey") return { ...trace, textfont: { color: INK, shadow: "none" } };
    if (trace.branchvalues) return { ...trace, marker: { ...trace.marker, line: { ...trace.marker.line, color: PAPER } } };
    if (trace.mode !== "text") return trace;
    const sides = labels.splice(0, trace.text.length).map(sideOf);
    return { ...trace, textposition: sides, text: trace.text.map((words, at) => (sides[at] ? GAP + words + GAP : "")) };
  }

  // Where events.js has put a label, or nothing if it found no room.
  function sideOf(label) {
    const { visibility, translate } = getComputedStyle(label);
    const [x, y] = translate.split(" ").map((length) => Math.sign(Math.round(parseFloat(length))));
    if (visibility !== "visible") return "";
    return `${["top", "middle", "bottom"][1 + (y || 0)]} ${["left", "center", "right"][1 + (x || 0)]}`;
  }

  function save(chart, format) {
    const plot = chart.querySelector(".js-plotly-plot");
    if (!plot) return;
    const labels = [...plot.querySelectorAll(".textpoint")];
    const layout = {
      ...plot.layout,
      paper_bgcolor: PAPER,
      font: { ...plot.layout.font, color: INK },
      margin: { l: MARGIN, r: MARGIN, t: MARGIN, b: MARGIN },
      annotations: plot.layout.annotations?.map((each) => ({ ...each, font: { ...each.font, shadow: "auto" } })),
    };
    const size = { width: plot.clientWidth + 2 * MARGIN, height: plot.clientHeight + 2 * MARGIN };
    const image = { format, filename: fileName(chart), scale: format === "png" ? SHARPNESS : 1, ...size };
    window.Plotly.downloadImage({ data: plot.data.map((trace) => forPaper(trace, labels)), layout }, image);
  }

  document.addEventListener("click", ({ target }) => {
    if (target.dataset?.save) save(target.closest(".chart"), target.dataset.save);
  });
})();
