// Which pages may be sent, and what is left of them.
const LONGEST = { url: 2000, title: 300, excerpt: 500 };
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

// Only a public page comes with a path, a title and an excerpt. Of `url`, just the origin is used.
export function toVisit({ url, path = "/", title = "", excerpt = "" }) {
  return {
    id: crypto.randomUUID(),
    url: (new URL(url).origin + path.replace(/;[^/]*=[^/]*/g, "")).slice(0, LONGEST.url), // as in ;jsessionid=
    title: oneLine(title, LONGEST.title),
    excerpt: oneLine(excerpt, LONGEST.excerpt),
    time: new Date().toISOString(),
  };
}

const oneLine = (text, longest) => text.replace(/[\s\p{Cc}]+/gu, " ").trim().slice(0, longest).toWellFormed();
