// The messages with an Undo button. See dashboard/components/undo.py.
(function () {
  const dash = (window.dash_clientside = window.dash_clientside || {});
  const MOST_OFFERS = 3; // more would cover the page, and beyond five Mantine holds new messages back

  document.addEventListener("click", ({ target }) => {
    if (!target.dataset?.undo) return;
    target.disabled = true;
    dash.set_props("notices", { [`data-undo-${target.dataset.undo}`]: target.dataset.asked });
  });

  dash.clickscape = Object.assign(dash.clickscape || {}, {
    closeOldOffers() {
      const { notifications, queue } = window.dash_mantine_components.appNotifications.store;
      const old = [...notifications, ...queue].filter(({ id }) => id.startsWith("undo-")).slice(0, -MOST_OFFERS);
      if (old.length) dash.set_props("notices", { hideNotifications: old.map(({ id }) => id) });
    },
  });
})();
