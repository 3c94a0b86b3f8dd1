"""`clickscape serve`, forked from a process that has done the imports."""

import multiprocessing
import os
import signal
import sys
import time
import webbrowser
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import psutil
import urllib3

from benchmarks.live_server import Server
from clickscape.cli import main
from clickscape.dashboard import shell
from clickscape.dashboard.components import undo
from clickscape.pipeline.workspace import jobs, worker
from tests.forking import Forked

POLL_MILLISECONDS = 600  # at the usual rate, a waiting tab takes a core from the worker that it waits for
UNDO_MILLISECONDS = 600_000  # so that a slow machine still finds the button
HOLD = "hold"
UNTIL_DONE = urllib3.Retry(total=600, backoff_factor=0.1, backoff_max=0.3, status_forcelist=[409])  # for downloads

_used_ports = []  # a browser's cache goes by the address, so a server takes the port of one that has stopped


@contextmanager
def serving(workspace, *options):
    """The address of a server on a free port."""
    arguments = [*map(str, options), "--workspace", str(workspace)]
    started = (_used_ports and _start(arguments, _used_ports.pop())) or _start(arguments, 0)
    assert started, "The server did not start."
    server, address = started
    try:
        yield address
    finally:
        server.terminate()
        server.join()
        _used_ports.append(urlsplit(address).port)


@contextmanager
def held(workspace):
    """Meanwhile no analysis gets anywhere, so a test has time to see its progress and cancel it."""
    (workspace / HOLD).touch()
    try:
        yield
    finally:
        (workspace / HOLD).unlink()


class KillableServer(Server):
    """The benchmarks' server, without the seconds of imports at each start."""

    def start(self):
        folder, *files = self._arguments
        self._process, self.address = _start([*map(str, files), "--workspace", str(folder)], self._port, apart=True)
        self._port = urlsplit(self.address).port

    def workers(self):
        """They are forked by the same process as the server, and have joined its group."""
        found = []
        for each in psutil.Process(self.pid).parent().children():
            with suppress(ProcessLookupError):
                if each.pid != self.pid and os.getpgid(each.pid) == self.pid:
                    found.append(each)
        return found

    def close(self):
        os.killpg(self.pid, signal.SIGKILL)
        self._process.join()


def _start(arguments, port, apart=False):
    """The server and its address, or None if it ended, as it does when another program has taken the port."""
    ours, theirs = multiprocessing.Pipe(duplex=False)
    server = Forked(target=_serve, args=([*arguments, "--port", str(port)], theirs, apart))
    with theirs:
        server.start()
    with ours, suppress(EOFError):
        return server, ours.recv().removesuffix("/")
    return None


def _serve(arguments, pipe, apart):
    if apart:
        os.setpgid(0, 0)
    webbrowser.open = pipe.send
    shell.POLL_MILLISECONDS = POLL_MILLISECONDS
    undo.SHOWN_MILLISECONDS = UNDO_MILLISECONDS
    jobs.work = _work
    jobs.NICENESS = 0  # or on a busy machine, other tests would starve the worker that this one waits for
    sys.exit(main(arguments))


def _work(folder, *arguments):
    complete = worker.complete

    def once_released(*arguments):
        while (folder / HOLD).exists():
            time.sleep(0.05)
        complete(*arguments)

    worker.complete = once_released
    worker.work(folder, *arguments)
