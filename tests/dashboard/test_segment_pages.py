"""Segments, Compare and Trends, as the server lays them out."""

import json
from contextlib import closing
from urllib.parse import urlencode

import pandas as pd
import pytest

from clickscape.dashboard.components.segment_builder import condition_of, draft_of
from clickscape.dashboard.report.markup import words_in
from clickscape.dashboard.report.trends import segments_panel, trends_panels
from clickscape.dashboard.report.view import ReportView
from clickscape.dashboard.view import Services
from clickscape.pipeline.analysis import Choices
from clickscape.pipeline.analysis.segments import parsed
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.pipeline.workspace.jobs import Jobs
from tests.dashboard.callbacks import Tab
from tests.pipeline.analysis.test_trends import shop_events

SETTINGS = {"projection": "pca", "k": 2, "goal": "/thanks", "keep_automated": "on"}


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    workspace, events = Workspace(tmp_path_factory.mktemp("segments")), shop_events()
    events["staff"] = events["visitor"] == "v1"
    pd.concat([events, events[:1].assign(url="/zqx")]).to_csv(file := workspace.folder / "log.csv", index=False)
    with closing(Jobs(workspace.folder)) as jobs:
        tab = Tab(Services(workspace, jobs, workspace.add([file], Choices())))
        tab.finish("/segments", f"?{urlencode(SETTINGS)}")
        analysis_in(tab).segments.save("Rare", "did /zqx or /thanks and device is mobile")
        yield tab


def analysis_in(tab):
    return tab.services.view(f"?{urlencode(SETTINGS)}").analysis


def shown(tab, path, **params):
    address, answers = tab.open(f"{path}?{urlencode(SETTINGS | params)}")
    return address + "".join(json.dumps(json.loads(each), ensure_ascii=False) for each in answers)


def test_every_kind_of_condition_comes_back_from_the_builders_fields():
    conditions = parsed(
        'did a or b at most 0 times and did not a and did a then b then never c and plan is not "" or pro'
        " and not in 1 and first came to 2024-03-01"
    )
    assert tuple(condition_of(draft_of(each)) for each in conditions) == conditions


def test_the_builder_opens_on_a_definition_though_the_log_lacks_what_it_names(tab):
    sent = shown(tab, "/segments", where="did /gone then /a and colour is red and in 0 and came from 2024-03-07")
    assert all(f'"value": {each}' in sent for each in ('["/gone", "/a"]', '["=red"]', '"0"', '"2024-03-07"'))


def test_two_values_are_compared_in_words_with_their_funnels(tab):
    sent = shown(tab, "/compare", a="has:device=mobile", b="has:device=desktop")
    assert "It is higher for “device: desktop” than for “device: mobile”." in sent
    assert sent.count('"children": "Funnel"') == 2 and '"label": "Rare"' in sent


def test_a_comparison_leaves_out_what_neither_group_has(tab):
    sent = shown(tab, "/compare", a="has:device=mobile", b="has:device=desktop")
    assert sent.count('"children": "device: mobile", "className": "whose swatched"') > 1
    neither = "where:did not /thanks and staff is false and device is "
    sent = shown(tab, "/compare", a=f"{neither}mobile", b=f"{neither}desktop")
    assert "Nobody in either group reached it." in sent and "percentage points" not in sent
    sent = shown(tab, "/compare", a="has:device=mobile", b="has:device=mobile")
    assert "0% here, 0% there" not in sent and '"children": "staff"' not in sent


def test_trends_name_the_gap_and_keep_their_fields_after_a_mistake(tab):
    assert "(18 days, 7 of them missing)" in shown(tab, "/trends", by="attribute:device", unit="week")
    sent = shown(tab, "/trends", by="segments", from2="2024-05-01")
    assert "is after the last" in sent and '"param": "from2"' in sent


def test_a_presented_segment_and_the_report_word_a_rare_event_as_hidden(tab):
    sent = shown(tab, "/segments", present="on", where="did /zqx") + shown(tab, "/trends", present="on", by="segments")
    view = ReportView(analysis_in(tab).redacted(), tab.services.opening)
    reported = words_in([segments_panel(view), *trends_panels(view)])
    for text in (sent, reported):
        assert "Visitors who viewed /… or viewed /thanks, and whose device is mobile." in text
        assert "7 of them missing" in text and "zqx" not in text
    assert "Build a segment" not in sent


def test_a_redacted_key_and_a_redacted_mistake_quote_nothing(tab):
    analysis = analysis_in(tab)
    group = analysis.redacted().group("where:did /zqx")
    assert "zqx" not in group.key + group.name
    assert (analysis.group(group.key).key, group.size) == ("where:did /zqx", 1)
    with pytest.raises(InputError, match="Stop presenting"):
        analysis.redacted().group("where:zqx")
