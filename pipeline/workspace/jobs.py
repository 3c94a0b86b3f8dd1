"""Handing slow work to worker processes, and keeping track of it."""

import multiprocessing
import os
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.stages import refined_coordinates
from clickscape.pipeline.engine.stage import Stage
from clickscape.pipeline.workspace.folder import dataset_id
from clickscape.pipeline.workspace.worker import Analyse, CompileUmap, Download, Outcome, Task, work

ABANDONED_SECONDS = 4  # a job that no page has asked about for this long gives way to one that is wanted
CANCELLED_SECONDS = 2  # long enough for the polls that were under way; the page that says so does not poll
WATCH_SECONDS = 0.05
NICENESS, BACKGROUND_NICENESS = 5, 19  # someone waits for each answer of the web process, so it goes first
DEATHS = 2  # a job that ends a second worker is likely the cause
ATTEMPTS = 3  # a result can be evicted or damaged once, but one that never shows up must not spin for ever


@dataclass(eq=False)
class Job:
    task: Task
    state: Literal["working", "done", "failed", "cancelled"] = "working"
    step: str = "Starting"
    share: float = 0.0
    error: str = ""
    result: str | None = None
    attempt: int = 1
    deaths: int = 0  # of workers that had it
    asked: float = field(default_factory=time.monotonic)

    @property
    def abandoned(self) -> bool:
        return isinstance(self.task, Analyse) and time.monotonic() - self.asked > ABANDONED_SECONDS

    @property
    def forgotten(self) -> bool:
        """Whether it was cancelled so long ago that whoever asks now wants it anew."""
        return self.state == "cancelled" and time.monotonic() - self.asked > CANCELLED_SECONDS


class Lane:
    """One worker process and its queue. Cancelling ends the process, which stops native code too."""

    def __init__(self, folder: Path, background: bool) -> None:
        self._arguments = folder, background
        self._waiting: list[Job] = []
        self._wake = threading.Condition()
        self._closed = False
        self._start_worker()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def add(self, job: Job) -> None:
        with self._wake:
            self._waiting.append(job)
            self._wake.notify()

    def close(self) -> None:
        with self._wake:
            self._closed = True
            self._wake.notify()
        self._thread.join()

    def _start_worker(self) -> None:
        spawn = multiprocessing.get_context("spawn")  # a fork of a process that has used OpenMP hangs
        self._pipe, theirs = spawn.Pipe()
        folder, background = self._arguments
        self._worker = spawn.Process(target=work, args=(folder, theirs, background), daemon=True)
        self._worker.start()
        if hasattr(os, "setpriority"):  # from here, so that its imports give way too
            with suppress(OSError):  # it has died already, or the server itself runs lower still
                os.setpriority(os.PRIO_PROCESS, self._worker.pid or 0, BACKGROUND_NICENESS if background else NICENESS)
        theirs.close()

    def _stop_worker(self) -> None:
        self._worker.kill()
        self._worker.join()
        self._pipe.close()

    def _serve(self) -> None:
        while True:
            with self._wake:
                self._wake.wait_for(lambda: self._waiting or self._closed)
                if self._closed:
                    return self._stop_worker()
                job = self._waiting.pop(0)
            if job.state != "working":
                continue
            if not self._worker.is_alive():
                self._start_worker()
            try:
                self._follow(job)
            except (EOFError, OSError):
                self._stop_worker()
                job.deaths += 1
                if job.deaths < DEATHS:
                    self.add(job)  # it goes on from the results that were stored
                else:
                    job.error, job.state = "The worker stopped, perhaps for lack of memory.", "failed"

    def _follow(self, job: Job) -> None:
        self._pipe.send(job.task)
        while job.state == "working" and not self._closed:
            if job.abandoned and any(not other.abandoned for other in self._waiting):
                self.add(job)
                break
            if self._pipe.poll(WATCH_SECONDS):
                message = self._pipe.recv()
                if isinstance(message, Outcome):
                    job.error, job.result = message.error, message.result
                    job.state = "failed" if message.error else "done"
                    return
                job.step, job.share = message
            for other in self._waiting:
                other.step = f"Waiting: {job.step}"
        self._stop_worker()


