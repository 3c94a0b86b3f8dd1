import os
import subprocess
import sys

import pytest

SCRIPT = """
import numpy as np
from clickscape.pipeline.engine.arrays import unit
from clickscape.pipeline.behaviour.clusters.maps import project

side = np.arange(60) % 2
vectors = unit((np.random.default_rng(0).random((60, 6)) + 4 * np.eye(6)[side]).astype(np.float32))
places = project(vectors, np.arange(60), "umap", print)
nearest = np.linalg.norm(places[:, None] - places, axis=2).argsort(axis=1)[:, 1]
print((side[nearest] == side).mean())
"""


@pytest.mark.thorough
def test_umap_keeps_two_groups_apart():
    """Uncompiled, since numba would take minutes over what plain Python does in seconds."""
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, capture_output=True, text=True
    )
    assert (done.stdout.strip(), done.stderr) == ("1.0", "")
