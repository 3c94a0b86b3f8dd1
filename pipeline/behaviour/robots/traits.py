"""What each visitor of a batch did, as the counts that tell robots from people. No norm is needed for them."""

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.lexicon.tracker import are_trackers_own
from clickscape.pipeline.behaviour.robots.declared import are_apps, declared_by_attributes
from clickscape.pipeline.behaviour.robots.rhythm import BEAT_TOLERANCE, QUICK, Steps
from clickscape.pipeline.engine.texts import Texts, row_numbers
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.ingest.pages.templates import Templates

# These are searched for in a URL in lower case.
FEED = (
    r"[/.](?:feeds?|rss2?|atom|rdf)(?:\.xml|\.php)?/?(?:$|\?)|/(?:feed|rss)/|[?&]\w+=(?:rss|atom)\d*(?:$|&)|/index\.xml"
)
FOR_CRAWLERS = r"sitemap[^/]*\.(?:xml|txt)|/(?:app-)?ads\.txt|/llms\.txt"
WEAK_SPOT = (
    r"/\.(?:env|git|svn|aws|ssh|ht)|\.\./|/\.\.$|/etc/passwd|wp-(?:login|admin|config)|xmlrpc\.php|myadmin|phpinfo|phpunit"
    r"|/cgi-bin/|/administrator/|/actuator|/manager/html|\.(?:sql|bak)$"
)
LOGIN = r"log[-_]?in|sign[-_]?in|xmlrpc"
ASKED_BY_BROWSERS = r"/\.well-known/|/browserconfig\.xml|manifest\.json|/apple-app-site-association|/robots\.txt"

