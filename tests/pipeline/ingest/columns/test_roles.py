import pandas as pd
import pytest

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.read import read_events
from tests.pipeline.ingest.reading import T0, read, rows

VISITS = pd.DataFrame({"vid": list("aab"), "time": T0, "url": "/", "title": "Home", "plan": ["free", "free", "paid"]})


def test_a_role_can_be_left_unused():
    assert rows(read_events(VISITS, {"title": ""}), "title") == ["", "", ""]
    with pytest.raises(InputError, match="no event or url column"):
        read_events(VISITS, {"url": ""})


def test_picked_attributes_replace_the_guess():
    visits = VISITS.assign(site="shop", scroll=[1, 2, 3], unknown="")
    picked = read_events(visits, attributes=["scroll", "site", "unknown"]).whole.attributes
    assert picked.to_dict("list") == {"scroll": ["2", "3"], "site": ["shop", "shop"], "unknown": ["", ""]}
    assert list(read_events(visits, attributes=[]).whole.attributes) == []
    with pytest.raises(InputError, match="no column 'tier'"):
        read_events(visits, attributes=["tier"])


def test_a_picked_attribute_keeps_no_typing_and_no_address():
    visits = VISITS.assign(event=["click", "input", "input"], value=["Buy", "secret", "secret"], contact="jo@x.org")
    picked = read_events(visits, attributes=["contact", "value"]).whole.attributes
    assert picked.to_dict("list") == {"contact": ["[email]", ""], "value": ["Buy", ""]}


def test_an_order_stands_in_for_times():
    log = (reading := read("vid,order,url\na,10,/c\nb,1,/d\na,2,/b\na,1,/a\n")).whole
    assert rows(reading, "visitor", "url") == [("a", "/a"), ("a", "/b"), ("a", "/c"), ("b", "/d")]
    assert (log.timed, log.time.tolist(), log.opens_session.tolist()) == (False, [0] * 4, [True, False, False, True])
    assert read_events(VISITS).whole.timed


def test_an_order_may_restart_in_each_session():
    reading = read("vid,sid,step,url\na,z,2,/b\na,z,1,/a\na,y,1,/c\na,y,2,/d\n")
    assert rows(reading, "url", "opens") == [("/a", True), ("/b", False), ("/c", True), ("/d", False)]


def test_an_order_does_not_hide_times_under_an_unknown_name():
    table = "vid,when,order,url\na,2024-03-14 09:30,1,/\n"
    with pytest.raises(InputError, match="no time or order column"):
        read(table)
    assert not read(table, order="order").whole.timed


def test_files_with_and_without_times_do_not_mix():
    with pytest.raises(InputError, match="some only an order"):
        read("vid,order,url\na,1,/\n", f"vid,time,url\na,{T0},/\n")


def test_sessions_stand_in_for_visitors_and_page_numbers_are_no_urls():
    reading = read("session ID;order;page;model\n7;1;1;A13\n7;2;2;B4\n8;1;1;A13\n", event="model")
    assert rows(reading, "visitor", "name", "url") == [("7", "A13", ""), ("7", "B4", ""), ("8", "A13", "")]
