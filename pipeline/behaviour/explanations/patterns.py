"""Things that can be said of a visitor, such as "Went from Pricing to Sign up", and who they are true of."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.behaviour.embeddings.vocabulary import least_count
from clickscape.pipeline.behaviour.explanations.depth import depth_patterns, visit_table
from clickscape.pipeline.behaviour.explanations.habits import action_counts
from clickscape.pipeline.behaviour.explanations.roles import action_roles, lowered, place_roles
from clickscape.pipeline.behaviour.lexicon.actions import VERBS
from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.behaviour.lexicon.places import containing
from clickscape.pipeline.behaviour.lexicon.plain import in_plain_words
from clickscape.pipeline.behaviour.sequences.keys import REQUESTED_PAGE
from clickscape.pipeline.engine.arrays import tally
from clickscape.pipeline.ingest.log.events import EventLog

AMBIENT_SHARE = 0.4  # of the visitors
MOST_OF_A_KIND = 1500  # the commonest; a rarer pattern could describe only a sliver of any group
REPEATS = 5  # times, from which an event counts as repeated
STEPS, MANNER = 0.6, 0.8  # steps in a row name a group less well than a place does, and so does how an event is done
SERIES, FEWEST_IN_SERIES = r"^([^\W\d_]{1,4})[- ]?(\d{1,9})$", 5  # a catalogue’s codes, as in A1 to A43
THEN = "\n"  # between the subjects of a sequence
WORDS = ("text", "about", "name", "topic", "addition", "absence")

Found: TypeAlias = tuple[sparse.csr_array, pd.DataFrame]


@dataclass(frozen=True, eq=False)
class Patterns:
    """`table` has a row for each pattern, with these columns:

    - `kind` (event, place, sequence or habit), `text`, and how many `visitors` it is true of
    - `about`: its subjects in lower case, joined by `THEN`; two patterns about the same repeat each other
    - `place`: the row of the place that it says was visited, or -1
    - `name`, `topic`, `absence` and `weight`, as in a `Role`, and `addition`: how it reads after another name
    """

    holds: sparse.csr_array  # (the sample's visitors, patterns) 1 where it is true of the visitor
    table: pd.DataFrame
    clustered: np.ndarray  # the rows of those whom `visitors` counts
    visits: pd.DataFrame  # the sample's `visit_table`

    @cached_property
    def by_pattern(self) -> sparse.csc_array:
        """`holds`, stored so that the visitors of a pattern are quick to find."""
        return self.holds.tocsc()

    def covered(self, rows: np.ndarray) -> np.ndarray:
        """Those of some rows of the log that are in the sample."""
        return rows[rows < self.holds.shape[0]]


def find_patterns(log: EventLog, lexicon: Lexicon, rows: np.ndarray) -> Patterns:
    """The patterns of all of a log's visitors, of whom those in `rows` are clustered."""
    lexicon = in_plain_words(lexicon)
    page, action = lexicon.page_of[log.code], lexicon.action_of[log.code]
    section = np.append(lexicon.places["section"], -1)[page]
    deliberate, visits = is_deliberate(log, lexicon), visit_table(log, lexicon)
    parts = [
        *_events(log, lexicon, deliberate),
        *_places(log, lexicon.places, page),
        *_series(log, lexicon),
        *(_paths(log, lexicon.places, *each) for each in ((page, 2), (page, 3), (section, 2))),
        _deeds_in_turn(log, lexicon, np.where(deliberate[action], action, -1)),
        depth_patterns(visits, log.timed),
    ]
    holds = sparse.hstack([held for held, _ in parts], format="csr").sign()
    table = pd.concat([described for _, described in parts], ignore_index=True)
    table = table.fillna(dict.fromkeys(WORDS, "") | {"place": -1})
    table = table.astype(dict.fromkeys((*WORDS, "kind"), "str") | {"place": "int64", "weight": "float64"})
    joined = (" and " + table["name"].map(lowered)).where(table["name"] != "", "")
    table["addition"] = table["addition"].where(table["addition"] != "", joined)
    table["visitors"] = np.bincount(holds[rows].indices, minlength=len(table))
    kept = np.flatnonzero(~table["text"].duplicated())
    return Patterns(holds[:, kept], table.iloc[kept].reset_index(drop=True), rows, visits)


