"""`clickscape serve`."""

import argparse
import importlib
import logging
import signal
import socket
import sys
import threading
import time
import webbrowser
from contextlib import closing

from clickscape.dashboard.cli.inputs import event_files
from clickscape.dashboard.cli.progress import progress_bar
from clickscape.dashboard.demo import demo_dataset
from clickscape.dashboard.guard import is_loopback
from clickscape.dashboard.uploads import MOST_BYTES
from clickscape.pipeline import results
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.run import READING
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.sources.choices import Choices
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.pipeline.workspace.jobs import Jobs

THREADS = 8
SPLIT_DELAY_SECONDS, UMAP_DELAY_SECONDS = 10, 20


def run(options: argparse.Namespace) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    workspace = Workspace(options.workspace)
    with _listen(options.host, options.port) as listener, closing(Jobs(workspace.folder)) as jobs:
        with progress_bar() as report, event_files(options, report) as files:
            report(READING, 0)
            dataset = (
                workspace.add(files, Choices(dict(options.column), dates=options.dates))
                if files
                else demo_dataset(workspace)
            )
        jobs.ask(workspace.run(dataset.id, Settings()), results.NEEDS)
        threading.Thread(target=_warm_up, args=(jobs,), daemon=True).start()

        import waitress

        from clickscape.dashboard.app import create_app
        from clickscape.dashboard.view import Services

        app = create_app(Services(workspace, jobs, dataset))
        host = f"[{options.host}]" if ":" in options.host else options.host
        address = f"http://{host}:{listener.getsockname()[1]}/"
        print(f"Clickscape is at {address} (Ctrl-C stops it)", flush=True)
        if not options.no_browser:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page's burst of requests is no fault
        waitress.serve(app.server, sockets=[listener], threads=THREADS, max_request_body_size=MOST_BYTES, _quiet=True)


def _warm_up(jobs: Jobs) -> None:
    """Loads what later clicks need, once the first map has had the cores to itself."""
    time.sleep(SPLIT_DELAY_SECONDS)
    importlib.import_module("sklearn.cluster")
    time.sleep(UMAP_DELAY_SECONDS)
    jobs.umap_lane()


def _listen(host: str, port: int) -> socket.socket:
    if not is_loopback(host):
        raise InputError(f"The dashboard has no login, so it listens on loopback only, and {host} is not loopback.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise InputError(f"Port {port} cannot be used ({error}). Choose another with --port.") from error
