// The Events page: its equation goes into the URL, and its map's labels keep out of each other's way.
(function () {
  const dash = (window.dash_clientside = window.dash_clientside || {});
  const GAP = 11; // pixels from a dot's centre to its label
  const AIR = 14; // around a plain label, so that the dots still show between them
  const SIDES = [[1, 0], [-1, 0], [0, -1], [0, 1], [1, -1], [-1, 1], [1, 1], [-1, -1], [0, 2], [0, -2]];

  const apart = (a, b, air) =>
    a.right + air < b.left || b.right + air < a.left || a.bottom + air < b.top || b.bottom + air < a.top;
  const within = (a, b) => a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;

  // Labels arrive centred on their dots, the most wanted first. Each takes the first free side, or stays hidden.
  function placeLabels() {
    const frame = document.querySelector("#event-map .nsewdrag")?.getBoundingClientRect();
    if (!frame) return;
    const labels = [...document.querySelectorAll("#event-map .textpoint text")];
    for (const label of labels) label.parentNode.style.cssText = "";
    const boxes = labels.map((label) => label.getBoundingClientRect());
    const bold = labels.map((label) => label.style.fontWeight === "700");
    const taken = boxes.filter((_, at) => bold[at]).map((box) => new DOMRect(box.x + box.width / 2 - 7, box.y, 14, 14));
    boxes.forEach((box, at) => {
      const spot = SIDES.slice(0, bold[at] ? SIDES.length : 2)
        .map(([x, y]) => [x * (box.width / 2 + GAP), y * (box.height / 2 + GAP)])
        .map(([x, y]) => new DOMRect(box.x + x, box.y + y, box.width, box.height))
        .find((spot) => within(spot, frame) && taken.every((other) => apart(spot, other, bold[at] ? 0 : AIR)));
      if (!spot) return;
      taken.push(spot);
      labels[at].parentNode.style.cssText = `visibility: visible; translate: ${spot.x - box.x}px ${spot.y - box.y}px`;
    });
  }

  const redrawn = new MutationObserver((changes) => {
    if (changes.some(({ target }) => target.closest(".scatterlayer"))) placeLabels();
  });

  dash.events = {
    watchLabels() {
      const map = document.querySelector(".event-map");
      if (map) redrawn.observe(map, { subtree: true, childList: true, attributeFilter: ["x", "y"] });
      placeLabels(); // the figure may be drawn already
    },

    pick(click) {
      if (click) dash.clickscape.change({ event: click.points[0].customdata });
    },

    edit(add, subtract, drawn) {
      const equation = JSON.stringify([add ?? [], subtract ?? []]);
      if (drawn && equation !== JSON.stringify(drawn.terms)) dash.clickscape.change({ equation });
    },
  };
})();
