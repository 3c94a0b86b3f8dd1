"""Events are known by their keys, whatever they come to be called."""

from string import ascii_lowercase

import pandas as pd
import pytest

from clickscape.pipeline.analysis import Analysis, open_log
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.ingest.read import read_events
from clickscape.pipeline.interests.profiles.browsing import Correction
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.workspace.folder import Workspace
from tests.pipeline.ingest.reading import in_batches
from tests.pipeline.logs import random_paths, visits
from tests.pipeline.runs import rows_of

BUY, PRICING = "click:button#buy|Buy", "url:/pricing"


def week(day, visitors, title, caption):
    steps = [
        ("url", "/", "", "", ""),
        ("url", "/pricing", title, "", ""),
        ("click", "/pricing", title, "button#buy", caption),
        ("click", "/pricing", title, "a.more", "More"),
        ("click", "/pricing", title, "a.more", "Less"),
    ]
    rows = [(f"v{day}-{n}", f"2024-03-{day} 09:0{at}", *step) for n in range(visitors) for at, step in enumerate(steps)]
    return pd.DataFrame(rows, columns=["visitor", "time", "eventType", "url", "title", "selector", "value"])


class Shop:
    def __init__(self, folder, events):
        self.workspace, self.file = Workspace(folder / "workspace"), folder / "events.csv"
        self.id = self.workspace.add(self.written(events), Choices()).id

    def written(self, events):
        events.to_csv(self.file, index=False)
        return [self.file]

    def open(self, goal=""):
        return Analysis.of_dataset(self.workspace, self.id, Settings(projection="pca", min_events=1), goal=goal)

    def edit(self, event, **fields):
        return self.open().annotations.edit_event(event, **fields)

    def edited(self):
        table = self.open().inventory.event_table().query("ignored or name != ''")
        return sorted(rows_of(table, "text", "events", "name", "ignored"))


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path, week(10, 6, "Pricing", "Buy"))


def test_edits_hold_when_added_data_rewords_their_events(shop):
    shop.edit(BUY, ignored=True)
    shop.edit(PRICING, name="Plans")
    shop.edit("click:a.more|Less", ignored=True)
    shop.workspace.extend(shop.id, shop.written(week(17, 12, "Preise", "Kaufen")), Choices())
    assert shop.edited() == [
        ("Clicked “Kaufen” on “Preise”", 18, "", True),
        ("Clicked “Less” on “Preise”", 18, "", True),
        ("Viewed “Preise”", 18, "Plans", False),
    ]
    assert set(shop.open().inventory.commonest_events(9)) == {"Viewed “Home”", "Plans", "Clicked “More” on “Plans”"}


def test_an_edit_can_be_taken_off_after_its_caption_has_left_the_log(shop):
    shop.edit(BUY, ignored=True)
    shop.workspace.read_again(shop.id, shop.written(week(17, 6, "Pricing", "Order")), Choices())
    assert shop.edited() == [("Clicked “Order” on “Pricing”", 6, "", True)]
    shop.edit("click:button#buy|Order", ignored=False)
    assert shop.workspace.notes(shop.id).event_edits() == ((), ())


def test_an_edit_and_a_goal_hold_when_a_page_gains_its_host(shop):
    shop.edit(PRICING, name="Plans")
    events = week(10, 6, "Pricing", "Buy")
    shop.workspace.read_again(shop.id, shop.written(on_hosts(events, "a.example")), Choices())
    assert shop.edited() == [("Viewed “Pricing”", 6, "Plans", False)]
    assert shop.open(PRICING).funnel.outcome().reached == 6
    shop.edit("url:a.example/pricing", name="")
    assert shop.edited() == []


def on_hosts(events, *hosts):
    return pd.concat(events.assign(url=f"https://{host}" + events["url"]) for host in hosts)


def test_splits_and_merges_hold_when_pages_gain_their_hosts(tmp_path):
    urls = [(f"v{n}", url) for n in range(6) for url in ("/about", "/team", f"/orders/{48100 + n}")]
    events = pd.DataFrame(urls, columns=["visitor", "url"]).assign(time="2024-03-10 09:00")
    shop = Shop(tmp_path, events)
    shop.open().annotations.split_template("/orders/:id")
    shop.open().annotations.merge_templates(["/about", "/team"])

    def pages():
        return set(shop.open().inventory.event_table()["key"].str.removeprefix("url:"))

    edited, hosted = pages(), shop.written(on_hosts(events, "a.example", "b.example"))
    assert edited == {"/{about, team}", *(f"/orders/{48100 + n}" for n in range(6))}
    shop.workspace.read_again(shop.id, hosted, Choices())
    assert pages() == {host + page for host in ("a.example", "b.example") for page in edited}
    shop.open().annotations.split_template("a.example/{about, team}")
    shop.workspace.read_again(shop.id, hosted, Choices())
    assert {"a.example/about", "b.example/{about, team}"} <= pages()


def test_a_ticked_page_stays_hidden_when_it_gains_its_host(shop):
    shop.open().annotations.choose_hidden({"page:/pricing": True})
    shop.workspace.read_again(shop.id, shop.written(on_hosts(week(10, 6, "Pricing", "Buy"), "a.example")), Choices())
    assert rows_of(shop.open().review().hidden(), "key", "why") == [("page:a.example/pricing", "Ticked by you")]


def test_a_corrected_category_holds_when_its_page_gains_its_host(shop):
    shop.workspace.profiles.correct(shop.id, Correction("/pricing", "Pricing", "Top/Health"))
    shop.workspace.read_again(shop.id, shop.written(on_hosts(week(10, 6, "Pricing", "Buy"), "a.example")), Choices())
    pages = shop.open().with_interests().interests().profile.browsing.pages.set_index("url")
    assert pages["category"]["a.example/pricing"] == "Top/Health"


