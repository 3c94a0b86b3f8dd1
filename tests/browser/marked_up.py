"""Made-up pages in the markup of common kinds of site, each with the path that is sent or the reason why none is."""

import json

SEARCH = "It is a search."
NOINDEX = "It asks search engines not to list it."
PERSONAL = "It looks like mail, an account or another personal page."
UNMARKED = "It does not present itself as a public page."
FRONT = "A front page can be your own feed or inbox."
SIGNED_IN = "You are signed in, and it is not marked as published."
PRIVATE_LINK = "Its address looks like a private link."
SIGN_OUT = "<div hidden><a href=/session/end>Sign out</a></div>"


def canonical(address):
    return f'<link rel=canonical href="https://{address}">'


def meta(name, content):
    return f'<meta property="{name}" content="{content}">'


def work(kind, name, shown=None):
    data = json.dumps({"@graph": [{"@type": "WebSite"}, {"@type": kind, "name": name}]})
    return f"<title>{shown or name} - Site</title><script type=application/ld+json>{data}</script><h1>{shown or name}"


def named(address, markup, verdict):
    """A page whose canonical link is its own address."""
    return address, canonical(address) + markup, verdict


SITE_WIDE = meta("description", "The best shop") + meta("og:title", "Shop") + meta("og:url", "https://shop.example/")
QUESTION = "<title>python - Why?</title><div itemtype=https://schema.org/QAPage><h1 itemprop=name>Why?</h1></div>"
DATED = meta("article:published_time", "2025-03-01") + meta("og:title", "Rain") + "<title>Weather</title><h1>Rain</h1>"
REPOSITORY = meta("user-login", "ann") + meta("og:url", "https://git.example/ann/code")
IS_OPEN = "octolytics-dimension-repository_public"
MARKED_UP = [
    ("en.m.wiki.example/wiki/Chess", canonical("en.wiki.example/wiki/Chess"), "/wiki/Chess"),
    named("wiki.example/wiki/Go", SIGN_OUT + work("Article", "Go"), "/wiki/Go"),
    named("news.example/rain", SIGN_OUT + DATED, "/rain"),
    named("blog.example/?p=12", "<meta name=robots content='max-image-preview:none'>", "/"),
    named("blog.example/odd", "<script type=application/ld+json>[null, {</script>", "/odd"),
    ("docs.example/3.12/os.html?utm_source=x", canonical("docs.example/3/os.html"), "/3/os.html"),
    ("shop.example/dp/B01/ref=sr_1", canonical("www.shop.example/Mug/dp/B01"), "/Mug/dp/B01"),
    ("qa.example/q/1/why/7", canonical("qa.example/q/1/why") + QUESTION + SIGN_OUT, "/q/1/why/7"),
    ("git.example/ann/code", REPOSITORY + meta(IS_OPEN, "true"), "/ann/code"),
    ("git.example/ann/code", REPOSITORY + meta(IS_OPEN, "false"), SIGNED_IN),
    # Single-page apps, whose tags are those of an earlier page
    ("video.example/watch?v=2", canonical("video.example/watch?v=1") + work("VideoObject", "Cats"), "/watch"),
    ("video.example/watch?v=2", canonical("video.example/watch?v=1") + work("VideoObject", "Cats", "Dogs"), UNMARKED),
    ("chat.example/rooms/ann", canonical("chat.example/about"), UNMARKED),
    ("chat.example/home#/rooms/ann", canonical("chat.example/home"), UNMARKED),
    ("chat.example/home?room=ann", canonical("chat.example/home"), UNMARKED),
    named("chat.example/", "<title>Ann (3)</title>", FRONT),
    # Searches
    named("find.example/search?q=knee+pain", "", SEARCH),
    named("find.example/?q=knee+pain", "", SEARCH),
    named("video.example/results?search_query=knee", "", SEARCH),
    named("shop.example/s?k=knee+brace", "", SEARCH),
    named("shop.example/all/knee%20brace", "<input value='Knee brace'>", SEARCH),
    named("shop.example/knee", work("SearchResultsPage", "Knee"), SEARCH),
    # Mail, banks, accounts and documents
    ("mail.post.example/mail/u/0/#inbox", canonical("mail.post.example/mail/"), PERSONAL),
    named("post.example/read", "<title>Hello - ann@post.example</title>", PERSONAL),
    ("bank.example/overview", meta("description", "Banking made easy") + "<h1>Balance</h1>", UNMARKED),
    named("bank.example/overview", "<a href=/auth/logoff.do><img></a>", SIGNED_IN),
    named("bank.example/umsaetze", "<button>Abmelden</button>", SIGNED_IN),
    named("bank.example/overview", "<meta name=ROBOTS content='NOINDEX, follow'>", NOINDEX),
    ("shop.example/wishes", SITE_WIDE, UNMARKED),
    named("shop.example/en/my-account/", work("Article", "My account"), PERSONAL),
    named("docs.example/d/1kq53WvSkvlY5QdgU6AP2szXuP/edit", meta("og:type", "article"), PRIVATE_LINK),
]