def is_deliberate(log: EventLog, lexicon: Lexicon) -> np.ndarray:
    """(actions,) neither a page view nor a tracker's bookkeeping, such as `scroll`, which comes on any page."""
    actions = lexicon.actions
    visitors = np.bincount(action_counts(log, lexicon).indices, minlength=len(actions))
    ambient = (actions["type"] == "custom") & (visitors > AMBIENT_SHARE * len(log.visitors)) & (actions["page"] < 0)
    return ((actions["type"] != "url") & ~(ambient & (actions["section"] >= 0))).to_numpy()


def subjects_of(lexicon: Lexicon) -> pd.Series:
    """(actions,) what the patterns of each are `about`."""
    actions = in_plain_words(lexicon).actions
    of_page = actions["token"].str.contains(f"^url:|^custom:.*{REQUESTED_PAGE}")  # a POST is about its address
    viewed = _about(lexicon.places).reindex(actions["page"].where(of_page, -1))
    return viewed.set_axis(actions.index).fillna(actions["subject"].str.lower())


def _about(places: pd.DataFrame) -> pd.Series:
    return places["label"].str.replace(r"^the (.*) section$|^“(.*)”$", r"\1\2", regex=True).str.lower()


def _common(counts: sparse.csr_array) -> np.ndarray:
    visitors = np.bincount(counts.indices, minlength=counts.shape[1])
    best = np.argsort(-visitors, kind="stable")[:MOST_OF_A_KIND]
    return best[visitors[best] >= least_count(counts.shape[0])]


def _where(flags: sparse.csr_array, described: pd.DataFrame) -> Found:
    """The commonest columns of a matrix of (visitors, the rows of `described`)."""
    held = flags.astype(np.float32)
    held.eliminate_zeros()
    kept = _common(held)
    return held[:, kept], described.iloc[kept]


def _mostly(log: EventLog, counts: sparse.csr_array) -> sparse.csr_array:
    """Whether each count is more than half of the visitor's events."""
    over = 2 * counts.data > np.repeat(log.lengths, np.diff(counts.indptr))
    return sparse.csr_array((over, counts.indices.copy(), counts.indptr.copy()), counts.shape)


def _events(log: EventLog, lexicon: Lexicon, deliberate: np.ndarray) -> list[Found]:
    """Who did each event, who did it again and again, and, where it has no page, who did little else or ended on it."""
    counts = action_counts(log, lexicon)
    kept = _common(counts)
    actions, counts = lexicon.actions.iloc[kept], counts[:, kept]
    table = action_roles(lexicon, actions.index, pd.Series(deliberate)).assign(
        kind="event",
        text=actions["text"],
        about=subjects_of(lexicon),
        place=actions["page"].where(actions["type"] == "url", -1),
    )
    manner = table.assign(kind="habit", topic="", absence="", weight=MANNER * table["weight"])

    def told(flags: sparse.csr_array, among: pd.Series, text: pd.Series, name: pd.Series) -> Found:
        at = np.flatnonzero(among & (table["name"] != ""))
        return _where(flags[:, at], manner.assign(text=text, name=name).iloc[at])

    text, name, topic = (table[column].astype("str") for column in ("text", "name", "topic"))
    loose = (actions["type"] == "custom") & (actions["section"] < 0) & (topic != "") & text.str.startswith("Did “")
    active = np.flatnonzero(log.lengths)
    last = tally(active, lexicon.action_of[log.code[log.offsets[active + 1] - 1]], (len(log.visitors), len(deliberate)))
    again = ("Repeat " + topic).where(loose, name + " again and again")
    return [
        (counts, table),
        told(counts >= REPEATS, pd.Series(deliberate[kept], table.index), text + f" {REPEATS} times or more", again),
        told(_mostly(log, counts), loose, "Mostly d" + text.str[1:], "Stick to " + topic),
        told(last[:, kept], loose, "Ended with" + text.str[3:], "Stop at " + topic),
    ]


def _places(log: EventLog, places: pd.DataFrame, page: np.ndarray) -> list[Found]:
    counts = tally(log.owner, page, (len(log.visitors), len(places))) @ containing(places)
    visited = counts @ sparse.diags_array(places["folder"].to_numpy(np.float32))
    inside = pd.Series(
        np.where(places["label"].str.startswith("the "), "Stayed mostly in ", "Stayed mostly on "), dtype="str"
    )
    found = []
    for flags, verb, never in ((visited, "Visited ", {}), (_mostly(log, counts), inside, {"absence": ""})):
        held, some = _where(flags, places.assign(text=verb + places["label"]))
        words = {"kind": "place", "text": some["text"], "about": _about(some), "place": some.index}
        found.append((held, place_roles(some).assign(**words, **never)))
    return found


