// Decides whether the page presents itself as public. Runs before content.js, in the same scope.
//
// A description, og:site_name and the like prove nothing: a site's template puts them on its account pages too, and a
// single-page app keeps those of the first page that it loaded. Only markup that names this very page counts.
const TRACKING = /^(utm_\w+|\w+clid|mc_[ce]id|ref|ref_src|source|si|_ga|_gl)$/i;
const SEARCH_PARAMETER = /^(q|s|k|wd|kw|text|terms?|_nkw)$|query|search|keyword/i;
const SEARCH_SEGMENT = /^(\w+:)?(search|results|search-?results|suche|recherche|buscar|busca|ricerca|zoeken)(\.\w+)?$/i;
const SHORTEST_SEARCH = 3; // letters in a field; fewer are a quantity or a page number
const PERSONAL_SEGMENT =
  /^(my|(my|your)?[-_]?(accounts?|orders?|order-history|profile|settings)|admin|wp-admin|dashboard|billing|cart|basket|checkouts?|inbox|mail|messages|notifications|(online-?)?banking|statements|konto|mein-konto|mon-compte|mi-cuenta)(\.\w+)?$/i;
const PERSONAL_HOST = /^(mail|webmail|outlook|my|myaccount|accounts?|secure|(online|e)?banking|app|admin|dashboard|portal)\d*\..+\./;
const EMAIL = /\w@[\w.-]+\.[a-z]{2}/i;
const NOINDEX = /noindex|(^|,)\s*none\b/i;
const SIGN_OUT = /(?<![a-z])(log|sign)[-_ ]?(out|off)(?![a-z])|abmelden|ausloggen|d[ée]connexion|d[ée]connecter|cerrar sesi|uitloggen/i;
const LONGEST_CONTROL = 30; // characters; a longer link is a headline that mentions signing out
const RANDOM_ID = /[\da-f]{8}(-[\da-f]{4}){3}|(?=[a-z]*\d)[a-z\d]{20}/i;
const WORK = /(Article|Posting|QAPage|Question|Recipe|Product|ProductGroup|VideoObject|Movie|Book|PodcastEpisode)$/; // schema.org types

const all = (selector) => [...document.querySelectorAll(selector)];
const meta = (name) => all(`meta[name="${name}" i], meta[property="${name}" i]`).map(({ content }) => content).filter(Boolean);
const segments = (url) => url.pathname.split("/").map((part) => part.split(";")[0]).filter(Boolean);
const decoded = (text) => new URLSearchParams(`text=${text.replaceAll("&", "%26")}`).get("text"); // unlike decodeURI, never throws
const letters = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

// Gives {path}, the path to send, for a public page. For any other it gives {withheld}, the reason in a sentence.
function judgePage() {
  const items = schemaItems(), own = ownAddress(), headline = workHeadline(items);
  if (isSearch(items)) return { withheld: "It is a search." };
  if (NOINDEX.test([...meta("robots"), ...meta("googlebot")].join())) return { withheld: "It asks search engines not to list it." };
  if (isPersonal()) return { withheld: "It looks like mail, an account or another personal page." };
  if (headline && letters(document.title).includes(headline)) return { path: (own ?? location).pathname };
  if (!own) return { withheld: "It does not present itself as a public page." };
  // GitHub marks up private and public repositories alike, but for this tag.
  if (headline || meta("octolytics-dimension-repository_public").includes("true")) return { path: own.pathname };
  if (own.pathname === "/" && !own.search) return { withheld: "A front page can be your own feed or inbox." };
  if (isSignedIn()) return { withheld: "You are signed in, and it is not marked as published." };
  if (RANDOM_ID.test(location.pathname)) return { withheld: "Its address looks like a private link." };
  return { path: own.pathname };
}

// The address that tells this page from others. A fragment is part of it unless it is an anchor in the page.
function pageAddress() {
  return location.pathname + location.search + route();
}

function route() {
  const fragment = location.hash.slice(1);
  const isAnchor = (name) => document.getElementById(name) || document.getElementsByName(name).length;
  return ["", "top"].includes(fragment) || [fragment, decoded(fragment)].some(isAnchor) ? "" : location.hash;
}

