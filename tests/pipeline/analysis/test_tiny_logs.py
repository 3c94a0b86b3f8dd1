"""Logs with next to nothing in them give a result or an InputError, and never a warning."""

import numpy as np
import pytest

from clickscape.pipeline import InputError, analyze
from tests.pipeline.logs import random_paths, visits

pytestmark = pytest.mark.filterwarnings("error")


def with_clicks(events):
    """Each page view is followed by a click, so that every scheme has something to use."""
    events = events.loc[events.index.repeat(2)].reset_index(drop=True)
    click = events.index % 2 == 1
    return events.assign(
        eventType=np.where(click, "click", "url"), selector=("a." + events["url"].str[1:]).where(click)
    )


# Each log, and the most clusters that it can be split into.
LOGS = {
    "one event": (visits("a"), 1),
    "one visitor": (with_clicks(visits("a b c", gap=5)), 1),
    "three visitors": (with_clicks(visits("a b c", "a c d", "x y z", gap=5)), 3),
    "all identical": (with_clicks(visits(*["a b c"] * 30, gap=5)), 1),
    "no URLs": (with_clicks(visits(*random_paths(14), gap=5)).drop(columns="url"), 14),
    "one event each": (visits(*"abc" * 10), 3),
}
# Every model, scheme, algorithm and projection, in as few runs as meet each model with each algorithm.
CHOICES = [
    ("recommended", "recommended", "kmeans", "tsne"),
    ("recommended", "B", "agglomerative", "pca"),
    ("binary", "A", "kmeans", "pca"),
    ("binary", "C", "agglomerative", "tsne"),
    ("FB-1", "D", "kmeans", "tsne"),
    ("FB-1-5/300", "E", "agglomerative", "pca"),
    ("NN-8", "C", "kmeans", "pca"),
    ("NN-8", "recommended", "agglomerative", "tsne"),
]


# Half of them still give each log every model, and each choice three logs.
CASES = [
    pytest.param(name, *choice, marks=[pytest.mark.thorough] * ((row + column) % 2))
    for row, name in enumerate(LOGS)
    for column, choice in enumerate(CHOICES)
]


@pytest.mark.parametrize(("name", "model", "scheme", "algorithm", "projection"), CASES)
def test_a_tiny_log(name, model, scheme, algorithm, projection, capfd):
    events, most = LOGS[name]
    settings = {"model": model, "scheme": scheme, "algorithm": algorithm, "projection": projection}
    if scheme == "A" and "selector" not in events:
        with pytest.raises(InputError, match="clicks only"):
            analyze(events, **settings)
    else:
        visitors = analyze(events, **settings).visitors
        assert visitors["cluster"].between(0, most - 1).all()
        assert np.isfinite(visitors[["x", "y"]]).all(axis=None)
    assert capfd.readouterr() == ("", "")
