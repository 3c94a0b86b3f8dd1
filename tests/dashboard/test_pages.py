"""What pages say of odd logs and old addresses, which needs no browser to see."""

import json
from contextlib import closing
from functools import partial

import numpy as np
import pytest

from clickscape.dashboard import demo
from clickscape.dashboard.view import Services
from clickscape.pipeline.analysis import Choices
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.pipeline.workspace.jobs import Jobs
from clickscape.sample_data import simulate
from tests.dashboard.callbacks import Tab
from tests.pipeline.logs import visits
from tests.pipeline.runs import three_kinds


@pytest.fixture(scope="module")
def start_on(tmp_path_factory):
    """A function that starts the app on a log, always in the same workspace, and gives a tab."""
    folder = tmp_path_factory.mktemp("pages")
    with closing(Jobs(Workspace(folder).folder)) as jobs:

        def started(log):
            log.to_csv(file := folder / "log.csv", index=False)
            workspace = Workspace(folder)
            return Tab(Services(workspace, jobs, workspace.add([file], Choices())))

        yield started


def shown(tab, address):
    return "".join(tab.open(address)[1])


def test_one_visitor_gets_a_map(start_on):
    answers = [json.loads(text)["response"] for text in start_on(visits("a")).open("/")[1]]
    [dots] = next(each["map"]["figure"]["data"] for each in answers if "map" in each)
    assert dots["customdata"] == ["v0000"]


def test_a_tiny_log_says_why_there_is_no_map_of_events(start_on):
    assert "Too few events to compare" in shown(start_on(visits("a b", "b c", gap=5)), "/events")


def test_shuffled_events_have_no_clear_groups(start_on):
    events = simulate(300).events.drop(columns="sid")
    events["vid"] = np.random.default_rng(0).permutation(events["vid"])
    assert '"children":"No clear groups"' in shown(start_on(events), "/?projection=pca")


def test_an_address_keeps_its_dataset_and_cluster_when_the_server_restarts_on_another(start_on):
    first = start_on(three_kinds())
    loaded = first.client.get("/cluster?projection=pca", headers={"Accept": "text/html"}).headers["Location"]
    address, answers = first.open("/" + loaded.lstrip("./"))
    assert start_on(visits("x y", "y z", gap=5)).open(address) == (address, answers)
    assert "60 visitors" in "".join(answers)


def test_the_demo_opens_once_the_last_dataset_is_deleted(start_on, monkeypatch):
    monkeypatch.setattr(demo, "simulate_demo", partial(simulate, visitors=20))
    tab = start_on(visits("a"))
    for dataset in (workspace := tab.services.workspace).datasets.all():
        workspace.delete(dataset.id)
    assert demo.NAME in shown(tab, "/data")
