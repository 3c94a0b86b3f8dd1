"""What is said of the files and sheets that have no events."""

from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from clickscape.pipeline.errors import NoEvents
from clickscape.pipeline.wording import counted

NAMED_FILES = 20  # for one reason; an export by the hour can have thousands of empty ones


def notices(left_out: Sequence[NoEvents]) -> pd.DataFrame:
    """A row of `BatchedLog.notices` for each reason."""
    names = defaultdict[str, list[str]](list)
    for each in left_out:
        names[each.reason].append(each.name)
    texts = [f"Skipped {_listed(sorted(some))}: {reason}." for reason, some in names.items()]
    return pd.DataFrame({"kind": "file", "text": texts}, dtype="str")


def likeliest(left_out: Sequence[NoEvents]) -> NoEvents:
    """The error to raise when no file has events: that of the file which was most likely meant to."""
    return max(left_out, key=lambda each: each.roles_found)


def _listed(names: list[str]) -> str:
    more = len(names) - NAMED_FILES
    *others, last = [f"“{name}”" for name in names[:NAMED_FILES]] + [counted(more, "more file")] * (more > 0)
    return f"{', '.join(others)} and {last}" if others else last
