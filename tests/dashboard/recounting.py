"""A reader who checks a card's sentences against the raw file, with pandas and nothing of the product's.

To teach it a new sentence, add a line to `SENTENCES`, `DEEDS`, `PLACES` or `figures`.
"""

import re
from functools import cache, cached_property

import pandas as pd

LOG_LINE = r'(?P<visitor>\S+) - - \[(?P<time>.*?)\] "(?P<method>\w+) (?P<path>\S+) \S+ (?P<status>\d+)'
DEMO_URL = r"//(?:www\.)?(?P<host>[^/]+)(?:/(?:de|fr|es)\b)?/?(?P<path>[^?#]*)(?P<query>\?plan=\w+)?"
PLACE = r"(“[^”]+”|the .+? section|\S*/\S*)"
BOTH = r" and (?=(?:viewed|visited|clicked|typed|hit|did|went|stayed|saw|had|spent|came) )"
SUCCESSES = ("signed up", "upgraded", "subscribed", "demo requested")
QUANTIFIERS = {  # the shares of which a reader would accept each word
    "all": (1, 1),
    "nearly all": (0.9, 1),
    "most": (0.6, 0.9),
    "over half": (0.51, 0.6),
    "about half": (0.45, 0.55),
    "under half": (0.35, 0.49),
    "about a third": (0.28, 0.39),
    "about a quarter": (0.2, 0.3),
    "some": (0.05, 0.3),
    "few": (0.01, 0.25),
    "hardly any": (0, 0.05),
    "none": (0, 0),
}


def read_demo(file):
    raw = pd.read_csv(file, dtype="str").fillna("")
    url = raw["pageUrl"].str.extract(DEMO_URL).fillna("")
    path = url["host"].replace("example.com", "") + "/" + url["path"]
    # An element's captions are translations if they are few and nobody meets two. The commonest stands for all.
    element = raw["selector"].str.split().str[-1].fillna("")
    clicked = raw["value"][raw["eventType"] == "click"]
    met = clicked.groupby([element, raw["vid"]]).transform("nunique").groupby(element).transform("max")
    captions = clicked[(met == 1) & (clicked.groupby(element).transform("nunique") <= 4)].groupby(element)
    caption = element.map(captions.agg(lambda each: each.mode()[0])).fillna(raw["value"])
    return raw.assign(
        visitor=raw["vid"],
        session=raw["sid"],
        time=pd.to_datetime(raw["timeCreate"]),
        type=raw["eventType"],
        words=raw["eventName"].str.replace("_", " ") + caption.where(raw["eventType"] != "text", ""),
        element=element,
        path=path,
        address=raw["pageUrl"].str.extract(r"//(?:www\.)?([^?#]*)")[0].str.lower(),
        query=url["query"],
        title=raw["pageTitle"].str.split(" | ", regex=False).str[0].mask(path == "/", "Home"),
    ).assign(page=lambda events: events["title"] + events["query"])


def read_server_log(file):
    raw = pd.Series(file.read_text().splitlines()).str.extract(LOG_LINE)
    raw = raw[~raw["path"].str.endswith((".css", ".js", ".png"))]
    time = pd.to_datetime(raw["time"], format="%d/%b/%Y:%H:%M:%S %z")
    failed, moved, posted = raw["status"] >= "400", raw["status"].isin(["301", "302"]), raw["method"] != "GET"
    nothing = pd.Series("", raw.index)
    return raw.assign(
        time=time,
        session=(time.groupby(raw["visitor"]).diff() > pd.Timedelta("15min")).groupby(raw["visitor"]).cumsum(),
        type=nothing.case_when([(failed, "error"), (moved | posted, "custom")]).replace("", "url"),
        words=nothing.case_when([(failed, "HTTP " + raw["status"]), (posted, raw["method"]), (moved, "redirect")]),
        element="",
        query="",
        title=nothing.mask(raw["path"] == "/", "Home"),
        page=raw["path"],
        address=raw["path"],
    )


