import pyarrow as pa

from clickscape.pipeline.behaviour.lexicon.build import build_lexicon
from clickscape.pipeline.ingest.log import batches
from clickscape.pipeline.ingest.scanning.lengths import LONGEST_TEXT, LONGEST_TITLE, bounded
from tests.pipeline.ingest.reading import contents, read_columns, rows


def test_long_texts_are_cut_and_counted_but_ids_are_not():
    long = "word " * 2000
    reading = read_columns(visitor=[long + "a", long + "b"], url=["/" + long, "/"], title=[long, "é" * LONGEST_TITLE])
    assert [tuple(map(len, row)) for row in rows(reading, "visitor", "url", "title")] == [
        (10_001, 2047, 496),
        (10_001, 1, 500),
    ]
    assert reading.notices["text"][0].startswith("Shortened 2 texts")


def test_no_start_of_an_address_is_left_for_the_scrubber_to_miss():
    start = "/" + "a" * (LONGEST_TEXT - 15) + "/"
    assert bounded(pa.chunked_array([[start + "jo.smith@example.com"], [None]], pa.string()), "url")[0].to_pylist() == [
        start + "…",
        None,
    ]


def test_a_long_selector_keeps_its_element_and_none_of_what_was_typed():
    selector = "div > " * 1000 + f'textarea[value="{"secret " * 1000}"]'
    [kept] = bounded(pa.chunked_array([[selector]]), "selector")[0].to_pylist()
    assert len(kept) == LONGEST_TEXT and kept.endswith('div > textarea[value=""]')


def test_much_text_makes_more_batches_of_the_same_events(monkeypatch):
    columns = {"visitor": list("abcdefgh"), "url": [f"/{name * 1000}" for name in "stuvwxyz"]}
    whole = read_columns(**columns)
    monkeypatch.setattr(batches, "BATCH_BYTES", 3000)
    parted = read_columns(**columns)
    assert (len(whole.batches), len(parted.batches)) == (1, 3)
    assert contents(parted) == contents(whole)


def test_long_runs_in_every_text_column_are_bounded_and_named():
    runs = [f"a{unit * 40_000}z" for unit in (" ", "a", "1", "_", ":", "/", "[", "- ")]
    kinds = ["page_view", "click", "error", "text", "custom"]
    texts = dict.fromkeys(("name", "url", "title", "selector", "value", "item"), runs * len(kinds))
    log = read_columns(event=[kind for kind in kinds for _ in runs], **texts).whole
    assert max(log.catalog[name].str.len().max() for name in texts) <= LONGEST_TEXT
    assert build_lexicon(log).actions["events"].sum() == len(runs) * len(kinds)
