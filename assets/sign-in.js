// Dash ignores a refused callback. A reload takes a tab whose sign-in has lapsed to the sign-in page, and then back.
(function () {
  const send = window.fetch;
  window.fetch = async (...request) => {
    const response = await send(...request);
    if (response.headers.get("WWW-Authenticate") !== "Cookie") return response;
    window.location.reload();
    return new Promise(() => {}); // the page is going, so nothing need report a failure
  };
})();
