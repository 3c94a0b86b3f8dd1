"""What a redacted analysis hides and what it names, for its owner to check before anyone else sees it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis import tables
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.redaction.catalog import MARK, wording_of
from clickscape.pipeline.analysis.redaction.hiding import EVENT, PAGE
from clickscape.pipeline.analysis.redaction.stages import choices, disclosure
from clickscape.pipeline.behaviour.lexicon.places import containing
from clickscape.pipeline.behaviour.stages import lexicon, sample
from clickscape.pipeline.engine.arrays import on_distinct, tally
from clickscape.pipeline.privacy.anonymity import FEWEST_VISITORS, generalised, visitors_sharing
from clickscape.pipeline.privacy.redactor import Redactor
from clickscape.pipeline.wording import counted

NAME_START, LONGEST_CUT = 16, 100  # a chart may cut a name short anywhere between so many characters
SOME_PAGES = "Some pages at "  # before an address that stands for several, of which not all are hidden
TOPICS = "health, religion, sexuality or politics"


@dataclass(frozen=True, eq=False)
class Review:
    """Its tables have key (for `choose_hidden`), kind, name, address and visitors, the most visited first."""

    _context: Context = field(repr=False)  # of the redacted analysis

    def hidden(self) -> pd.DataFrame:
        """The pages and events that are hidden for their subject, and `why`. This is for the owner's eyes only."""
        return self._context.run.remembered(disclosure, "hidden", self._hidden)

    def _hidden(self) -> pd.DataFrame:
        run = self._context.run
        found, words, log = run[disclosure], run[lexicon], run[sample]
        rows = np.flatnonzero(found.hidden_page | found.hidden_event)
        every_page = on_distinct(wording_of(log)["page"], lambda pages: generalised(pages, found.shared.addresses))
        page, place = every_page.iloc[rows].reset_index(drop=True), words.page_of[rows]
        name = pd.Series(np.append(words.places["name"], "")[place], dtype="str")
        subject = pd.Series(words.actions["subject"].array.take(words.action_of[rows]))
        address = on_distinct(page, lambda pages: pages.map(words.site.path).astype("str"))
        name = name.where(page == np.append(words.places["template"], "")[place], address)
        name = name.mask(page.isin(every_page[~found.hidden_page].unique()), SOME_PAGES + address)
        pages = pd.DataFrame({"key": PAGE + page, "kind": "Page", "name": name, "address": address})
        events = pd.DataFrame({"key": EVENT + subject, "kind": "Event", "name": subject, "address": ""})
        seen = tally(log.owner, log.code, (len(log.visitors), len(log.catalog)))[:, rows]
        parts = []
        for table, hidden in ((pages, found.hidden_page[rows]), (events, found.hidden_event[rows])):
            visitors = visitors_sharing(table["key"].where(hidden), seen)
            table = table[hidden].drop_duplicates("key")
            parts.append(table.assign(visitors=table["key"].map(visitors).astype(int)))
        table = pd.concat(parts).query("visitors > 0")
        ticked = run[choices].is_ticked(table["key"])
        return _shown(table.assign(why=np.where(ticked, "Ticked by you", "Looks sensitive")))

    def named(self) -> pd.DataFrame:
        """Every page, section and event that may be named."""
        return self.named_in(None)

    def named_in(self, text: str | None) -> pd.DataFrame:
        """The pages, sections and events that a text names, such as that of a report."""
        log, words = self._context.run[sample], self._context.lexicon
        places, actions, size = words.places, words.actions, len(log.visitors)
        visited = tally(log.owner, words.page_of[log.code], (size, len(places))) @ containing(places)
        pages = pd.DataFrame(
            {
                "key": PAGE + places["template"],
                "kind": np.where(places["folder"], "Section", "Page"),
                "name": places["name"].mask(places["folder"], places["topic"]),
                "address": places["template"].map(words.site.path),
                "visitors": np.bincount(visited.indices, minlength=len(places)),
            }
        )
        done = visitors_sharing(actions["subject"], tally(log.owner, words.action_of[log.code], (size, len(actions))))
        events = actions[(actions["type"] != "url") & ~actions["token"].str.endswith(MARK)]["subject"]
        events = pd.DataFrame(
            {
                "key": EVENT + events,
                "kind": "Event",
                "name": events,
                "address": "",
                "visitors": events.map(done).astype(int),
            }
        )
        listed = ~places["template"].str.endswith(MARK) & pages["name"].str.contains(r"\w")
        if text is not None:
            spellings = places[["name", "topic", "label", "path"]]
            printed = names_in(text, {*spellings.to_numpy().ravel(), *events["name"]})
            listed, events = listed & spellings.isin(printed).any(axis=1), events[events["name"].isin(printed)]
        table = pd.concat([pages[listed], events]).sort_values("visitors", ascending=False, kind="stable")
        return _shown(table.drop_duplicates("key"))

    @property
    def ids_remark(self) -> str:
        """What visitors go by."""
        if not self._context.aliased:
            return "Visitors go by their real ids."
        asked = self._context.redaction and self._context.redaction.real_ids
        why = "because a server’s ids would let a reader test IP addresses" if asked else "not by their real ids"
        return f"Visitors go by aliases, {why}."

    def remarks(self) -> list[str]:
        """What is and is not shown, in sentences for the readers."""
        shown, hidden = self._context.redaction, self.hidden()
        assert shown, "only a redacted analysis is reviewed"
        run = self._context.run
        pages = len(np.unique(run[lexicon].page_of[run[disclosure].hidden_page]))  # one address can stand for many
        counts = {"page": pages, "event": int((hidden["kind"] == "Event").sum())}
        things = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
        things = "at least " * hidden["name"].str.startswith(SOME_PAGES).any().item() + things
        causes = {"Looks sensitive": f"recognised as {TOPICS}", "Ticked by you": "chosen by hand"}
        why = ", or ".join(words for cause, words in causes.items() if (hidden["why"] == cause).any())
        found = [
            self.ids_remark,
            f"Nothing is quoted from the log unless at least {FEWEST_VISITORS} visitors share it.",
            *([f"Hidden: {things}, {why}."] if things else []),
        ]
        if shown.sensitive:
            return [*found, f"Pages on {TOPICS} are included."]
        if not (hidden["why"] == "Looks sensitive").any():
            found.append(f"No page was {'hidden as' if things else 'recognised as'} {TOPICS}.")
        return [*found, "Beside a single visitor, only pages known to be harmless are named."]


def names_in(text: str, names: Iterable[str]) -> set[str]:
    """The names that a text has, whole or cut short by an ellipsis. Part of a longer name or word does not count."""
    found = set()
    for name in sorted((name for name in names if len(name) > 1 and name[:NAME_START] in text), key=len, reverse=True):
        cut = (f"{re.escape(name[:end].rstrip())}…" for end in range(NAME_START, min(len(name), LONGEST_CUT)))
        if re.search("|".join(cut) or "(?!)", text):
            found.add(name)
        text, count = re.subn(rf"(?<![\w/]){re.escape(name)}(?![\w/])", "\n", text)
        if count:
            found.add(name)
    return found


def _shown(table: pd.DataFrame) -> pd.DataFrame:
    return Redactor()(tables.REVIEW, table.sort_values("visitors", ascending=False, kind="stable", ignore_index=True))
