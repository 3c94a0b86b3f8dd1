"""Against a real OpenSearch, which .ci/opensearch starts."""

import json
import os
import uuid

import pytest
import urllib3

from clickscape.cli import main
from clickscape.pipeline import InputError, fetched
from clickscape.pipeline.ingest.search import search_index
from tests.pipeline.logs import two_kinds

VARIABLE = "CLICKSCAPE_TEST_OPENSEARCH"
STARTING = urllib3.Retry(total=180, backoff_factor=1, backoff_max=1, status_forcelist=[408, 503])
EVENTS = [{"visitor": f"v{n % 7}", "time": n, "url": f"https://{'ab'[n % 2]}.test/Ü/{n}"} for n in range(250)]


def send(method, address, **options):
    response = urllib3.request(method, address, timeout=60, **options)
    assert response.status == 200, response.data
    return response.json()


@pytest.fixture(scope="module")
def server():
    if not (address := os.environ.get(VARIABLE)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{VARIABLE} names no server; see docs/search-index.md")
    send("GET", f"{address}/_cluster/health?wait_for_status=yellow", retries=STARTING)
    return address


@pytest.fixture
def index_of(server, monkeypatch):
    monkeypatch.setattr(search_index, "PAGE_SIZE", 40)
    address = f"{server}/clickscape-test-{uuid.uuid4().hex}"

    def create(events, shards=1, **fields):
        send("PUT", address, json={"settings": {"number_of_shards": shards}, "mappings": {"properties": fields}})
        body = "".join(f'{{"index": {{}}}}\n{json.dumps(event)}\n' for event in events)
        headers = {"Content-Type": "application/x-ndjson"}
        assert not send("POST", f"{address}/_bulk?refresh=true", body=body, headers=headers)["errors"]
        return address

    yield create
    send("DELETE", address)


def events_at(address, *arguments, **options):
    with fetched(address, *arguments, **options) as file:
        return [json.loads(line) for line in file.read_text().splitlines()]


def test_every_page_arrives_in_order_with_progress_and_the_scroll_is_cleared(index_of):
    address, shares = index_of(EVENTS), []
    assert events_at(address, "", lambda _, share: shares.append(share)) == EVENTS
    assert shares[:3] == [0, 40 / 250, 80 / 250] and shares[-1] == 1
    assert send("GET", f"{address}/_stats/search")["_all"]["total"]["search"]["open_contexts"] == 0


def test_the_same_index_gives_the_same_events_after_a_merge(index_of):
    address = index_of(EVENTS, shards=3)
    before = events_at(address)
    send("POST", f"{address}/_forcemerge?max_num_segments=1")
    assert events_at(address) == before
    assert sorted(before, key=lambda event: event["time"]) == EVENTS


@pytest.mark.parametrize("kind", [None, "keyword", "text", "wildcard"])
def test_the_filter_matches_whole_urls_of_any_length_however_they_are_mapped(index_of, kind):
    long = [{"url": f"https://{site}.test/Ü/{'x' * 300}"} for site in "ab"]
    address = index_of([*EVENTS, *long, {"visitor": "no url"}], **({"url": {"type": kind}} if kind else {}))
    assert events_at(address, "*//a.tes?/Ü/*") == [*EVENTS[::2], long[0]]


def test_the_server_does_the_filtering_where_it_can(index_of):
    shares = []
    events_at(index_of(EVENTS), "*/7", lambda _, share: shares.append(share))
    assert shares[1] == 1


def test_a_nested_url_field_can_be_named_and_brackets_are_literal(index_of):
    events = [{"link": {"full": url}} for url in ("/a[1]", "/a1")]
    address = index_of(events)
    assert events_at(address, "/a[1]", url_field="link.full") == events[:1]
    with pytest.raises(InputError, match="no URL field"):
        events_at(address, "*")


def test_no_matching_events_is_said(index_of):
    with pytest.raises(InputError, match="no events whose URL matches nowhere"):
        events_at(index_of(EVENTS), "nowhere")


@pytest.mark.parametrize("name", ["absent", "absent-*"])
@pytest.mark.parametrize("pattern", ["", "*"])
def test_a_missing_index_is_named(server, name, pattern):
    with pytest.raises(InputError, match="has no index absent"):
        events_at(f"{server}/{name}", pattern)


def test_an_index_beside_a_file_is_analyzed_as_one_log(index_of, tmp_path, capsys):
    events = two_kinds()
    in_file = events["visitor"] < "v0010"
    events[in_file].to_csv(tmp_path / "early.csv", index=False)
    address = index_of(events[~in_file].to_dict("records"))
    options = ["--out", str(tmp_path), "--projection", "none", "--model", "binary", "--k", "2"]
    assert main(["analyze", str(tmp_path / "early.csv"), "--index", address, "--url-filter", "/?", *options]) == 0
    assert f"Read {len(events)} events of 50 visitors" in capsys.readouterr().out
