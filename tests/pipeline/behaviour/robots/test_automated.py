import pickle
from datetime import UTC, datetime
from functools import cache

import numpy as np
import pandas as pd
import pytest

from clickscape.pipeline.behaviour.robots.declared import declared_by_attributes
from clickscape.pipeline.behaviour.robots.rhythm import Steps
from clickscape.pipeline.behaviour.robots.score import LIKELY, SURE
from clickscape.pipeline.behaviour.stages import automation, whole_lexicon
from clickscape.pipeline.engine.codec import decode, encode
from clickscape.pipeline.engine.run import Run
from clickscape.pipeline.ingest.read import read_events
from clickscape.pipeline.privacy.quotes import QUOTE, unquoted
from clickscape.pipeline.settings import Settings
from tests.pipeline.ingest.reading import T0, read
from tests.pipeline.logs import random_paths, visits
from tests.pipeline.runs import batched_run_of, changed, run_of

FIREFOX = "Mozilla/5.0 (X11; Linux x86_64; rv:124.0) Gecko/20100101 Firefox/124.0"
AGENTS = {"declared": "Googlebot/2.1 (+http://www.google.com/bot.html)", "app": "okhttp/4.12.0"}
SITE, DAY = "https://x.example", 86_400
PAGES = [f"/{first}{second}" for first in "bcdfg" for second in "aeiouy"]


def uneven(count, seed=0, mean=3.0):
    return np.random.default_rng(seed).lognormal(mean, 1, count).cumsum()


def asking(times, paths, method="GET", status=200, referrer="-"):
    return [(time, f"{method} {path}", status, referrer) for time, path in zip(times, paths, strict=False)]


def browsing(times):
    return [
        *asking([0], ["/"], referrer="https://search.example/"),
        *asking([0, 0], ["/a.css", "/favicon.ico"], referrer=f"{SITE}/"),
        *asking(times, PAGES, referrer=f"{SITE}/"),
    ]


CLIENTS = {
    "declared": browsing(uneven(3)),
    "polite": asking([0, 5], ["/robots.txt", "/"]),
    "guesser": asking(uneven(60, mean=1), ["/xmlrpc.php"] * 60, "POST"),
    "scanner": asking(uneven(4), ["/.env"] * 4, status=404),
    "monitor": asking(range(0, 6000, 300), ["/"] * 20, "HEAD"),
    "feed reader": asking(uneven(6, mean=9), ["/feed/"] * 6),
    "headless": browsing(range(1, 31)),
    "forger": [(day * DAY + day**3, f"GET {page}", 200, SITE + page) for day, page in enumerate(PAGES[:10])],
    "bookmark": asking([0], ["/"]),
    "daily bookmark": asking(uneven(7, mean=11), ["/"] * 7),
    "cached": asking(uneven(25), PAGES, referrer=f"{SITE}/"),
    "newsletter": [*browsing([]), *asking(uneven(12, mean=11), PAGES)],
    "open tab": [*browsing([]), *asking(range(60, DAY, 600), ["/poll"] * 200, "POST", referrer=f"{SITE}/")],
    "curious": [*browsing(uneven(3)), *asking([500], ["/robots.txt"])],
    "toolbar": [*browsing(uneven(3))[:2], *asking([1, 4000], ["/robots.txt"] * 2), *browsing(uneven(3))[3:]],
    "typo": asking([0], ["/abuot"], status=404),
    "app": asking(uneven(60), ["/api/sync"] * 60, "POST"),
} | {f"reader {seed}": browsing(uneven(3, seed)) for seed in range(20)}


@cache
def served(files=True):
    """The run of a server's log, and its scores by the names in CLIENTS. A CDN leaves the log without files."""
    lines = [
        f"192.0.2.{number} - - [{datetime.fromtimestamp(T0 + time, UTC):%d/%b/%Y:%H:%M:%S %z}] "
        f'"{request} HTTP/1.1" {status} 5 "{referrer}" "{AGENTS.get(name, FIREFOX)}"\n'
        for number, (name, requests) in enumerate(CLIENTS.items())
        for time, request, status, referrer in requests
        if files or not request.endswith((".css", ".ico"))
    ]
    log = read("".join(lines))
    run, address = Run("served", lambda: log, Settings()), log.clients.set_index("visitor")["address"]
    return run, run[automation].scores.set_axis([list(CLIENTS)[int(each[8:])] for each in address[log.visitors]])


ROBOTS = {
    "declared": "Its user agent says that it is a crawler",
    "polite": "Asked for robots.txt; made 2 requests and fetched no style, script or image, where 100% of browsers",
    "guesser": "60 POSTs to /xmlrpc.php",
    "scanner": "4 probes for weak spots, such as /.env",
    "monitor": "every 5 min",
    "feed reader": "6 requests for a feed, such as /feed",
    "headless": "at a steady beat, about 1 s apart",
    "forger": "Came back 9 times after a pause",
}


@pytest.mark.parametrize(("name", "words"), ROBOTS.items())
def test_a_robot_in_a_servers_log_is_sure_and_its_reason_names_what_it_did(name, words):
    scores = served()[1]
    assert scores["automated"][name] >= SURE
    assert words in unquoted(scores["reason"])[name]


