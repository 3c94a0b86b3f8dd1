from clickscape.pipeline.behaviour.lexicon.places import containing
from tests.pipeline.runs import one_visitor, rows_of


def texts(**columns):
    log, lexicon = one_visitor(**columns)
    return lexicon.actions["text"].take(lexicon.action_of[log.code]).tolist()


def test_a_page_is_named_by_its_title_without_the_sites_name():
    titles = ["Pricing | Acme", "Acme | About us", "Jobs | Acme"]
    assert texts(url=["/pricing", "/about", "/jobs"], title=titles) == [
        "Viewed “Pricing”",
        "Viewed “About us”",
        "Viewed “Jobs”",
    ]


def test_only_the_busiest_page_keeps_a_shared_title():
    assert texts(url=["/one", "/two", "/two"], title="Acme") == ["Viewed /one", *["Viewed “Acme (/two)”"] * 2]


def test_pages_that_differ_by_an_id_are_one():
    assert texts(url=["/orders/1234", "/orders/98765"]) == ["Viewed /orders/:id"] * 2


def test_a_folder_holds_its_pages_and_no_others():
    _, lexicon = one_visitor(url=["/docs/install", "/docs/usage", "/pricing", "/about"])
    places = lexicon.places
    assert rows_of(places[places["folder"]], "label") == [("the Docs section",)]
    inside = containing(places).toarray()[:, -1] > 0
    assert places["path"][inside].tolist() == ["/docs/install", "/docs/usage"]


def test_each_type_of_event_has_its_verb():
    assert texts(
        url="/join",
        eventType=["click", "text", "error", "custom"],
        selector=["button#go", "input#login-email", None, None],
        value=["Start trial", "secret", "Timed out", None],
        eventName=[None, None, None, "signed_up"],
    ) == [
        "Clicked “Start trial” on /join",
        "Typed in “login email” on /join",
        "Hit the error “Timed out” on /join",
        "Did “signed up” on /join",
    ]


def test_an_event_of_many_pages_is_named_without_one():
    assert texts(url=["/a", "/b"], eventType="click", selector="a.help", value="Help") == ["Clicked “Help”"] * 2


def test_a_button_with_an_id_is_one_action_in_every_language():
    found = texts(url="/join", eventType="click", selector="button#go", value=["Start", "Start", "Los"])
    assert found == ["Clicked “Start” on /join"] * 3


def test_two_buttons_with_one_caption_are_told_apart_by_their_ids():
    found = texts(url="/me", eventType="click", selector=["button#save-name", "button#save-card"], value="Save")
    assert found == ["Clicked “Save” (save name) on /me", "Clicked “Save” (save card) on /me"]


def test_actions_count_their_events():
    _, lexicon = one_visitor(url=["/a", "/b", "/a"])
    assert rows_of(lexicon.actions, "text", "events") == [("Viewed /a", 2), ("Viewed /b", 1)]


def test_the_root_page_is_called_home_whatever_its_slogan():
    assert texts(url=["/", "/jobs"], title=["Dashboards for every team", "Jobs"]) == ["Viewed “Home”", "Viewed “Jobs”"]


def test_captions_that_no_visitor_sees_both_of_are_translations():
    found = texts(visitor=list("aabbccddee"), eventType="click", selector="a.go", value=["Start"] * 6 + ["Los"] * 4)
    assert set(found) == {"Clicked “Start” on “Home”"}


def test_captions_that_one_visitor_sees_both_of_are_different_buttons():
    found = texts(visitor=list("aabbccddee"), eventType="click", selector="a.go", value=["Start", "Stop"] * 5)
    assert set(found) == {"Clicked “Start” on “Home”", "Clicked “Stop” on “Home”"}
