"""Waitress, set up for the app."""

import io
import logging
import socket
from contextlib import suppress
from copy import copy
from typing import Any, NoReturn

import waitress
from flask import Flask
from waitress.adjustments import Adjustments
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer
from werkzeug.http import parse_cookie

from clickscape.dashboard.api.bodies import MOST_BYTES_READ, BoundedParser
from clickscape.dashboard.security.sign_ins import COOKIE
from clickscape.dashboard.uploads import MOST_BYTES
from clickscape.dashboard.view import Services

THREADS = 8


def web_server(app: Flask, listener: socket.socket, services: Services) -> BaseWSGIServer:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page's burst of requests is no fault
    server = waitress.create_server(
        app,
        sockets=[listener],
        threads=THREADS,
        max_request_body_size=MOST_BYTES,
        url_prefix=services.prefix,  # taken off a path that still has it
        clear_untrusted_proxy_headers=False,  # the guard reads them
    )
    server.channel_class = _channel(services)
    return server


def _channel(services: Services) -> type[HTTPChannel]:
    """Without a sign-in, no request may be larger than one to the API."""

    class Parser(BoundedParser):
        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            if services.shared and parse_cookie(self.headers.get("COOKIE")).get(COOKIE, "") not in services.sign_ins:
                self.adj: Adjustments = copy(self.adj)
                self.adj.max_request_body_size = MOST_BYTES_READ
            if self.body_rcv is not None:
                self.body_rcv.buf = _Body(self.adj.inbuf_overflow)

    class Channel(HTTPChannel):
        parser_class = Parser

    return Channel


class _Body(OverflowableBuffer):
    """A request's body. If it cannot be stored, the rest is dropped and the app gets the error when it reads.

    Waitress would hang up, and a browser cannot tell that from any other broken connection.
    """

    _error: OSError | None = None

    def append(self, data: bytes) -> None:
        if self._error is None:
            try:
                super().append(data)
            except OSError as error:
                self._error = error
                self.close()

    def getfile(self) -> Any:
        return _Unreadable(self._error) if self._error else super().getfile()

    def close(self) -> None:
        with suppress(OSError):  # closing tries once more to write
            super().close()


class _Unreadable(io.RawIOBase):
    def __init__(self, error: OSError) -> None:
        self._error = error

    def readinto(self, _: object) -> NoReturn:
        raise self._error
