// Runs in each page's top frame, and offers the page to the worker once it has been in view for a moment.
const LOOKS = 4, LOOK_MS = 250; // time for scripts to draw the text, or a sign-in form
const LOADING_LOOKS = 12; // a page that is still loading gets longer
const LONGEST = 2000;
const PASSWORD = "input:is([type=password], [autocomplete$=-password])"; // the latter even while it is revealed
const TYPED = "textarea, select, [contenteditable]:not([contenteditable=false]), [role=textbox], [role=searchbox]";
const UNREAD = `${TYPED}, script, style, noscript, nav, aside, footer, button, svg`;

// `outcome` becomes {id}, {password: true} or {missed: true}.
let visit = {};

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
  if (document.hidden || document.prerendering || visit.path === location.pathname) return;
  const current = (visit = { path: location.pathname });
  for (let look = 0; ; look++) {
    if (hasPassword(document)) return (current.outcome = { password: true });
    if (look >= (document.readyState === "complete" ? LOOKS : LOADING_LOOKS)) break;
    await new Promise((resume) => setTimeout(resume, LOOK_MS));
    if (visit !== current || current.path !== location.pathname) return;
  }
  if (!chrome.runtime?.id) return; // the extension has been removed or reloaded
  const page = { url: location.href, title: document.title.slice(0, LONGEST), excerpt: excerpt() };
  current.outcome = await chrome.runtime.sendMessage({ page });
}

navigation.addEventListener("currententrychange", notice);
document.addEventListener("visibilitychange", notice);
document.addEventListener("prerenderingchange", notice);
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) visit = {};
  notice();
});
chrome.runtime.onMessage.addListener((_question, _sender, answer) => answer(visit.outcome ?? {}));
notice();
