"""A server log's addresses, agents and referrers reach the analyst, and nobody else."""

import re
from contextlib import closing

import pytest

from clickscape.dashboard.view import Services
from clickscape.pipeline.analysis import Choices
from clickscape.pipeline.export import to_csv
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.pipeline.workspace.jobs import Jobs
from tests.dashboard.callbacks import Tab

SETTINGS = "k=2&projection=pca"
SECRET = re.compile(r"192\.0\.2\.|Zqx")


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    """Everyone shares the agent and the referrer, so that the rule of five would let them through."""
    workspace = Workspace(tmp_path_factory.mktemp("server"))
    lines = [
        f'192.0.2.{who} - - [14/Mar/2024:10:{step:02}:00 +0000] "GET /{"ab"[who % 2]}/{"wxyz"[who * step % 4]}'
        f'{".css" * (step == 0)} HTTP/1.1" 200 5 "https://Zqx.example/" "=Zqx/1.0"\n'
        for who in range(1, 21)
        for step in range(12)
    ]
    (file := workspace.folder / "access.log").write_text("".join(lines))
    with closing(Jobs(workspace.folder)) as jobs:
        tab = Tab(Services(workspace, jobs, workspace.add([file], Choices())))
        tab.finish("/visitor", f"?{SETTINGS}")
        yield tab


def test_the_analyst_finds_a_visitor_by_address_and_sees_who_they_are(tab):
    analysis = tab.services.view(f"?{SETTINGS}").analysis
    found = analysis.find_visitors("192.0.2.2", 8)
    assert analysis.visitors.set_index("visitor")["address"][found].tolist() == ["192.0.2.2", "192.0.2.20"]
    assert ",192.0.2.2,'=Zqx/1.0\r\n" in to_csv(analysis.visitors)
    assert analysis.visitor(found[0]).client["styles"] == 1
    page = tab.open(f"/visitor?{SETTINGS}&id={found[0]}")[1][0]
    assert '"192.0.2.2"' in page and "=Zqx" in page


@pytest.mark.parametrize("real_ids", [False, True])
def test_others_see_no_address_agent_or_referrer(tab, real_ids):
    tab.finish("/visitor", f"?{SETTINGS}&present=on")
    analysis = tab.services.view(f"?{SETTINGS}").analysis.redacted(real_ids=real_ids)
    visitor = analysis.visitor(analysis.ids[0])
    assert not analysis.ids.isin(tab.services.view(f"?{SETTINGS}").analysis.ids).any()  # hashes of the addresses
    assert visitor.client is None and analysis.find_visitors("192.0.2", 8) == []
    for table in analysis.visitors, analysis.visitors_of(0), visitor.timeline():
        assert not SECRET.search(table.to_csv())
    assert not SECRET.search(to_csv(visitor.table))  # which the HTTP API sends
