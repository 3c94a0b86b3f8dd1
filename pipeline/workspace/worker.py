"""The process that does slow work, so that the web server never does."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, TypeAlias

from clickscape.pipeline.behaviour.clusters.maps import warm_up
from clickscape.pipeline.engine.scheduling import complete
from clickscape.pipeline.engine.stage import Stage
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.progress import READING, Report
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.workspace.folder import Workspace

PREPARING = "Teaching the encoder the categories"


@dataclass(frozen=True)
class Analyse:
    dataset: str
    settings: Settings
    inputs: Mapping[str, Any]
    stages: tuple[Stage[Any], ...]

    def __call__(self, workspace: Workspace, report: Report) -> None:
        try:
            run = workspace.guarded(replace(workspace.run(self.dataset, self.settings), inputs=self.inputs))
            for each in self.stages:
                run.cache.restore(run.key(each))
            complete(run, self.stages, report)
        except InputError:
            if self.dataset in workspace.datasets:  # or the failure would be shown if its files are imported again
                raise


@dataclass(frozen=True)
class Import:
    files: tuple[Path, ...]
    choices: Choices
    into: str  # the dataset to add to, if any
    again: bool = False  # whether the files replace that dataset's events instead

    def __call__(self, workspace: Workspace, report: Report) -> str:
        report(READING, 0.1)
        if not self.into:
            return workspace.add(self.files, self.choices).id
        old, change = workspace.datasets[self.into], workspace.read_again if self.again else workspace.extend
        if change(old.id, self.files, self.choices).version == old.version:
            raise InputError(f"This adds no events: it has been imported into {old.name} already.")
        return old.id


@dataclass(frozen=True)
class CompileUmap:
    """umap-learn compiles itself on first use, for a minute or two after a fresh install."""

    def __call__(self, workspace: Workspace, report: Report) -> None:
        report("UMAP is compiling itself, which takes a minute or two after an install", 0)
        from tqdm.auto import tqdm

        tqdm.set_lock(threading.RLock())  # its own lock is a semaphore, which a killed worker would leak
        warm_up("umap")


@dataclass(frozen=True)
class DownloadDirectory:
    url: str

    def __call__(self, workspace: Workspace, report: Report) -> None:
        from clickscape.pipeline.interests.ontology.entries import Selection
        from clickscape.pipeline.interests.ontology.importing import import_url  # slow to load

        import_url(workspace.ontology, self.url, Selection(), report)
        if workspace.ontology.encoder:  # or the first page to be classified would wait for it
            report(PREPARING, 0)
            workspace.ontology.classifier()


@dataclass(frozen=True)
class DownloadEncoder:
    name: str

    def __call__(self, workspace: Workspace, report: Report) -> None:
        from clickscape.pipeline.interests.ontology.download import download_encoder

        report("Downloading", 0)
        download_encoder(self.name, partial(report, "Downloading"))
        report(PREPARING, 0)
        workspace.ontology.use_encoder(self.name)


Download: TypeAlias = DownloadDirectory | DownloadEncoder
Task: TypeAlias = Analyse | Import | CompileUmap | Download


@dataclass(frozen=True)
class Outcome:
    error: str = ""
    result: str | None = None


def work(folder: Path, pipe: Connection, background: bool) -> None:
    """Do each task that comes down the pipe. Send back its (step, share) reports, and then an Outcome."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends this process
    threading.Thread(target=_end_with_server, daemon=True).start()
    workspace = Workspace(folder)
    with suppress(EOFError, ConnectionError):
        if not background:
            import sklearn.cluster  # noqa: F401
        while True:
            pipe.send(_attempt(pipe.recv(), workspace, lambda step, share: pipe.send((step, share))))


def _end_with_server() -> None:
    """A server that is killed cannot stop its workers."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)


def _attempt(task: Task, workspace: Workspace, report: Report) -> Outcome:
    try:
        return Outcome(result=task(workspace, report))
    except InputError as error:
        return Outcome(str(error))
    except MemoryError:
        return Outcome("This needs more memory than is free. Try a smaller model.")
    except Exception as error:
        logging.exception("A job failed")
        return Outcome(f"This failed: {error}")
