"""`clickscape serve`, forked from a process that has done the imports."""

import multiprocessing
import sys
import webbrowser
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from clickscape.cli import main
from clickscape.dashboard import shell
from tests.forking import Forked

POLL_MILLISECONDS = 600  # at the usual rate, a waiting tab takes a core from the worker that it waits for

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
    shell.POLL_MILLISECONDS = POLL_MILLISECONDS
    sys.exit(main(arguments))
