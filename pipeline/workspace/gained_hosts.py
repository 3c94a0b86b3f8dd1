"""Keeping what a user has said of pages, when a log that named no host is read again with its hosts.

Splits, merges, corrected categories and the choices of what to hide are kept under a page's template, so `/about` is
copied to `shop.example/about`. Renames and goals need no copy, as they are looked up by `keys.without_hosts`.
"""

import re

from clickscape.pipeline.behaviour.sequences.keys import AT
from clickscape.pipeline.ingest.log.batches import BatchedLog
from clickscape.pipeline.ingest.pages.learning import learn_templates
from clickscape.pipeline.interests.profiles.store import ProfileStore
from clickscape.pipeline.workspace.notes import Notes

# Where a host is missing: in a template, or in the key under which a page or a request is hidden.
BEFORE_PATH = re.compile(rf"^(|page:|event key:custom:.*?{AT})(?=/)")


def follow_hosts(notes: Notes, profiles: ProfileStore, dataset: str, old: BatchedLog, new: BatchedLog) -> None:
    """Copy the notes on bare paths to each host that only the `new` log has. Nothing is overwritten or removed."""
    edits, hidden, own = dict(notes.page_edits()), notes.hidden_choices(), profiles.own(dataset)
    written_of = *edits, *hidden, *(each.url for each in own)
    if not any(map(BEFORE_PATH.match, written_of)) or "" not in (known := _hosts(old)):
        return
    gained = _hosts(new) - known
    copies = {_on(host, page): _on(host, becomes) for host in gained for page, becomes in edits.items()}
    notes.edit_pages({page: becomes for page, becomes in copies.items() if page not in edits})
    notes.choose_hidden({_on(host, key): hide for host in gained for key, hide in hidden.items()} | hidden)
    corrected = {each.url for each in profiles.corrections()}
    for copy in (each._replace(url=_on(host, each.url)) for host in gained for each in own):
        if copy.url not in corrected:
            profiles.correct(dataset, copy)


def _hosts(log: BatchedLog) -> set[str]:
    """The hosts as templates spell them. That of a bare path is empty."""
    templates = learn_templates(log.batches[0].load())
    pages = (templates.of(batch.load().catalog["url"]) for batch in log.batches)
    return {host for each in pages for host in each[each != ""].str.replace(r"(?s)/.*", "", regex=True).unique()}


def _on(host: str, text: str) -> str:
    return BEFORE_PATH.sub(lambda start: start[0] + host, text)
