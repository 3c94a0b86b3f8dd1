"""A site with more rare pages than are classified."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from clickscape.pipeline.ingest.pages import long_tail
from clickscape.pipeline.interests.profiles import page_sample, stages
from clickscape.pipeline.settings import Lens
from tests.pipeline.runs import opener

NAMES = ["zq" + "".join(letters) for letters in product("bcdfghjk", repeat=3)][:300]
TITLES = {"s": "Soccer league goals", "t": "Telescope galaxy astronomy", "c": "Diabetes symptoms and treatment"}


@pytest.fixture(scope="module")
def analysis(tmp_path_factory):
    """60 visitors. Each reads the chess page, and of pages that nobody else does: 3 in /s, 1 in /t and 1 in /c."""
    rows = []
    for number, name in enumerate(NAMES):
        folder = "ssstc"[number % 5]
        rows.append((f"v{number // 5}", f"https://x.test/{folder}/{name}", f"{TITLES[folder]} {name}"))
    rows += [(f"v{number}", "https://x.test/chess", "Chess openings and endgames") for number in range(60)]
    events = pd.DataFrame(rows, columns=["visitor", "url", "title"]).reset_index(names="order")
    with pytest.MonkeyPatch.context() as patch:
        for module, name, value in (
            (long_tail, "MOST_PAGES", 50),
            (page_sample, "MOST_RARE", 50),
            (page_sample, "SAMPLED", 30),
            (page_sample, "FEWEST_OF_TEMPLATE", 4),
            (stages, "MOST_ON_DEMAND", 20),
        ):
            patch.setattr(module, name, value)
        yield opener(tmp_path_factory.mktemp("rare"), events)(k=2).with_interests()


def weights(subject):
    tree = subject.profile.tree
    return tree[tree["parent"] == "Top"].set_index("category")["weight"].to_dict()


def test_common_pages_stand_for_themselves_and_each_template_has_its_share_of_the_sample(monkeypatch):
    monkeypatch.setattr(page_sample, "MOST_RARE", 500)
    monkeypatch.setattr(page_sample, "SAMPLED", 100)
    views, template = np.repeat([5, 4, 1], [3, 10, 1000]), np.repeat([0, 1, 0], [3, 10, 1000])
    found = page_sample.sample_weights(views, template)
    assert found[:13].tolist() == [1] * 13
    assert sorted(found[13:]) == [0] * 900 + [10] * 100
    assert page_sample.sample_weights(views[:503], template[:503]).tolist() == [1] * 503


def test_everyones_profile_is_estimated_and_says_so(analysis):
    everyone = analysis.interests("everyone", Lens("count"))
    assert weights(everyone) == pytest.approx({"Top/Sports": 180, "Top/Science": 60, "Top/Games": 60})
    assert everyone.profile.summary == "About 300 visits, estimated from a sample of 25 pages, 0% unclassified."
    assert everyone.profile.pages["url"].iloc[0] == "x.test/chess"
    assert sum(weights(everyone.by_section()).values()) == pytest.approx(300)


def test_one_visitors_profile_has_all_their_pages(analysis):
    visitor = analysis.interests("visitor:v7", Lens("count"))
    assert weights(visitor) == {"Top/Sports": 3, "Top/Science": 1, "Top/Games": 1}
    assert visitor.profile.summary == "5 visits to 5 pages, 0% unclassified."


def test_skipped_pages_are_hidden_if_their_templates_sample_is_sensitive(analysis):
    shown = analysis.redacted()
    assert set(analysis.review().named()["address"]) == {"/chess", "/s/:id", "/t/:id"}
    visitor = shown.visitor(shown.ids[analysis.visitor("v7").row])
    assert visitor.timeline()["hidden_pages"].iloc[0] >= 2
    assert shown.interests(f"visitor:{shown.ids[visitor.row]}").profile.visits == 5


def test_an_address_of_which_only_some_pages_are_hidden_says_so(tmp_path):
    titles = ["Chemotherapy", "HIV test", *["Soccer league goals", "Tennis players"] * 10]
    rows = [(f"v{at % 6}", f"https://x.test/a/{at}", f"{title} {at}") for at, title in enumerate(titles, 1000)]
    events = pd.DataFrame(rows, columns=["visitor", "url", "title"]).reset_index(names="order")
    analysis = opener(tmp_path, events)(k=1)
    assert analysis.review().hidden()["name"].str.startswith("Some pages at /a/").tolist() == [True]
    assert any(remark.startswith("Hidden: at least ") for remark in analysis.redacted().privacy_remarks)
