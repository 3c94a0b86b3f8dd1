import pandas as pd
import pytest

from clickscape.pipeline.privacy.masks import without_secrets
from tests.pipeline.ingest.reading import read_columns, rows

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
    "/a?next=%2Fb%3Fapi_key%3Dabc%26page%3D2": "/a?next=%2Fb%3Fapi_key%3D%26page%3D2",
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
    "/img/logo@2x.png",
    "Failed at /npm/react@18.2.0/index.js in AbstractSingletonProxyFactoryBeanConfigurationError",
]


@pytest.mark.parametrize(("text", "expected"), SECRETS.items(), ids=range(len(SECRETS)))
def test_a_secret_is_masked_and_the_rest_kept(text, expected):
    assert without_secrets(pd.Series(["/", text])).tolist() == ["/", expected]


def test_ordinary_ids_and_names_are_kept():
    assert without_secrets(pd.Series(ORDINARY)).tolist() == ORDINARY


def test_every_text_of_an_event_is_masked_as_it_is_read():
    reading = read_columns(event=["click", "error"], url="/u/jo@x.org", title="Hi, jo@x.org", value=["jo@x.org", JWT])
    assert rows(reading, "url", "title", "value") == [
        ("/u/[email]", "Hi, [email]", "[email]"),
        ("/u/[email]", "Hi, [email]", "[token]"),
    ]
