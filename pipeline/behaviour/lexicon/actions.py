"""Events in words."""

import re

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.lexicon.places import USUAL_SHARE, usual
from clickscape.pipeline.behaviour.sequences.keys import REQUESTED_PAGE, event_keys
from clickscape.pipeline.behaviour.sequences.schemes import Identity
from clickscape.pipeline.engine.arrays import first_of_each, on_distinct, tally
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.wording import quoted, shortened

VERBS = {"url": "Viewed", "click": "Clicked", "text": "Typed in", "error": "Hit the error", "custom": "Did"}
TAGS = {"a": "link", "img": "image", "input": "field", "textarea": "field", "select": "list", "": "element"}
PAIR = ["token", "caption"]
COLUMNS = ["key", "token", "type", "subject", "deed", "text", "page", "section"]
TRANSLATION_SAMPLE = 500_000  # clicks


def action_table(
    log: EventLog,
    identity: Identity,
    page_of: np.ndarray,
    places: pd.DataFrame,
    traffic: np.ndarray,
    at_home: float,
    namesakes: bool,
) -> tuple[pd.DataFrame, pd.DataFrame, np.ndarray]:
    """The distinct things that visitors do, their variants, and which of them each row of the catalog is.

    Actions: key (of its first variant), token (the recommended scheme's), type, subject, deed (`Clicked “Start
    trial”`), text (the deed and, if it has one, its page; unique), page (its usual page, or -1) and section (its
    commonest, or -1). Variants: key, action, events, and whether the key's element is that action under `any_caption`.
    An event is named with a page if at least the share `at_home` of its occurrences are there. With
    `namesakes`, a text counts all events that it is true of, and a deed that actions would share is their whole text.
    """
    (token_of, token_names), (caption_of, captions) = (pd.factorize(identity.table[each]) for each in PAIR)
    token_of, caption_of = token_of[identity.row], caption_of[identity.row]
    main = usual(token_of, caption_of, traffic, USUAL_SHARE).reindex(token_of).to_numpy()
    merged = _one_thing(log, token_names, token_of, caption_of)[token_of] & ~np.isnan(main)
    caption_of = np.where(merged, main, caption_of).astype(np.int64)
    action_of, pairs = pd.factorize(token_of * len(captions) + caption_of)
    table = pd.DataFrame({"token": token_names[pairs // len(captions)], "caption": captions[pairs % len(captions)]})
    table["page"] = usual(action_of, page_of, traffic, at_home).reindex(table.index, fill_value=-1)
    section_of = np.append(places["section"], -1)[page_of]
    table["section"] = usual(action_of, section_of, traffic, 0)
    _word(table, places, namesakes)
    final = pd.factorize(table["text"])[0].astype(np.int32)
    variants = table[["key"]].assign(
        action=final, events=np.bincount(action_of, traffic), any_caption=np.bincount(action_of, merged) > 0
    )
    return table.drop_duplicates("text")[COLUMNS].reset_index(drop=True), variants, final[action_of]


def on_page(name: str) -> str:
    """How an action's text ends, if it is named with its page."""
    return f" on {quoted(name)}"


def further_actions(events: pd.DataFrame, places: pd.DataFrame) -> pd.DataFrame:
    """A row of actions for each token, caption and page. Only a request is known to happen on no other page."""
    table = events.assign(
        page=events["page"].where(events["token"].str.contains(f"^url:|^custom:.*{REQUESTED_PAGE}"), -1)
    )
    table["section"] = np.append(places["section"], -1)[table["page"]]
    _word(table, places, namesakes=False)
    return table[COLUMNS].assign(text=table["text"].where(table["page"] >= 0, table["deed"]), events=0)


def _one_thing(log: EventLog, tokens: pd.Index, token_of: np.ndarray, caption_of: np.ndarray) -> np.ndarray:
    """(tokens,) whether an element's captions are translations of one another, and not different buttons.

    They are if it has an id, or if those who click it again always meet the caption that they met before.
    """
    at = np.flatnonzero(tokens.str.startswith("click:")[token_of][log.code])[:TRANSLATION_SAMPLE]
    variant_of, variants = pd.factorize(token_of * (caption_of.max(initial=0) + 1) + caption_of)
    met = tally(log.owner[at], variant_of[log.code[at]], (len(log.visitors), len(variants))).tocoo()
    token, shape = token_of[first_of_each(variant_of)][met.col], (len(log.visitors), len(tokens))
    clicks, captions = tally(met.row, token, shape, met.data), tally(met.row, token, shape)
    again = clicks.data > 1
    repeaters, constant = (
        np.bincount(clicks.indices[kept], minlength=len(tokens)) for kept in (again, again & (captions.data == 1))
    )
    return tokens.str.contains("#", regex=False) | ((constant >= 0.95 * repeaters) & (repeaters >= 5))


def _word(table: pd.DataFrame, places: pd.DataFrame, namesakes: bool) -> None:
    table[["type", "identity"]] = table["token"].str.extract(r"(?s)^(\w+):(.*)")
    table["key"], kind = event_keys(table), table["type"]
    page = places["name"].reindex(table["page"]).set_axis(table.index).fillna("")
    name = table["identity"].str.replace(REQUESTED_PAGE, "", regex=True)
    element = on_distinct(table["identity"], lambda few: few.map(_element_words))
    subject = table["caption"].where(table["caption"] != "", element.mask(kind == "error", "unknown"))
    subject = subject.mask(kind == "custom", name.str.replace(r"(\w)_(\w)", r"\1 \2", regex=True))
    table["subject"] = subject.mask(kind == "url", page.replace("", "a page")).map(lambda words: shortened(words, 80))
    table["deed"] = kind.map(VERBS) + " " + table["subject"].map(quoted)
    where = page.map(on_page).astype("str").where((page != "") & (page != table["subject"]) & (kind != "url"), "")
    # Links with one caption are one action, but a button with an id is not the same as another, or as a link.
    deed, apart = table["deed"], (kind == "click") & table["identity"].str.contains("#", regex=False)
    alike = apart & (deed + where).duplicated(keep=False)
    if namesakes:
        shared = deed.duplicated(keep=False) & (kind != "url")
        pooled = shared & ~apart & deed.isin(deed[~apart & (where == "")])
        where, table["page"] = where.mask(pooled, ""), table["page"].mask(pooled, -1)
        alike |= shared & (where == "") & deed.isin(deed[apart])
    table["text"] = deed.mask(alike, deed + " (" + element + ")") + where
    if namesakes:
        table["deed"] = deed.mask(shared, table["text"])


def _element_words(element: str) -> str:
    """`input#login-email` becomes `login email`."""
    names = re.findall(r"""[#.=]["']?([\w-]{2,})""", element)
    if not names:
        tag = re.split(r"\W", element)[0]
        return TAGS.get(tag, tag)
    return re.sub(r"[-_]+|(?<=[a-z])(?=[A-Z])", " ", max(names, key=len)).strip().lower()
