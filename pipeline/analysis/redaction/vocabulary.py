"""Every text from the log that the redactor lets through, and what stands in for some that it does not."""

import re

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis.redaction.catalog import HIDDEN_DEEDS
from clickscape.pipeline.analysis.redaction.hiding import PAGE
from clickscape.pipeline.analysis.redaction.people import known_ids, tell_who
from clickscape.pipeline.analysis.redaction.stages import choices, disclosure, hiding, public_patterns
from clickscape.pipeline.behaviour.events.errors import addresses_of
from clickscape.pipeline.behaviour.explanations.journeys import stop_names
from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.behaviour.lexicon.places import usual
from clickscape.pipeline.behaviour.stages import lexicon, sample, sampled, templates
from clickscape.pipeline.engine.arrays import tally
from clickscape.pipeline.ingest.pages.error_pages import TITLE_BREAK
from clickscape.pipeline.interests.profiles.sensitive import harmless_texts, sensitive_texts
from clickscape.pipeline.interests.profiles.stages import SitePages, site_pages
from clickscape.pipeline.privacy.anonymity import FEWEST_VISITORS, generalised, shared

NEARLY_ALL = 0.95  # of an event's occurrences must become one redacted event, for that one to stand in for it
# Several visitors can share a customer or an address, so an attribute with such a name counts as an id.
ID_COLUMN = (
    r"(?:^|[\W_])(?i:u{0,2}id|guid|e?mail|ip|phone|user|login|(?:user|first|last|full|sur)[\W_]?name)$|[a-z]I[dD]$"
)


def vocabulary(run: LogRun, personal: bool) -> pd.Series:
    """What to show for each cleared text, indexed by that text: beside one person, or in a view of groups."""

    def make() -> pd.Series:
        words = run[disclosure].personal if personal else run[disclosure].public
        cleared = [*_words(words), *_attribute_values(run, personal), *_listed_pages(run, personal)]
        if not personal:
            cleared += [
                run[public_patterns].table["text"],
                pd.Series(stop_names(words), dtype="str"),
                _failing_addresses(run),
            ]
        texts = pd.concat(cleared)
        found = pd.concat([pd.Series(texts.array, texts.array), _stand_ins(run, words)])
        return found[~found.index.duplicated()]

    return run.remembered(public_patterns, f"vocabulary {personal}", make)


def public_attributes(run: LogRun) -> list[str]:
    """The attributes that may be named: not those of ids, of a sensitive topic, or with only rare values."""

    def make() -> list[str]:
        names = pd.Series(run.log.attributes.columns, dtype="str")
        names = names[~(sensitive_texts(names) & run[hiding].sensitive)]
        return [name for name in names if not re.search(ID_COLUMN, name) and len(_shared_values(run, name))]

    return run.remembered(disclosure, "attributes", make)


def hidden_site_pages(run: LogRun, site: SitePages) -> np.ndarray:
    """For each of the site's pages, whether it is hidden from views of groups."""
    found, hidden = run[disclosure], site.table["sensitive"].to_numpy() & run[hiding].sensitive
    hidden[found.viewed[found.viewed >= 0]] = False  # the user's word on these is in `hidden_page`
    viewed = np.concatenate(site.page_of[: run.log.batch_of(run[sampled])])
    hidden[viewed[(viewed >= 0) & found.hidden_page]] = True
    return hidden


def _words(words: Lexicon) -> list[pd.Series]:
    places = (words.places[name] for name in ("template", "path", "name", "topic", "label"))
    return [
        *places,
        *(words.actions[name] for name in ("subject", "deed", "text")),
        pd.Series([*HIDDEN_DEEDS.values()]),
    ]


def _stand_ins(run: LogRun, words: Lexicon) -> pd.Series:
    """For each event of the plain lexicon, what it has become: the view of a template, say, or else only its type."""
    plain, log = run[lexicon], run[sample]
    traffic = np.bincount(log.code, minlength=len(log.catalog)) + 1e-6
    became = usual(plain.action_of, words.action_of, traffic, NEARLY_ALL)
    texts = words.actions["text"].take(became).set_axis(became.index).reindex(plain.actions.index)
    return texts.fillna(plain.actions["type"].map(HIDDEN_DEEDS)).set_axis(plain.actions["text"])


def _shared_values(run: LogRun, attribute: str) -> pd.Series:
    counts = run.log.attributes[attribute].value_counts().drop("", errors="ignore")
    values = pd.Series(counts.index[counts >= FEWEST_VISITORS], dtype="str")
    return values[~known_ids(run).in_each(values)]


def _attribute_values(run: LogRun, personal: bool) -> list[pd.Series]:
    found = [_shared_values(run, name) for name in public_attributes(run)]
    if not run[hiding].sensitive:
        return found
    return [values[harmless_texts(values) if personal else ~sensitive_texts(values)] for values in found]


def _failing_addresses(run: LogRun) -> pd.Series:
    """The addresses at which five visitors met an error, unless they would be hidden as pages."""
    log, found = run[sample], run[disclosure]
    urls, failed = log.catalog["url"], (log.catalog["type"] == "error").to_numpy()
    hidden = addresses_of(urls[found.hidden_page | (found.hidden_event & failed)])
    at = np.flatnonzero(failed[log.code])
    seen = tally(log.owner[at], (failed.cumsum() - 1)[log.code[at]], (len(log.visitors), int(failed.sum())))
    addresses = addresses_of(urls[failed])
    common = addresses.isin(shared(addresses, seen)) & ~addresses.isin(hidden)
    # An error page is one page whatever its address, so the page that the address asked for is judged too.
    addresses, pages = addresses[common], run[templates].of(urls[failed][common])
    for page in (pages, generalised(pages, found.shared.addresses)):
        addresses = addresses.mask(run[choices].overruling(sensitive_texts(addresses), PAGE + page), "")
    return addresses[~tell_who(known_ids(run), addresses)]


def _listed_pages(run: LogRun, personal: bool) -> list[pd.Series]:
    """The addresses, titles and deciding terms of the pages that an interest profile may list."""
    log, found, site = run[sample], run[disclosure], run[site_pages].table
    views = tally(log.owner, found.viewed[log.code], (len(log.visitors), len(site)))
    listed = np.bincount(views.indices, minlength=len(site)) >= FEWEST_VISITORS
    listed &= ~hidden_site_pages(run, run[site_pages])
    pages = site[listed & site["harmless"]] if personal and run[hiding].sensitive else site[listed]
    pages = pages[~tell_who(known_ids(run), pages["url"])]
    parts = {"", *(part for title in found.shared.texts["title"] for part in re.split(TITLE_BREAK, title))}
    titled = pages[pages["title"].map(lambda title: parts.issuperset(title.split(" | "))).astype(bool)]
    return [pages["url"], titled["title"], titled["terms"]]
