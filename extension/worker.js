// Queues visits and delivers them. One leaves the queue only when acknowledged, and the server counts its id once.
import { call, callProfile } from "./api.js";
import { toVisit, whySkipped } from "./rules.js";
import { change, load } from "./state.js";

const BATCH = 100;
const RETRY_MINUTES = 0.5; // the shortest that an alarm allows
const REJECTED = [400, 413, 422], UNKNOWN_TOKEN = 401, FAILED = 500;
const MOST_FAILED = 3; // in one try; more suggests that the fault is the server's own

async function record(page) {
  let outcome = { missed: true };
  await change((state) => {
    if (whySkipped(new URL(page.url), state)) return {};
    const visit = toVisit(page);
    outcome = { id: visit.id };
    return { queue: [...state.queue, visit] };
  });
  return outcome;
}

// The server is told even of a visit that is still queued, as it may be on its way there.
const withdraw = (id) =>
  change(({ pairing, queue, withdrawn }) => (pairing ? { queue: queue.filter((visit) => visit.id !== id), withdrawn: [...withdrawn, id] } : {}));

async function drain() {
  for (let size = BATCH, failed = []; failed.length < MOST_FAILED; ) {
    const { pairing, paused, queue, withdrawn } = await load();
    if (!pairing || paused || !(queue.length + withdrawn.length)) return chrome.alarms.clear("retry");
    await chrome.alarms.create("retry", { periodInMinutes: RETRY_MINUTES });
    for (const id of withdrawn) {
      if (!(await callProfile(pairing, `/visits/${id}`, undefined, "DELETE").catch(() => null))) break;
      await change((state) => ({ withdrawn: state.withdrawn.filter((other) => other !== id) }));
    }
    const visits = queue.filter(({ id }) => !failed.includes(id)).slice(0, size), ids = new Set(visits.map(({ id }) => id));
    if (!visits.length) return;
    const inBatch = ({ id }) => ids.has(id), others = (state) => state.queue.filter((visit) => !inBatch(visit));
    try {
      const { accepted } = await callProfile(pairing, "/visits", { visits });
      if (accepted === undefined) throw new Error("The address does not answer as Clickscape.");
      await change((state) => ({ queue: others(state), trouble: "" }));
      size = Math.min(BATCH, size * 2);
    } catch ({ status, message }) {
      if ([...REJECTED, FAILED].includes(status) && visits.length > 1) {
        size = Math.ceil(visits.length / 2); // closes in on the visit at fault
      } else if (REJECTED.includes(status)) {
        await change((state) => ({ queue: others(state), dropped: state.dropped + 1 }));
      } else if (status === FAILED) {
        failed.push(...ids); // kept for the next try, behind the rest
        await change((state) => ({ queue: [...others(state), ...state.queue.filter(inBatch)], trouble: message }));
      } else {
        return change(() => ({ trouble: message }));
      }
    }
  }
}

// Has the server end each token that was given up. One that the server does not know has already ended.
async function endTokens() {
  const { ending } = await load();
  if (ending.length) await chrome.alarms.create("unpair", { periodInMinutes: RETRY_MINUTES });
  for (const pairing of ending) {
    const error = await call(pairing, "/pairings/current", undefined, "DELETE").then(() => null, (error) => error);
    const left = error && error.status !== UNKNOWN_TOKEN ? [{ ...pairing, trouble: error.message }] : [];
    await change((state) => ({ ending: state.ending.flatMap((other) => (other.token === pairing.token ? left : [other])) }));
  }
  if (!(await load()).ending.length) await chrome.alarms.clear("unpair");
}

// Two locks, so that a former server that does not answer holds up no visit.
const deliver = () => Promise.all([navigator.locks.request("delivery", drain), navigator.locks.request("unpairing", endTokens)]);

async function showBadge() {
  const { revoked, paused } = await load();
  await chrome.action.setBadgeBackgroundColor({ color: revoked ? "#c92a2a" : "#5b6374" });
  await chrome.action.setBadgeText({ text: revoked ? "!" : paused ? "off" : "" });
}

// A page offers a visit, or takes one back. The popup sends an empty message, to try all that is waiting at once.
chrome.runtime.onMessage.addListener(({ page, mistaken }, _sender, answer) => {
  Promise.resolve(page ? record(page) : mistaken && withdraw(mistaken)).then(answer).then(deliver);
  return true;
});
chrome.alarms.onAlarm.addListener(deliver);
chrome.storage.local.onChanged.addListener(showBadge);
for (const start of [chrome.runtime.onStartup, chrome.runtime.onInstalled]) start.addListener(() => showBadge().then(deliver));
chrome.storage.local.setAccessLevel({ accessLevel: "TRUSTED_CONTEXTS" }); // keeps the token out of pages' processes
