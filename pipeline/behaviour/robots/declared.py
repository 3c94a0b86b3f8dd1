"""Visitors who say that they are robots."""

import numpy as np
import pandas as pd

from clickscape.pipeline.engine.texts import Texts

# The names of attributes, in lower case and with `_` between words.
FLAG = r"^(?:bot|robot|crawler|spider)$|(?:^|_)is_?(?:bot|robot|crawler|spider)$"
SOFTWARE = r"user_?agent|^agent$|browser|device|(?:^|_)ua(?:_|$)"
# Narrower than the list for a server's log: a site's own server sends a tracker events for people, under the name
# of an HTTP library. Cubot makes phones.
ROBOT = r"bot\b|crawl|spider|slurp|headless|phantomjs|selenium|puppeteer|playwright|lighthouse|pingdom|synthetic"
NO_ROBOT = r"cubot|\b(?:not?|non)\b"
# The HTTP libraries of mobile apps, which lists of crawlers include, though people use the apps.
APP = r"^(?:okhttp|dalvik|dart)/|cfnetwork/|alamofire/"


def declared_by_attributes(attributes: pd.DataFrame) -> np.ndarray:
    """Whether a flag such as `is_bot`, or the name of the browser or device, marks each visitor as a robot."""
    found = np.zeros(len(attributes), bool)
    names = pd.Series(attributes.columns, dtype="str")
    words = names.str.replace(r"([a-z])([A-Z])", r"\1_\2", regex=True).str.lower().str.replace(r"\W+", "_", regex=True)
    for name in names[_has(words, FLAG)]:
        found |= Texts.of(attributes[name]).test(lambda values: values.str.lower().isin(["yes", "true", "1"]))
    for name in names[_has(words, SOFTWARE)]:
        found |= Texts.of(attributes[name]).test(lambda values: _has(values, ROBOT) & ~_has(values, NO_ROBOT))
    return found


def are_apps(agents: pd.Series) -> pd.Series:
    """Whether each user agent is that of a mobile app."""
    return _has(agents, APP) & ~_has(agents, ROBOT)


def _has(texts: pd.Series, pattern: str) -> pd.Series:
    return texts.str.lower().str.contains(pattern)
