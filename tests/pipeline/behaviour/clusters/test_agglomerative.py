import pytest
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

from clickscape.pipeline.behaviour.clusters.agglomerative import agglomerative
from tests.pipeline.logs import blobs, shuffled


@pytest.mark.parametrize("k", [2, 5, 20])
def test_each_cut_is_scikit_learns(k):
    vectors, _ = blobs(40, 30, 20, spread=0.4)
    expected = AgglomerativeClustering(k, metric="cosine", linkage="average").fit_predict(vectors)
    assert adjusted_rand_score(expected, agglomerative(vectors, shuffled(90), 20)[k - 1]) == 1
