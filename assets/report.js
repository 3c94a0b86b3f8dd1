// The Report button: see report/route.py.
(function () {
  const POLL = 400; // milliseconds
  const WORKING = 202;

  function tell(action, notice) {
    const sendNotifications = [{ action, id: "report", title: "Report", ...notice }];
    window.dash_clientside.set_props("notices", { sendNotifications });
  }

  async function fetchReport(address) {
    let answer = await fetch(address, { headers: { "X-Again": "yes" } });
    while (answer.status === WORKING) {
      tell("update", { message: await answer.text(), loading: true, autoClose: false });
      await new Promise((resolve) => setTimeout(resolve, POLL));
      answer = await fetch(address);
    }
    if (!answer.ok || answer.redirected) throw new Error(answer.status === 400 ? await answer.text() : "Reload, and try again.");
    return answer.blob();
  }

  document.addEventListener("click", async ({ target }) => {
    const button = target.closest?.("[data-report]");
    if (!button || button.ariaBusy) return;
    button.ariaBusy = "true";
    tell("show", { message: "Writing it…", loading: true, autoClose: false });
    try {
      const file = await fetchReport(`${button.dataset.report}?${window.dash_clientside.clickscape.shared()}`);
      const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: "report.html" });
      link.click();
      URL.revokeObjectURL(link.href);
      tell("update", { message: "Saved, with aliases and no sensitive topics.", color: "green", loading: false, autoClose: 4000 });
    } catch (error) {
      tell("update", { message: error.message, color: "red", loading: false, autoClose: 8000 });
    }
    button.ariaBusy = null;
  });
})();