def _series(log: EventLog, lexicon: Lexicon) -> list[Found]:
    """Codes that differ only in their numbers stand for the sections that a log of bare items lacks."""
    actions = lexicon.actions[lexicon.actions["type"].isin(["url", "custom"])]
    codes = actions[["type", "subject"]].join(actions["subject"].str.extract(SERIES)).dropna()
    codes = codes.sort_values(1, key=lambda numbers: numbers.astype(int))
    codes = codes[codes.groupby(["type", 0])[1].transform("size") >= FEWEST_IN_SERIES]
    series = codes.groupby(["type", 0])
    ends = series["subject"].agg(["first", "last"]).reset_index()
    if len(ends) < 2:
        return []
    series_of = series.ngroup().reindex(lexicon.actions.index, fill_value=-1).to_numpy()[lexicon.action_of]
    counts = tally(log.owner, series_of[log.code], (len(log.visitors), len(ends)))
    span, topic = "“" + ends["first"] + "” to “" + ends["last"] + "”", ends["first"] + " to " + ends["last"]
    verb = ends["type"].map(VERBS)
    table = pd.DataFrame({"kind": "habit", "about": topic.str.lower(), "name": "Browse " + topic, "weight": 1.0})
    return [
        _where(counts, table.assign(text=verb + " one of " + span, absence=" but skip " + topic)),
        _where(_mostly(log, counts), table.assign(text="Mostly " + verb.str.lower() + " " + span)),
    ]


def _paths(log: EventLog, places: pd.DataFrame, step: np.ndarray, length: int) -> Found:
    held, steps = _runs(log, step, length, len(places))
    labels, roles = _picked(places["label"], steps), place_roles(places.loc[np.unique(steps)])
    topics = _picked(roles["topic"], steps)
    text = "Went from " + labels[0] + " to " + labels[1] if length == 2 else labels[0].str.cat(labels[1:], " → ")
    name = ("Go from " + topics[0] + " to " + topics[1]).where((topics[0] != "") & (topics[1] != ""), "")
    name = name.where((topics[0] != topics[1]) & (length == 2), "")
    return held, _sequences(text, name, _picked(_about(places), steps))


def _deeds_in_turn(log: EventLog, lexicon: Lexicon, step: np.ndarray) -> Found:
    held, steps = _runs(log, step, 2, len(lexicon.actions))
    roles = action_roles(lexicon, pd.Index(np.unique(steps)), pd.Series(True, lexicon.actions.index))
    (first, second), names, topics = (
        _picked(each, steps) for each in (lexicon.actions["deed"], roles["name"], roles["topic"])
    )
    name = ("Go from " + topics[0] + " to " + topics[1]).where(
        (topics[0] != "") & (topics[1] != ""), names[0] + ", then " + names[1].map(lowered).astype("str")
    )
    name = name.where((names[0] != "") & (names[1] != "") & (names[0] != names[1]), "")
    text = first + ", then " + second.str[0].str.lower() + second.str[1:]
    return held, _sequences(text, name, _picked(subjects_of(lexicon), steps))


def _picked(words: pd.Series, steps: np.ndarray) -> list[pd.Series]:
    return [words.loc[step].astype("str").reset_index(drop=True) for step in steps]


def _sequences(text: pd.Series, name: pd.Series, subjects: list[pd.Series]) -> pd.DataFrame:
    about = subjects[0].str.cat(subjects[1:], THEN)
    return pd.DataFrame({"kind": "sequence", "text": text, "name": name, "about": about, "weight": STEPS})


def _runs(log: EventLog, step: np.ndarray, length: int, size: int) -> tuple[sparse.csr_array, np.ndarray]:
    """Who took each common run of steps within a session, and its steps (length, runs), which are below `size`.

    Repeats and negative steps are left out.
    """
    session = np.cumsum(log.opens_session)
    at = np.flatnonzero(step >= 0)
    at = at[(np.diff(step[at], prepend=-1) != 0) | (np.diff(session[at], prepend=0) != 0)]
    starts = (
        np.flatnonzero(session[at[: len(at) - length + 1]] == session[at[length - 1 :]])
        if len(at) >= length
        else at[:0]
    )
    runs = np.zeros(len(starts), np.int64)
    for offset in range(length):
        runs = runs * size + step[at[starts + offset]]
    run_of, distinct = pd.factorize(runs)
    counts = tally(log.owner[at[starts]], run_of, (len(log.visitors), len(distinct)))
    kept = _common(counts)
    steps = np.array([distinct[kept] // size**power % size for power in reversed(range(length))])
    return counts[:, kept], steps
