"""Processes forked from one that has done the imports, which take seconds for each server and each worker.

One test of faults, and the wheel check, start the command and its workers from nothing.
"""

import gc
import multiprocessing
import os
import sys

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


class Forked(Process):
    """Like a spawned process, it has its starter's environment and process group. What it spawns is forked too."""

    def start(self):
        self.environment = dict(os.environ)
        if sys.platform != "win32":
            forkserver.ensure_running()
            self.group = os.getpgrp()
            self.fork_server = forkserver._forkserver._forkserver_address
        super().start()

    def run(self):
        gc.freeze()  # a collection would copy every page that is shared
        os.environ.clear()
        os.environ.update(self.environment)
        if sys.platform != "win32":
            os.setpgid(0, self.group)
            # Left alone, multiprocessing would start another fork server, and import again.
            forkserver._forkserver._forkserver_address = self.fork_server
            forkserver.ensure_running = forkserver._forkserver.ensure_running = lambda: None
        fork_in_place_of_spawning()
        super().run()


def fork_in_place_of_spawning():
    multiprocessing.get_context("spawn").Process = Forked
