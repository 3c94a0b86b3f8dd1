"""What a group is called after a place or an event: "Search", "Read the docs", "Browse Bags", "Add to cart".

A name is an English verb and the site's own word, which is never inflected, so that it holds in any language. Only a
whole name that means one thing on every site, such as `Warenkorb`, is put into other words.
"""

import re
from typing import NamedTuple, TypeVar

import pandas as pd

from clickscape.pipeline.behaviour.lexicon.actions import VERBS
from clickscape.pipeline.behaviour.lexicon.build import Lexicon

T = TypeVar("T")
LONGEST_TOPIC, LONGEST_EVENT = 30, 48  # characters; an event’s last word is often the one that matters
GOAL, TASK, PLACE, EVENT, CLICK, AMBIENT = 1.4, 1.15, 1.0, 0.9, 0.7, 0.1  # how well each sort of thing names a group
WIDER = 1.2  # and a section does so better than one page of it
LOG_IN, TRY_TO_LOG_IN = "Open the login page", "Try to log in"

# By a place's whole topic. A name without `{}` says all that there is to say, however briefly they stayed.
BY_TOPIC = {
    r"(\w+ )?search( results?)?|suche|suchergebnisse|recherche|buscar|búsqueda|busca|ricerca|zoeken|szukaj|hledat"
    r"|vyhledávání|поиск": ("Search", TASK),
    r"checkout( .*)?|payment( method)?|kasse|paiement|afrekenen|pokladna": ("Reach the checkout", GOAL),
    r"((shopping|your|my) )?cart|(shopping|your|my) (basket|bag)|warenkorb|panier|carrito|carrinho|carrello|winkelwagen"
    r"|koszyk|košík|корзина": ("Open the cart", TASK),
    r"(wp )?(log|sign) ?in|anmelden|connexion|iniciar sesión|inloggen|logowanie|přihlášení": (LOG_IN, PLACE),
    r"sign ?up|register|registration|create (an )?account|registrieren": ("Open the sign-up page", TASK),
    r"((my|your) )?account|mein konto|mon compte|mi cuenta": ("Go to their account", TASK),
    r"compare( \w+)?": ("{}", TASK),
    r"pricing|prices|preise|tarifs|precios|prezzi|cennik|ceník": ("Check prices", TASK),
    r"help( cent(er|re))?|support|faqs?|hilfe|aide|ayuda": ("Look for help", TASK),
    r"jobs|careers|karriere": ("Look at jobs", TASK),
    r"docs|documentation": ("Read the docs", TASK),
    r"blog|news": ("Read the {lower}", PLACE),
    r"articles|guides|reviews|stories|tutorials|posts": ("Read {lower}", PLACE),
    r"dashboards?|reports|projects|workspace|editor|admin": ("Work in {lower}", PLACE),
    r"settings|team|billing|orders|subscriptions?": ("Manage {lower}", PLACE),
    r"welcome|onboarding|setup|getting started": ("Get started", PLACE),
}
# By a page's path, for what programs ask of a server.
BY_PATH = {
    r"/robots\.txt$": "Fetch robots.txt",
    r"/sitemap[\w-]*\.xml": "Fetch the sitemap",
    r"(/feed|[/.=](rss|atom)\d*)(\.xml)?$": "Fetch the feed",
    r"/xmlrpc\.php": "Call xmlrpc.php",
    r"/wp-login\.php\?(action=register|registration=)": "Try to register",
    r"/wp-comments-post\.php": "Send a comment",
    r"/wp-cron\.php": "Call wp-cron.php",
}
# By a custom event's words. They are those of GA4's and Segment's specifications.
BY_EVENT = {
    r"purchased?|order (completed|placed)|(complete|place) order": ("Buy", GOAL),
    r"(begin|start) checkout|checkout( started)?|add (shipping|payment) info": ("Reach the checkout", GOAL),
    r"add(ed)? to (cart|basket)|product added": ("Add to cart", TASK),
    r"search(ed)?|view search results|products searched": ("Search", TASK),
    r"view (item|product)|product viewed": ("Look at products", CLICK),
    r"view (promotion|item list)|(promotion|product list) viewed": ("See offers", AMBIENT),
    r"sign(ed)? ?up": ("Sign up", GOAL),
    r"log(ged)? ?in|sign(ed)? ?in": ("Log in", EVENT),
}
BY_ERROR = {
    r".*\b(404|410|not found|page unavailable)\b.*": "Hit a missing page",
    r"HTTP (40[1356]|429)": "Get refused",
    r"HTTP 5\d\d": "Hit a server error",
}
KINDS_OF_PAGE = r"category|product|item|tags?|author|post|article|page|user|collection|topic"
# An event whose first word is one of these reads as something that people do.
ACTIVE = (
    r"(add|apply|begin|book|cancel|change|choose|click|close|complete|create|delete|download|edit|export|finish|follow"
    r"|invite|join|like|listen|open|play|rate|read|remove|reset|save|select|send|share|skip|submit|subscribe|tap|update"
    r"|upgrade|upload|view|watch|write)\b"
)
LOOSE_END = r"(\s+(a|an|and|at|for|from|in|of|on|or|the|to|vs|with|[^\w\s]+))+$"


class Role(NamedTuple):
    """How a place or an event reads in a name."""

    name: str  # "Browse Bags"; empty if it has no words
    weight: float
    topic: str = ""  # "Bags", where the name may take another verb
    absence: str = ""  # " but skip Bags"


def place_roles(places: pd.DataFrame) -> pd.DataFrame:
    """The `Role` of each of some places."""
    found = map(_place_role, places["topic"], places["path"], places["label"].str.startswith("the "))
    return pd.DataFrame(list(found), places.index, Role._fields)


