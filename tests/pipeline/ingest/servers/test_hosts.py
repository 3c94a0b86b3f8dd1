"""Several sites in one server's log, and one site under several names. The lines are model-written."""

import json

import pytest

from clickscape.pipeline.ingest.choices import Choices
from tests.pipeline.ingest.reading import read, rows

COMBINED = '{ip} - ann.lee [14/Mar/2024:10:30:00 +0100] "GET {path} HTTP/1.1" {status} 512 "{referrer}" "Mozilla/5.0"'
FIRST = "{host} " + COMBINED
RECORD = {"time": "2024-03-14T09:30:00Z", "ip": "{ip}", "vhost": "{host}", "path": "{path}", "status": "{status}"}
BALANCED = COMBINED.replace("{path}", "https://{host}:443{path}")


def line(host, path, visitor=1, status=200, referrer="-", layout=FIRST):
    values = {"host": host, "path": path, "ip": f"192.0.2.{visitor}", "status": status, "referrer": referrer}
    for name, value in values.items():
        layout = layout.replace(f"{{{name}}}", str(value))
    return layout + "\n"


def browsed(host, *paths, visitors=20, site="", layout=FIRST):
    referrer = f"https://{site or host}/start"
    return "".join(line(host, path, n, referrer=referrer, layout=layout) for n in range(visitors) for path in paths)


def urls(log):
    return {url.removeprefix("https://") for url in rows(log, "url")}


@pytest.mark.parametrize(
    "layout",
    [
        "{host}:443 " + COMBINED,
        COMBINED + ' "{host}"',
        COMBINED + " upstream=app.internal host={host}",
        COMBINED.replace("{ip} -", "{host} {ip}"),
        "Mar 14 09:30:00 web1.example.net nginx: " + FIRST,
        json.dumps(RECORD),
        BALANCED,
    ],
    ids=range(7),
)
def test_two_sites_keep_their_pages_and_an_address_is_the_busier(layout):
    asked = [("shop.example", "/about", 1), ("shop.example", "/about", 2), ("blog.example", "/about", 3)]
    log = read("".join(line(*each, layout=layout) for each in [*asked, ("198.51.100.9", "/", 4)]))
    assert urls(log) == {"shop.example/about", "blog.example/about", "shop.example/"}
    assert sorted(log.clients["address"]) == [f"192.0.2.{n}" for n in (1, 2, 3, 4)]


def test_a_format_string_names_the_host(tmp_path):
    (file := tmp_path / "a.log").write_text(line("a.example:80", "/x") + line("b.example:80", "/x"))
    assert urls(Choices(log_format='%v:%p %h %l %u %t "%r" %>s %O').read([file])) == {"a.example/x", "b.example/x"}


def test_one_site_does_not_fall_apart_under_other_names():
    names = ["Shop.Example.", "shop.example:8080", "198.51.100.9:80", "_", "localhost", "made-up.test", "${x}"]
    strays = "".join(line(name, path, 99) for name in names for path in ("/", "/about"))
    scans = "".join(line("scanned.test", "/.env", n, 404) + line("scanned.test", "/", n) for n in range(30))
    log = read(browsed("shop.example", "/about") + browsed("198.51.100.9", "/about") + strays, scans)
    assert urls(log) == {"shop.example/", "shop.example/about", "shop.example/.env"}


def test_a_small_site_stays_apart_by_a_link_or_by_pages_of_its_own():
    small = browsed("blog.example", "/about", "/post", visitors=1) + line("api.example", "/v1") + line("_", "/post")
    assert urls(read(browsed("shop.example", "/about") + small)) == {
        "shop.example/about",
        "blog.example/about",
        "blog.example/post",
        "api.example/v1",
    }


@pytest.mark.parametrize(("path", "url"), [("/about", "shop.example/about"), ("/post", "/post")])
def test_a_file_without_hosts_joins_the_site_that_has_its_pages(path, url):
    log = read(browsed("shop.example", "/about"), line("", path, 99, layout=COMBINED))
    assert urls(log) == {"shop.example/about", url}


def test_a_probe_for_an_open_proxy_joins_a_log_without_hosts():
    asked = browsed("", "/a", "/b", layout=COMBINED) + browsed("x.test", "/x", visitors=6, layout=BALANCED)
    assert urls(read(asked + line("198.51.100.9", "/", layout=BALANCED))) == {"/a", "/b", "x.test/x", "/"}


def test_the_machines_that_serve_one_site_are_no_sites_and_it_is_no_source():
    log = read("".join(browsed(f"web{n}.example.net", "/start", site="shop.example") for n in (1, 2)))
    assert urls(log) == {"web1.example.net/start"}
    assert "shop.example" not in set(log.attributes.get("source", ()))


def test_the_name_of_a_client_or_a_user_is_no_host():
    assert urls(read(line("", "/a", layout=COMBINED.replace("{ip}", "dsl.example.net")))) == {"/a"}
