"""A server that can be killed, and a client that sends it simulated visits at a steady rate."""

import os
import random
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd
import psutil
import urllib3

from benchmarks.browser import start_server
from clickscape.pipeline.interests.live.credentials import Kind
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.sample_data.ontology import FILES

TICK_SECONDS = 0.1
LARGEST_BATCH = 500
EXCERPT_WORDS = 50
PATIENCE_SECONDS = 120


class Server:
    """`clickscape serve` on loopback. It keeps its port when it is started again."""

    def __init__(self, folder: Path, *files: Path) -> None:
        self._arguments = folder, *files
        self._port, self._http = "0", urllib3.PoolManager(maxsize=4, retries=False, timeout=PATIENCE_SECONDS)
        self.live = Workspace(folder).live
        self.start()

    @property
    def pid(self) -> int:
        return self._process.pid

    def workers(self) -> list[psutil.Process]:
        return [child for child in psutil.Process(self.pid).children() if "spawn_main" in " ".join(child.cmdline())]

    def start(self) -> None:
        self._process, self.address = start_server(*self._arguments, port=self._port, apart=True)
        self._port = self.address.rpartition(":")[2]

    def close(self) -> None:
        """SIGKILL, to its workers too."""
        with self._process:
            os.killpg(self._process.pid, signal.SIGKILL)

    def call(self, method: str, path: str, secret: str, body: object = None) -> Any:
        """The answer's JSON, waited for if the server says to ask again."""
        while True:
            headers = {"Authorization": f"Bearer {secret}"}
            answer = self._http.request(method, f"{self.address}/api/v1{path}", json=body, headers=headers)
            if "Retry-After" not in answer.headers:
                assert answer.status < 300, answer.data
                return answer.json() if answer.data else None
            time.sleep(int(answer.headers["Retry-After"]))


class Sender:
    """A paired extension. Its visits are numbered, and each is to a page of its own, which costs the most."""

    def __init__(self, server: Server) -> None:
        self.server, self.profile = server, server.live.people.add("Simulated").id
        code = server.live.credentials.issue(Kind.PAIRING_CODE, self.profile).secret
        self.token = server.call("POST", "/pairings", code)["token"]
        self.acknowledged = self.duplicates = self.failed_requests = 0

    def call(self, method: str, path: str = "", body: object = None) -> Any:
        return self.server.call(method, f"/profiles/{self.profile}{path}", self.token, body)

    def send(self, count: int) -> None:
        """The next visits that have not been acknowledged."""
        visits = [visit(number) for number in range(self.acknowledged, self.acknowledged + count)]
        self.duplicates += self.call("POST", "/visits", {"visits": visits})["duplicates"]
        self.acknowledged += count

    @contextmanager
    def sending(self, rate: float) -> Iterator[None]:
        """`rate` visits a second, in the background. What goes unanswered is sent again, and the backlog after it."""
        stop = threading.Event()
        with ThreadPoolExecutor(1) as pool:
            sent = pool.submit(self._keep_up, rate, stop)
            try:
                yield
            finally:
                stop.set()
            sent.result()

    def await_classified(self, number: int) -> None:
        """Visits are classified in order, so all before it are too."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.call("GET", f"/visits/{number}")["state"] == "queued":
            assert time.monotonic() < deadline, "The visit was never classified."
            time.sleep(TICK_SECONDS / 3)

    def _keep_up(self, rate: float, stop: threading.Event) -> None:
        began, before = time.monotonic(), self.acknowledged
        while not stop.is_set():
            due = before + int((time.monotonic() - began + TICK_SECONDS) * rate) - self.acknowledged
            try:
                self.send(min(max(due, 1), LARGEST_BATCH))
            except urllib3.exceptions.HTTPError:
                self.failed_requests += 1
                due = 0
            if due <= LARGEST_BATCH:
                stop.wait(TICK_SECONDS)


def visit(number: int) -> dict[str, str]:
    """A page in the words of one of the starter ontology's entries."""
    chance = random.Random(number)
    words = chance.choices(chance.choice(_topics()), k=EXCERPT_WORDS)
    url, title = f"https://site{number % 300}.example/{number}", " ".join(words[:6])
    return {"id": str(number), "url": url, "title": title, "excerpt": " ".join(words)}


@cache
def _topics() -> list[list[str]]:
    entries = pd.concat(pd.read_csv(str(file), sep="\t", quoting=3) for file in FILES)
    return entries["description"].dropna().str.split().tolist()
