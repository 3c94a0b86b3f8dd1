import math
import os
import threading
import time
from types import SimpleNamespace

import pytest

from clickscape.pipeline.behaviour import stages
from clickscape.pipeline.engine.stage import stage
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.pipeline.workspace.jobs import ABANDONED_SECONDS, CANCELLED_SECONDS, Jobs
from tests.pipeline.logs import two_kinds

PATIENCE = 120  # seconds; it only keeps a broken test from hanging


@stage(step="Waiting for ever")
def endless(run):
    threading.Event().wait()


@stage(step="Dying")
def fatal(run):
    os._exit(1)


@stage(step="Breaking")
def broken(run):
    raise RuntimeError("a bug")


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return Workspace(tmp_path_factory.mktemp("workspace"))


@pytest.fixture(scope="module")
def run(workspace):
    two_kinds().to_csv(file := workspace.folder / "events.csv", index=False)
    return workspace.run(workspace.add([file], Choices()).id, Settings())


@pytest.fixture(scope="module")
def jobs(workspace):
    jobs = Jobs(workspace.folder)
    yield jobs
    jobs.close()


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def ended(job):
    wait_until(lambda: job.state != "working")
    return job.state, job.error


def test_a_finished_job_has_stored_its_result(jobs, run):
    assert ended(jobs.ask(run, [stages.sweep])) == ("done", "")
    assert jobs.ask(run, [stages.sweep]) is None


def test_a_mistake_fails_with_its_own_message(jobs, run):
    state, error = ended(jobs.ask(run.having(include="nowhere"), [stages.sweep]))
    assert (state, error.partition(".")[0]) == ("failed", "No event is left after the filters")


def test_a_bug_fails_with_a_message(jobs, run):
    assert ended(jobs.ask(run, [broken])) == ("failed", "This failed: a bug")


def test_a_failed_job_stays_failed_until_it_is_asked_for_again(jobs, run):
    ended(job := jobs.ask(run, [broken]))
    assert jobs.ask(run, [broken]) is job
    assert jobs.ask(run, [broken], again=True) is not job


def test_cancelling_frees_the_worker(jobs, run):
    job = jobs.ask(run, [endless])
    wait_until(lambda: job.step == "Waiting for ever")
    job.state = "cancelled"
    job.asked = math.inf  # still wanted, so only the cancelling can end it
    assert ended(jobs.ask(run.having(model="binary"), [stages.vectors])) == ("done", "")
    assert job.state == "cancelled"


def test_a_cancelled_job_starts_anew_when_it_is_asked_for_later(jobs, run):
    job = jobs.ask(run, [endless], again=True)
    job.state = "cancelled"
    assert jobs.ask(run, [endless]) is job
    job.asked -= CANCELLED_SECONDS + 1
    later = jobs.ask(run, [endless])
    state, later.state = later.state, "cancelled"
    assert state == "working"


def test_a_dead_worker_fails_its_job_and_is_replaced(jobs, run):
    assert ended(jobs.ask(run, [fatal])) == ("failed", "The worker stopped, perhaps for lack of memory.")
    assert ended(jobs.ask(run.having(model="FB-1"), [stages.vectors])) == ("done", "")


def test_every_umap_map_goes_to_the_umap_worker(jobs, run, monkeypatch):
    queued, umap = [], run.having(projection="umap")
    monkeypatch.setattr(jobs, "umap_lane", lambda: SimpleNamespace(add=queued.append))
    umap.cache.fetch(umap.key(stages.projection), lambda: "umap", store=True)  # as any earlier map leaves it
    job = jobs.ask(umap, [stages.coordinates])
    job.state = "cancelled"
    assert queued == [job]


def test_a_job_is_not_abandoned_while_someone_waits_for_more_than_it(jobs, run):
    part = jobs.ask(run, [endless], again=True)
    part.asked -= ABANDONED_SECONDS + 1
    jobs.find(run, [broken])
    assert part.abandoned
    jobs.find(run, [endless, broken])
    abandoned, part.state = part.abandoned, "cancelled"
    assert not abandoned
