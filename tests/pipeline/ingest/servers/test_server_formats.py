"""The same three requests, as each server writes them. The values are model-written."""

import json
import re
from urllib.parse import quote

import pytest

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.ingest.servers.layout import BARE, TIME
from tests.pipeline.ingest.reading import T0, read, read_columns, rows, skipped

AGENT = "Mozilla/5.0 (X11; Linux x86_64; rv:124.0) Gecko/20100101 Firefox/124.0"
REQUESTS = [
    ("192.0.2.1", "GET", "/a", "x=1", 200, "https://search.example/find?q=knee"),
    ("2001:db8::1", "POST", "/b", "", 302, "-"),
    ("192.0.2.3", "GET", "/c", "", 404, "-"),
]
EVENTS = [
    (0, "192.0.2.1", "url", "/a?x=1", "GET", "200", "https://search.example/find"),
    (1, "2001:db8::1", "custom", "/b", "POST", "302", ""),
    (2, "192.0.2.3", "error", "/c", "GET", "404", ""),
]
TAIL = '"{line}" {status} 512 "{referrer}" "{agent}"'
W3C = "#Version: 1.0\n#Fields: date time c-ip cs-method cs-uri-stem cs-uri-query cs(User-Agent) cs(Referer) sc-status\n"
W3C_LINE = "2024-03-14 {clock} {ip} {method} {path} {query} {plus} {referrer} {status}"


def written(template):
    lines = []
    for second, (ip, method, path, query, status, referrer) in enumerate(REQUESTS):
        url, clock = f"{path}?{query}".rstrip("?"), f"09:30:0{second}"
        values = {"ip": ip, "method": method, "path": path, "query": query or "-", "url": url, "status": status}
        values |= {"clf": f"14/Mar/2024:10:30:0{second} +0100", "clock": clock, "iso": f"2024-03-14T{clock}+00:00"}
        values |= {"epoch": T0 + second, "port": f"[{ip}]:400{second}" if ":" in ip else f"{ip}:400{second}"}
        values |= {"agent": AGENT, "plus": AGENT.replace(" ", "+"), "quoted": quote(AGENT), "referrer": referrer}
        text = template if isinstance(template, str) else json.dumps(template)
        for name, value in (values | {"line": f"{method} {url} HTTP/1.1"}).items():
            text = text.replace(f"{{{name}}}", str(value))
        lines.append(text)
    return "\n".join(lines) + "\n"


def check(log):
    address = log.clients.set_index("visitor")["address"]
    found = sorted(rows(log, "time", "visitor", "type", "url", "method", "status", "referrer"))
    assert [
        (time, address[who], kind, url.removeprefix("https://shop.example"), *rest)
        for time, who, kind, url, *rest in found
    ] == EVENTS
    assert set(log.clients["agent"]) == {AGENT}
    assert "33eca814415f834b" in set(log.visitors)


@pytest.mark.parametrize(
    "template",
    [
        "10.0.0.5 - - [{clf}] " + TAIL + ' "{ip}"',
        "{ip}, 10.0.0.5 - - [{clf}] " + TAIL,
        "{ip} 10.0.0.2 - - [{clf}] " + TAIL,
        "10.0.0.2 {ip} - - [{clf}] " + TAIL,
        '"{ip}" - - [{clf}] 5610 ' + TAIL,
        "198.51.100.9:443 {ip} - ann [{iso}] " + TAIL + " rt=0.1 upstream=10.0.0.7:80",
        "Mar 14 09:30:00 web nginx: {ip} - - [{clf}] " + TAIL,
        '{iso} {status} shop.example "{agent}" {port} "{referrer}" "{line}"',
        '{ip} - - [{clf}] "{line}" {status} 512 "{agent}" "{referrer}"',
        "{ip} - - [{clf}] " + TAIL + ' 7 "web@docker" "http://172.17.0.3:80" 3ms',
        'h2 {iso} app/lb/1 {port} 10.0.0.5:80 0.0 0.1 0.0 {status} - 30 500 "{method} https://shop.example:443{url} '
        'HTTP/2.0" "{agent}" - - "{referrer}"',
        "{epoch}\t{ip}\t{method}\t{url}\t{status}\t{referrer}\t{agent}",
        "{iso}|{ip}|{line}|{status}|{agent}|{referrer}",
        'time={iso} method={method} path="{url}" fwd="{ip}" bytes=500 status={status} ref="{referrer}" ua="{agent}"',
        {"time_local": "{clf}", "remote_addr": "10.0.0.5", "request": "{line}", "status": "{status}"}
        | {"http_referer": "{referrer}", "http_user_agent": "{agent}", "http_x_forwarded_for": "{ip}"},
        {"ts": "{epoch}", "user_id": "", "status": "{status}"}
        | {
            "request": {"headers": {"User-Agent": ["{agent}"], "Referer": ["{referrer}"]}, "remote_ip": "{ip}"}
            | {"method": "{method}", "host": "shop.example", "uri": "{url}"}
        },
        {"ClientAddr": "{port}", "StartUTC": "{iso}", "RequestMethod": "{method}", "RequestPath": "{url}"}
        | {"DownstreamStatus": "{status}", "request_User-Agent": "{agent}", "request_Referer": "{referrer}"},
        {"ClientIP": "{ip}", "EdgeStartTimestamp": "{epoch}000000000", "ClientRequestMethod": "{method}"}
        | {"ClientRequestURI": "{url}", "EdgeResponseStatus": "{status}", "ClientRequestUserAgent": "{agent}"}
        | {"ClientRequestReferer": "{referrer}"},
    ],
    ids=range(18),
)
def test_a_log_is_read_whatever_its_layout(template):
    check(read(written(template)))


