"""Every page's callbacks, on a log in several batches whose ids, URLs and captions are long."""

import json
from contextlib import closing
from dataclasses import replace
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest

from clickscape.dashboard.app import PAGES, create_app
from clickscape.dashboard.components.payload import fitting
from clickscape.dashboard.view import Services
from clickscape.pipeline.analysis.cluster_notes import annotate
from clickscape.pipeline.behaviour import stages
from clickscape.pipeline.engine.scheduling import complete
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.ingest.log import batches
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.pipeline.workspace.jobs import Jobs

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
    client = create_app(services).server.test_client()
    callbacks = [each for each in client.get("/_dash-dependencies").json if not each["clientside_function"]]

    def call(callback, values):
        outputs = [
            dict(zip(("id", "property"), each.split("."), strict=True))
            for each in callback["output"].strip(".").split("...")
        ]
        body = {"output": callback["output"], "outputs": outputs if len(outputs) > 1 else outputs[0]}
        for part in ("inputs", "state"):
            body[part] = [
                [] if each["id"].startswith("{") else each | {"value": values.get(each["id"], {}).get(each["property"])}
                for each in callback[part]
            ]
        answer = client.post("/_dash-update-component", json=body | {"changedPropIds": []})
        assert "sideUpdate" not in answer.json and "This can\\u2019t be" not in answer.text, answer.text[:2000]
        values |= answer.json["response"]
        return answer.text

    def opened(path, **params):
        search, page = f"?{urlencode(params | {'projection': 'pca', 'k': 2})}", {p.path: p for p in PAGES}[path]
        complete(replace(page.run(services.view(search)), stored_only=False), page.needs)
        values = {"url": {"pathname": path, "search": search}, "poll": {"n_intervals": 0}}
        laid_out = call(next(each for each in callbacks if "laid-out.data" in each["output"]), values)
        shown = [each for each in callbacks if f'"id":"{each["output"].strip(".").split(".")[0]}"' in laid_out]
        return [laid_out, *(call(each, values) for each in shown if not each["prevent_initial_call"])]

    return opened


@pytest.fixture
def run(services, answers):
    answers("/compare")
    return services.view("?projection=pca&k=2").run


@pytest.mark.parametrize("path", [page.path for page in PAGES if page.icon] + ["/cluster"])
def test_no_callback_passes_two_megabytes(answers, path):
    assert max(map(len, answers(path))) < 2e6


def test_a_list_is_cut_to_the_bytes_that_it_takes_as_json():
    assert fitting(["ж"] * 10, 91) == ["ж"] * 10
    assert fitting(["ж"] * 10, 90) == ["ж"] * 9


def test_a_visitor_outside_the_sample_has_a_timeline(answers, run):
    assert run[stages.sampled] < VISITORS
    assert "Session 1 of 1" in answers("/visitor", id=run.log.visitors.iloc[-1])[0]


def test_a_selection_outside_the_sample_says_why_it_has_no_patterns(answers, run):
    corners = run[stages.coordinates][-1] + 1e-5 * np.array([[-1, -1], [1, -1], [0, 2]])
    lasso = ",".join(map(str, corners.ravel()))
    for found in (
        answers("/", lasso=lasso),
        answers("/cluster", group=f"lasso:{lasso}"),
        answers("/compare", a=f"lasso:{lasso}", b="rest"),
    ):
        assert "which has none of them" in "".join(found)


def test_a_new_name_and_note_show_on_a_map_that_was_drawn_before(answers, run):
    answers("/")
    annotate(run, run.notes, 0, "Night owls", "Seen twice")
    _, above, below = answers("/")
    assert json.loads(above)["response"]["map"]["figure"]["data"][0]["name"] == "Night owls"
    assert "Night owls" in below and "Seen twice" in below
