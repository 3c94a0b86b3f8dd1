"""Working out many stages: in the order of their dependencies, two at a time, with one report of progress."""

import importlib
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from functools import lru_cache
from typing import Any

from threadpoolctl import ThreadpoolController, threadpool_limits

from clickscape.pipeline.engine.run import Run
from clickscape.pipeline.engine.stage import Stage
from clickscape.pipeline.progress import READING, Report, silent

AT_ONCE = 2  # stages


def complete(run: Run[Any, Any], wanted: Sequence[Stage[Any]], report: Report = silent) -> None:
    """Work out the slow stages behind `wanted`, and report the running step and the share of all work done.

    Those that lead to the first of `wanted` go first. Their `libraries` are imported while the log is read, which
    hides a second's wait, and before any stage starts, as only a loaded library's threads can be limited.
    """
    todo = run.missing(wanted)
    shares, guard = dict.fromkeys([READING, *(each.step for each in todo)], 0.0), threading.Lock()
    over = threading.Event()

    def advance(step: str, share: float) -> None:
        if over.is_set():
            raise CancelledError  # ends the other thread's work after an error or Ctrl-C
        with guard:
            shares[step] = max(share, 0.01)
            running = next((name for name, done in shares.items() if name and 0 < done < 1), step)
            report(running, sum(shares.values()) / len(shares))

    pool = ThreadPoolExecutor(AT_ONCE)
    try:
        advance(READING, 0)
        reading = pool.submit(lambda: run.log)
        for library in dict.fromkeys(name for each in todo for earlier in each.lineage for name in earlier.libraries):
            importlib.import_module(library)  # noqa: TID251 (a third party's library)
        reading.result()
        advance(READING, 1)
        with threadpool_limits(1):
            _in_turn(replace(run, report=advance), todo, pool)
    finally:
        over.set()
        pool.shutdown(wait=False, cancel_futures=True)


def _in_turn(run: Run[Any, Any], todo: list[Stage[Any]], pool: Executor) -> None:
    """A stage starts only once all that it reads is there, so that no thread waits while another stage could run."""
    left, running = list(todo), dict[Future[None], Stage[Any]]()
    while left:
        ready = [each for each in left if each not in running.values() and set(left).isdisjoint(each.lineage[:-1])]
        running |= {pool.submit(_on_one_thread, run, each): each for each in ready[: AT_ONCE - len(running)]}
        for work in wait(running, return_when=FIRST_COMPLETED).done:
            work.result()
            left.remove(running.pop(work))


def _on_one_thread(run: Run[Any, Any], wanted: Stage[Any]) -> None:
    """Native threads would fight over the cores, and add up in any order, so that results would vary."""
    with _thread_pools(len(sys.modules)).limit(limits=1, user_api="openmp"):  # this limit is kept for each thread
        run[wanted]


@lru_cache(1)
def _thread_pools(_imported: int) -> ThreadpoolController:
    """Finding them is slow, and only an import can add one."""
    return ThreadpoolController()
