import random
import string
import time

import pandas as pd
import pytest

from clickscape.pipeline.ingest.read import read_events
from clickscape.pipeline.privacy.patterns import CLUES, all_rules
from clickscape.pipeline.privacy.scrubber import matches, scrub_selectors, scrub_text, scrub_visits
from tests.pipeline.ingest.reading import T0, read_columns, rows

JWT = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln-bmF0_dXJl"
SECRETS = {
    "/users/jo.doe+shop@mail.example.co.uk/orders": "/users/[email]/orders",
    "/a?to=jo%40example.com&page=2": "/a?to=[email]&page=2",
    "/a?next=%2Fusers%2Fjo%2Bshop%40example.com%2Forders": "/a?next=%2Fusers%2F[email]%2Forders",
    "/a?next=%252Fjo%2540example.com": "/a?next=%252F[email]",
    "No account for 'o'neil@example.ie', zoë@bücher.de.": "No account for '[email]', [email].",
    "a@example.com,b@example.com": "[email],[email]",
    "https://jo:p@ss@example.com/a": "https://example.com/a",
    "/a?next=https%3A%2F%2Fjo%3Apass%40example.com": "/a?next=https%3A%2F%2Fexample.com",
    "/a?resetToken=abc&page=2#access_token=def": "/a?resetToken=&page=2#access_token=",
    "/a;jsessionid=ABC123": "/a;jsessionid=",
    "/a?next=%2Fb%3Fapi_key%3Dabc%26page%3D2": "/a?next=",
    "/a?code=493817&country_code=US&sid=abc": "/a?code=&country_code=US&sid=",
    "/search/knee+pain?page=2": "/search/?page=2",
    "shop.example/de/suche/knie schmerz": "shop.example/de/suche/",
    "/a?next=%2Fsearch%2Fknee&page=2": "/a?next=%2Fsearch%2F&page=2",
    "/reset-password/a8Kd2xQ9/done": "/reset-password/[token]/done",
    "/accounts/reset/MQ/c3k1ab-0a1b2c3d4e/": "/accounts/reset/MQ/[token]/",
    "/invite/123e4567-e89b-12d3-a456-426614174000": "/invite/[token]",
    "/d/1BxiMVs0XRA5nFM-dKvBdBZjgm_UUqptlbs74OgvE/edit": "/d/[token]/edit",
    'No match for input[value="knee"] here': 'No match for input[value=""] here',
    'Bad <input value="knee" id="a">': 'Bad <input value="" id="a">',
    "/callback?code=4/0AX4XfWh-abcdefghijklmnop&lang=en": "/callback?code=&lang=en",
    f"/confirm/{JWT}/done": "/confirm/[token]/done",
    f"/reset/{'0a1b' * 16}": "/reset/[token]",
    "401 for Bearer abcdefghij0123456789 at /a": "401 for Bearer [token] at /a",
    "Invalid key sk_live_abcdefgh12345678": "Invalid key [token]",
    'Sent {"token": "abc", "page": "2"}': 'Sent {"token": "[token]", "page": "2"}',
}
ORDINARY = [
    "/orders/12345?code=SUMMER20&state=CA&author=jo&design=2",
    "/items/123e4567-e89b-12d3-a456-426614174000",
    f"/commit/{'0a1b' * 10}",
    "/blog/the-10-best-ways-to-keep-a-secret-token-safe-in-2024-and-2025",
    "https://example.com/@jo.doe/posts",
    "/maps/@50.08,14.42,12z",
    "ui/search/opened",
    "/research/papers",
    "/reset/step-2/newPassword",
    "/api/AbstractSingletonProxyFactoryBean2Configuration",
    "/img/logo@2x.png",
    "Failed at /npm/react@18.2.0/index.js in AbstractSingletonProxyFactoryBeanConfigurationError",
]
SELECTORS = {
    'form > input[value="typed secret"].wide': 'form > input[value=""].wide',
    "input[name='q'][value^='a]b' i]": "input[name='q'][value^=\"\"]",
    'input[value="say "hi" now"] + b': 'input[value=""] + b',
    "li[data-email=jo] a": 'li[data-email=""] a',
    'input[value="cut sho': 'input[value=""]',
    "//input[@value='knee']": '//input[@value=""]',
    'textarea:contains("dear diary")': "textarea:contains()",
    'input:attr__value="a \\"b"nth-child="1"text="c";form': 'input:attr__value=""nth-child="1"text="";form',
    'a[href="/s?q=o\'neil"] > span.icon': 'a[href="/s?q="] > span.icon',
    r"tr#jo\.doe\@example\.com > td": "tr#[email] > td",
    'div.@container.flex input[type="text"][name="email"]': 'div.@container.flex input[type="text"][name="email"]',
}
HIDING_PLACES = (
    "{}@mail.example", "/u/{}%40mail.example/a", "/a?q={}", "/a?b=1&access_token={}", "https://jo:{}@a.test/",
    "/search/{}+pain", "/verify/{}", 'input[value="{}"]', 'input:attr__value="{}"', "/a?next=%2F%3Fq%3D{}",
)  # fmt: skip
PIECES = [
    *"/?&#;=@.:[]\"'\\ %-é\x1f", "%40", "%3D", "%2F", "://", "q=", "token=", "code=", "search/", "/reset/", "[value=",
    "text=", "jo", "x.org", "2x.png", "a8Kd2xQ9", "0a1b" * 6, "[email]", "[token]", "Bearer ", JWT,
]  # fmt: skip


