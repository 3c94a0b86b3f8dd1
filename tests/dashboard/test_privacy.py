"""Secrets are planted in every text field, id column and attribute, and must reach no report and no presented page."""

import json
import re
from contextlib import closing
from urllib.parse import parse_qs, urlencode, urlsplit

import numpy as np
import pandas as pd
import pytest

from clickscape.dashboard.app import PAGES
from clickscape.dashboard.presenting.address import DOWNLOADS
from clickscape.dashboard.view import Services
from clickscape.pipeline.analysis import Choices, visitors
from clickscape.pipeline.privacy.columns import Undeclared
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.pipeline.workspace.jobs import Jobs
from tests.dashboard.callbacks import Tab

VISITORS = 60
SECRET = re.compile("(?i)zqx")  # which every planted text starts with
FIELDS = ("id", "session", "host", "path", "query", "title", "name", "selector", "caption", "error", "attribute")
SECTIONS = (("sport/football", "sport/tennis"), ("food/pasta", "food/bread"), ("games/chess", "games/poker"))
SETTINGS = {"k": 3, "projection": "pca"}


def planted_log(spelling, sharing, seed):
    """Each secret is shared by `sharing` visitors. The first few repeat a secret event, and so are outliers."""
    rng, rows = np.random.default_rng(seed), []
    for number in range(VISITORS):
        mark = "".join(chr(ord("a") + int(digit)) for digit in f"{number // sharing:02}")
        of = {field: f"Zqx{field}{mark}{spelling}" for field in FIELDS}
        pages = [f"https://site.test/{path}" for path in rng.choice(SECTIONS[number % 3], 8)]
        events = [("pageview", page, page.rpartition("/")[2].title(), "", "") for page in pages]
        secret = [
            ("pageview", f"https://site.test/u/{of['path']}/profile", f"Page of {of['title']}", "", ""),
            ("pageview", f"{pages[0]}?for={of['query']}", f"Welcome, {of['title']}", "", ""),
            ("pageview", f"https://{of['host']}.site.test/", "Home", "", ""),
            ("click", pages[0], "", f"a.{of['selector']}", of["caption"]),
            ("input", pages[0], "", f"input#{of['selector']}", ""),
            ("error", pages[0], "", "", f"No access for {of['error']}"),
            (f"invited {of['name']}", pages[0], "", "", ""),
        ]
        events += secret + ([secret[number]] * 40 if number < len(secret) else [])
        times = pd.Timestamp("2024-03-01") + pd.to_timedelta(rng.uniform(0.2, 40, len(events)).cumsum(), "s")
        own = f"{of['id']}{number}", of["session"], of["attribute"], f"Zqxaccount{number % 3}", "mobile"
        rows += [(*own, time, *event) for time, event in zip(times, events, strict=True)]
    names = "visitor_id session_id plan team_id device time event url title selector value"
    return pd.DataFrame(rows, columns=names.split())


@pytest.fixture(scope="module")
def open_tab(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("privacy"))
    with closing(Jobs(workspace.folder)) as jobs:

        def opened(log):
            log.to_csv(file := workspace.folder / "log.csv", index=False)
            dataset = workspace.add([file], Choices(attributes=("plan", "team_id", "device")))
            return Tab(Services(workspace, jobs, dataset))

        yield opened


def presented(tab, path, **params):
    """The address that presenting leads to, and all that is sent for it."""
    address, answers = tab.open(f"{path}?{urlencode(SETTINGS | params | {'present': 'on'})}")
    return address, "\n".join([address, *answers])