const addressParts = () => [...segments(location), ...route().split(/[#!/?]/)];

// The canonical link or og:url, if it names this page. Of the path only the end must agree, as manuals and shops keep
// one page under several versions or categories.
function ownAddress() {
  const identity = (url, fragment) =>
    JSON.stringify([
      url.hostname.replace(/(?<=^|\.)(www|m)\./, ""),
      segments(url).filter((part) => !/^index\.\w+$|=/.test(part)).at(-1)?.replace(/\.html$/, ""),
      [...new URLSearchParams(url.search)].filter(([name]) => !TRACKING.test(name)).sort(),
      fragment,
    ]);
  const declared = [...all("link[rel~=canonical i]").map((link) => link.getAttribute("href")), ...meta("og:url")];
  const urls = declared.filter((text) => /^(https?:)?\//.test(text)).map((text) => URL.parse(text, location.origin));
  return urls.find((url) => url && identity(url, url.hash) === identity(location, route()));
}

// The letters of the name of a published work, such as an article, a product or a video, if it is the page's heading.
function workHeadline(items) {
  const names = items.filter(({ types }) => types.some((type) => WORK.test(type))).flatMap(({ names }) => names);
  // Templates and private documents say og:type "article" too, but give no date of publication.
  if (meta("article:published_time").length || /^(product|video|music|book)/.test(meta("og:type")[0])) names.push(...meta("og:title"));
  const headings = all("h1").filter((heading) => heading.checkVisibility()).map(({ textContent }) => letters(textContent));
  return names.filter((name) => typeof name === "string").map(letters).find((name) => name && headings.includes(name));
}

// The page's schema.org items, from JSON-LD and microdata, as {types, names}.
function schemaItems() {
  const linked = all('script[type="application/ld+json"]').flatMap(({ textContent }) => {
    try {
      const items = [JSON.parse(textContent)].flat().flatMap((item) => item["@graph"] ?? item);
      return items.flatMap((item) => [item, item.mainEntity]).filter(Boolean);
    } catch {
      return [];
    }
  });
  const nameOf = (element) => element?.getAttribute("content") ?? element?.textContent;
  return [
    ...linked.map((item) => ({ types: [item["@type"]].flat().map(String), names: [item.name, item.headline] })),
    ...all("[itemtype]").map((item) => ({ types: [item.getAttribute("itemtype")], names: [nameOf(item.querySelector("[itemprop~=name], [itemprop~=headline]"))] })),
  ];
}

// Bing and Amazon give their results a canonical address, so that alone does not rule a search out.
function isSearch(items) {
  const parameters = [...new URLSearchParams(location.search), ...new URLSearchParams(route().split("?").at(-1).replace("#", ""))];
  const given = parameters.filter(([, value]) => value.trim());
  const address = letters(decoded(pageAddress()));
  const typed = all("input:is([type=search], [type=text], :not([type])), textarea").map(({ value }) => letters(value));
  return (
    addressParts().some((part) => SEARCH_SEGMENT.test(part)) ||
    given.some(([name]) => SEARCH_PARAMETER.test(name)) ||
    items.some(({ types }) => types.some((type) => /SearchResultsPage$/.test(type))) ||
    typed.some((text) => text.length >= SHORTEST_SEARCH && address.includes(text))
  );
}

function isPersonal() {
  return PERSONAL_HOST.test(location.hostname) || addressParts().some((part) => PERSONAL_SEGMENT.test(part)) || EMAIL.test(document.title);
}

// A control to sign out counts even in a closed menu. GitHub loads its menu late, but names the user in a tag.
function isSignedIn() {
  const offersSignOut = (control) => {
    const label = (control.ariaLabel ?? control.textContent).trim(), target = control.getAttribute("href") ?? control.getAttribute("action");
    return SIGN_OUT.test(`${label.length <= LONGEST_CONTROL ? label : ""} ${target}`);
  };
  return meta("user-login").length > 0 || all("a, button, form, [role=menuitem], [role=button]").some(offersSignOut);
}