@pytest.mark.parametrize(("text", "expected"), SECRETS.items(), ids=range(len(SECRETS)))
def test_a_secret_is_masked_and_the_rest_kept(text, expected):
    assert scrub_text(pd.Series(["/", text])).tolist() == ["/", expected]


@pytest.mark.parametrize(("selector", "expected"), SELECTORS.items(), ids=range(len(SELECTORS)))
def test_a_selector_loses_typed_text_and_keeps_its_shape(selector, expected):
    assert scrub_selectors(pd.Series([selector])).tolist() == [expected]


@pytest.mark.parametrize("scrub", [scrub_text, scrub_selectors])
def test_scrubbing_twice_changes_nothing(scrub):
    chance = random.Random(0)
    texts = pd.Series(["".join(chance.choices(PIECES, k=chance.randint(1, 12))) for _ in range(5000)])
    once = scrub(texts)
    assert (once != texts).sum() > 1000
    assert scrub(once).tolist() == once.tolist()


def test_planted_secrets_are_in_no_field_of_a_log():
    chance = random.Random(0)

    def planted():
        secret = "zq" + "".join(chance.choices(string.ascii_letters, k=6) + chance.choices(string.digits, k=3))
        return chance.choice(["", "Saw ", "a > "]) + chance.choice(HIDING_PLACES).format(secret)

    columns = {name: [planted() for _ in range(300)] for name in ("url", "title", "selector", "value", "plan")}
    events = [chance.choice(["click", "error", "input", planted()]) for _ in range(300)]
    frame = pd.DataFrame({"visitor": range(300), "time": T0, "event": events, **columns})
    stored = rows(read_events(frame, attributes=["plan"]))
    assert len(stored) == 300
    assert [row for row in stored if "zq" in str(row)] == []


@pytest.mark.parametrize("scrub", [scrub_text, scrub_selectors])
def test_long_repetitive_texts_do_not_take_quadratic_time(scrub):
    units = ["a", "a.", "a@", "/a", "?q=a&", "?a=", "/search?", "#search/x?:/", "/reset", '[value="', "/aB", "?code=1&"]
    started = time.process_time()
    scrub(pd.Series([unit * (50_000 // len(unit)) + " jo@x.org" for unit in units]))
    assert time.process_time() - started < 3


def test_an_event_name_and_a_search_path_are_scrubbed_as_they_are_read():
    reading = read_columns(event=["Invited guest@mail.example", "page"], url=["/", "/search/knee"], title="Knee")
    assert rows(reading, "name", "url", "title") == [("Invited [email]", "/", "Knee"), ("", "/search/", "")]


def test_a_log_keeps_a_short_route_below_search_and_a_visit_does_not():
    urls = ["/search/all", "/search/knee", "/search/knee/search/all", "/u/jo@x.org/search/all"]
    assert rows(read_columns(url=urls), "url") == ["/search/all", "/search/", "/search/", "/u/[email]/search/"]
    assert scrub_visits(pd.DataFrame({"url": urls[:1], "title": "All"})).values.tolist() == [["/search/", ""]]


def test_no_rule_applies_to_a_text_without_a_clue():
    chance = random.Random(1)
    mixed = ["".join(chance.choices(PIECES, k=chance.randint(1, 4))) for _ in range(5000)]
    texts = pd.Series([*SECRETS, *SELECTORS, *mixed])
    plain = texts[~matches(texts, CLUES)]
    assert len(plain) > 500
    assert [pattern for pattern, _ in all_rules(in_selector=True) if matches(plain, pattern).any()] == []


def test_ordinary_ids_and_names_are_kept():
    assert scrub_text(pd.Series(ORDINARY)).tolist() == ORDINARY


def test_every_text_of_an_event_is_masked_as_it_is_read():
    reading = read_columns(event=["click", "error"], url="/u/jo@x.org", title="Hi, jo@x.org", value=["jo@x.org", JWT])
    assert rows(reading, "url", "title", "value") == [
        ("/u/[email]", "Hi, [email]", "[email]"),
        ("/u/[email]", "Hi, [email]", "[token]"),
    ]
