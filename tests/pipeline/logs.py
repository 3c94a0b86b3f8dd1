"""Tiny logs, sequences and vectors to test with."""

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.sequences.build import build_sequences
from clickscape.pipeline.engine.arrays import unit
from clickscape.pipeline.ingest.read import read_events
from clickscape.pipeline.settings import Settings
from tests.pipeline.ingest.reading import T0


def visits(*paths, gap=0):
    """A visitor for each text such as "a b a", who views the pages /a, /b and /a, `gap` seconds apart."""
    rows = [
        (f"v{number:04}", T0 + step * gap, f"/{page}")
        for number, path in enumerate(paths)
        for step, page in enumerate(path.split())
    ]
    return pd.DataFrame(rows, columns=["visitor", "time", "url"])


def random_paths(count, pages="abcdef", longest=12):
    random = np.random.default_rng(0)
    return [" ".join(random.choice(list(pages), random.integers(5, longest))) for _ in range(count)]


def two_kinds():
    """30 visitors of the pages a to f, and then 20 of u to z."""
    return visits(*random_paths(30), *random_paths(20, "uvwxyz"), gap=5)


def sequences_of(events, **settings):
    return build_sequences(read_events(events).whole, Settings(**settings))


def spelled(sequences):
    """Each sequence as a list of its tokens' names."""
    return [sequences.tokens[part].tolist() for part in np.split(sequences.token, sequences.offsets[1:-1])]


def blobs(*sizes, spread=0.05):
    """Unit vectors around one axis for each size, and each vector's axis."""
    groups = np.repeat(np.arange(len(sizes)), sizes)
    noise = np.random.default_rng(0).normal(0, spread, (len(groups), 16))
    return unit((np.eye(16)[groups] + noise).astype(np.float32)), groups


def shuffled(count):
    return np.random.default_rng(1).permutation(count)
