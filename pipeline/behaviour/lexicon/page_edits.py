"""What to keep when a user splits a template into its pages, or merges some pages into one."""

import re
from collections.abc import Sequence

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.pages.templates import SPLIT, Edits, levels
from clickscape.pipeline.ingest.pages.urls import ID
from clickscape.pipeline.wording import shortened

MOST_SPLIT = 5000  # URLs; with more, each page is too rare to tell anything
LONGEST_NAME = 60  # characters of the list of merged pages that names them


def splitting(template: str, urls: int, edits: Edits) -> dict[str, str]:
    """The changes to `edits` that split a template of this many URLs. An empty text removes an edit."""
    if merged := {each: "" for each, becomes in edits if becomes == template}:
        return merged
    if ID not in template:
        raise InputError("This is one page already. Only a template with :id in it, or a merged one, can be split.")
    if urls > MOST_SPLIT:
        raise InputError(f"This template stands for {urls:,} URLs. At most {MOST_SPLIT:,} can become pages.")
    return {template: SPLIT}


def merging(templates: Sequence[str], edits: Edits) -> dict[str, str]:
    """The changes that merge some templates. One alone is merged with all that differ from it only at the end."""
    if len(templates) == 1:
        pattern = re.sub(r"(?<=[/=])[^/=?]+$", ID, templates[0])
        if not pattern.endswith(ID):
            raise InputError("The home page has no others like it. Tick the pages to merge it with.")
        return {pattern: "" if dict(edits).get(pattern) == SPLIT else pattern}
    shared = set.intersection(*(set(levels(each.partition("?")[0])[:-1]) for each in templates))
    folder = max(shared, key=len, default=templates[0].partition("/")[0])
    ends = (re.sub(r"[/?{}]+", " ", each.removeprefix(folder)).strip() or "home" for each in templates)
    name = f"{folder}/{{{shortened(', '.join(ends), LONGEST_NAME)}}}"
    return dict.fromkeys([*templates, *(each for each, becomes in edits if becomes in templates)], name)
