// Sends dropped files straight to the server, so that none passes through the page's memory.
(function () {
  const dash = (window.dash_clientside = window.dash_clientside || {});
  const refuse = (message) => dash.set_props("notices", { sendNotifications: [{ action: "show", message, color: "red" }] });
  // crypto.randomUUID is missing where the page comes over plain HTTP from another machine.
  const randomToken = () => Array.from(crypto.getRandomValues(new Uint8Array(18)), (byte) => byte.toString(16).padStart(2, "0")).join("");

  function tooLarge(files, zone) {
    const large = files.find((file) => file.size > zone.dataset.megabytes * 1e6);
    if (large) refuse(`${large.name} is larger than the limit of ${Number(zone.dataset.megabytes).toLocaleString("en")} MB.`);
    return large;
  }

  function put(address, file, onProgress) {
    return new Promise((resolve, reject) => {
      const request = new XMLHttpRequest();
      request.upload.onprogress = ({ loaded }) => onProgress(loaded);
      request.onload = () => {
        if (request.status < 300) resolve();
        else reject(request.status === 413 ? `${file.name} is larger than the server, or its proxy, takes.` : request.responseText);
      };
      request.onerror = () => reject(`${file.name} could not be sent. Drop files, not folders, and check that Clickscape still runs.`);
      request.open("PUT", `${address}?${new URLSearchParams({ name: file.name })}`);
      request.send(file);
    });
  }

  async function send(files, zone) {
    if (!files.length || zone.dataset.sent || tooLarge(files, zone)) return;
    const token = randomToken();
    const total = files.reduce((sum, file) => sum + file.size, 0) || 1;
    const show = (bytes) => zone.style.setProperty("--sent", (zone.dataset.sent = `${Math.round((100 * bytes) / total)}%`));
    try {
      await fetch("./", { method: "HEAD" }).catch(() => {}); // a lapsed sign-in shows now, not as a broken upload
      let done = 0;
      for (const [number, file] of files.entries()) {
        await put(`./uploads/${token}/${number}`, file, (loaded) => show(done + loaded));
        done += file.size;
      }
      dash.set_props(zone.dataset.upload, { data: token }); // the store whose callback takes it from here
    } catch (message) {
      refuse(String(message));
    }
    delete zone.dataset.sent;
  }

  const on = (type, selector, act) =>
    document.addEventListener(type, (event) => event.target.closest?.(selector) && act(event, event.target.closest(selector)), true);

  on("click", "[data-upload]", (_, zone) => {
    const picker = Object.assign(document.createElement("input"), { type: "file", multiple: zone.classList.contains("drop") });
    picker.onchange = () => send([...picker.files], zone);
    picker.click();
  });
  on("dragover", "[data-upload]", (event) => event.preventDefault());
  on("drop", "[data-upload]", (event, zone) => {
    event.preventDefault();
    send([...event.dataTransfer.files], zone);
  });
})();
