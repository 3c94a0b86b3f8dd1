// The filters on URLs: Apply or Enter writes what is typed into the address, and the fields follow the address.
(function () {
  const dash = (window.dash_clientside = window.dash_clientside || {});

  // The fields are read from the page, as Dash hears of typing only after a pause.
  function apply(target) {
    const fields = [...target.closest(".url-filters").querySelectorAll("input")];
    dash.clickscape.change(Object.fromEntries(fields.map(({ name, value }) => [name, value.trim()])));
  }

  document.addEventListener("click", ({ target }) => target.closest?.(".url-filters [data-apply]") && apply(target));
  document.addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && target.matches?.(".url-filters input")) apply(target);
  });

  dash.urlFilters = {
    follow(search) {
      const params = new URLSearchParams(search);
      const inUrl = (name) => params.get(name) ?? "";
      const drafts = dash.callback_context.states_list[0];
      return [
        drafts.map(({ id, value }) => (value === inUrl(id.draft) ? dash.no_update : inUrl(id.draft))),
        inUrl("include") || inUrl("exclude") ? true : dash.no_update,
        true,
      ];
    },
  };
})();
