// On a narrow screen, the menu and the settings fold away behind two buttons. small-screens.css follows their state.
(function () {
  const unfolded = () => document.querySelector('[data-fold][aria-expanded="true"]');
  const fold = () => unfolded()?.setAttribute("aria-expanded", "false");

  document.addEventListener("click", ({ target }) => {
    const button = target.closest?.("[data-fold]");
    const unfolds = button && button !== unfolded();
    if (button || target.closest?.(".side > a, #main")) fold();
    if (unfolds) button.setAttribute("aria-expanded", "true");
  });

  // Whatever opens a page gives it the focus.
  document.addEventListener("focusin", ({ target }) => {
    if (target.closest?.("#main")) fold();
  });

  document.addEventListener("keydown", ({ key, target }) => {
    if (key !== "Escape" || target.closest?.('[role="dialog"], [role="combobox"][aria-expanded="true"]')) return;
    unfolded()?.focus();
    fold();
  }, true);
})();
