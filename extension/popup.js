// The popup. Text from pages and from the server only ever goes in as textContent.
import { call, callProfile } from "./api.js";
import { hostOf, isPrivate, isUnder, isWeb, whySkipped } from "./rules.js";
import { UNPAIRED, change, load } from "./state.js";

const TOP_INTERESTS = 5, REFRESH_MS = 500;
const $ = (id) => document.getElementById(id);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const visits = (count) => `${count.toLocaleString("en")} ${count === 1 ? "visit" : "visits"}`;
const deliver = () => chrome.runtime.sendMessage({});
const classified = new Map(); // by visit id

// An event handler that shows what went wrong.
const action = (work) => async (event) => {
  if (event.type === "submit") event.preventDefault();
  $("error").textContent = "";
  if (event.submitter) event.submitter.disabled = true;
  await work().catch(({ message }) => ($("error").textContent = message));
  if (event.submitter) event.submitter.disabled = false;
};

function parseAddress(typed) {
  const text = typed.trim(), bare = !text.includes("://"), url = URL.parse(bare ? `http://${text}` : text);
  if (!isWeb(url) || /[%*]|^\./.test(url.hostname)) throw new Error(`“${text}” is not an address such as example.com.`);
  if (bare && !isPrivate(hostOf(url))) url.protocol = "https:";
  return url;
}

// Such as "Microsoft Edge on Windows". Each browser lists Chromium and a made-up brand beside its own.
function browserName() {
  const { brands, platform } = navigator.userAgentData;
  const own = brands.find(({ brand }) => !/^Chromium$|^\W*Not.*Brand$/.test(brand));
  return [own?.brand ?? "Chromium", platform].filter(Boolean).join(" on ");
}

async function pair() {
  const url = parseAddress($("address").value), server = url.origin + url.pathname.replace(/(\/connections)?\/*$/, "");
  const path = `/pairings?name=${encodeURIComponent(browserName())}`;
  const { token, profile } = await call({ server, token: $("code").value.replace(/\W/g, "") }, path, {});
  if (!token) throw new Error("The address does not answer as Clickscape.");
  await change(() => ({ ...UNPAIRED, address: server, paused: false, pairing: { server, token, profile } }));
  $("code").value = "";
  await showInterests();
}

const siteOf = (url) => hostOf(url).replace(/^www\.(?=.+\.)/, "");
const heed = (site) => change(({ ignored }) => ({ ignored: ignored.filter((other) => other !== site) }));
const ignore = (site) =>
  change(({ ignored, queue }) => ({
    ignored: [...new Set([...ignored, site])].sort(),
    queue: queue.filter(({ url }) => !isUnder(hostOf(new URL(url)), site)),
  }));

function fill(list, rows) {
  list.replaceChildren();
  for (const [textContent, end] of rows) list.appendChild(make("li")).append(make("span", { textContent }), end);
}

const describeEnding = ({ server, trouble }) =>
  trouble
    ? `Unpaired here, but the token still works at ${server}. ${trouble} Trying again every 30 seconds.`
    : `Ending the token at ${server}…`;

async function showState() {
  const { pairing, revoked, paused, ignored, queue, dropped, trouble, address, ending } = await load();
  $("pair").hidden = Boolean(pairing);
  $("paired").hidden = $("switch").hidden = !pairing;
  $("revoked").hidden = !revoked;
  $("ending").textContent = ending.map(describeEnding).join(" ");
  $("paused").checked = paused;
  $("address").value ||= address;
  $("who").textContent = pairing?.profile.name;
  $("who").title = address;
  $("queue").textContent = [
    queue.length && `${visits(queue.length)} waiting to be sent. ${paused ? "" : trouble}`,
    dropped && `${visits(dropped)} refused by the server.`,
  ].filter(Boolean).join(" ");
  $("ignored-title").textContent = `Ignored sites (${ignored.length})`;
  const remover = (site) =>
    make("button", { className: "link", textContent: "Remove", ariaLabel: `Remove ${site}`, onclick: action(() => heed(site)) });
  fill($("ignored"), ignored.map((site) => [site, remover(site)]));
}

async function showInterests() {
  const { pairing } = await load();
  if (!pairing) return;
  const profile = await callProfile(pairing, "").catch(() => null);
  const top = (profile?.tree?.children ?? []).toSorted((one, other) => other.share - one.share).slice(0, TOP_INTERESTS);
  const bar = (share) => make("span", { textContent: `${Math.round(share * 100)}%`, style: `--share: ${share * 100}%` });
  fill($("interests"), top.map(({ name, share }) => [name, bar(share)]));
  $("no-interests").textContent = top.length ? "" : profile ? "None yet. They appear as you browse." : "The server did not give them.";
}

// Gives a headline, a line of detail and, for a recorded page, what is sent of it.
async function describe(tab, state) {
  const reason = whySkipped(URL.parse(tab?.url), state);
  if (reason) return ["Not recording", reason];
  const { id, withheld, password, missed } = await chrome.tabs.sendMessage(tab.id, {}).catch(() => ({ missed: true }));
  if (password) return ["Not recording", "It has a password field."];
  if (missed) return ["Not recorded", "Reload it to record it."];
  if (!id) return ["Reading…", ""];
  const sent = withheld
    ? `Only the site’s name is sent. ${withheld}`
    : "Its address, title and first lines are sent. It presents itself as a public page.";
  return [...(await describeVisit(id, state)), sent];
}

async function describeVisit(id, state) {
  if (state.queue.some((visit) => visit.id === id)) return ["Queued", "Its category shows once the server has it."];
  if (!classified.has(id)) {
    const visit = await callProfile(state.pairing, `/visits/${id}`).catch((error) => ({ error }));
    if (visit.error) return ["No category", visit.error.message];
    if (visit.state === "queued") return ["Classifying…", ""];
    classified.set(id, visit.category);
    showInterests();
  }
  const path = (classified.get(id) ?? "").replaceAll("_", " ").split("/").slice(1);
  return path.length ? [path.at(-1), path.slice(0, -1).join(" › ")] : ["No category", "The server shows none for this page."];
}

async function followPage() {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  const state = await load(), url = URL.parse(tab?.url);
  $("ignore-this").hidden = Boolean(whySkipped(url, { ...state, paused: false }));
  $("ignore-this").textContent = url && `Ignore ${siteOf(url)}`;
  $("ignore-this").onclick = action(() => ignore(siteOf(url)));
  [$("verdict").textContent, $("detail").textContent, $("sent").textContent = ""] = await describe(tab, state);
  setTimeout(followPage, REFRESH_MS);
}

$("pair").onsubmit = action(pair);
$("paused").onchange = action(() => {
  const paused = $("paused").checked;
  return change(() => ({ paused })).then(deliver);
});
$("ignore").onsubmit = action(async () => {
  await ignore(siteOf(parseAddress($("site").value.trim().replace(/^\*?\./, ""))));
  $("site").value = "";
});
$("manage").onclick = action(async () => {
  const { pairing } = await load(), { path } = await callProfile(pairing, "/owner-links", {});
  await chrome.tabs.create({ url: `${pairing.server}/${path.replace(/^\//, "")}` });
});
$("unpair").onclick = action(async () => {
  await change(({ pairing, ending }) => ({ ...UNPAIRED, ending: pairing ? [...ending, pairing] : ending }));
  await deliver();
});
chrome.storage.local.onChanged.addListener(showState);
showState();
showInterests();
followPage();
deliver();
