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
    assert visitor["/a"] == visitor["/d"] == "33eca814415f834b"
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
