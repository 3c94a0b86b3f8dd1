from urllib.parse import quote

import pandas as pd
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from clickscape.pipeline.analysis.masking.aliases import alias_key, aliases_of
from clickscape.pipeline.analysis.masking.ids import Ids

KEY = bytes(32)


def texts(*values):
    return pd.Series(values, dtype="str")


def test_aliases_are_short_unique_and_the_same_in_any_order():
    ids = texts(*map(str, range(20_000)))
    aliases = aliases_of(ids, KEY)
    assert aliases.is_unique and aliases.str.fullmatch(r"[a-z]+-[a-z]+-\d{3,7}").all()
    assert aliases.str.contains(r"\d{4}").any(), "some would have shared an alias"
    assert aliases_of(ids[::-1], KEY).sort_index().equals(aliases)


def test_each_workspace_has_aliases_of_its_own_and_keeps_them(tmp_path):
    one, again, other = (aliases_of(texts("a", "b"), alias_key(tmp_path / name)) for name in ("one", "one", "other"))
    assert one.equals(again) and (one != other).all()


@pytest.mark.parametrize(
    ("visitor", "text", "expected"),
    [
        ("1005484.1092567297", "/orders?cid=GA1.2.1005484.1092567297&x=1", "/orders?cid=GA1.2.{}&x=1"),
        ("Ann.Lee@mail.test", "/u/ann.lee%40mail.test/edit", "/u/{}/edit"),
        ("night_owl", "Night owl readers", "{} readers"),
        ("123456", "No cart for u123456.", "No cart for u{}."),
        ("123456", "123,456 of 1234567 events", "123,456 of 1234567 events"),
        ("42", "/users/42 failed for user 42, 42 times", "/users/{0} failed for user {0}, 42 times"),
        ("ann-lee-1984", "/u/ann-lee-:id, Ann lee readers", "/u/:id, :id readers"),
        ("42", "/users/421", "/users/421"),
        ("7c9e6679-7425-40de", "Hit “No access for 7c9e6679-74…”", "Hit “No access for …”"),
    ],
)
def test_an_id_inside_a_text_becomes_its_alias(visitor, text, expected):
    ids = Ids.of(texts(visitor, "someone else"), KEY)
    assert ids.in_texts(texts(text, "")).tolist() == [expected.format(ids.aliases[0]), ""]


@seed(0)
@settings(max_examples=40, deadline=None)
@given(st.from_regex(r"[a-zA-Zжé0-9][a-zA-Zжé0-9@._|:+-]{4,30}[a-zA-Zжé0-9]", fullmatch=True), st.booleans())
def test_no_id_survives_in_a_url(visitor, escaped):
    ids = Ids.of(texts(visitor), KEY)
    assert ids.in_texts(texts(f"/?={quote(visitor) if escaped else visitor}&")).item() == f"/?={ids.aliases[0]}&"
