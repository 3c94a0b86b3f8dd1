import json

import pytest

from clickscape.pipeline.ingest.columns.decimals import with_decimals_quoted
from tests.pipeline.ingest.reading import T0, read, read_columns, rows, skipped

IDS = ["1234567890.1234567890", "1234567890.1234567891", "17.17", "17.170", "123456789012345678901234"]
FLAT = [f'{{"client_id": {each}, "time": {T0}.50, "url": "/a"}}' for each in IDS]
NESTED = [f'{{"user": {{"id":{each}}}, "time": {T0}.5, "url": "/a"}}' for each in IDS]
SAVED = {
    "lines": "\n".join(FLAT),
    "array": "[" + ",".join(FLAT).replace(",", "\n  ,").replace(":", " :\n  ") + "]",
    "object": '{"data": [' + ",".join(FLAT) + "]}",
    "nested": "\n".join(NESTED),
}


@pytest.mark.parametrize("form", SAVED)
def test_an_id_without_quotes_keeps_every_digit(form, monkeypatch):
    monkeypatch.setattr("clickscape.pipeline.ingest.files.formats.json_records.JSON_CHUNK", 50)
    assert sorted(rows(read(SAVED[form]), "visitor", "time")) == [(each, 0.5) for each in sorted(IDS)]


def test_so_does_one_in_a_cell():
    in_object = read_columns(visitor="", user=[f'{{"id": {each}}}' for each in IDS])
    in_list = read_columns(visitor="", events=[f'[{{"user_id": {each}, "url": "/a"}}]' for each in IDS])
    assert sorted(in_object.visitors) == sorted(in_list.visitors) == sorted(IDS)


def test_a_broken_line_keeps_its_number():
    assert skipped(read(f"{FLAT[0]}\n\n{FLAT[1][:40]}\n{FLAT[2]}\n")) == [("broken JSON line", 1, "a.log, line 3")]


def test_texts_and_numbers_that_a_double_holds_stay_as_they_are():
    texts = {"a": ":1.50,", "b": '{"id": 1.50}', "c": ["x", ": 1.50}"], "d": "v: 1.50, w", "e": 19.99, "f": 1e22}
    assert with_decimals_quoted(text := json.dumps(texts).encode()) == text
