import numpy as np
import pytest

from clickscape.pipeline.behaviour.outliers.distance import distance_from_clusters


def test_the_papers_score_by_hand():
    vectors = np.array([[1, 0], [0, 1], [-1, 0]], np.float32)  # the centroids point to (1, 1) and (-1, 0)
    cosines = np.array([[0.5**0.5, -1], [0.5**0.5, 0], [-(0.5**0.5), 1]])
    assert distance_from_clusters(vectors, np.array([0, 0, 1])) == pytest.approx(1 - cosines.mean(axis=1), abs=1e-6)
