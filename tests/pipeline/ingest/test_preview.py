import json

import pytest

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.ingest.preview import preview


@pytest.fixture
def previewed(tmp_path):
    def rows(*lines):
        (tmp_path / "a.log").write_text("\n".join(lines), encoding="utf-8")
        return list(preview([tmp_path / "a.log"], Choices()).itertuples(index=False, name=None))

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


def test_a_folder_shows_the_columns_of_its_files_with_events(tmp_path):
    files = {
        "0.json": '{"files": ["1.csv"]}',
        "1.csv": "vid,time,url,shop\na,1,/,north\n",
        "2.csv": "vid,time,url,shop,title\nb,2,/,south,Home\n",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    assert preview([tmp_path], Choices()).drop(columns="examples").values.tolist() == [
        ["vid", "visitor", False],
        ["time", "time", False],
        ["url", "url", False],
        ["shop", "", True],
        ["title", "title", False],
    ]


def test_a_vendors_role_is_shown_at_its_plain_column(previewed):
    found = previewed("received_at,timestamp,anonymous_id,context_page_url,event", "1,1,a,/,buy")
    assert {role: column for column, role, *_ in found if column and role} == {
        "time": "timestamp",
        "visitor": "anonymous_id",
        "url": "context_page_url",
        "name": "event",
    }
