import json

import pytest

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.preview import preview


@pytest.fixture
def previewed(tmp_path):
    def rows(*lines):
        (tmp_path / "a.log").write_text("\n".join(lines), encoding="utf-8")
        return list(preview(tmp_path / "a.log").itertuples(index=False, name=None))

    return rows


def test_each_column_has_its_guess_and_masked_examples(previewed):
    assert previewed(
        "user_id,time,event,url,value,plan,search",
        "jo@x.org,1,input,/?q=hat,secret,free,hat",
        "b,2,click,/?token=abc,Buy,paid,",
        f"b,3,page,/{'long-' * 10}end,,paid,",
        "b,4,page,/fourth,,paid,",
    ) == [
        ("user_id", "visitor", False, "[email] · b"),
        ("time", "time", False, "1 · 2 · 3"),
        ("event", "event", False, "input · click · page"),
        ("url", "url", False, "/?q= · /?token= · /long-long-long-lon…g-long-long-long-end"),
        ("value", "value", False, "••• · Buy"),
        ("plan", "", True, "free · paid"),
        ("search", "", False, "•••"),
    ]


def test_a_table_without_the_needed_roles_or_without_rows_is_previewed(previewed):
    assert previewed("who,value", "a,secret") == [("who", "", False, "a"), ("value", "value", False, "•••")]
    assert previewed("who,url") == [("who", "", False, ""), ("url", "url", False, "")]


def test_a_nested_field_shows_only_the_role_found_in_it(previewed):
    event = {"props": [{"name": "pageTitle", "value": "Home"}, {"name": "typed", "value": "secret"}]}
    assert previewed(json.dumps([event])) == [("props", "", False, ""), ("", "title", False, "Home")]


def test_what_is_no_table_is_refused(previewed):
    with pytest.raises(InputError, match="not a table"):
        previewed("Dear reader", "this is a letter")
