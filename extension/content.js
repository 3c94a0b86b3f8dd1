// Runs in each page's top frame, and offers the page to the worker once it has been in view for a moment.
const LOOKS = 4, LOOK_MS = 250; // time for scripts to draw the text, or a sign-in form
const LOADING_LOOKS = 12; // a page that is still loading, or still shows the last one's title, gets longer
const LATER_MS = [1000, 1000, 2000, 4000, 8000, 16000, 32000]; // between the looks for a form that is drawn late
const LONGEST = 2000;
const PASSWORD = "input:is([type=password], [autocomplete$=-password])"; // the latter even while it is revealed
const TYPED = "textarea, select, [contenteditable]:not([contenteditable=false]), [role=textbox], [role=searchbox]";
const UNREAD = `${TYPED}, script, style, noscript, nav, aside, footer, button, svg`;

// The page in view. Its `outcome` becomes {id, withheld}, {password: true} or {missed: true}.
let visit = {};
let last = {}; // the page that was last offered to the worker

function hasPassword(root) {
  return [...root.querySelectorAll("*")].some((element) => {
    const inner = element.contentDocument ?? (element instanceof HTMLElement ? chrome.dom.openOrClosedShadowRoot(element) : null);
    return element.matches(PASSWORD) || (inner && hasPassword(inner));
  });
}

function excerpt() {
  const root = document.querySelector("main, [role=main]") ?? document.querySelector("article") ?? document.body;
  if (!root || root.isContentEditable || root.closest(TYPED)) return "";
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) => {
    if (node instanceof Text) return NodeFilter.FILTER_ACCEPT;
    const { display, visibility } = getComputedStyle(node);
    const unread = node.matches(UNREAD) || display === "none" || visibility === "hidden";
    return unread ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_SKIP;
  });
  let text = "";
  while (text.length < LONGEST && walker.nextNode()) text = `${text} ${walker.currentNode.data.trim()}`.trim();
  return text.slice(0, LONGEST);
}

async function notice() {
  if (document.hidden || document.prerendering || visit.address === pageAddress()) return;
  const current = (visit = { address: pageAddress() });
  for (let look = 0; ; look++) {
    if (hasPassword(document)) return (current.outcome = { password: true });
    // A single-page app changes its address first, and draws the new page later.
    const drawn = document.readyState === "complete" && document.title !== last.title;
    if (look >= (drawn ? LOOKS : LOADING_LOOKS)) break;
    await new Promise((resume) => setTimeout(resume, LOOK_MS));
    if (visit !== current || current.address !== pageAddress()) return;
  }
  if (!chrome.runtime?.id) return; // the extension has been removed or reloaded
  const shown = { title: document.title, excerpt: excerpt() };
  // A new address over the same text is a player's time, a marked line or the like, and not a visit.
  current.unchanged = shown.title === last.title && shown.excerpt === last.excerpt;
  if (!current.unchanged) last = { ...shown, outcome: offer(shown) };
  current.outcome = await last.outcome;
  if (!current.unchanged && current.outcome.id) watchForPassword(current);
}

// Takes the visit back if the page turns out to be a sign-in. A form that the reader opens does not make it one.
async function watchForPassword(current) {
  const done = new AbortController();
  const look = () => {
    if (visit !== current || current.address !== pageAddress() || !chrome.runtime?.id) return done.abort();
    if (done.signal.aborted || !hasPassword(document)) return;
    done.abort();
    chrome.runtime.sendMessage({ mistaken: current.outcome.id });
    current.outcome = { password: true };
    last.outcome = current.outcome;
  };
  const lookLast = () => (look(), done.abort());
  for (const name of ["pointerdown", "keydown", "pagehide"]) addEventListener(name, lookLast, { capture: true, signal: done.signal });
  for (const pause of LATER_MS) {
    await new Promise((resume) => setTimeout(resume, pause));
    look();
  }
  done.abort();
}

// For a page that is drawn later than `notice` waits.
function noticeLateTitle() {
  if (!visit.unchanged || document.title === last.title) return;
  visit = {};
  notice();
}

// The text of a page that is not public never leaves this script.
async function offer({ title, excerpt }) {
  const { path, withheld } = judgePage();
  const text = path && { path, title: title.slice(0, LONGEST), excerpt };
  return { ...(await chrome.runtime.sendMessage({ page: { url: location.origin + location.pathname, ...text } })), withheld };
}

navigation.addEventListener("currententrychange", notice);
document.addEventListener("visibilitychange", notice);
document.addEventListener("prerenderingchange", notice);
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) [visit, last] = [{}, {}];
  notice();
});
if (document.head) new MutationObserver(noticeLateTitle).observe(document.head, { subtree: true, childList: true, characterData: true });
chrome.runtime.onMessage.addListener((_question, _sender, answer) => {
  notice(); // a fragment becomes a route, with no event, when its anchor leaves the page
  answer((visit.address === pageAddress() && visit.outcome) || {});
});
notice();