def action_roles(lexicon: Lexicon, rows: pd.Index, deliberate: pd.Series) -> pd.DataFrame:
    """The `Role` of each of some actions. A view has that of its page."""
    actions = lexicon.actions.loc[rows]
    pages = place_roles(lexicon.places.loc[actions["page"][actions["page"] >= 0].unique()])
    at = {row: Role(*role) for row, *role in pages.itertuples()}
    found = [
        _action_role(kind, subject, deed, at.get(page), deliberate[row])
        for row, kind, subject, deed, page in actions[["type", "subject", "deed", "page"]].itertuples()
    ]
    return pd.DataFrame(found, rows, Role._fields)


def lowered(name: str) -> str:
    """For the middle of a sentence. Words such as API keep their capitals."""
    return name[:1].lower() + name[1:] if name[1:2].islower() else name


def _place_role(topic: str, path: str, is_section: bool) -> Role:
    if name := next((name for pattern, name in BY_PATH.items() if re.search(pattern, path)), ""):
        return _task(name, PLACE)
    if not (topic := _plain_topic(topic, path, is_section)):
        return Role("", 0)
    verb = "Browse {}" if is_section or topic.endswith("pages") else "Visit {}"
    name, weight = _looked_up(BY_TOPIC, topic) or (verb, PLACE)
    weight *= WIDER if is_section else 1
    if "{" not in name:
        return _task(name, weight)
    return Role(name.format(topic, lower=topic.lower()), weight, topic, f" but skip {topic}")


def _plain_topic(topic: str, path: str, is_section: bool) -> str:
    """Words for a place, also where its address has only codes: `page 101`, `section HR`, `pages from 2015`."""
    address, _, query = path.partition("?")
    last = address.rpartition("/")[2]
    if re.fullmatch(r"(19|20)\d\d", topic) and f"/{topic}" in path:
        return f"pages from {topic}" if last == topic else ""
    if re.fullmatch(KINDS_OF_PAGE, topic, re.I):
        return f"{topic.lower().removesuffix('s')} pages".replace("page pages", "numbered pages")
    if not is_section and re.fullmatch(r"\w{1,2}", last) and topic.lower() in address.lower().split("/")[:-1]:
        topic = ""  # it is that of the folder above
    if topic.strip() and not re.search(r"^[/…]|:id|\S/|\?\S", topic):
        return _clipped(topic)
    if not last and (number := re.fullmatch(r"\w+=([\w-]+)", query)):
        return f"page {number[1]}"
    if re.fullmatch(r"[\w-]+", last) and not query:
        return f"{'section' if is_section else 'page'} {last.upper()}"
    return "numbered pages" if ":id" in path else ""


def _action_role(kind: str, subject: str, deed: str, page: Role | None, deliberate: bool) -> Role:
    if kind == "url":
        return page or Role("", 0)
    if not deed.startswith(f"{VERBS[kind]} "):  # the user's own name for it
        return Role(_clipped(deed), PLACE, "", f" without “{_clipped(deed)}”")
    if kind == "custom" and re.fullmatch(r"POST|PUT|PATCH|DELETE|HEAD|OPTIONS|redirect", subject):
        return _request_role(subject, page)
    words = _clipped(subject, LONGEST_EVENT if kind == "custom" else LONGEST_TOPIC)
    if kind == "error":
        return _task(_looked_up(BY_ERROR, subject) or (f"Run into “{words}”" if words else "Run into an error"), EVENT)
    if not words:
        return Role("", 0)
    if kind != "custom":
        return _task(f"{'Click' if kind == 'click' else 'Fill in'} “{words}”", CLICK)
    if known := _looked_up(BY_EVENT, words):
        return _task(*known)
    weight = EVENT if deliberate else AMBIENT
    if re.match(ACTIVE, words, re.I):
        return _task(words[0].upper() + words[1:], weight)._replace(topic=f"“{words}”")
    if re.fullmatch(r"[a-z]{3,}ed", words):
        return Role(f"Have {words}", weight, "", f" but have not {words}")
    verb = "Run into" if re.search(r"(?i)\b(fail(ure|ed)?|error)\b", words) else "Reach" if " " in words else "Do"
    return Role(f"{verb} “{words}”", weight, f"“{words}”", f" without “{words}”")


def _request_role(method: str, page: Role | None) -> Role:
    """A request in a server's log that is no page view."""
    if method == "redirect":
        return _task("Get redirected", CLICK)
    if page is None or not page.name:
        return Role("", 0)
    if page.name == LOG_IN and method == "POST":
        return _task(TRY_TO_LOG_IN, TASK)
    if not page.topic:
        return page
    return _task(f"{'Ping' if method in ('HEAD', 'OPTIONS') else 'Send data to'} {page.topic}", TASK)


def _task(name: str, weight: float) -> Role:
    return Role(name, weight, "", f" but never {lowered(name)}")


def _looked_up(table: dict[str, T], words: str) -> T | None:
    return next((found for pattern, found in table.items() if re.fullmatch(pattern, words, re.I)), None)


def _clipped(words: str, longest: int = LONGEST_TOPIC) -> str:
    """The first words of a long text, without an ellipsis or a word that was cut."""
    kept = " ".join(re.sub(r"(?<!\S)\S*…$|…|→", " ", words).split()) or words.strip("… ")
    if len(kept) > longest:
        kept = kept[: longest + 1].rpartition(" ")[0] or kept[:longest]
    return kept if kept == words else re.sub(LOOSE_END, "", kept).rstrip(",:;")
