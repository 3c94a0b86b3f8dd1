"""What to call the people who go to a place: readers, comparers, form fillers."""

import numpy as np

from clickscape.pipeline.behaviour.explanations.habits import dwell
from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.behaviour.lexicon.places import containing
from clickscape.pipeline.engine.arrays import tally
from clickscape.pipeline.ingest.log.events import EventLog

# Words that mean the same on most sites. Any other place goes by what is done there.
BY_TOPIC = {
    "comparers": "pricing|prices|plans|compare",
    "readers": "blog|news|articles?|docs|documentation|api|guides?|faq|policies|reviews|stories",
    "seekers": "help|support|jobs?",
    "hunters": "sale|clearance|deals|offers|outlet",
    "shoppers": "checkout|cart|basket|payment",
    "users": "app|dashboards?|reports?|settings|account|admin|search|log in|login|sign in",
    "starters": "welcome|onboarding|trial|signup|sign up",
}
TYPING_SHARE = 0.15  # of a place's events, for it to be a form
BUSY, SLOW = 1.2, 1.3  # a place with this many times the site's clicks a view is used; with this much dwell, read


def roles(log: EventLog, lexicon: Lexicon) -> np.ndarray:
    """(places,) a plural noun for each."""
    traffic = np.bincount(log.code, minlength=len(log.catalog))
    measures = [traffic * lexicon.is_type(kind) for kind in ("url", "click", "text")]
    measures += [traffic, np.bincount(log.code, dwell(log), len(log.catalog))]
    on_page = tally(np.arange(len(traffic)), lexicon.page_of, (len(traffic), len(lexicon.places)))
    views, clicks, typing, events, seconds = np.array(measures) @ on_page @ containing(lexicon.places)
    all_views, all_clicks, _, _, all_seconds = np.sum(measures, axis=1)
    tests = [
        *(lexicon.places["topic"].str.contains(rf"(?i)\b(?:{words})\b").to_numpy(bool) for words in BY_TOPIC.values()),
        typing > TYPING_SHARE * events,
        clicks * all_views > BUSY * all_clicks * views,
        (seconds * all_views > SLOW * all_seconds * views) & (all_clicks > 0.1 * all_views),
    ]
    return np.select(tests, [*BY_TOPIC, "form fillers", "users", "readers"], "browsers")
