"""One visitor's events as lines to read."""

from functools import reduce
from operator import add

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.ingest.log.events import SECOND, EventLog


def timeline(own: EventLog, lexicon: Lexicon, raging: np.ndarray) -> pd.DataFrame:
    """A line for each run of one event at one URL within a session, of a log of one visitor.

    `raging` says of each event whether it is a rage click.

    Columns: first, stop (its positions among the visitor's events), repeats, session (from 1), time, pause (seconds
    since the line before in the session), seconds (that the run took), url, page (its label,
    or empty), type, deed, detail (such as its item), arrives (at another URL), rage.
    """
    action, url = lexicon.action_of[own.code], pd.factorize(own.catalog["url"].take(own.code))[0]
    arrives = own.opens_session | (np.diff(url, prepend=-1) != 0)
    detail = _details(own.catalog).take(own.code)
    first = np.flatnonzero(arrives | (np.diff(action, prepend=-1) != 0) | (detail != detail.shift()).to_numpy())
    stop = np.append(first[1:], len(action))[: len(first)]
    return pd.DataFrame(
        {
            "first": first,
            "stop": stop,
            "repeats": stop - first,
            "session": np.cumsum(own.opens_session)[first],
            "time": pd.to_datetime(own.time[first], unit="us"),
            "pause": np.where(own.opens_session[first], 0, own.time[first] - own.time[first - 1]) / SECOND,
            "seconds": (own.time[stop - 1] - own.time[first]) / SECOND,
            "url": own.catalog["url"].array.take(own.code[first]),
            "page": np.append(lexicon.places["label"], "")[lexicon.page_of[own.code[first]]],
            **{name: lexicon.actions[name].array.take(action[first]) for name in ("type", "deed")},
            "detail": detail.array.take(first),
            "arrives": arrives[first],
            "rage": np.diff(np.cumsum(np.append(0, raging))[np.append(first, len(action))]) > 0,
        }
    )


def _details(catalog: pd.DataFrame) -> pd.Series:
    """`Blue shirt · worth 12.5`, or `GET 200 · from https://example.org/`."""
    request = (catalog["method"] + " " + catalog["status"]).str.strip()
    worded = {"": catalog["item"], "worth ": catalog["amount"], " ": request, "from ": catalog["referrer"]}
    parts = [(f" · {words.lstrip()}" + texts).where(texts != "", "") for words, texts in worded.items()]
    return reduce(add, parts).str.removeprefix(" · ")