@pytest.mark.parametrize(
    ("header", "template"),
    [
        (W3C, W3C_LINE),
        ("#Fields: date c-ip\n" + W3C, W3C_LINE.replace(" ", "\t").replace("plus", "quoted")),
        ("time,address,method,path,status,referrer,agent\n", "{iso},{ip},{method},{url},{status},{referrer},{agent}"),
    ],
)
def test_a_header_names_the_fields(header, template):
    check(read(header + written(template)))


@pytest.mark.parametrize(
    ("log_format", "template"),
    [
        (
            "log_format odd '$status~$remote_addr~$msec~$request_method $uri$is_args$args~'\n"
            "    '$http_referer~$http_user_agent';",
            "{status}~{ip}~{epoch}~{method} {url}~{referrer}~{agent}",
        ),
        (
            r'LogFormat "%>s;%{X-Forwarded-For}i;%h;%t \"%r\" %{Referer}i %{User-Agent}i" odd',
            '{status};{ip};10.0.0.5;[{clf}] "{line}" {referrer} {agent}',
        ),
        (
            "%{%Y-%m-%d %T}t %a %m %U%q %{User-agent}i %>s <%{Referer}i>",
            "2024-03-14 {clock} {ip} {method} {url} {agent} {status} <{referrer}>",
        ),
    ],
)
def test_a_format_string_is_followed(tmp_path, log_format, template):
    (file := tmp_path / "a.log").write_text(written(template))
    check(Choices(log_format=log_format).read([file]))


@pytest.mark.parametrize(
    ("log_format", "message"), [(None, "unknown layout"), ("%h %t %r", "No line"), ("%h %r", "needs an address")]
)
def test_an_unreadable_log_names_the_option(tmp_path, log_format, message):
    (file := tmp_path / "a.log").write_text(written("{status}~{ip}~{epoch}~{line}"))
    with pytest.raises(InputError, match=f"{message}.*--log-format"):
        Choices(log_format=log_format).read([file])


def test_raw_bytes_cost_a_json_log_one_line():
    log = written({"time": "{iso}", "remote_addr": "{ip}", "request": "{line}", "status": "{status}"})
    assert skipped(read(log.encode().replace(b"/b", b"/\xff"))) == [("broken JSON line", 1, "a.log, line 2")]


def test_a_table_with_ids_of_its_own_keeps_them_and_its_attributes():
    log = read_columns(visitor=["a", "b"], ip="192.0.2.1", status=[200, 404], method=["GET", "POST"])
    assert rows(log, "visitor", "type") == [("a", "url"), ("b", "url")]
    assert sorted(log.attributes) == ["method", "status"]
    assert log.clients.empty


def test_a_chosen_visitor_column_makes_it_a_plain_table():
    log = read("time,ip,path,status\n" + written("{iso},{ip},{url},{status}"), visitor="ip")
    assert set(log.visitors) == {ip for ip, *_ in REQUESTS}


@pytest.mark.parametrize(
    ("pattern", "text", "matched"),
    [(TIME, "2024-03-14 09:00:00 GET", "2024-03-14 09:00:00"), (BARE, '192.0.2.1, "GET', "192.0.2.1,")],
    ids=["time", "address"],
)
def test_an_optional_part_that_is_absent_takes_no_character(pattern, text, matched):
    """Python before 3.11.5 would keep the space, if the part were a possessive group."""
    assert re.match(pattern, text)[0] == matched
