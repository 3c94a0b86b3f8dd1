"""What counts as a page and as behaviour, and how users overrule it."""

import pandas as pd
import pytest

from clickscape.pipeline.analysis import Analysis
from clickscape.pipeline.behaviour.lexicon.tracker import are_trackers_own
from clickscape.pipeline.behaviour.stages import sequences
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.workspace.folder import Workspace
from tests.pipeline.ingest.reading import T0
from tests.pipeline.logs import visits
from tests.pipeline.runs import analysis_of, one_visitor, opener, run_of

TRACKED = pd.DataFrame(
    [
        (f"v{visitor}", T0 + step, event, f"/{page}")
        for visitor, page in enumerate("ab" * 6)
        for step, event in enumerate(["session_start", "page_view", "video_heartbeat", "sign_up"])
    ],
    columns=["visitor", "time", "event", "url"],
)


def pages(analysis):
    return set(analysis.inventory.template_table()["template"])


def ignored(analysis):
    return set(analysis.inventory.event_table().query("ignored")["key"])


def test_a_trackers_own_events_are_known_by_name():
    own = ["session_start", "$pageleave", "$identify", "page_ping", "[Amplitude] Start Session", "$set", "gtm.js"]
    others = ["scroll", "shipping", "set", "group", "session_booked", "begin_checkout"]
    assert are_trackers_own(pd.Series(own + others)).tolist() == [True] * len(own) + [False] * len(others)


def test_a_trackers_own_events_do_not_count_but_stay_in_the_timeline():
    analysis = analysis_of(TRACKED)
    assert set(analysis.inventory.lengths) == {2}
    assert not analysis.clusters["patterns"].str.contains("session start|heartbeat").any()
    lines = analysis.visitor("v0").timeline()
    assert lines["type"].tolist() == ["tracker", "url", "tracker", "custom"]
    assert lines[["first", "stop"]].to_numpy().tolist() == [[0, 0], [0, 1], [1, 1], [1, 2]]
    assert set(analysis.having(keep_tracker_events=True).inventory.lengths) == {4}


def test_a_user_can_count_one_of_them_and_ignore_it_again(tmp_path):
    opened = opener(tmp_path, TRACKED)
    opened().annotations.edit_event("custom:video_heartbeat", ignored=False)
    assert (ignored(opened()), set(opened().inventory.lengths)) == ({"custom:session_start"}, {3})
    opened().annotations.edit_event("custom:video_heartbeat", ignored=True)
    assert set(opened().inventory.lengths) == {2}


def test_an_event_is_named_with_a_page_only_if_it_always_happens_there():
    _, words = one_visitor(event=["promo"] * 20 + ["buy"], url=["/a"] * 19 + ["/b"] * 2)
    assert words.actions["text"].tolist() == ["Did “promo”", "Did “buy” on /b"]


def test_a_name_without_a_page_counts_all_links_of_its_caption_and_is_told_from_a_button():
    clicks = {"event": "click", "url": ["/a", "/b", "/a"], "value": "Help"}
    _, words = one_visitor(**clicks, selector=["a.menu", "a.menu", "a.hint"])
    assert words.actions[["text", "events"]].to_numpy().tolist() == [["Clicked “Help”", 3]]
    _, words = one_visitor(**clicks, selector=["a.menu", "a.menu", "button#ask"])
    assert words.actions["deed"].tolist() == ["Clicked “Help” (menu)", "Clicked “Help” on /a"]


def test_pages_of_one_title_and_sections_of_one_name_are_told_apart():
    urls = ["/men/shoes/a", "/men/shoes/b", "/kids/shoes/a", "/kids/shoes/b", "/men/shoes/a"]
    _, words = one_visitor(url=urls, title=["Boots", "Clogs", "Boots", "Wellies", "Boots"])
    expected = {"“Boots (/men/shoes/a)”", "/kids/shoes/a", "the /men/shoes section", "the Men section"}
    assert expected < set(words.places["label"])


def test_captions_tell_buttons_of_one_class_apart():
    clicks = {"event": "click", "selector": "button.btn", "value": ["Buy now", "Cancel plan"] * 2}
    tokens = run_of(visits("a a a a").assign(**clicks))[sequences].tokens
    assert set(tokens[tokens.str.startswith("click:")]) == {"click:button.btn|Buy now", "click:button.btn|Cancel plan"}


def test_templates_are_split_merged_and_restored(tmp_path):
    opened = opener(tmp_path, visits("doc/101 a/x", "doc/102 a/y", "doc/103 a/z b"))
    before = {"/doc/:id", "/a/x", "/a/y", "/a/z", "/b"}
    opened().annotations.edit_event("url:/doc/:id", ignored=True)
    change = opened().annotations.split_template("/doc/:id")
    assert pages(opened()) - before == {key[4:] for key in ignored(opened())} == {"/doc/101", "/doc/102", "/doc/103"}
    opened().annotations.undo(change.id)
    opened().annotations.merge_templates(["/a/x", "/a/y"])
    assert pages(opened()) == {"/doc/:id", "/a/{x, y}", "/a/z", "/b"}
    opened().annotations.split_template("/a/{x, y}")
    assert pages(opened()) == before
    opened().annotations.merge_templates(["/a/x"])
    assert pages(opened()) == {"/doc/:id", "/a/:id", "/b"}
    with pytest.raises(InputError, match="one page already"):
        opened().annotations.split_template("/b")


def test_an_ignored_template_stays_ignored_when_more_data_shows_a_page_in_it(tmp_path):
    workspace, files = Workspace(tmp_path / "workspace"), [tmp_path / "a.csv", tmp_path / "b.csv"]
    visits("node/230 a", "node/231 a").to_csv(files[0], index=False)
    visits(*["a node/230"] * 6, gap=60).to_csv(files[1], index=False)
    dataset = workspace.add(files[:1], Choices()).id
    workspace.notes(dataset).edit_events(["url:/node/:id"], ignored=True)
    workspace.extend(dataset, files[1:], Choices())
    assert ignored(Analysis.of_dataset(workspace, dataset, Settings())) == {"url:/node/:id", "url:/node/230"}