@pytest.mark.parametrize("files", [True, False])
def test_no_person_in_a_servers_log_is_sure(files):
    assert set(served(files)[1].query("automated >= @SURE").index) <= set(ROBOTS)


def test_behind_a_cdn_the_lack_of_files_is_no_evidence():
    scores = served(files=False)[1]
    assert not scores["reason"].str.contains("no style").any()
    assert (scores["automated"][["polite", "guesser", "monitor"]] >= SURE).all()


def test_a_reason_is_given_above_even_odds_and_quotes_only_paths_of_the_lexicon():
    run, scores = served()
    assert ((scores["reason"] != "") == (scores["automated"] > LIKELY)).all()
    quotes = set(QUOTE.findall(" ".join(scores["reason"])))
    assert "/xmlrpc.php" in quotes <= set(run[whole_lexicon].places["path"])
    assert not scores["reason"].str.contains("Google|192").any()


def viewing(times, pages=PAGES, click=False):
    views = [(time, "url", page, "") for time, page in zip(times, pages, strict=False)]
    return views + [(time + 0.1, "click", page, "a#next") for time, _, page, _ in views if click]


TRACKED = {
    "scraper": viewing(np.arange(30) * 3.0),
    "monitor": viewing([300 * lap + step for lap in range(20) for step in (0, 2)], ["/", "/ba"] * 20, click=True),
    "guesser": [
        (2 * n + wait, *step)
        for n in range(20)
        for wait, step in ((0, ("text", "/login", "input#password")), (1, ("click", "/login", "button#go")))
    ],
    "gallery": viewing(np.arange(30) * 3.0, click=True),
    "reloading tab": viewing(range(0, DAY, 600), ["/"] * 144),
    "rage": viewing([0]) + [(1 + n / 5, "click", "/ba", "button#go") for n in range(40)],
    "video": viewing([0]) + [(10 * n, "video_progress", "/ba", "") for n in range(1, 60)],
    "keyboard": viewing(uneven(30)),
} | {f"reader {seed}": viewing(uneven(6, seed), click=True) for seed in range(20)}


def tracked(*names):
    rows = [(name, T0 + time, *rest) for name in names or TRACKED for time, *rest in TRACKED[name]]
    return pd.DataFrame(rows, columns=["visitor", "time", "event", "url", "selector"])


def by_name(run):
    return run[automation].scores.set_axis(run.log.visitors)


@pytest.fixture(scope="module")
def run():
    return run_of(tracked())


def test_in_a_trackers_log_scripts_are_sure_and_odd_people_are_not(run):
    reasons = by_name(run).query("automated >= @SURE")["reason"].to_dict()
    assert reasons.keys() == {"scraper", "monitor", "guesser"}
    assert reasons["scraper"].startswith(
        "28 page views at a steady beat, about 3 s apart; left 29 pages without a click"
    )
    assert reasons["guesser"] == "Submitted a password 19 times, about 2 s apart"


def test_stored_norms_score_a_newcomer_as_they_would_in_the_log(run):
    norms = pickle.loads(pickle.dumps(decode(encode(run[automation])).norms))
    assert norms.score(read_events(tracked("scraper"))).iloc[0].tolist() == by_name(run).loc["scraper"].tolist()


def test_every_batch_is_scored():
    scores = by_name(batched_run_of(tracked(), 2))
    assert len(scores) == len(TRACKED)
    assert scores["automated"]["guesser"] >= SURE > scores["automated"]["reader 0"]


def test_a_filter_changes_no_score(run):
    assert changed(run, min_events=9, exclude="ba").key(automation) == run.key(automation)


@pytest.mark.parametrize(
    "reshape",
    [
        lambda events: events,
        lambda events: events.rename(columns={"url": "event"}),
        lambda events: events.assign(order=range(len(events))).drop(columns="time"),
        lambda events: events.head(1),
    ],
    ids=["pages", "no pages", "no times", "one event"],
)
def test_a_beat_that_everyone_keeps_is_no_evidence(reshape):
    events = visits(*random_paths(15, "abcdefghijklmnop", 80), gap=1)
    assert by_name(run_of(reshape(events)))["automated"].max() < 0.1


@pytest.mark.parametrize(
    ("name", "robot", "person"),
    [
        ("isBot", "true", "false"),
        ("properties.$browser", "HeadlessChrome", "Chrome"),
        ("context.userAgent", "Mozilla/5.0 (compatible; bingbot/2.0)", "analytics-node/6.0"),
        ("device_type", "Spider", "CUBOT"),
    ],
)
def test_an_attribute_declares_a_robot(name, robot, person):
    assert declared_by_attributes(pd.DataFrame({name: [robot, person, ""]})).tolist() == [True, False, False]


def test_an_attribute_about_something_else_declares_none():
    assert not declared_by_attributes(pd.DataFrame({"used_chat_bot": ["true"], "support_agent": ["bot"]})).any()


def test_short_runs_do_not_count_and_the_longest_gives_the_pause():
    pauses = np.array([0, 1, 1, 9, *[2] * 5, 9, *[3] * 6, 0, 1])
    steps = Steps(3, np.repeat([0, 2], [16, 2]), pauses.cumsum() * 10**6, np.arange(18))
    count, pause = steps.in_runs(steps.follows & (steps.pause < 5))
    assert (count.tolist(), pause.tolist()) == ([11, 0, 0], [3, 0, 0])
