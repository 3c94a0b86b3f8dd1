// The Interests page: picking a category, asking for an edit, and uploading a history.
(function () {
  const dash = (window.dash_clientside = window.dash_clientside || {});
  const notify = (message, color) =>
    dash.set_props("notices", { sendNotifications: [{ action: "show", message, color }] });

  // The file is streamed to a route of its own: dcc.Upload would pass it through the page as base64.
  async function upload(file) {
    notify(`Reading ${file.name}…`, "indigo");
    try {
      const address = `/interests/histories?${new URLSearchParams({ name: file.name })}`;
      const { whose, message } = await (await fetch(address, { method: "POST", body: file })).json();
      notify(message, whose ? "green" : "red");
      if (whose) dash.clickscape.change({ whose, category: "" });
    } catch {
      notify(`${file.name} could not be sent.`, "red");
    }
  }

  function chooseFile() {
    const input = Object.assign(document.createElement("input"), { type: "file" });
    input.addEventListener("change", () => upload(input.files[0]));
    input.click();
  }

  document.addEventListener("click", ({ target }) => {
    if (target.id === "upload") chooseFile();
    if (!target.dataset?.edit) return;
    const edit = JSON.parse(target.dataset.edit);
    // The time makes the same edit twice in a row count as a change.
    dash.set_props("edit", { "data-asked": { edit, time: Date.now() } });
    if (edit[0] === "delete") dash.clickscape.change({ whose: "", beside: "", category: "" });
  });

  dash.clickscape = Object.assign(dash.clickscape || {}, {
    pickCategory(click) {
      const category = click?.points[0]?.customdata;
      if (category) dash.clickscape.change({ category });
    },
  });

  window.dashMantineFunctions = { ...window.dashMantineFunctions, foundByServer: ({ options }) => options };
})();