class Jobs:
    """A job is known by the results that it is to store, so a reload or a second tab finds the same one."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lanes: dict[str, Lane] = {}
        self._jobs: dict[frozenset[str], Job] = {}
        self._guard = threading.RLock()

    def ask(self, run: LogRun, wanted: Sequence[Stage[Any]], *, again: bool = False) -> Job | None:
        """The job that works out `wanted`, started if need be, or None if all is there.

        A failed job stays so until it is asked for `again`. So does a cancelled one, until it is `forgotten`.
        """
        if not (missing := run.missing(wanted)):
            if job := self.find(run, wanted):
                job.attempt = 0  # its results did arrive
            return None
        with self._guard:
            job = self.find(run, wanted)
            if job and job.state == "done" and job.attempt == ATTEMPTS:
                job.state, job.error = "failed", "The results could not be kept. Restart Clickscape."
            if job is None or job.state == "done" or job.forgotten or (again and job.state != "working"):
                attempt = job.attempt + 1 if job and job.state == "done" else 1
                job = self._jobs[_key(run, wanted)] = Job(
                    Analyse(run[dataset_id], run.settings, run.inputs, tuple(missing)), attempt=attempt
                )
                self._lane_for(run, missing).add(job)
        return job

    def _lane_for(self, run: LogRun, missing: Sequence[Stage[Any]]) -> Lane:
        """Maps are refined by a worker of their own, so that no other job waits for that."""
        if refined_coordinates in missing:
            return self._lane("refining", background=False)  # a report may wait for it
        umap = run.settings.projection == "umap" and any(map(_needs_map, missing))
        return self.umap_lane() if umap else self.main_lane()

    def _lane(self, name: str, background: bool) -> Lane:
        """Its worker starts on first need."""
        with self._guard:
            if name not in self._lanes:
                self._lanes[name] = Lane(self._folder, background)
            return self._lanes[name]

    def main_lane(self) -> Lane:
        """The first call starts its worker, which then loads its libraries."""
        return self._lane("main", background=False)

    def find(self, run: LogRun, wanted: Sequence[Stage[Any]]) -> Job | None:
        """The job for `wanted`, if one was ever started.

        Asking shows that someone still waits for it, and so for any job that does a part of it.
        """
        key = _key(run, wanted)
        with self._guard:
            for part, job in self._jobs.items():
                if job.state == "working" and part <= key:
                    job.asked = time.monotonic()
            return self._jobs.get(key)

    def named(self, name: str, task: Task | None = None) -> Job | None:
        """The job known by this name. A `task` starts it, unless it is running. Downloads hold up only each other."""
        with self._guard:
            job = self._jobs.get(key := frozenset([name]))
            if task and not (job and job.state == "working"):
                job = self._jobs[key] = Job(task)
                lane = self._lane("downloads", background=True) if isinstance(task, Download) else self.main_lane()
                lane.add(job)
        return job

    def umap_lane(self) -> Lane:
        """UMAP has a worker of its own, so that its compiling holds nothing else up. The first call starts it."""
        with self._guard:
            if "umap" not in self._lanes:
                self._lanes["umap"] = Lane(self._folder, background=True)
                self._lanes["umap"].add(Job(CompileUmap()))
            return self._lanes["umap"]

    def close(self) -> None:
        with self._guard:
            lanes = list(self._lanes.values())
        for lane in lanes:
            lane.close()


def _key(run: LogRun, wanted: Sequence[Stage[Any]]) -> frozenset[str]:
    return frozenset(run.key(earlier) for each in wanted for earlier in each.lineage if earlier.step)


def _needs_map(wanted: Stage[Any]) -> bool:
    return "projection" in wanted.all_settings
