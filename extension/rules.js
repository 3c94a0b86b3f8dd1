// Which pages may be sent, and what is left of them.
const LONGEST = { url: 2000, title: 300, excerpt: 500 };
const SHORTEST_SECRET = 3, LONGEST_SECRET = 200; // shorter values are flags and page numbers
const PRIVATE = /(^|\.)(localhost|localdomain|local|internal|intranet|private|corp|home|lan|arpa|test|onion|fritz\.box)$/;

export const hostOf = (url) => url.hostname.replace(/\.+$/, "");
export const isUnder = (host, site) => host === site || host.endsWith(`.${site}`);
export const isWeb = (url) => /^https?:$/.test(url?.protocol);
// URL has already respelt every number as dotted IPv4, or as IPv6 without dots.
export const isPrivate = (host) => !host.includes(".") || /^[\d.]+$/.test(host) || PRIVATE.test(host);

export function whySkipped(url, { pairing, paused, ignored }) {
  if (!pairing) return "This browser is not paired.";
  if (paused) return "Recording is paused.";
  if (!isWeb(url)) return "It is not a web page.";
  if (`${url.origin}${url.pathname}/`.startsWith(`${pairing.server}/`)) return "It is your Clickscape server.";
  if (isPrivate(hostOf(url))) return "Its address is local or private.";
  if (ignored.some((site) => isUnder(hostOf(url), site))) return "You ignore this site.";
  return null;
}

export function toVisit(page) {
  const url = new URL(page.url), secrets = secretsOf(url);
  const clean = (name) => spaced(spaced(page[name]).replace(secrets, " ")).slice(0, LONGEST[name]).toWellFormed();
  return {
    id: crypto.randomUUID(),
    url: (url.origin + url.pathname.replace(/;[^/]*=[^/]*/g, "")).slice(0, LONGEST.url), // as in ;jsessionid=
    title: clean("title"),
    excerpt: clean("excerpt"),
    time: new Date().toISOString(),
  };
}

const spaced = (text) => text.replace(/[\s\p{Cc}]+/gu, " ").trim();

// Matches a quoted address, and each value of the query or fragment: a search page repeats its query in its title.
function secretsOf(url) {
  const parts = [url.search, url.hash].flatMap((part) => part.slice(1).split(/[?&]/));
  const values = parts.flatMap((part) => [part, part.slice(part.indexOf("=") + 1)]);
  const patterns = values
    .flatMap((value) => [value, spaced(new URLSearchParams(`v=${value}`).get("v"))])
    .filter((value) => value.length >= SHORTEST_SECRET)
    .sort((one, other) => other.length - one.length)
    .map((value) => RegExp.escape(value.slice(0, LONGEST_SECRET)) + (value.length > LONGEST_SECRET ? "\\S*" : ""))
    .map((pattern) => `(?<![a-z\\d])${pattern}(?![a-z\\d])`);
  const address = `(?<!\\S)(?=\\S*(://|${RegExp.escape(url.host)}[/?#]))\\S+`;
  return new RegExp([address, ...patterns].join("|"), "gi");
}
