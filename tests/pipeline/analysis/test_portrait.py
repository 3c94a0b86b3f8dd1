import numpy as np
import pandas as pd
import pytest

from tests.pipeline.logs import random_paths, visits
from tests.pipeline.runs import analysis_of


@pytest.fixture(scope="module")
def analysis():
    """Sixty who read, and forty who also like what they read. The log has an order, but no times."""
    readers = random_paths(60, ["read", "scroll", "open"], longest=30)
    events = visits(*readers, *(f"{path} like like like" for path in readers[:40]), gap=1)
    events["event"], events["order"] = (
        events.pop("url").str[1:],
        events.pop("time").groupby(events["visitor"]).cumcount(),
    )
    events["plan"] = np.where(events["visitor"] < "v0060", "free", "paid")
    return analysis_of(events, k=2)


def test_a_group_that_is_marked_by_an_absence_says_so(analysis):
    portrait = analysis.portrait("has:plan=free")
    assert portrait.description.lower().endswith("none did “like”.")
    assert portrait.highlights().iloc[0].tolist() == ["Never did “like”", 1, 0]


def test_nothing_restates_a_selection(analysis):
    liked = analysis.portrait("did:Did “like”")
    told = pd.concat([liked.highlights(), liked.patterns(), liked.reverse.highlights()])
    assert not told["text"].str.contains("like").any() and "like" not in liked.description
    assert analysis.portrait("has:plan=free").attributes().empty


def test_what_the_log_cannot_measure_is_empty(analysis):
    table = analysis.clusters
    assert table[["median_seconds", "median_pace", "error_rate", "rage_click_rate"]].isna().all(axis=None)
    assert table["description"].str.endswith(".").all()


def test_the_most_typical_visitors_are_of_a_usual_length(analysis):
    portrait = analysis.portrait("has:plan=free")
    usual = analysis.visitors_of(portrait.group)["events"].quantile([0.3, 0.7])
    assert portrait.central(6)["events"].between(*usual).all()
