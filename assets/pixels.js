// Plotly draws four WebGL pixels for each of the page's. Only a dense screen shows them, and they cost time.
Plotly.setPlotConfig({ plotGlPixelRatio: window.devicePixelRatio > 1 ? 2 : 1 });
