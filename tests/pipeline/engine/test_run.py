import threading
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from clickscape.pipeline.behaviour import stages
from clickscape.pipeline.engine.cache import Cache
from clickscape.pipeline.engine.run import Run
from clickscape.pipeline.engine.scheduling import complete
from clickscape.pipeline.engine.stage import stage
from clickscape.pipeline.errors import NotReady
from clickscape.pipeline.ingest.read import read_events
from clickscape.pipeline.settings import Settings
from tests.pipeline.logs import two_kinds

SLOW = [stages.vectors, stages.sweep, stages.coordinates]


def new_run():
    return Run("two kinds", partial(read_events, two_kinds()), Settings(projection="pca"))


@pytest.fixture(scope="module")
def restarted(tmp_path_factory):
    """A run that finds on disk what an earlier one stored."""
    folder = tmp_path_factory.mktemp("cache")
    complete(replace(new_run(), cache=Cache(folder)), SLOW)
    return replace(new_run(), cache=Cache(folder), stored_only=True)


@pytest.mark.parametrize(
    ("change", "redone"),
    [
        ({"k": 7}, []),
        ({"k": 30}, [stages.sweep]),
        ({"algorithm": "agglomerative"}, [stages.sweep]),
        ({"projection": "tsne"}, [stages.coordinates]),
        *(({name: False}, SLOW) for name in ("pauses", "contraction")),
        *(({name: 3}, SLOW) for name in ("min_events", "session_minutes", "url_clusters")),
        *(({name: "C"}, SLOW) for name in ("scheme", "include", "exclude")),
        ({"model": "binary"}, SLOW),
    ],
)
def test_a_change_redoes_only_what_depends_on_it(restarted, change, redone):
    assert [each for each in restarted.having(**change).missing(SLOW) if each in SLOW] == redone


def test_stored_results_are_those_of_a_fresh_run(restarted):
    np.testing.assert_array_equal(restarted.having(k=7)[stages.clusters], new_run().having(k=7)[stages.clusters])


def test_a_run_that_only_reads_does_no_slow_work(restarted):
    with pytest.raises(NotReady):
        restarted.having(model="binary")[stages.clusters]


def test_progress_names_its_steps_and_rises_to_one():
    reports = []
    complete(new_run(), [stages.sweep], lambda *report: reports.append(report))
    steps, shares = zip(*reports, strict=True)
    assert {stages.vectors.step, stages.sweep.step} <= set(steps)
    assert list(shares) == sorted(shares)
    assert shares[-1] == 1


def test_a_stage_that_waits_for_its_input_holds_no_other_up():
    passed = threading.Event()
    slow = stage(step="Slow")(lambda run: passed.wait(5))

    @stage(slow, step="After")
    def after(run):
        return run[slow]

    @stage(step="Beside")
    def beside(run):
        passed.set()
        return True

    run = new_run()
    complete(run, [after, beside])
    assert run[after]
