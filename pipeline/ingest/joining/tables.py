"""What a log keeps and says of its joined ids."""

import numpy as np
import pandas as pd

from clickscape.pipeline.ingest.joining.groups import KINDS, LOGIN, PERSON, Groups
from clickscape.pipeline.wording import counted

JOINED = "joined"  # the kind of notice


def link_table(texts: pd.Series, links: pd.DataFrame) -> pd.DataFrame:
    """Numbered links as text, for `BatchedLog.links`."""
    ends = {end: texts.array.take(links[end].to_numpy()) for end in ("id", "to")}
    return pd.DataFrame({**ends, "kind": pd.array(KINDS, "str").take(links["kind"].to_numpy())})


def joined_ids(groups: Groups, names: np.ndarray, before: np.ndarray, after: np.ndarray) -> pd.DataFrame:
    """Each id that is no visitor's own, with the visitor whom it names. Rows known as `before[i]` are now `after[i]`.

    The id of a device whose rows went to several users names the first of them.
    """
    links = groups.links[groups.links["kind"] < LOGIN]
    others = np.concatenate([links["id"], links["to"][links["kind"] != PERSON]])
    visitors = np.concatenate([after, names[groups.group[others]]])
    found = pd.DataFrame({"id": np.concatenate([before, others]), "visitor": visitors})
    found = found[~found["id"].isin(after) & found["visitor"].isin(after)].drop_duplicates("id")
    return pd.DataFrame({name: groups.texts.array.take(column.to_numpy()) for name, column in found.items()})


def notices(before: np.ndarray, after: np.ndarray, when: str = "") -> pd.DataFrame:
    """Say how many visitors have rows under more than one id. `when` starts the sentence."""
    sizes = pd.DataFrame({"before": before, "after": after}).drop_duplicates()["after"].value_counts()
    sizes = sizes[sizes > 1]
    text = (
        f"{when}{counted(int(sizes.sum()), 'id')} were joined into {counted(len(sizes), 'visitor')}, "
        "as the log shows that they belong together, such as before and after a login."
    )
    return pd.DataFrame([(JOINED, text)] if len(sizes) else [], columns=["kind", "text"], dtype="str")
