"""`clickscape serve`."""

import argparse
import os
import signal
import socket
import sys
import threading
import time
import webbrowser
from contextlib import closing, suppress

from threadpoolctl import threadpool_limits

from clickscape.cli.arguments import reading_options
from clickscape.cli.inputs import event_files
from clickscape.cli.password import chosen_password
from clickscape.cli.progress import progress_bar
from clickscape.dashboard.demo import demo_dataset
from clickscape.pipeline.analysis import Analysis, Choices, Need
from clickscape.pipeline.errors import InputError, NotReady
from clickscape.pipeline.progress import READING
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.timers import if_slower_than
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.pipeline.workspace.jobs import Jobs

EVERY_ADDRESS = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}  # and where this machine finds such a server
FIRST_PAGE = (Need.CLUSTERS, Need.FINDINGS)
KNOWN_LOG_SECONDS = 0.2  # a log that takes longer to open is new, and will need the worker
WORKER_DELAY_SECONDS, SPLIT_DELAY_SECONDS, UMAP_DELAY_SECONDS = 4, 6, 20


def run(options: argparse.Namespace) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    password = chosen_password(options.host, options.prefix)
    workspace = Workspace(options.workspace)
    with _listen(options.host, options.port) as listener, closing(Jobs(workspace.folder)) as jobs:
        # The worker loads while a new log is read. On a restart it would only slow the first page.
        loading = if_slower_than(KNOWN_LOG_SECONDS, jobs.main_lane)
        with loading, progress_bar() as report, event_files(options, report) as files:
            report(READING, 0)
            dataset = workspace.add(files, Choices(**reading_options(options))) if files else demo_dataset(workspace)
        opening = Analysis.of_dataset(workspace, dataset.id, Settings(), stored_only=True)
        opening.work.ask(jobs, FIRST_PAGE)

        from clickscape.cli.web_server import web_server
        from clickscape.dashboard.app import create_app
        from clickscape.dashboard.view import Services
        from clickscape.pipeline.interests.live import Fetcher, classifying_in_background

        threadpool_limits(1, "blas")  # a view's products are small, and idle threads would spin on the worker's cores
        services = Services(workspace, jobs, dataset, password=password, prefix=options.prefix)
        server = web_server(create_app(services).server, listener, services)
        address = _address(options.host, listener.getsockname()[1], options.prefix)
        print(f"Clickscape is at {address} (Ctrl-C stops it)", flush=True)
        threading.Thread(target=_warm_up, args=(opening, jobs), daemon=True).start()
        if not options.no_browser:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        with classifying_in_background(workspace.live, Fetcher().page if options.fetch_pages else None):
            server.run()


def _warm_up(opening: Analysis, jobs: Jobs) -> None:
    """Loads the first map's results while the browser starts, and what later clicks need once that map is drawn."""
    with suppress(NotReady, InputError):  # the page will show the job, or the error
        opening.work.load(FIRST_PAGE)
    time.sleep(WORKER_DELAY_SECONDS)
    jobs.main_lane()
    time.sleep(SPLIT_DELAY_SECONDS)
    import sklearn.cluster  # noqa: F401

    time.sleep(UMAP_DELAY_SECONDS)
    if os.environ.get("NUMBA_DISABLE_JIT") != "1":  # or there is nothing to compile
        jobs.umap_lane()


def _address(host: str, port: int, prefix: str) -> str:
    host = EVERY_ADDRESS.get(host, host)
    return f"http://[{host}]:{port}{prefix}/" if ":" in host else f"http://{host}:{port}{prefix}/"


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise InputError(f"Port {port} cannot be used on {host} ({error}). Choose another --port or --host.") from error
