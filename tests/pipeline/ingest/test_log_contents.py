import numpy as np

from tests.pipeline.ingest.reading import T0, read_columns, rows


def test_event_words_become_types():
    reading = read_columns(
        eventType=["$pageview", "Page View", "", "CLICK", "change", "error", "custom", "Sign Up"],
        eventName=["", "", "", "", "", "", "trial", ""],
    )
    assert rows(reading, "type") == ["url", "url", "url", "click", "text", "error", "custom", "custom"]
    assert rows(reading, "name") == [""] * 6 + ["trial", "Sign Up"]


def test_the_catalog_has_each_event_once_in_order_of_appearance():
    log = read_columns(visitor=list("bbaa"), event=["page", "page", "pageview", "page"], url=list("xyzx")).whole
    assert log.catalog["url"].tolist() == ["z", "x", "y"]
    assert log.code.tolist() == [0, 1, 1, 2]
    assert log.offsets.tolist() == [0, 2, 4]
    assert (log.code.dtype, log.time.dtype, log.offsets.dtype) == (np.int32, np.int64, np.int64)


def test_equal_times_keep_the_files_order_unless_it_is_newest_first():
    assert rows(read_columns(time=[1, 2, 2, 3], url=list("abcd")), "url") == list("abcd")
    assert rows(read_columns(time=[3, 2, 2, 1], url=list("dcba")), "url") == list("abcd")


def test_fifteen_idle_minutes_end_a_session():
    assert rows(read_columns(time=[T0, T0 + 899, T0 + 1799]), "opens") == [True, False, True]


def test_session_ids_overrule_pauses():
    reading = read_columns(time=[0, 5000, 5001, 5002, 5003, 9000], sid=["a", "a", "b", "", "c", ""])
    assert rows(reading, "opens") == [True, False, True, False, True, True]


def test_typing_is_a_hash_under_a_new_key_each_time():
    first, second = (rows(read_columns(event="input", value=["secret", "other", "secret", ""]), "value") for _ in "12")
    assert first[0] == first[2] != first[1]
    assert first[3] == ""
    assert not {"secret", *second} & {first[0]}


def test_only_captions_and_error_messages_are_kept_as_values():
    cases = [
        ("click", "FORM BUTTON.input", "kept"),
        ("click", 'FORM > INPUT[type="submit"]', "kept"),
        ("error", "", "kept"),
        ("click", "FORM INPUT#email.wide", ""),
        ("click", 'form>textarea[title="a b"]', ""),
        ("click", "#editor", ""),
        ("search", "", ""),
        ("input", "#editor", None),
    ]
    events, selectors, expected = zip(*cases, strict=True)
    assert rows(read_columns(event=events, selector=selectors, value="kept"), "value")[:-1] == list(expected[:-1])


def test_typed_url_parameters_lose_their_values_and_the_page_its_title():
    urls = ["/?Q=red+hat&page=2#top", "/?user%5Bemail%5D=a%40b.c&search_query=x", "/?faq=1&tabs=2"]
    assert rows(read_columns(url=urls, title="Title"), "url", "title") == [
        ("/?Q=&page=2#top", ""),
        ("/?user%5Bemail%5D=&search_query=", ""),
        ("/?faq=1&tabs=2", "Title"),
    ]


def test_attributes_are_last_known_values_of_steady_columns():
    reading = read_columns(
        visitor=list("aabbcc"),
        loggedIn=["False", "TRUE", "false", "", "true", "true"],
        plan=[1.0, None, 2.0, 2.0, None, None],
        scroll=[1, 2, 1, 2, 1, 2],
        site="same",
    )
    assert reading.whole.attributes.to_dict("list") == {"loggedIn": ["true", "false", "true"], "plan": ["1", "2", ""]}


def test_a_column_with_many_values_is_no_attribute():
    assert list(read_columns(visitor=range(31), few=[0, *range(30)], many=range(31)).whole.attributes) == ["few"]


def test_a_column_that_could_be_typed_is_no_attribute():
    reading = read_columns(
        visitor=list("abc"),
        event=["input", "input", "click"],
        searchTerm=list("xyz"),
        contact=["a@b.c", "d@e.f", ""],
        entered=["x", "y", ""],
        email_verified=[True, False, True],
    )
    assert list(reading.whole.attributes) == ["email_verified"]
