import pandas as pd
import pytest

from clickscape.pipeline.ingest.servers.addresses import chain_of, proxy_notices, unknown_hops
from tests.pipeline.ingest.reading import read


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("192.0.2.1", "198.51.100.7", "192.0.2.1"),
        ("10.0.0.5", "198.51.100.7, 192.0.2.1", "192.0.2.1"),
        ("10.0.0.5", "198.51.100.7, 192.0.2.1:4711, 162.158.0.9", "192.0.2.1"),
        ("::ffff:10.0.0.5", "[2001:db8::1]:443", "2001:db8::1"),
        ("unix:", "192.0.2.1", "192.0.2.1"),
        ("10.0.0.5", "10.1.2.3", "10.1.2.3"),
        ("10.0.0.5", "unknown, 512", "10.0.0.5"),
        ("crawl.example", "-", "crawl.example"),
    ],
)
def test_only_a_proxy_is_believed(peer, forwarded, client):
    assert chain_of(peer, forwarded)[0] == client


def test_an_unknown_proxy_is_told_from_a_forger():
    forwarding = [chain_of("198.51.100.7", f"192.0.2.{i}") for i in range(9)]
    assert unknown_hops(forwarding) == 1
    assert unknown_hops([*forwarding, chain_of("203.0.113.1", "-")]) == 0


@pytest.mark.parametrize(
    ("address", "words"), [("10.0.0.{}", "private"), ("172.64.0.{}", "Cloudflare"), ("198.51.100.7", "user agents")]
)
def test_proxies_are_noticed_and_not_quoted(address, words):
    direct = [f"192.0.2.{i}" for i in range(20)]
    [notice] = proxy_notices(pd.DataFrame({"address": [*direct, *map(address.format, range(20))]}))
    assert notice.startswith("50% of the visitors") and words in notice and address[:5] not in notice
    assert proxy_notices(pd.DataFrame({"address": [*direct, address.format(1)]})) == []


def test_one_client_behind_several_proxies_is_not_taken_for_the_server():
    line = '162.158.0.{} - - [14/Mar/2024:10:30:00 +0100] "GET / HTTP/1.1" 200 5 "-" "a/1" "192.0.2.9"\n'
    assert read(line.format(1) + line.format(2)).clients["address"].tolist() == ["192.0.2.9"]
