"""Every page's callbacks, on a log in several batches whose ids, URLs and captions are long."""

import json
from contextlib import closing
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest

from clickscape.dashboard.app import PAGES
from clickscape.dashboard.components.payload import fitting
from clickscape.dashboard.view import Services
from clickscape.pipeline.behaviour import stages
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.ingest.log import batches
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.pipeline.workspace.jobs import Jobs
from tests.dashboard.callbacks import Tab

VISITORS, LENGTH, TOPICS = 2400, 10, 600
LONG = "ж" * 190  # six bytes each in JSON


def long_winded_log():
    rng = np.random.default_rng(0)
    visitor = np.repeat(np.arange(VISITORS), LENGTH)
    words = np.array(["".join(letters) for letters in rng.choice(list("ghjkmpquv"), (TOPICS, 6))], object)
    page = words[rng.integers(TOPICS // 2, size=len(visitor)) + visitor % 2 * TOPICS // 2]
    return pd.DataFrame(
        {
            "visitor": [f"{number}{LONG}" for number in visitor],
            "time": pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(len(visitor)) * 7, "s"),
            "event": page + LONG,
            "plan": [f"{LONG[:20]}{number % 25}" for number in visitor],
        }
    )


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    long_winded_log().to_parquet(folder / "log.parquet")
    workspace = Workspace(folder / "workspace")
    with pytest.MonkeyPatch.context() as patch, closing(Jobs(workspace.folder)) as jobs:
        patch.setattr(batches, "BATCH_EVENTS", VISITORS * LENGTH // 2)
        patch.setattr(stages, "SAMPLE_EVENTS", 1)
        yield Services(workspace, jobs, workspace.add([folder / "log.parquet"], Choices()))


@pytest.fixture(scope="module")
def answers(services):
    """A function that opens a page as a browser does, and gives the text of each callback's answer."""
    tab = Tab(services)

    def opened(path, **params):
        found = tab.open(f"{path}?{urlencode(params | {'projection': 'pca', 'k': 2})}")[1]
        assert not [text[:2000] for text in found if "sideUpdate" in text or "This can\\u2019t be" in text]
        return found

    return opened


@pytest.fixture
def analysis(services, answers):
    answers("/compare")
    return services.view("?projection=pca&k=2").analysis


@pytest.mark.parametrize("path", [page.path for page in PAGES if page.icon] + ["/cluster"])
def test_no_callback_passes_two_megabytes(answers, path):
    assert max(map(len, answers(path))) < 2e6


def test_a_list_is_cut_to_the_bytes_that_it_takes_as_json():
    assert fitting(["ж"] * 10, 91) == ["ж"] * 10
    assert fitting(["ж"] * 10, 90) == ["ж"] * 9


def test_a_visitor_outside_the_sample_has_a_timeline(answers, analysis):
    assert analysis.inventory.sampled < VISITORS
    assert "Session 1 of 1" in answers("/visitor", id=analysis.ids.iloc[-1])[0]


def test_a_selection_outside_the_sample_says_why_it_has_no_patterns(answers, analysis):
    corners = analysis.visitors[["x", "y"]].to_numpy()[-1] + 1e-5 * np.array([[-1, -1], [1, -1], [0, 2]])
    lasso = ",".join(map(str, corners.ravel()))
    for found in (
        answers("/", lasso=lasso),
        answers("/cluster", group=f"lasso:{lasso}"),
        answers("/compare", a=f"lasso:{lasso}", b="rest"),
    ):
        assert "which has none of them" in "".join(found)


def test_a_new_name_and_note_show_on_a_map_that_was_drawn_before(answers, analysis):
    answers("/")
    analysis.annotations.name_cluster(0, "Night owls", "Seen twice")
    sent = {name: props for text in answers("/") for name, props in json.loads(text)["response"].items()}
    assert sent["map"]["figure"]["data"][0]["name"] == "Night owls"
    assert "Night owls" in str(sent["cards"]) and "Seen twice" in str(sent["cards"])
