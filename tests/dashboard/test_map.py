"""The map on the Clusters page: which layout an address shows, and a kind that is opened."""

import json
import re
from html import unescape
from urllib.parse import parse_qsl, urlsplit

import pytest

from clickscape.dashboard.report.document import Report, reported
from clickscape.dashboard.view import Services
from clickscape.pipeline.analysis import Analysis, Choices, Need
from clickscape.pipeline.behaviour.clusters import maps
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.pipeline.workspace.jobs import Jobs, Lane
from clickscape.sample_data import simulate
from tests.dashboard.callbacks import Tab


@pytest.fixture(scope="module")
def queued():
    """The jobs that were handed out, each with its lane. No worker is started."""
    jobs = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Lane, "__init__", lambda *_, **__: None)
        patch.setattr(Lane, "add", lambda lane, job: jobs.append((lane, job)))
        yield jobs


@pytest.fixture(scope="module")
def tab(tmp_path_factory, queued):
    workspace = Workspace(folder := tmp_path_factory.mktemp("map"))
    simulate(200).events.to_csv(file := folder / "log.csv", index=False)
    return Tab(Services(workspace, Jobs(workspace.folder), workspace.add([file], Choices())))


def opened(tab, address):
    """The parameters of the address that it leads to, and what the callbacks set."""
    address, answers = tab.open(address)
    values = {name: value for text in answers for name, value in json.loads(text)["response"].items()}
    return dict(parse_qsl(urlsplit(address).query)), values


def analysis_of(tab, **settings):
    return Analysis.of_dataset(tab.services.workspace, tab.services.opening.id, Settings(**settings))


def test_a_small_log_has_one_map(tab, queued):
    queued.clear()
    params, values = opened(tab, "/?k=3")
    assert ("map" in params, values["refining"], queued) == (False, {"disabled": True}, [])


def test_a_tab_keeps_its_layout_and_a_fresh_one_gets_the_refined(tab, queued, monkeypatch):
    monkeypatch.setattr(maps, "LANDMARKS", (40, 40))
    analysis, address = analysis_of(tab, k=3, min_events=2), "/?k=3&min_events=2"
    quick, refined = analysis.map.versions
    params, values = opened(tab, address)
    assert (params["map"], values["refining"], values["refined"]) == (quick, {"disabled": False}, {"data": None})
    [(lane, job)] = queued
    assert [each.step for each in job.task.stages] == ["Refining the map"]
    analysis_of(tab, model="binary").work.ask(tab.services.jobs, [Need.CLUSTERS])
    assert queued[-1][0] is not lane

    analysis.having(refine_map=True).work.do([Need.CLUSTERS])
    assert opened(tab, f"{address}&map={quick}")[1]["refined"] == {"data": [quick, refined]}
    assert opened(tab, f"{address}&map=stale&present=on")[0]["map"] == reported(analysis).map.version == refined

    for version, shown in ((quick, analysis), (refined, analysis.having(refine_map=True))):
        params, values = opened(tab, f"{address}&map={version}&lasso=0,0,0,999,999,999,999,0")
        assert params["map"] == values["map"]["figure"]["layout"]["uirevision"] == version
        inside = shown.visitors.query("x > 0 and y > 0")["visitor"]
        assert analysis.group(f"lasso:{params['lasso']}").ids == inside.tolist()


def test_the_small_map_is_drawn_for_a_visitor_who_is_not_on_it(tab):
    brief = analysis_of(tab, k=3).visitors.query("cluster < 0")["visitor"].iloc[0]
    callback = next(each for each in tab.callbacks if each["output"] == "visitor-map.figure")
    tab.finish("/", "?k=3")
    assert "Everyone else" in tab.call(callback, {"view": {"data": f"?k=3&id={brief}"}})


@pytest.mark.parametrize("presenting", ["", "&present=on"])
def test_a_kind_opens_into_its_parts_on_the_map_in_the_list_and_on_the_cards(tab, presenting):
    params, values = opened(tab, f"/?k=3&kind=0{presenting}")
    whole = (analysis_of(tab, k=3).redacted() if presenting else analysis_of(tab, k=3)).groups[0]
    names = [part.name for part in whole.parts()]
    assert (params["kind"], len(names) > 1) == (whole.key, True)
    assert [unescape(each["name"]) for each in values["map"]["figure"]["data"]] == ["Other kinds", *names]
    labels = {unescape(each["text"]).replace("<br>", " ") for each in values["map"]["figure"]["layout"]["annotations"]}
    assert labels and labels <= set(names)
    for where in ("beside-map", "cards"):
        assert re.findall(r"group=([\w.]+)", json.dumps(values[where])) == [part.key for part in whole.parts()]
    assert "All kinds" in json.dumps(values["clusters-heading"])


@pytest.mark.parametrize("key", ["c000000", "has:device=mobile"])
def test_what_is_no_cluster_is_not_opened(tab, key):
    values = opened(tab, f"/?k=3&kind={key}")[1]
    assert len(values["cards"]["children"]) == 3
    assert "All kinds" in json.dumps(values["clusters-heading"])


def test_the_report_lists_the_parts_of_each_kind(tab):
    analysis = reported(analysis_of(tab, k=3))
    text = Report(analysis, tab.services.opening).text
    assert "Finer kinds" in text
    assert all(part.name in text for group in analysis.groups for part in group.parts())