def everything_sent(tab, log):
    """By view. The ids and the events that the views are asked for by are real, as in a link from before presenting."""
    ids, found = log["visitor_id"].unique(), {}
    plain = tab.services.view(f"?{urlencode(SETTINGS)}").analysis
    tab.finish("/", f"?{urlencode(SETTINGS)}")
    text = next(text for text in plain.inventory.commonest_events(1000) if SECRET.search(text))
    [event] = plain.inventory.event_keys([text])
    views = [(page.path, {"id": ids[0], "goal": event}) for page in PAGES]
    views += [("/visitor", {"id": each}) for each in (*ids[1:7], "Zqxnobody")]
    views += [("/cluster", {"group": key, "split": key}) for key in ("1", f"did:{event}")]
    views += [("/compare", {"a": f"where:did {json.dumps(event)} and plan is {log['plan'][0]}", "b": "rest"})]
    views += [("/", {"did": event}), ("/", {"colour": "by:plan", "exclude": ids[0]}), ("/outliers", {"like": ids[3]})]
    views += [("/events", {"event": event, "equation": json.dumps([[event], []])})]
    views += [("/interests", {"whose": whose, "pages": 200}) for whose in ("0", f"visitor:{ids[0]}")]
    for path, params in views:
        found[path, *params.items()] = presented(tab, path, **params)[1]
    for name in DOWNLOADS:
        answer = tab.client.get(f"/download/{name}?{urlencode(SETTINGS | {'present': 'on'})}")
        assert answer.status_code == 200, answer.text
        found[name] = answer.text.partition("<main")[2].partition("</main>")[0] or answer.text
    return found


@pytest.mark.parametrize(
    ("spelling", "sharing", "seed"),
    [("", 4, 0), *(pytest.param(*each, marks=pytest.mark.thorough) for each in ((" O’Neil", 1, 1), ("é7731", 2, 2)))],
)
def test_no_secret_reaches_a_report_or_a_presented_page(open_tab, spelling, sharing, seed):
    log = planted_log(spelling, sharing, seed)
    sent = everything_sent(open_tab(log), log)
    # Arrays travel as base64, in which any three letters turn up.
    sent = {view: re.sub(r'"bdata": ?"[^"]*"', "", text) for view, text in sent.items()}
    assert {view: found for view, text in sent.items() if (found := re.findall(r"(?i).{40}zqx.{20}", text))} == {}
    assert not [view for view, text in sent.items() if SECRET.search(text)]
    assert "Football" in sent["report.html"] and "times in" in sent["outliers.csv"]


@pytest.fixture(scope="module")
def tab(open_tab):
    return open_tab(planted_log("", 1, 0))


def test_the_same_secrets_show_when_not_presenting(tab):
    timeline = "".join(tab.open(f"/visitor?{urlencode(SETTINGS)}&id=Zqxidaa0")[1]).lower()
    assert [field for field in FIELDS if f"zqx{field}" not in timeline] == ["session"]


def test_a_column_that_is_not_declared_is_an_error(tab, monkeypatch):
    tab.finish("/", f"?{urlencode(SETTINGS)}&present=on")
    about = visitors._about
    monkeypatch.setattr(visitors, "_about", lambda *rows: about(*rows).assign(email="Zqx"))
    with pytest.raises(Undeclared, match="email"):
        _ = tab.services.view(f"?{urlencode(SETTINGS)}&present=on").analysis.visitors


def test_a_goal_and_a_filter_that_cannot_be_named_stay_in_force_and_come_back(tab):
    asked = {"goal": "Did “invited Zqxnameaa” on “Tennis”", "exclude": "Zqxpathab"}
    address, sent = presented(tab, "/cluster", **asked)
    assert "The goal is an event that is hidden." in sent and "no URLs that match a hidden pattern" in sent
    analysis = tab.services.view(urlsplit(address).query).analysis
    assert analysis.summary["events_filtered"] == 1
    assert sum(analysis.portrait(group).outcome.reached for group in analysis.groups) == 1
    back = tab.client.get(address.replace("present=on", "present=off")).headers["Location"]
    kept = {name: [str(value)] for name, value in (SETTINGS | asked).items()}
    assert parse_qs(urlsplit(back).query).items() >= kept.items()
