import gc
import os

import pytest
from hypothesis import settings

from clickscape.cli import COLLECT_EVERY
from tests.forking import fork_in_place_of_spawning

SLOW_FIRST = ("tests/test_docs.py", "tests/browser/", "tests/dashboard/", "tests/pipeline/workspace/")
THREAD_POOLS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")

settings.register_profile("quick", derandomize=True, database=None, deadline=None, max_examples=25)
settings.load_profile("quick")


def pytest_configure(config):
    """Parallel workers inherit one native thread each, or their pools would fight over the cores."""
    os.environ["NUMBA_DISABLE_JIT"] = "1"  # or every server would start on UMAP's compiling, which takes minutes
    gc.set_threshold(COLLECT_EVERY)
    fork_in_place_of_spawning()
    if config.getoption("numprocesses"):
        os.environ.update(dict.fromkeys(THREAD_POOLS, "1"))


def pytest_xdist_auto_num_workers():
    """One more than the cores, as a browser test often waits."""
    return os.cpu_count() + 1


def pytest_collection_modifyitems(items):
    """So that no worker is left with a slow file while the others have finished."""
    items.sort(key=lambda item: [not item.nodeid.startswith(path) for path in SLOW_FIRST])


def pytest_collection_finish():
    gc.freeze()  # the libraries are imported by now, and need not be walked at each collection


@pytest.fixture(scope="session", autouse=True)
def _private_workspace(tmp_path_factory):
    """No test, and no process that it starts, touches the user's own workspace."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLICKSCAPE_WORKSPACE", str(tmp_path_factory.mktemp("default-workspace")))
        yield
