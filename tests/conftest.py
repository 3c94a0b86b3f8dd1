import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, database=None, deadline=None, max_examples=40)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _private_workspace(tmp_path_factory):
    """No test, and no process that it starts, touches the user's own workspace."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLICKSCAPE_WORKSPACE", str(tmp_path_factory.mktemp("default-workspace")))
        yield