def test_an_edit_does_not_pass_to_another_element_that_reads_alike(shop):
    shop.edit("click:a.more|More", name="Opened")
    shop.workspace.extend(shop.id, shop.written(week(17, 7, "Pricing", "Buy").replace("a.more", "a.other")), Choices())
    assert shop.edited() == [("Clicked “More” on “Pricing”", 6, "Opened", False)]
    assert len(shop.open().events.visitors("Opened")) == 6


MORE, OTHER, MORE_TEXT = "click:a.more|More", "click:a.other|More", "Clicked “More” on “Pricing”"


def doers(shop, step):
    """As a segment, a goal and the list of steps count them."""
    analysis, listed = shop.open(step), shop.open().inventory.steps(20)["key"]
    assert analysis.funnel.keys[-1] in set(listed)
    return {analysis.group(f'where:did "{step}"').size, analysis.funnel.outcome().reached}


@pytest.mark.parametrize("edit", [{"name": "Opened"}, {"ignored": True}])
def test_a_step_is_what_the_data_page_lists_in_one_row(shop, edit):
    shop.edit(MORE, **edit)
    shop.workspace.extend(shop.id, shop.written(week(17, 7, "Pricing", "Buy").replace("a.more", "a.other")), Choices())
    assert (doers(shop, MORE), doers(shop, OTHER)) == ({6}, {7})
    assert shop.open().group(f"did:{OTHER}").size == 7
    shop.edit(MORE, name="", ignored=False)
    assert doers(shop, MORE) == doers(shop, OTHER) == doers(shop, MORE_TEXT) == {13}


def test_links_that_read_alike_are_one_step_in_whichever_batch_they_first_occur(tmp_path):
    events = week(10, 12, "Pricing", "Buy")
    with in_batches(20):
        log = read_events(events)
        late = events["visitor"].isin(log.visitors[log.starts[1] :]) & (events["value"] == "Less")
        events.loc[late, ["selector", "value"]] = [
            [f"a.link-{letter}", "New"] for letter in ascii_lowercase[: late.sum()]
        ]
        shop = Shop(tmp_path, events)
    assert len(log.batches) > 2
    for selector in events["selector"][late].iloc[[0, -1]]:
        assert doers(shop, f"click:{selector}|New") == {late.sum()}


def test_one_field_is_written_and_undone_without_the_other(shop):
    stale = shop.open().annotations
    shop.edit(BUY, name="Bought")
    change = stale.edit_event(BUY, ignored=True)
    assert shop.edited() == [("Clicked “Buy” on “Pricing”", 6, "Bought", True)]
    stale.undo(change.id)
    assert shop.edited() == [("Clicked “Buy” on “Pricing”", 6, "Bought", False)]


@pytest.mark.parametrize("goal", [BUY, "Clicked “Buy” on “Pricing”", "Bought"])
def test_a_renamed_goal_is_found_by_its_key_and_by_either_text(shop, goal):
    shop.edit(BUY, name="Bought")
    analysis = shop.open(goal)
    assert (analysis.portrait(0).outcome.rate, analysis.conditions) == (1, ["The goal: Bought."])
    assert analysis.group(f"did:{goal}").size == 6


def test_an_ignored_goal_is_still_judged_and_an_unknown_one_has_a_reason(shop):
    shop.edit(BUY, ignored=True)
    assert shop.open(BUY).portrait(0).outcome.rate == 1
    unknown = shop.open("url:/gone")
    assert unknown.portrait(0).outcome is None and "no such event" in unknown.goal_problem


def test_python_callers_give_texts_which_overrule_the_workspace(shop):
    shop.edit(BUY, name="Bought")
    edits = {"renamed": {"Clicked “Buy” on “Pricing”": "Paid"}, "ignored": ["Viewed “Home”", "Viewed “Pricing”"]}
    analysis = open_log(shop.file, workspace=shop.workspace, **edits)
    assert [text for text in analysis.inventory.commonest_events(9) if "Clicked" not in text] == ["Paid"]


@pytest.mark.parametrize("redacted", [False, True])
def test_a_renamed_page_has_its_new_name_everywhere(tmp_path, redacted):
    paths = [*random_paths(60), *["cart misc cart misc cart"] * 30, "a cart " * 80]
    shop = Shop(tmp_path, visits(*paths, gap=5))
    shop.edit("url:/cart", name="Basket")
    analysis = shop.open().having(keep_automated=True)  # so many who do just the same are a fleet
    analysis = analysis.redacted(real_ids=True, sensitive=True) if redacted else analysis
    portraits = [analysis.portrait(group) for group in analysis.groups]
    parts = {
        "clusters": [analysis.clusters],
        "paths": [each.patterns(sequences=True) for each in portraits],
        "journeys": [each.journeys().flows for each in portraits],
        "drop-offs": [each.drop_offs() for each in portraits],
        "reasons": [analysis.visitors[["outlier_reason"]]],
        "timeline": [analysis.visitor("v0090").timeline()[["page", "deed"]]],
    }
    texts = {name: pd.concat(tables).to_csv().lower() for name, tables in parts.items()}
    assert [name for name, text in texts.items() if "cart" in text or "basket" not in text] == []


def test_a_link_to_a_hidden_page_stays_hidden_when_the_page_is_renamed(tmp_path):
    events = week(10, 6, "Pricing", "Pricing")
    events.loc[events["eventType"] == "click", ["url", "title"]] = "/", ""
    shop = Shop(tmp_path, events)
    shop.edit(PRICING, name="Plans")
    named = shop.open().hiding(["page:/pricing"]).review().named()
    assert sorted(named["name"]) == ["Home", "Less", "More"]