INTERACTION = r"scroll|engage|click|tap|swipe|ping$|heartbeat"  # in the name of a custom event
PASSWORD = r"passw|pwd"  # in the selector of a field
QUICKEST_LOGIN = 3.0  # seconds in which nobody types a password and submits it
LONE_PAUSE = 60  # seconds: a polite crawler spreads its requests out
REFUSED = ("400", "403", "404", "405", "410", "444")
BROWSER_METHODS = ("", "GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
FETCHES = ("styles", "scripts", "images", "fonts", "favicons", "robots_txt", "files_referred", "malformed", "http_1_0")


def traits_of(templates: Templates, batch: EventLog) -> pd.DataFrame:
    """A row for each visitor. A step is a request to a server, else a page view, or else any event of their own doing.

    - `views`, `steps`, `targets`: their page views, their steps, and the different pages or events among the steps
    - `moves`: steps to another target; `quick_moves` and `even_moves` are those after a short or an unchanged pause
    - `quick`, `even`: such moves in long runs, with `quick_pause` and `even_pause` in seconds
    - `returns`, `period`, `rounds`: see `Steps.on_timer`
    - `days`, `hours`: see `Steps.days_and_hours`
    - `declared`: whether an attribute marks them as a robot
    - the columns of `_request_traits` for a server's log, and else those of `_tracker_traits`
    """
    log = templates.applied(batch)
    catalog, kind = log.catalog, Texts.of(log.catalog["type"])
    is_view, is_request = kind.equals("url"), (catalog["method"] != "").to_numpy()
    url = Texts.of(catalog["url"])
    # A query that the template leaves out, such as one that defeats a cache, makes no other page.
    bare = url.map(lambda urls: urls.str.replace(r"\?[^#]*", "", regex=True))
    target = row_numbers([bare, Texts.of(catalog["page"]), Texts.of(catalog["item"])])[0]
    if is_request.any():
        is_step = np.ones(len(catalog), bool)
    elif is_view.any():
        is_step = is_view
    else:
        is_step, target = ~are_trackers_own(catalog["name"]).to_numpy(), np.arange(len(catalog))
    at = np.flatnonzero(is_step.take(log.code))
    code = log.code[at]
    steps = Steps(len(log.visitors), log.owner[at], log.time[at], target[code])
    # A tracker stamps the events that it sends together with one time. A server's times are whole seconds.
    quick = steps.moves & (steps.pause <= QUICK) & ((steps.pause > 0) | (is_request.any() and log.timed))
    even = steps.moves & steps.even(BEAT_TOLERANCE)
    traits = {"views": steps.count(is_view[code]), "steps": steps.count(), "targets": steps.distinct()}
    traits |= {"moves": steps.count(steps.moves), "quick_moves": steps.count(quick), "even_moves": steps.count(even)}
    traits["quick"], traits["quick_pause"] = steps.in_runs(quick)
    traits["even"], traits["even_pause"] = steps.in_runs(even)
    # A page that is left open polls its server, but names itself as the referrer.
    unprompted = steps.take((catalog["referrer"] == "").to_numpy()[code]) if is_request.any() else steps
    traits["returns"], traits["period"], traits["rounds"] = unprompted.on_timer()
    traits["days"], traits["hours"] = unprompted.days_and_hours()
    own = _request_traits(log, steps, url) if is_request.any() else _tracker_traits(log, steps, at, kind)
    return pd.DataFrame(traits, dtype=np.float32).assign(declared=declared_by_attributes(log.attributes), **own)


def with_clients(traits: pd.DataFrame, clients: pd.DataFrame, rows: np.ndarray) -> pd.DataFrame:
    """Add the `FETCHES` and what the user agents say. `rows` has each visitor's row of `clients`, or -1 for none."""
    known, agent = rows >= 0, Texts.of(clients["agent"].take(rows))
    is_app = agent.test(are_apps) & known
    return traits.assign(
        is_client=known,
        is_app=is_app,
        no_agent=agent.equals("-") & known,
        declared=np.where(known, clients["crawler"].to_numpy(bool)[rows] & ~is_app, traits["declared"]),
        **{name: (clients[name].to_numpy()[rows] * known).astype(np.float32) for name in FETCHES},
    )


def _request_traits(log: EventLog, steps: Steps, url: Texts) -> dict[str, np.ndarray | pd.Categorical]:
    """Counts of requests by kind, and in `*_page` the template of the page that most of a kind went to.

    `lone` requests come after a pause and by no link, and `dead_links` are those of them that are refused.
    `missing` counts the different pages that are refused, and `posts` the POSTs from no page or to a login.
    """
    catalog, url = log.catalog, url.map(lambda urls: urls.str.lower())
    method, status, page = (Texts.of(catalog[name]) for name in ("method", "status", "page"))

    def matching(pattern: str) -> np.ndarray:
        return url.test(lambda urls: urls.str.contains(pattern))

    referred = (catalog["referrer"] != "").to_numpy() & ~(method.equals("GET") & _refers_to_itself(catalog))
    refused = status.test(lambda codes: codes.isin(REFUSED))
    kinds = {
        "referred": referred,
        "feeds": matching(FEED),
        "sitemaps": matching(FOR_CRAWLERS),
        "heads": method.test(lambda methods: ~methods.isin(BROWSER_METHODS)),
        "posts": method.equals("POST") & (~referred | matching(LOGIN)),
        "probes": refused & matching(WEAK_SPOT),
        "refused": refused & ~matching(ASKED_BY_BROWSERS),
    }
    flags = {name: rows.take(log.code) for name, rows in kinds.items()}
    fetched = (method.equals("GET") & ~referred & ~kinds["probes"]).take(log.code)
    flags["lone"] = fetched & steps.follows & (steps.pause > LONE_PAUSE)
    flags["dead_links"] = flags["lone"] & flags["refused"]
    counts = {name: steps.count(each) for name, each in flags.items()}
    counts["missing"] = steps.take(flags["refused"]).distinct()
    named = {f"{name}_page": _commonest(log, flags[name], page) for name in ("feeds", "posts", "probes")}
    counts["posts_there"] = named["posts_page"][1]
    return {name: each.astype(np.float32) for name, each in counts.items()} | {
        name: pages for name, (pages, _) in named.items()
    }


def _refers_to_itself(catalog: pd.DataFrame) -> np.ndarray:
    """Scripts name the page that they ask for as its referrer. A bare `/` may be the front page of any other site."""
    url, referrer = (
        Texts.of(catalog[name]).map(lambda urls: urls.str.replace(r"^https?://[^/]*", "", regex=True)).expand()
        for name in ("url", "referrer")
    )
    return ((url == referrer) & (url != "/")).to_numpy()


def _commonest(log: EventLog, flags: np.ndarray, page: Texts) -> tuple[pd.Categorical, np.ndarray]:
    """The page that most of each visitor's flagged events are on, and how many are."""
    pairs, counts = np.unique(
        (log.owner[flags].astype(np.int64) << 32) | page.code[log.code[flags]], return_counts=True
    )
    owner = pairs >> 32
    best = np.lexsort((counts, owner))[np.diff(owner, append=-1) != 0]
    code, most = np.full(len(log.visitors), -1), np.zeros(len(log.visitors))
    code[owner[best]], most[owner[best]] = pairs[best] & 0xFFFFFFFF, counts[best]
    return pd.Categorical.from_codes(code, pd.Index(page.values)).remove_unused_categories(), most


def _tracker_traits(log: EventLog, steps: Steps, at: np.ndarray, kind: Texts) -> dict[str, np.ndarray]:
    """Counts of what a tracker sees between the steps, which are the events `at`.

    `idle_moves` are the moves with no interaction since the step before, and `idle` those of them in long runs.
    `guesses` are passwords that were submitted in a quick run, `guess_pause` seconds apart.
    """
    is_click, is_typing = kind.equals("click"), kind.equals("text")
    named = Texts.of(log.catalog["name"]).test(lambda names: names.str.lower().str.contains(INTERACTION))
    interactions = (is_click | is_typing | named).take(log.code).cumsum(dtype=np.int32)
    idle = steps.moves & (np.diff(interactions[at], prepend=0) == 0)
    is_password = is_typing.copy()
    is_password[is_typing] = log.catalog["selector"][is_typing].str.lower().str.contains(PASSWORD).to_numpy(bool)
    typed = np.flatnonzero(is_password.take(log.code[:-1]))
    typed = typed[is_click[log.code[typed + 1]]]
    tries = Steps(steps.visitors, log.owner[typed], log.time[typed], log.code[typed])
    guesses, pause = tries.in_runs(tries.follows & (tries.pause > 0) & (tries.pause < QUICKEST_LOGIN))
    counts = {"idle_moves": steps.count(idle), "idle": steps.in_runs(idle)[0], "guesses": guesses, "guess_pause": pause}
    return {name: each.astype(np.float32) for name, each in counts.items()}
