import pytest

from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.ingest.merge import merged
from clickscape.pipeline.ingest.read import read_events
from clickscape.pipeline.workspace.folder import Workspace
from tests.pipeline.ingest.reading import read, rows, skipped

FIREFOX = "Mozilla/5.0 (X11; Linux x86_64; rv:124.0) Gecko/20100101 Firefox/124.0"
GOOGLE = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"


def line(request="GET /", status=200, address="192.0.2.1", agent=FIREFOX):
    common = f'{address} - - [14/Mar/2024:10:30:00 +0100] "{request} HTTP/1.1" {status} 512'
    return f'{common} "-" "{agent}"\n' if agent else common + "\n"


def test_the_method_and_the_status_make_the_event():
    log = line("GET /a?x=1") + line("POST /b", 302) + line("GET /c", 301) + line("GET /d", 404) + line("PUT /e", 500)
    assert rows(read(log), "time", "type", "name", "url", "value") == [
        (0, "url", "", "/a?x=1", ""),
        (0, "custom", "POST", "/b", ""),
        (0, "custom", "redirect", "/c", ""),
        (0, "error", "", "/d", "HTTP 404"),
        (0, "error", "", "/e", "HTTP 500"),
    ]


def test_a_visitor_is_a_stable_hash_of_an_address_and_an_agent():
    log = line("GET /a") + line("GET /b", agent=GOOGLE) + line("GET /c", address="2001:db8::1")
    reading = read(log, "example.com:443 " + line("GET /d")[:-1] + ' "-" 0.1\n', line("GET /e", agent=""))
    visitor = dict(rows(reading, "url", "visitor"))
    assert visitor["/a"] == visitor["https://example.com/d"] == "33eca814415f834b"
    assert len(set(visitor.values())) == 4
    assert [url for url, crawler in rows(reading, "url", "crawler") if crawler == "yes"] == ["/b"]


def test_static_files_and_broken_lines_are_counted():
    log = [line()[30:], line(), line("GET /a.CSS?v=2"), "\n", line("GET /b.png", 404), line()[:-9] + "\n"]
    reading = read("".join([*log, line("\\x16\\x03"), line("GET /" + "x" * 2_000_000), line().replace("Mar", "Xyz")]))
    assert rows(reading, "url") == ["/"]
    assert skipped(reading) == [
        ("broken or overlong log line", 3, "a.log, line 1"),
        ("no HTTP request", 1, "a.log, line 7"),
        ("static file", 2, "a.log, line 3"),
        ("unreadable time", 1, "a.log, line 9"),
    ]


def test_styles_scripts_and_the_like_are_counted_for_each_visitor():
    asked = ["/", "/a.css", "/b.js?v=1", "/c.js", "/d.png", "/e.woff2", "/favicon.ico", "/robots.txt"]
    log = "".join(line(f"GET {url}") for url in asked) + line("GET /f.png", 404) + line("\\x16\\x03", 400)
    clients = read(log + line(address="192.0.2.2") + line("GET /g.png", address="192.0.2.3")).clients
    first, second = clients.drop(columns="visitor").to_dict("records")
    assert {name: value for name, value in first.items() if value} == {
        **{"address": "192.0.2.1", "agent": FIREFOX, "styles": 1, "scripts": 2, "images": 2, "fonts": 1},
        **{"favicons": 1, "robots_txt": 1, "files_failed": 1, "malformed": 1},
    }
    assert [name for name, value in second.items() if value] == ["address", "agent"]


@pytest.mark.parametrize(("end", "start"), [(9, 9), (16, 4), (20, 0)])
def test_an_overlap_of_fetches_is_counted_once(end, start):
    times = [f"10:{30 + i // 4}:{i % 4 * 15:02}" for i in range(20)]
    lines = [line("GET /a.css" if i % 5 else "GET /").replace("10:30:00", time) for i, time in enumerate(times)]
    earlier, later = "".join(lines[:end]), "".join(lines[start:])
    for log in read(earlier, later), merged(read(earlier), read(later), "b.log"):
        assert log.clients["styles"].tolist() == [16]


@pytest.mark.parametrize(
    ("one", "other", "styles"), [("ac", "bd", 4), ("ab", "abc", 3), ("aab", "a", 3), ("a", "aa", 2), ("", "a", 1)]
)
def test_the_fetches_of_two_servers_in_one_second_add_up_but_for_copies(one, other, styles):
    first, second = (line() + "".join(line(f"GET /{name}.css") for name in names) for names in (one, other))
    for log in read(first, second), merged(read(first), read(second), "b.log"):
        assert log.clients["styles"].tolist() == [styles]


def test_a_table_can_be_added_to_a_stored_log_that_has_no_fetches(tmp_path):
    (tmp_path / "a.log").write_text(line())
    (tmp_path / "b.csv").write_text("visitor,time,url\nann,2024-03-14 09:00,/\n")
    workspace = Workspace(tmp_path / "workspace")
    dataset = workspace.extend(workspace.add([tmp_path / "a.log"], Choices()).id, [tmp_path / "b.csv"], Choices())
    log = workspace.datasets.read(dataset.id)
    assert (log.events, log.clients["styles"].tolist()) == (2, [0])


def test_fetches_add_up_in_files_that_are_read_as_one_table(tmp_path):
    for server in range(9):
        (tmp_path / f"{server}.log").write_text(line() + line("GET /all.css") * 2 + line(f"GET /{server}.css"))
    assert read_events([tmp_path]).clients["styles"].tolist() == [2 + 9]


def test_a_line_with_raw_bytes_is_the_only_one_lost():
    log = read(line("GET /café").encode() + line("GET /é").encode("latin-1") + line("GET /b")[:-1].encode() + b"\r\n")
    assert rows(log, "url") == ["/café", "/b"]
    assert skipped(log) == [("unreadable characters", 1, "a.log, line 2")]


def test_blocks_change_nothing(monkeypatch):
    log = "".join(line(f"GET /{i}{'.js' * (i % 2)}", address=f"192.0.2.{i % 3}") + "\n?\n" for i in range(6))
    whole = read(log)
    monkeypatch.setattr("clickscape.pipeline.ingest.servers.lines.BLOCK", 400)
    parts = read(log)
    assert (rows(parts), skipped(parts)) == (rows(whole), skipped(whole))
    assert parts.clients.equals(whole.clients)