class Recount:
    """`events` has visitor, session, time, type, words (such as a caption), element, page and its parts."""

    def __init__(self, events):
        self.events = events = events.sort_values(["visitor", "time"], kind="stable", ignore_index=True)
        self.session = events.groupby(["visitor", "session"]).ngroup()
        self.holds = cache(lambda sentence: self.parsed(SENTENCES, sentence))

    def parsed(self, grammar, words):
        for pattern, meaning in grammar.items():
            if match := re.fullmatch(pattern, words):
                return meaning(self, *match.groups())
        raise AssertionError(f"The recount cannot read: {words}")

    def at(self, place):
        return self.parsed(PLACES, place)

    def inside(self, section):
        """A section is a folder with pages in it, and has its own front page."""
        path, name = self.events["path"].str.lower(), as_regex(section.replace(" ", "-").removeprefix("/"))
        folders = path.drop_duplicates().str.extract(f"(?i)^((?:.*/)?{name}/).")[0].dropna()
        return (path + "/").str.startswith(tuple(set(folders)))

    def did(self, deed):
        return self.parsed(DEEDS, deed[0].lower() + deed[1:])

    def named(self, kind, words, element=None):
        """An event without words of its own goes by those in its element's id or class."""
        events, name = self.events, re.sub(r"\W", "[-_]?", element or words)
        by_element = events["element"].str.contains(rf"(?i)[#.]{name}(?:$|[#.:])")
        by_words = events["words"].str.fullmatch(as_regex(words))
        named = by_words & by_element if element else by_words | ((events["words"] == "") & by_element)
        return (events["type"] == kind) & named

    def ever(self, flags):
        return flags.groupby(self.events["visitor"]).any()

    def in_turn(self, *steps, among=True):
        """Who took these steps in one session, with nothing between them but repeats."""
        kept = self.events.index[pd.Series(among, self.events.index)]
        session, reached = self.session[kept], steps[0][kept]
        for step in (each[kept] for each in steps[1:]):
            entered = step & reached.groupby(session).shift(fill_value=False)
            reached = step & entered.groupby([session, (~step).cumsum()]).cummax()
        return self.ever(reached.reindex(self.events.index, fill_value=False))

    def times(self, flags):
        return flags.groupby(self.events["visitor"]).sum()

    @cached_property
    def visits(self):
        """For each visitor: events, sessions, pages and seconds."""
        events = self.events
        waits = -events["time"].groupby(self.session).diff(-1).dt.total_seconds().clip(lower=-15 * 60)
        measured = events.assign(address=events["address"].str.rstrip("/") + events["query"], wait=waits)
        return measured.groupby("visitor").agg(
            events=("type", "size"),
            sessions=("session", "nunique"),
            pages=("address", "nunique"),
            seconds=("wait", "sum"),
        )

    def is_true(self, description, members):
        """Whether each quantifier of a sentence fits the share of the members who did what it says."""
        description = description.removeprefix("Nothing sets them apart beyond chance; ").removesuffix(".")
        for clause in re.split(rf"(?:; |, and |, )(?=(?:{'|'.join(QUANTIFIERS)}) )", description):
            word, deeds = re.fullmatch(rf"(?i)({'|'.join(QUANTIFIERS)}) (.*)", clause).groups()
            each = (deed.removeprefix("went ") if "→" in deed else deed for deed in re.split(BOTH, deeds))
            held = pd.concat([self.holds(deed[0].upper() + deed[1:]) for deed in each], axis=1).all(axis=1)
            least, most = QUANTIFIERS[word.lower()]
            if not least <= held[members].mean() <= most:
                return False
        return True

    def leaving(self, stop, members):
        """The shares of the members' arrivals at a page, and at the other pages, that end a session in vain."""
        page, session = self.events["page"], self.session
        arrives = (page != page.groupby(session).shift()) & self.events["visitor"].isin(members)
        succeeds = (self.events["type"] == "custom") & self.events["words"].isin(SUCCESSES)
        last, here = (
            ~session[arrives].duplicated(keep="last") & ~session[arrives].isin(session[succeeds]),
            self.at(stop if re.fullmatch(PLACE, stop) else f"“{stop}”")[arrives],
        )
        return last[here].mean(), last[~here].mean()

    def figures(self, members):
        """The medians and shares at the foot of a card. A share is None where the file has no such events at all."""
        events, kinds = self.events[self.events["visitor"].isin(members)], set(self.events["type"])
        visitor = events["visitor"]
        waits = -events["time"].groupby(self.session).diff(-1).dt.total_seconds().clip(lower=-15 * 60)
        clicks = events[events["type"] == "click"]
        same = clicks[["visitor", "element", "words"]].pipe(lambda each: each == each.shift()).all(axis=1)
        again = same & (clicks["time"].diff() <= pd.Timedelta("1s"))
        raging = clicks["visitor"][again & again.shift(fill_value=False)]
        return {
            "Events": visitor.value_counts().median(),
            "Time": waits.groupby(visitor).sum().median(),
            "Per event": waits.where(waits > 0).groupby(visitor).mean().median(),
            "Errors": visitor[events["type"] == "error"].nunique() / len(members) if "error" in kinds else None,
            "Rage clicks": raging.nunique() / len(members) if "click" in kinds else None,
        }


