// Pages that update by themselves: see components/follower.py.
(function () {
  const dash = (window.dash_clientside = window.dash_clientside || {});
  const POLL = 300, RETRY = 3000, PATIENCE = 15000; // milliseconds
  const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

  // What is being pressed must not move.
  let pressed = false;
  for (const name of ["pointerdown", "pointerup", "pointercancel", "pointermove"]) {
    document.addEventListener(name, ({ buttons }) => (pressed = buttons > 0), true);
  }

  // Returns how long to rest: as long as the update took, so that a busy profile leaves time for the user.
  async function check(follower) {
    const { follow, stamp } = follower.dataset;
    const answer = await fetch(follow);
    if (!answer.ok) return RETRY;
    if ((await answer.text()) === stamp || pressed || !follower.isConnected) return POLL;
    const began = Date.now();
    dash.set_props(follower.id, { "data-asked": began });
    while (follower.isConnected && follower.dataset.stamp === stamp && Date.now() - began < PATIENCE) await pause(30);
    return Math.min(Math.max(POLL, Date.now() - began), RETRY);
  }

  (async function () {
    for (;;) {
      const follower = !document.hidden && document.querySelector("#page:not(.dimmed) [data-follow]");
      await pause(follower ? await check(follower).catch(() => RETRY) : POLL);
    }
  })();
})();
