"""`clickscape serve`, forked from a process that has done the imports, which take seconds for a server and its worker.

The tests of faults and of the manual, and the wheel check, start the command from nothing.
"""

import gc
import multiprocessing
import os
import sys
import webbrowser
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from clickscape.cli import main

PRELOADED = [
    "clickscape.cli.serve",
    "clickscape.cli.web_server",
    "clickscape.dashboard.app",
    "openTSNE",
    "sklearn.cluster",
    "sklearn.feature_extraction.text",
]

if sys.platform == "win32":
    from multiprocessing.context import SpawnProcess as Process
else:
    from multiprocessing import forkserver
    from multiprocessing.context import ForkServerProcess as Process

    forkserver.set_forkserver_preload(PRELOADED)

_used_ports = []  # a browser's cache goes by the address, so a server takes the port of one that has stopped


class Forked(Process):
    """Like a spawned process, it has the environment of the one that starts it, and what it spawns is forked too."""

    def start(self):
        self.environment = dict(os.environ)
        if sys.platform != "win32":
            forkserver.ensure_running()
            self.fork_server = forkserver._forkserver._forkserver_address
        super().start()

    def run(self):
        gc.freeze()  # a collection would copy every page that is shared
        os.environ.clear()
        os.environ.update(self.environment)
        if sys.platform != "win32":  # left alone, multiprocessing would start another fork server, and import again
            forkserver._forkserver._forkserver_address = self.fork_server
            forkserver.ensure_running = forkserver._forkserver.ensure_running = lambda: None
        multiprocessing.get_context("spawn").Process = Forked
        super().run()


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


def _start(arguments, port):
    """The server and its address, or None if it ended, as it does when another program has taken the port."""
    ours, theirs = multiprocessing.Pipe(duplex=False)
    server = Forked(target=_serve, args=([*arguments, "--port", str(port)], theirs))
    with theirs:
        server.start()
    with ours, suppress(EOFError):
        return server, ours.recv().removesuffix("/")
    return None


def _serve(arguments, pipe):
    webbrowser.open = pipe.send
    sys.exit(main(arguments))
