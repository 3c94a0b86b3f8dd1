"""A site's sensitive pages, the events on them, and the texts that name either."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.lexicon.actions import AT_HOME_SHARE, VERBS
from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.behaviour.lexicon.places import TITLE_BREAK, containing
from clickscape.pipeline.engine.arrays import on_distinct, slices
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.interests.profiles.browsing import distinct_pages
from clickscape.pipeline.interests.profiles.sensitive import IN_TEXT
from clickscape.pipeline.wording import quoted

HIDDEN_PLACE = {"name": "Hidden page", "topic": "Hidden", "label": "a hidden page", "path": "a hidden page"}
PHRASES_AT_ONCE = 400  # a longer alternation outgrows the memory that the regular expression engine allows itself
TITLE_START = 40  # characters; names are cut short a little later


@dataclass(frozen=True, eq=False)
class Topics:
    urls: pd.Series  # of the pages that were classified as sensitive
    phrases: pd.Series  # how sentences name sensitive pages and events

    @classmethod
    def of(cls, pages: pd.DataFrame, log: EventLog, words: Lexicon) -> "Topics":
        """`pages` are the whole site's, as in `Browsing.pages`. `log` and `words` are the sample and its lexicon."""
        sensitive = pages["sensitive"]
        parts = pages["title"].str.split(TITLE_BREAK, regex=True).explode().astype("str").str.strip()
        titles = _only(parts, sensitive[parts.index].to_numpy())
        named = titles.map(lambda title: quoted(title)[: TITLE_START + 1]).astype("str")
        found = cls(pages["url"][sensitive], pd.concat([named, pages["url"][sensitive].map(words.site.path)]))
        places = found._places(words)
        found = found._with(*(_only(words.places[name], places) for name in ("label", "path")))
        actions = found._actions(log, words, found._events(log, words, places))
        return found._with(*(_only(words.actions[name], actions) for name in ("deed", "text")))

    def named_in(self, texts: pd.Series) -> np.ndarray:
        return on_distinct(texts.fillna(""), self._named_in).to_numpy(bool)

    def in_lexicon(self, log: EventLog, words: Lexicon) -> Lexicon:
        """Every place and action keeps its row."""
        places = self._places(words)
        actions = self._actions(log, words, self._events(log, words, places))
        return replace(
            words,
            places=words.places.assign(
                **{name: words.places[name].mask(places, to) for name, to in HIDDEN_PLACE.items()}
            ),
            actions=words.actions.mask(pd.Series(actions), _unnamed(words.actions), axis=0),
        )

    def in_visit(self, log: EventLog, words: Lexicon) -> tuple[EventLog, Lexicon]:
        """Here all that was done on a sensitive page is hidden, even if it is mostly done elsewhere."""
        events, shown = self._events(log, words, self._places(words)), self.in_lexicon(log, words)
        actions = pd.concat([shown.actions, _unnamed(words.actions)], ignore_index=True)
        action_of, page_of = words.action_of + events * len(words.actions), np.where(events, -1, words.page_of)
        catalog = log.catalog.assign(**{name: log.catalog[name].mask(events, "") for name in ("url", "title", "value")})
        return replace(log, catalog=catalog), replace(shown, actions=actions, action_of=action_of, page_of=page_of)

    def _with(self, *more: pd.Series) -> "Topics":
        return replace(self, phrases=pd.concat([self.phrases, *more]).drop_duplicates())

    def _named_in(self, texts: pd.Series) -> pd.Series:
        found, lower = texts.str.contains(IN_TEXT), texts.str.lower()
        phrases = [_pattern(phrase) for phrase in self.phrases.astype("str").str.lower() if len(phrase) > 1]
        for some in slices(len(phrases), PHRASES_AT_ONCE):
            found |= lower.str.contains("|".join(phrases[some]))
        return found

    def _places(self, words: Lexicon) -> np.ndarray:
        """(places,) A folder is sensitive by its name, or if most of its pages are."""
        places = words.places
        own = self.named_in(places["template"] + " " + places["name"].map(quoted).astype("str"))
        own = own | (places["template"].isin(self.urls) & ~places["folder"]).to_numpy()
        inside = containing(places).T
        return own | (2 * (inside @ own.astype(int)) > inside @ np.ones(len(places)))

    def _events(self, log: EventLog, words: Lexicon, places: np.ndarray) -> np.ndarray:
        """(catalog,) whether each happens on a sensitive page."""
        pages, row = distinct_pages(log.catalog["url"], log.catalog["title"])
        own = pages["url"].isin(self.urls) | (pages["url"] + " " + pages["title"]).str.contains(IN_TEXT)
        return own.to_numpy(bool)[row] | np.append(places, False)[words.page_of]

    def _actions(self, log: EventLog, words: Lexicon, events: np.ndarray) -> np.ndarray:
        """(actions,) whether each names something sensitive, or is mostly done on such pages."""
        action, count = words.action_of[log.code], len(words.actions)
        there, anywhere = np.bincount(action, events[log.code], count), np.bincount(action, minlength=count)
        return (there > AT_HOME_SHARE * anywhere) | self.named_in(words.actions["text"])


def _only(texts: pd.Series, sensitive: np.ndarray) -> pd.Series:
    """The texts that nothing harmless goes by."""
    return texts[sensitive & ~texts.isin(texts[~sensitive]).to_numpy() & (texts != "").to_numpy()].drop_duplicates()


def _pattern(phrase: str) -> str:
    """/care is not named by /careers."""
    whole = phrase[-1].isalnum() and not phrase.startswith("“")
    return re.sub(r"([\\.^$*+?{}\[\]|()])", r"\\\1", phrase) + "(?:[^a-z0-9_-]|$)" * whole


def _unnamed(actions: pd.DataFrame) -> pd.DataFrame:
    deed = (actions["type"].map(VERBS) + " something hidden").mask(actions["type"] == "url", "Viewed a hidden page")
    return actions.assign(subject="Hidden", deed=deed, text=deed)