def as_regex(words):
    """An ellipsis stands for what is left out, and `:id` for a part of a path."""
    return re.escape(words).replace("…", ".*").replace(":id", "[^/]+")


PLACES = {
    r"“(.+) \((\S*/\S*)\)”": lambda log, title, path: log.at(f"“{title}”") & log.at(path),
    "“(.+)”": lambda log, title: log.events["title"].str.fullmatch(as_regex(title)),
    "the (.+) section": Recount.inside,
    r"(\S*/\S*)": lambda log, path: (log.events["path"] + log.events["query"]).str.fullmatch(as_regex(path)),
}
DEEDS = {
    f"(.+[”)]) on {PLACE}": lambda log, deed, place: log.did(deed) & log.at(place),
    f"viewed {PLACE}": lambda log, place: (log.events["type"] == "url") & log.at(place),
    r"clicked “(.+)”(?: \((.+)\))?": lambda log, words, element: log.named("click", words, element),
    "typed in “(.+)”": lambda log, words: log.named("text", words),
    "hit the error “(.+)”": lambda log, words: log.named("error", words),
    "did “(.+)”": lambda log, words: log.named("custom", words),
}
SENTENCES = {  # each gives whether it is true of each visitor
    "Never (.+)": lambda log, deed: ~log.holds(deed[0].upper() + deed[1:]),
    "Saw only one page": lambda log: log.visits["pages"] == 1,
    "Saw only one or two pages": lambda log: log.visits["pages"] <= 2,
    r"Saw (\d+)(?: (?:to|or) (\d+))? pages": lambda log, least, most: log.visits["pages"].between(
        int(least), int(most or least)
    ),
    r"Saw (\d+) or more pages": lambda log, least: log.visits["pages"] >= int(least),
    r"Had (\d+) events or fewer": lambda log, most: log.visits["events"] <= int(most),
    r"Had (\d+) events or more": lambda log, least: log.visits["events"] >= int(least),
    "Spent under 10 seconds": lambda log: log.visits["seconds"] < 10,
    "Spent under a minute": lambda log: log.visits["seconds"] < 60,
    r"Spent (\d+) minutes or more": lambda log, least: log.visits["seconds"] >= 60 * int(least),
    "Came only once": lambda log: log.visits["sessions"] == 1,
    "Came back": lambda log: log.visits["sessions"] > 1,
    r"Came (\d+) times or more": lambda log, least: log.visits["sessions"] >= int(least),
    r"(.+) (\d+) times or more": lambda log, deed, least: log.times(log.did(deed)) >= int(least),
    f"Visited {PLACE}": lambda log, place: log.ever(log.at(place)),
    f"Stayed mostly [io]n {PLACE}": lambda log, place: log.at(place).groupby(log.events["visitor"]).mean() > 0.5,
    f"Went from {PLACE} to {PLACE}": lambda log, *places: log.in_turn(*map(log.at, places)),
    f"{PLACE} → {PLACE} → {PLACE}": lambda log, *places: log.in_turn(*map(log.at, places)),
    "(.+), then (.+)": lambda log, *deeds: log.in_turn(*map(log.did, deeds), among=log.events["type"] != "url"),
    "(.+)": lambda log, deed: log.ever(log.did(deed)),
}
