from contextlib import closing

import pytest

from clickscape.dashboard.app import create_app
from clickscape.dashboard.view import Services
from clickscape.pipeline.analysis import Need
from clickscape.pipeline.engine.scheduling import complete
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.pipeline.workspace.jobs import Jobs
from tests.dashboard.api.callers import Api, shop_log


@pytest.fixture(scope="session")
def services(tmp_path_factory):
    folder = tmp_path_factory.mktemp("api")
    shop_log().to_csv(folder / "shop.csv", index=False)
    workspace = Workspace(folder / "workspace")
    dataset = workspace.add([folder / "shop.csv"], Choices())
    complete(workspace.run(dataset.id, Settings()), Need.CLUSTERS.value)
    with closing(Jobs(workspace.folder)) as jobs:
        yield Services(workspace, jobs, dataset)


@pytest.fixture(scope="session")
def server(services):
    return create_app(services).server


@pytest.fixture
def api(server, services, request):
    """Each test calls from an address of its own, so that its wrong credentials count against no other."""
    return Api(server, services, address=request.node.nodeid)
